package spell

// Silent is the label of a character that leaves no trace in a key.
const Silent rune = 0

// Key returns what all the usual spellings of t have in common: no long vowels,
// no doubled consonants, no small kana and no ヴ.
func (t Text) Key() string {
	key := make([]rune, 0, 32)
	last := Silent
	for i := 0; i < len(t); {
		var label rune
		if label, i = t.Label(i, last); label != Silent {
			key, last = append(key, label), label
		}
	}
	return string(key)
}

// Label returns the next label of a key whose last label was given, and the
// position after the characters that made it. A key is made step by step
// because a word may begin anywhere in a query.
func (t Text) Label(i int, last rune) (label rune, next int) {
	r := t[i].R
	if isKana(r) && i+1 < len(t) {
		if label := digraph(r, t[i+1].R); label != Silent {
			return label, i + 2
		}
		if last > 'ヿ' && t[i+1].Kind == Kanji && linksKanji(r) {
			return Silent, i + 1
		}
	}
	return LabelOf(r, last), i + 1
}

// LabelOf is Label for a single character.
func LabelOf(r, last rune) rune {
	switch {
	case r == 'ー':
		return Silent
	case !isKana(r) || r == 'ヲ' && vowelOf(last) == 'o': // a particle, which lengthens nothing
		return r
	case isSmall(r):
		r++
	case r == 'ッ' && last != Silent:
		return Silent
	default:
		r = modernKana(r)
	}
	before := vowelOf(last)
	if r == 'ヤ' && (before == 'i' || before == 'e') {
		return 'ア' // ダイヤ and ダイア
	}
	if r <= 'オ' && lengthens(before, vowelOf(r)) {
		return Silent
	}
	return r
}

func lengthens(before, vowel byte) bool {
	return before == vowel || before == 'e' && vowel == 'i' || before == 'o' && vowel == 'u'
}

func modernKana(r rune) rune {
	if r == 'ヂ' || r == 'ヅ' || r >= 'ヰ' && r != 'ン' {
		return paired("ヂジヅズヰイヱエヲオヴブヵカヶケヷバヸビヹベヺボ", r)
	}
	return r
}

// linksKanji reports whether r is written or left out at will between two
// kanji: 霞ヶ関, 霞が関 and 霞関.
func linksKanji(r rune) bool {
	return r == 'ヶ' || r == 'ケ' || r == 'ヵ' || r == 'ガ' || r == 'ノ' || r == 'ツ'
}

func digraph(first, second rune) rune {
	switch {
	case first == 'ヴ' && second <= 'ォ' && isSmall(second):
		return paired("ァバィビゥブェベォボ", second)
	case first == 'フ' && second == 'ォ':
		return 'ホ'
	case first == 'ト' && second == 'ゥ':
		return 'ツ'
	}
	return Silent
}
