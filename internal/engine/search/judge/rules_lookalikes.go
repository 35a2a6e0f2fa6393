package judge

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// lookAlikeRules refuse the neighbours of what was asked for, however well the
// rest of the query fits them.
//
// Some hold only in a short list. A catalog of thousands likely has the thing
// under another name (根深ねぎ for 長ねぎ), so a neighbour is an uncertain match.
// A short list likely lacks it, and a miss there shows the caller every name.
func lookAlikeRules() []Rule {
	inShortList := func(f *facts) bool { return f.Anchored && f.judge.Short }
	return []Rule{
		refuse("the opposite", "アルコール", "ノンアルコールビール", func(f *facts) bool { return f.negated }),
		refuse("other figures", "PCX152", "PCX125", func(f *facts) bool { return f.otherFigures }),
		refuse("other letters", "SRX400", "SR400", func(f *facts) bool { return f.judge.Short && f.otherLetters }),
		refuse("another model number", "Ninja 1100", "Ninja 250", func(f *facts) bool {
			return f.Anchored && (f.rest.next.number || f.rest.next.numberOrYear && f.Fit < AsCore)
		}),
		refuse("another of the series", "Ninja Sport", "Ninja 250", func(f *facts) bool {
			next := &f.rest.next
			inPlaceOfItsOwn := next.name && f.Fit < AsCore || next.nameBefore && f.Fit < AsLead
			return inShortList(f) && (next.letters || inPlaceOfItsOwn)
		}),
		refuse("a part of a compound", "味噌ラーメン", "豚骨ラーメン", func(f *facts) bool {
			return inShortList(f) && f.rest.next.joined
		}),
		refuse("another's of the kind", "たこの唐揚げ", "鶏の唐揚げ", func(f *facts) bool {
			owns := f.rest.AtName.owned && f.Fit <= AsModifier && !f.judge.speaksForItself(&f.Evidence, &f.rest)
			return inShortList(f) && (f.rest.next.owner && f.Fit <= AsHead || owns)
		}),
	}
}

// neighbours are the leftover words that touch the name in the query.
type neighbours struct {
	number       bool // figures follow: iPhone 15
	numberOrYear bool // or what may also be a year: Galaxy S24
	letters      bool // Pixel 8 Pro
	name         bool // a word that is no common noun follows: 久保田 萬寿
	nameBefore   bool // or comes before: the α7 of α7 III, for GR III
	joined       bool // it is one compound with a word: 豚骨ラーメン, カレーうどん
	verbalNoun   bool // which was read as a verb: 食べ放題
	owner        bool // a word and の come before: 鶏の天ぷら
}

func (j *Judge) neighboursOf(covered, names *hit.Span) (n neighbours) {
	j.EachLeftOver(covered, parse.Part.Names, func(from, to int) {
		word := j.Text[from:to]
		follows := names.Has(from-1) && word[0].Gap <= spell.Space
		if j.Marks[from].Part != parse.ContentPart {
			// H15 is nearly always a year, but S and R begin many model numbers.
			inCode := word[0].Gap == spell.NoGap && from > 0 && j.Text[from-1].Kind == spell.Letter
			likeModel := word[0].R == 's' || word[0].R == 'r' || inCode && len(word) < 4
			n.numberOrYear = n.numberOrYear || follows && likeModel
			return
		}
		isName := j.DictionaryClass(word) < index.CommonNoun
		n.nameBefore = n.nameBefore || isName && names.Has(to) && j.Text[to].Gap == spell.Space
		if !word[0].Kind.Japanese() {
			figuresFollow := to < len(j.Text) && j.Text[to].Kind == spell.Digit && j.Text[to].Gap < spell.Space
			n.number = n.number || follows && (word[0].Kind == spell.Digit || figuresFollow)
			n.letters = n.letters || follows && !j.goesOnInEnglish(to)
			return
		}
		n.name = n.name || follows && word[0].Gap != spell.NoGap && isName
		endsCompound := follows && word[0].Gap == spell.NoGap && !j.Marks[from].Apart && !j.isRemark(from, to)
		beginsCompound := j.isJoined(names, to) && !j.Marks[to].Apart
		n.joined = n.joined || beginsCompound || endsCompound && j.Text[from-1].Kind.Japanese()
		endsPhrase := from > 0 && j.Marks[from-1].Part == parse.FillerPart // the 前 of 50年前の
		n.owner = n.owner || !endsPhrase && j.Text.Match(to, "の") > 0 && j.isJoined(names, to+1)
	})
	for i := range j.Text {
		if !covered.Has(i) && !j.Closed.Has(i) && j.isJoined(names, i+1) {
			n.verbalNoun = n.verbalNoun || j.EndsVerbalNoun(i)
			n.joined = n.joined || n.verbalNoun || j.endsKanaNoun(i)
			n.owner = n.owner || j.Text.Match(i, "の") > 0 && j.Text.Continues(i) && !covered.Has(i-1) && j.endsKanaNoun(i-1)
		}
	}
	return n
}

// endsKanaNoun reports whether a run of hiragana is a noun, though it was read as
// grammar: the ぶどう of ぶどうジュース, the たこ of たこの唐揚げ.
func (j *Judge) endsKanaNoun(last int) bool {
	from := last
	for j.Text.Continues(from) {
		from--
	}
	isFunctionWord := j.Marks[from].Part == parse.FillerPart && j.WordEnd(from) > last
	if j.Text[last].Kind != spell.Hiragana || from == last || isFunctionWord || from > 0 && j.Text[from].Gap == spell.NoGap {
		return false
	}
	// The dictionary keeps a short noun only in katakana.
	katakana := spell.Parse(nil, j.Text[from:last+1].String())
	return max(j.DictionaryClass(j.Text[from:last+1]), j.DictionaryClass(katakana)) >= index.CommonNoun
}

// isJoined reports whether a name in Japanese begins at a position, with nothing before it.
func (j *Judge) isJoined(names *hit.Span, i int) bool {
	return i < len(j.Text) && names.Has(i) && j.Text[i].Gap == spell.NoGap && j.Text[i].Kind.Japanese()
}

// goesOnInEnglish reports whether a word of English grammar is at a position.
func (j *Judge) goesOnInEnglish(i int) bool {
	return i < len(j.Text) && j.Text[i].Kind == spell.Letter && j.Marks[i].Part == parse.ParticlePart
}
