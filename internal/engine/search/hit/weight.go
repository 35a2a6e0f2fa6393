package hit

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// The weight of a character is about how much it tells.
const (
	LatinWeight = 2
	kanaWeight  = 3
	KanjiWeight = 5
)

// WeightOf adds up the weights of some characters.
func WeightOf(text spell.Text) int {
	weight := 0
	for i := range text {
		switch kind := text[i].Kind; {
		case kind == spell.Kanji:
			weight += KanjiWeight
		case kind.Kana():
			weight += kanaWeight
		default:
			weight += LatinWeight
		}
	}
	return weight
}

// Weights of evidence, in kana.
const (
	ShortName = 2 * kanaWeight
	FairName  = 3 * kanaWeight
	LongName  = 4 * kanaWeight
	AmpleName = 5 * kanaWeight
)

// The costs of slips.
const (
	SlipCost = 3 // a voicing mark or a look-alike
	SwapCost = 4
	DropCost = 4
	EditCost = 5 // a wrong or an extra character
	AnyTypo  = 2 * EditCost
)
