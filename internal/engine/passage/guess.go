package passage

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// This file guesses at words that the text lacks as they are written.

const (
	// A word of minSlipLength may have one letter dropped, doubled, swapped or
	// mistaken for its like. Any other change needs minEditLength, since among
	// short words it gives another word: parking, packing.
	minSlipLength = 5
	minEditLength = 8
	// minSoundLength is the fewest characters that are taken for a word in the other script.
	minSoundLength = 3
)

func anySpelling(spelling) bool { return true }

func (s *searcher) guessLatin(from, to int, key string) []uint32 {
	if kana, ok := spell.FromRomaji(nil, s.text, from, to); ok && len(kana) >= minSoundLength {
		if terms := s.lookUp(kana.Key(), len(kana)); len(terms) > 0 {
			return terms
		}
	}
	if terms := s.guessSlip([]rune(key), to-from); len(terms) > 0 || to-from < minSoundLength {
		return terms
	}
	return s.guessSound(s.text[from:to].String(), false)
}

func (s *searcher) guessKana(t spell.Text) []uint32 {
	if terms := s.guessSlip([]rune(t.Key()), len(t)); len(terms) > 0 || len(t) < minSoundLength {
		return terms
	}
	return s.guessSound(t.Sound(), true)
}

// guessSlip returns the terms whose key is one slip from key. length is that of the word as typed.
func (s *searcher) guessSlip(key []rune, length int) []uint32 {
	if length < minSlipLength || len(key) < minSlipLength-1 {
		return nil
	}
	spellings := &s.x.spellings
	var found []spelling
	finish := func(node trie.Node, rest ...[]rune) {
		for _, part := range rest {
			for _, label := range part {
				var ok bool
				if node, ok = spellings.Child(node, label); !ok {
					return
				}
			}
		}
		found = append(found, spellings.Values(node)...)
	}
	// The first letter is taken to be right.
	node, ok := spellings.Child(spellings.Root(), key[0])
	for i := 1; ok && i < len(key); i++ {
		branches, likes := spellings.Branches(node), spell.Confusables(key[i])
		for b := range branches.Len() {
			label, child := branches.At(b)
			finish(child, key[i:])
			if length >= minEditLength || slices.Contains(likes[:], label) {
				finish(child, key[i+1:])
			}
		}
		if length >= minEditLength || key[i] == key[i-1] {
			finish(node, key[i+1:])
		}
		if i+1 < len(key) {
			finish(node, key[i+1:i+2], key[i:i+1], key[i+2:])
		}
		node, ok = branches.Find(key[i])
	}
	return s.termsOf(found, anySpelling)
}
