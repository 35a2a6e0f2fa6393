package passage

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

const (
	// maxSoundSteps bounds the work for one word.
	maxSoundSteps = 5000
	// lettersPerCost is how many letters pay for one rare rendering.
	lettersPerCost = 5
)

// A soundWalk finds a word in the other script, by the rules for writing Latin
// words in katakana: ワイファイ and wifi.
type soundWalk struct {
	rules   *spell.Rules
	trie    *trie.Trie[spelling]
	toLatin bool
	budget  int
	steps   int
	found   []spelling
}

// guessSound takes Latin letters, or with toLatin, the sound of some kana.
func (s *searcher) guessSound(input string, toLatin bool) []uint32 {
	w := soundWalk{rules: s.x.rules(), trie: &s.x.sounds, toLatin: toLatin, budget: len(input) / lettersPerCost}
	if toLatin {
		w.trie = &s.x.spellings
	}
	w.follow(w.trie.Root(), input, 0, 0)
	return s.termsOf(w.found, anySpelling)
}

// follow is at a node with some input left. last is the sound before.
func (w *soundWalk) follow(node trie.Node, input string, last byte, cost int) {
	if w.steps++; w.steps > maxSoundSteps || cost > w.budget {
		return
	}
	if w.toLatin && input != "" && spell.Unwritten(last, input[0]) {
		w.follow(node, input[1:], input[0], cost)
	}
	for _, sound := range "-uoiy" {
		if w.toLatin || last == 0 || !spell.Unwritten(last, byte(sound)) {
			continue
		}
		if child, ok := w.trie.Child(node, sound); ok {
			w.follow(child, input, byte(sound), cost)
		}
	}
	if input == "" {
		w.found = append(w.found, w.trie.Values(node)...)
		return
	}
	table := &w.rules.ByLetter
	if w.toLatin {
		table = &w.rules.BySound
	}
	if int(input[0]) >= len(table) {
		return
	}
	for _, rule := range table[input[0]] {
		taken, given := rule.Letters, rule.Sound
		if w.toLatin {
			taken, given = given, taken
		}
		rest, ok := strings.CutPrefix(input, taken)
		next, sound := node, last
		for i := 0; ok && i < len(given); i++ {
			next, ok = w.trie.Child(next, rune(given[i]))
		}
		if rule.Sound != "" {
			sound = rule.Sound[len(rule.Sound)-1]
		}
		if ok {
			w.follow(next, rest, sound, cost+rule.Cost)
		}
	}
}
