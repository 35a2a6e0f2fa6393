package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// The weight of a character is about how much it tells.
const (
	latinWeight = 2
	kanaWeight  = 3
	kanjiWeight = 5
)

func weightOf(text spell.Text) int {
	weight := 0
	for i := range text {
		switch kind := text[i].Kind; {
		case kind == spell.Kanji:
			weight += kanjiWeight
		case kind.Kana():
			weight += kanaWeight
		default:
			weight += latinWeight
		}
	}
	return weight
}

// Weights of evidence, in kana.
const (
	shortName = 2 * kanaWeight
	fairName  = 3 * kanaWeight
	longName  = 4 * kanaWeight
	ampleName = 5 * kanaWeight
)
