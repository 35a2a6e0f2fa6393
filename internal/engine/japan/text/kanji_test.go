package text

import "testing"

func TestKanjiVariantsArePairs(t *testing.T) {
	variants := []rune(kanjiVariants)
	for i := 0; i < len(variants); i += 2 {
		old, common := variants[i], variants[i+1]
		if CommonKanji(old) != common || CommonKanji(common) != common {
			t.Errorf("%c and %c fold to %c and %c", old, common, CommonKanji(old), CommonKanji(common))
		}
	}
}
