package index

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// compound returns the terms of a Japanese run: its words, their unbroken
// sequences, and the fragments of its words that mean something.
func (a *analyser) compound(run, reading spell.Text) *analysis {
	key := run.Written() + " " + reading.String()
	if c := a.compounds[key]; c != nil {
		return c
	}
	atoms := a.split(run)
	if len(reading) > 0 {
		a.applyReading(atoms, reading)
	}
	c := new(analysis)
	starts := make([]uint8, len(atoms)+1)
	for i, atom := range atoms {
		starts[i+1] = starts[i]
		for range atom.text {
			if atom.class == lexicon.Particle {
				c.particles = append(c.particles, int(starts[i])+len(c.particles))
			} else {
				starts[i+1]++
			}
		}
	}
	c.size.Whole = starts[len(atoms)]
	const longestInner = 4 // sequences that reach neither end, in words
	for from, offset := 0, 0; from < len(atoms); from, offset = from+1, offset+len(atoms[from].text) {
		for to, end := from+1, offset; to <= len(atoms); to++ {
			end += len(atoms[to-1].text)
			whole := from == 0 && to == len(atoms)
			if whole || standsAlone(atoms[from:to]) && (to-from <= longestInner || to == len(atoms) && len(atoms) <= 2*longestInner) {
				term := a.sequenceTerm(run[offset:end], atoms[from:to], from > 0)
				place := roleIn(atoms, from, to)
				if to == from+1 && a.isOneLoanword(atoms, from) {
					place |= Fragment
				}
				c.note(term, starts[from], starts[to], place)
			}
		}
		a.addFragments(c, atoms[from], starts[from], roleIn(atoms, from, from+1))
	}
	a.addKnownEnding(c, run, atoms)
	a.compounds[key] = c
	return c
}

// isOneLoanword reports whether the dictionary has the atoms on both sides of a cut as one word: チョコ and レート.
func (a *analyser) isOneLoanword(atoms []atom, cut int) bool {
	if cut == 0 {
		return false
	}
	first, second := atoms[cut-1].text, atoms[cut].text
	inKatakana := first.All(spell.Katakana) && second.All(spell.Katakana)
	return inKatakana && a.words.Is(first.Written()+second.Written(), lexicon.Noun, lexicon.Name)
}

func standsAlone(atoms []atom) bool {
	first, last := atoms[0], atoms[len(atoms)-1]
	loneKana := len(atoms) == 1 && len(first.text) == 1 && first.text[0].Kind.Kana()
	return first.class != lexicon.Particle && last.class != lexicon.Particle && !loneKana
}

// roleIn returns the role of atoms[from:to].
func roleIn(atoms []atom, from, to int) Role {
	var r Role
	if from == 0 && atoms[0].class != lexicon.Division || from > 0 && atoms[from-1].class == lexicon.Division {
		r |= Opens
	}
	if to == len(atoms) || atoms[to-1].class == lexicon.Division || atoms[to].class == lexicon.Division {
		r |= Closes
	}
	if to-from == 1 && len(atoms) > 1 && atoms[from].class == lexicon.Division {
		return Fragment
	}
	return r
}

// sequenceTerm returns the term of some words in a row.
func (a *analyser) sequenceTerm(text spell.Text, atoms []atom, inside bool) uint32 {
	var reading strings.Builder
	for _, atom := range atoms {
		if atom.reading == "" {
			reading.Reset()
			break
		}
		reading.WriteString(atom.reading)
	}
	before := count(a.terms)
	term := a.term(text, reading.String())
	if term == before {
		a.spellShortened(term, atoms)
	}
	a.terms[term].Divided = atoms[len(atoms)-1].class == lexicon.Division
	if inside {
		a.spellVoicing(term, text, reading.String())
	}
	return term
}

// addFragments adds the ends of a word that are words themselves: 電池 in
// 乾電池, 卵 in 鶏卵.
func (a *analyser) addFragments(c *analysis, word atom, start uint8, place Role) {
	if word.class == lexicon.Name {
		a.addPartsOfName(c, word.text, start, place)
	}
	if word.class == lexicon.Name || word.class == lexicon.Person || word.class == lexicon.Particle {
		return
	}
	const shortestEnding = 3
	coined := word.text.All(spell.Katakana) && !a.words.Is(word.text.Written(), lexicon.Noun, lexicon.Name)
	for cut := 1; cut < len(word.text); cut++ {
		if spell.Dependent(word.text[cut].R) {
			continue
		}
		head, tail := word.text[:cut], word.text[cut:]
		add := func(part spell.Text, from int, r Role) bool {
			reading, ok := a.meaningOf(part, word.text, from)
			if ok {
				term := a.term(part, reading)
				if from > 0 {
					a.spellVoicing(term, part, reading)
				}
				c.note(term, start+uint8(from), start+uint8(from+len(part)), r|Fragment)
			}
			return ok
		}
		add(head, 0, place&Opens)
		if !add(tail, cut, place&Closes) && cut >= shortestEnding && len(tail) >= shortestEnding && coined {
			term := a.specialTerm(tail, ByEnding, NeedsNothing)
			c.note(term, start+uint8(cut), start+uint8(len(word.text)), place&Closes|Fragment)
		}
	}
}

// addPartsOfName adds the words that make up a proper name which the dictionary
// holds whole: 関西, 国際 and 空港. Each must have two characters or more, so 京都
// is not in 東京都.
func (a *analyser) addPartsOfName(c *analysis, name spell.Text, start uint8, place Role) {
	const shortest = 2
	isWord := func(part spell.Text) bool {
		long := len(part) > shortest || len(part) == shortest && part.All(spell.Kanji)
		return long && a.words.Is(part.Written(), lexicon.Noun, lexicon.Name, lexicon.Person)
	}
	for from := 0; from+shortest <= len(name) && len(name) >= 2*shortest; from++ {
		for to := from + shortest; to <= len(name); to++ {
			// What is left on either side is nothing, or long enough for a word.
			fits := from != 1 && to != len(name)-1 && to-from < len(name)
			cutAtWord := from == 0 && (isWord(name[to:]) || !name.Continues(to)) || to == len(name) && isWord(name[:from])
			if part := name[from:to]; fits && isWord(part) && (cutAtWord || part.All(spell.Kanji)) {
				role := Fragment
				if from == 0 {
					role |= place & Opens
				}
				if to == len(name) {
					role |= place & Closes
				}
				term := a.term(part, a.words.Lookup(part.Written())[0].Reading)
				c.note(term, start+uint8(from), start+uint8(to), role)
			}
		}
	}
}

// addKnownEnding adds a name of the catalog that ends a run but that the
// dictionary cut through: 電池 in 充電池.
func (a *analyser) addKnownEnding(c *analysis, run spell.Text, atoms []atom) {
	if len(atoms) < 2 || atoms[len(atoms)-2].class != lexicon.Noun || len(atoms[len(atoms)-2].text) < 2 {
		return
	}
	length := len(atoms[len(atoms)-1].text) + 1
	if ending := run[len(run)-length:]; ending.All(spell.Kanji) && a.known[ending.String()] {
		if reading, ok := a.meaningOf(ending, run, 0); ok {
			to := c.size.Whole
			c.note(a.term(ending, reading), to-uint8(length), to, Closes|Fragment)
		}
	}
}

// meaningOf returns the reading of a part of a word, if the part is a word.
func (a *analyser) meaningOf(part, word spell.Text, from int) (reading string, ok bool) {
	if part.Count(spell.Kanji) > 0 {
		nouns := slices.DeleteFunc(a.words.Lookup(part.Written()), func(w lexicon.Word) bool { return w.Class != lexicon.Noun })
		if len(nouns) == 0 {
			return "", false
		}
		return nouns[0].Reading, true
	}
	if len(part) < 2 {
		return "", false
	}
	// A long loanword is likely several, which often end in these: ハーレーダビッドソン.
	const longWord = 8
	last := part[len(part)-1].R
	bothLong := len(word) >= longWord && len(part) >= 4 && len(word)-len(part) >= 3
	if from == 0 && bothLong && (last == 'ー' || last == 'ン') {
		return part.String(), true
	}
	// Short kana turn up inside other words by chance, but less so at the end of
	// a word that the dictionary lacks, which is likely a compound.
	const shortestInside = 4
	cost := a.wordCost(part, from > 0)
	if from == 0 && len(part) == 3 && word.All(spell.Hiragana) {
		return part.String(), a.wordCost(word[len(part):], true) > 0
	}
	apart := !word.Continues(from) && !word.Continues(from+len(part))
	ending := (from > 2 || from > 0 && part[0].Kind == spell.Hiragana) && cost < shortWordCost ||
		from > 1 && len(word) > shortestInside && a.known[part.String()]
	endsCompound := ending && !a.words.Is(word.Written(), lexicon.Noun, lexicon.Name)
	return part.String(), cost > 0 && (apart || len(part) >= shortestInside || endsCompound)
}
