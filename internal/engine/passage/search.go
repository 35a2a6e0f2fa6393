package passage

import (
	"cmp"
	"math"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// MaxQuestionLength is the most characters of a question that are read.
const MaxQuestionLength = spell.MaxLength

const (
	// A passage matches with minShare of the question's weight, and is sure with sureShare.
	minShare  = 0.3
	sureShare = 0.7
	// A match that scores less than minScoreShare of the best is left out.
	minScoreShare = 0.35
	// maxRarity is the most that a word's rarity adds to its share. It is also that
	// of a word which the text lacks, so that shares do not depend on the text's size.
	maxRarity = 3
	// pairWeight is what two words count, besides their own scores, for standing together.
	pairWeight = 0.4
	// qualifiedWeight is a factor for a word after an unknown one, with which it
	// names something else: the card of "gift card".
	qualifiedWeight = 0.35
)

// Match is a passage that was found. Its Page is without passages.
type Match struct {
	Passage
	Page     Page
	Position int // in its page
}

// Result is what a search found.
type Result struct {
	Matches []Match // best first
	// Uncertain is set if the best match rests on a guess, or has only some of the words.
	Uncertain bool
	// Missing are the question's words that no passage has.
	Missing []string
}

type candidate struct {
	passage uint32
	score   float32
	sure    bool
}

// A tally is what one passage has of the question.
type tally struct {
	score, share float32
	lastWord     int32 // from 1, so that two terms of one word count once
	guessed      bool
}

// A searcher holds the memory of one search. Between searches, every tally is zero.
type searcher struct {
	x       *Index
	text    spell.Text
	words   []word
	terms   []uint32 // the storage of the words' terms
	steps   []step
	tallies []tally
	touched []uint32
	best    []candidate
}

// Search returns up to limit passages that answer a question, or any of its other wordings.
func (x *Index) Search(question string, wordings []string, limit int) (result Result, err error) {
	err = x.try(func() {
		s := x.searchers.Get().(*searcher)
		if s.x, s.best = x, s.best[:0]; s.tallies == nil {
			s.tallies = make([]tally, x.passages.Len())
		}
		s.readQuestion(question)
		for _, w := range s.words {
			if !w.known() && w.weight == nounWeight {
				result.Missing = append(result.Missing, question[s.text[w.from].From:s.text[w.to-1].To])
			}
		}
		s.collect(limit, true)
		// People tell their story first, and ask at the end.
		if len(s.best) == 0 && s.keepLastClause() {
			s.collect(limit, false)
		}
		for _, wording := range wordings {
			s.readQuestion(wording)
			s.collect(limit, true)
		}
		for _, c := range s.best {
			if c.score >= minScoreShare*s.best[0].score {
				page := x.passages.At(c.passage).Page
				result.Matches = append(result.Matches, Match{x.passage(c.passage), x.pageHead(page), int(c.passage - x.pageStarts.At(page))})
			}
		}
		result.Uncertain = len(s.best) > 0 && !s.best[0].sure
		s.x = nil          // the pool must not keep the file mapped
		x.searchers.Put(s) // not after a panic, which may leave tallies behind
	})
	return result, err
}

// collect scores the passages for s.words, and merges the matches into s.best.
// Only the matches of a whole question can be sure.
func (s *searcher) collect(limit int, isWhole bool) {
	var wholeShare, wholeScore float32
	for i := range s.words {
		w := &s.words[i]
		rarity := s.rarity(w.terms...)
		share, score := w.weight*min(rarity, maxRarity), w.weight*rarity
		wholeShare, wholeScore = wholeShare+share, wholeScore+score
		if s.isQualified(i) {
			share *= qualifiedWeight
		}
		s.count(w, int32(i+1), share, score) //nolint:gosec // a question is short
		if i == 0 || s.words[i-1].to != w.from {
			continue
		}
		if term := s.pairOf(&s.words[i-1], w); term != noTerm {
			bonus := pairWeight * max(w.weight, s.words[i-1].weight) * s.rarity(term)
			for _, p := range s.x.postings.Get(term) { // these have been touched, as they have the word
				s.tallies[p.Passage].score += bonus * p.Impact
			}
		}
	}
	for _, passage := range s.touched {
		t := s.tallies[passage]
		s.tallies[passage] = tally{}
		if share := t.share / wholeShare; share >= minShare {
			s.keep(candidate{passage, t.score / wholeScore * (1 + share), isWhole && share >= sureShare && !t.guessed}, limit)
		}
	}
	s.touched = s.touched[:0]
}

func (s *searcher) count(w *word, number int32, share, score float32) {
	for _, term := range w.terms {
		for _, p := range s.x.postings.Get(term) {
			t := &s.tallies[p.Passage]
			if t.lastWord == number {
				continue
			}
			if t.lastWord == 0 {
				s.touched = append(s.touched, p.Passage)
			}
			*t = tally{t.score + score*p.Impact, t.share + share, number, t.guessed || w.guessed}
		}
	}
}

// rarity is the inverse document frequency of a word with these terms.
func (s *searcher) rarity(terms ...uint32) float32 {
	passages := 0
	for _, term := range terms {
		passages += s.x.postings.Count(term, term+1)
	}
	if passages == 0 {
		return maxRarity
	}
	// A text of a few passages is taken for part of a longer one, where its words would be rare.
	const fewest = 30
	return float32(math.Log1p(float64(max(s.x.passages.Len(), fewest)) / float64(passages)))
}

// isQualified reports whether a word comes straight after a noun that the text lacks.
func (s *searcher) isQualified(i int) bool {
	if i == 0 {
		return false
	}
	before, first := &s.words[i-1], s.text[s.words[i].from]
	isJoined := first.Gap <= spell.Hyphen || first.Gap == spell.Space && first.Kind == spell.Letter
	return before.to == s.words[i].from && isJoined && !before.known() && before.weight == nounWeight
}

// pairOf returns the term for two words that the text has side by side, or noTerm.
func (s *searcher) pairOf(first, second *word) uint32 {
	pairs := &s.x.pairs
	for _, a := range first.terms {
		for _, b := range second.terms {
			wanted := pair{First: a, Second: b}
			at := pairs.Search(0, pairs.Len(), func(p pair) bool { return comparePairs(p, wanted) < 0 })
			if at < pairs.Len() && comparePairs(pairs.At(at), wanted) == 0 {
				return pairs.At(at).Term
			}
		}
	}
	return noTerm
}

// keep puts c in its place among the best, where each passage stands once.
func (s *searcher) keep(c candidate, limit int) {
	if len(s.best) == limit && (limit == 0 || c.score < s.best[limit-1].score) {
		return
	}
	if at := slices.IndexFunc(s.best, func(other candidate) bool { return other.passage == c.passage }); at >= 0 {
		if s.best[at].score >= c.score {
			return
		}
		s.best = slices.Delete(s.best, at, at+1)
	}
	at, _ := slices.BinarySearchFunc(s.best, c, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.passage, b.passage))
	})
	s.best = slices.Insert(s.best, at, c)
	s.best = s.best[:min(len(s.best), limit)]
}
