package passage

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// How much a word tells of the subject, by its kind.
const (
	nounWeight  = 1
	verbWeight  = 0.4 // also an adjective, a number, or a kanji that is joined to a word
	minorWeight = 0.15
)

// A word is a stretch of the question.
type word struct {
	from, to int
	terms    []uint32 // empty if the text lacks it
	role     role
	weight   float32
	guessed  bool
}

func (w *word) known() bool { return len(w.terms) > 0 }

// isUnknownName reports whether w may name something that the text lacks.
func (w *word) isUnknownName() bool { return !w.known() && w.role == noRole }

// readQuestion leaves in s.words the words that tell something.
func (s *searcher) readQuestion(question string) {
	s.text, s.words, s.terms = spell.Parse(s.text, question), s.words[:0], s.terms[:0]
	for i := 0; i < len(s.text); {
		if s.text[i].Kind.Japanese() {
			end := japaneseEnd(s.text, i)
			s.cutJapanese(i, end)
			i = end
		} else {
			w := s.latinWord(i)
			s.words, i = append(s.words, w), w.to
		}
	}
	s.dropChanceKanji()
	for i := range s.words {
		s.words[i].weight = s.weightOf(i)
	}
	// A lone word is meant as a name, though it may also be grammar: いくら, なし.
	if len(s.text) > 1 && !slices.ContainsFunc(s.words, func(w word) bool { return w.weight > 0 }) {
		s.words = append(s.words[:0], word{to: len(s.text), terms: s.lookUp(s.text.Key(), len(s.text)), weight: nounWeight})
	}
	s.words = slices.DeleteFunc(s.words, func(w word) bool { return w.weight == 0 })
}

// keepLastClause drops the words before the last comma or full stop that a noun
// follows. It reports whether there was one.
func (s *searcher) keepLastClause() bool {
	hasNoun := false
	for i := len(s.words) - 1; i > 0; i-- {
		hasNoun = hasNoun || s.words[i].weight == nounWeight
		between := s.text[s.words[i-1].to : s.words[i].from+1]
		if hasNoun && slices.ContainsFunc(between, func(c spell.Char) bool { return c.Gap >= spell.Comma }) {
			s.words = slices.Delete(s.words, 0, i)
			return true
		}
	}
	return false
}

// termsOf returns the terms of the spellings that fit, without repeats.
func (s *searcher) termsOf(spellings []spelling, fits func(spelling) bool) []uint32 {
	start := len(s.terms)
	for _, one := range spellings {
		if fits(one) && !slices.Contains(s.terms[start:], one.Term) {
			s.terms = append(s.terms, one.Term)
		}
	}
	return s.terms[start:len(s.terms):len(s.terms)]
}

// lookUp returns the terms with a key. length is that of the word in kana or kanji, and 0 for a Latin one.
func (s *searcher) lookUp(key string, length int) []uint32 {
	isShort := len([]rune(key)) <= shortKey
	return s.termsOf(s.x.spellings.Get(key), func(one spelling) bool { return !isShort || int(one.Length) == length })
}

func (s *searcher) roleOf(written string) role {
	if roles := s.x.grammar.Get(written); len(roles) > 0 {
		return roles[0]
	}
	return noRole
}

// latinWord reads the Latin word or number at i. Wi-Fi and "check in" are tried as one word first.
func (s *searcher) latinWord(i int) word {
	t := s.text
	end := t.RunEnd(i)
	joined := joinedEnd(t, i)
	if joined == end && end < len(t) && t[i].Kind == spell.Letter && t[end].Kind == spell.Letter && t[end].Gap == spell.Space {
		joined = t.RunEnd(end)
	}
	written := t[i:end].String()
	if joined > end && !(isStopWord(written) && t[end].Gap == spell.Space) {
		// The stemmer could take the second word for an ending.
		if key := stem(t[i:joined].String()); len(key) > len(written) {
			if terms := s.lookUp(key, 0); len(terms) > 0 {
				return word{from: i, to: joined, terms: terms}
			}
		}
	}
	w := word{from: i, to: end, role: function}
	if t[i].Kind == spell.Letter && isStopWord(written) {
		return w
	}
	key := stem(written)
	w.role, w.terms = s.roleOf(key), s.lookUp(key, 0)
	if w.isUnknownName() && t[i].Kind == spell.Letter {
		w.terms = s.guessLatin(i, end, key)
		w.guessed = w.known()
	}
	return w
}

// touches reports whether the words at two neighbouring positions are one run of a script.
func (s *searcher) touches(left, right int) bool {
	return left >= 0 && right < len(s.words) && s.words[left].to == s.words[right].from && s.text.Continues(s.words[right].from)
}

// dropChanceKanji joins a lone kanji to the unknown word that it is a piece of:
// a text with 室 says nothing of 会議室.
func (s *searcher) dropChanceKanji() {
	isLone := func(w *word) bool { return w.to-w.from == 1 && isKanji(s.text[w.from]) && w.role != function }
	for i := 1; i < len(s.words); i++ {
		left, right := &s.words[i-1], &s.words[i]
		leftIsLoose, rightIsLoose := isLone(left) || left.isUnknownName(), isLone(right) || right.isUnknownName()
		isCounted := left.role == asking && s.text[left.from].R == '何'
		if !s.touches(i-1, i) || !leftIsLoose || !rightIsLoose || isCounted || s.pairOf(left, right) != noTerm {
			continue
		}
		*left = word{from: left.from, to: right.to}
		s.words = slices.Delete(s.words, i, i+1)
		i = max(i-2, 0)
	}
}

// weightOf tells a word's kind from its script and its neighbours, as there is no dictionary.
func (s *searcher) weightOf(i int) float32 {
	w, t := &s.words[i], s.text
	first, length := t[w.from], w.to-w.from
	follows := func(kind spell.Kind) bool {
		return w.from > 0 && first.Gap == spell.NoGap && t[w.from-1].Kind == kind
	}
	switch {
	case w.role == function:
		return 0
	case w.role == asking, w.role == aside && !w.known(), first.Kind == spell.Digit && !w.known():
		return minorWeight
	case first.Kind == spell.Digit:
		return verbWeight
	case first.Kind == spell.Hiragana && !w.known():
		if length < 3 || follows(spell.Kanji) { // an ending
			return 0
		}
		return verbWeight
	case first.Kind == spell.Kanji && length == 2 && isHiragana(t[w.from+1]): // 入れ
		return verbWeight
	case first.Kind == spell.Kanji && length == 1:
		hasEnding := w.to < len(t) && t[w.to].Gap == spell.NoGap && isHiragana(t[w.to]) &&
			!strings.ContainsRune("のはがをにでともへやかだ", t[w.to].Written())
		if hasEnding || s.touches(i-1, i) || s.touches(i, i+1) || follows(spell.Digit) || follows(spell.Katakana) {
			return verbWeight
		}
	}
	return nounWeight
}
