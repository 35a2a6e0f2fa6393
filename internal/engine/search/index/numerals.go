package index

import (
	"slices"
	"strings"
)

const KanjiNumerals = "一二三四五六七八九"

func figureOf(r rune) rune {
	if i := strings.IndexRune(KanjiNumerals, r); i >= 0 {
		return '1' + rune(i/len("一"))
	}
	return r
}

func romanNumerals() (roman, arabic []string) {
	return strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"),
		strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20")
}

func (v *vocabulary) spellNumber(term uint32, digits string) {
	if bare := strings.TrimLeft(digits, "0"); bare != digits && !strings.Contains(digits, ".") {
		v.spellAs(term, bare, ByVariant, NeedsNeighbour)
	}
	if len(digits) > 2 {
		return
	}
	for _, numeral := range KanjiNumerals {
		if string(figureOf(numeral)) == digits {
			v.spellAs(term, string(numeral), ByVariant, NeedsNeighbour)
		}
	}
	roman, arabic := romanNumerals()
	if i := slices.Index(arabic, digits); i >= 0 {
		v.spellAs(term, roman[i], numeralMethod(roman[i]), NeedsNeighbour)
	}
}

// numeralMethod distrusts I, V and X, which are mostly letters.
func numeralMethod(roman string) Method {
	if len(roman) == 1 {
		return ByTypo
	}
	return ByVariant
}

// spellRoman adds the figures for a word that is a Roman numeral.
func (v *vocabulary) spellRoman(term uint32, word string) {
	if strings.Trim(word, "ivx") != "" {
		return
	}
	roman, arabic := romanNumerals()
	if i := slices.Index(roman, word); i >= 0 {
		v.spellAs(term, arabic[i], numeralMethod(word), NeedsNeighbour)
	}
}
