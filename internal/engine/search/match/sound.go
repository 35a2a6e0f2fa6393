package match

import (
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// soundWalk follows a trie by the rules for writing Latin words in katakana:
// from letters to the sounds of katakana terms, or from sounds to Latin terms.
type soundWalk struct {
	from    int
	toLatin bool
	trie    *trie.Trie[index.Spelling]
	input   []byte
	ends    []int // the query's position after each byte of input; 0 inside a kana
}

type soundState struct {
	node          trie.Node
	read, letters int
	cost          int
	last          byte // the last sound
	vowel, bare   bool // it has a vowel; it has a consonant that is not spelled out
}

const longestSound = 48

// findSounds finds Latin terms written in kana, and katakana terms written in Latin letters.
func (m *Matcher) findSounds() {
	m.eachStart(2, func(from int) {
		kind := m.Text[from].Kind
		if kind == spell.Kanji || kind == spell.Digit || kind != spell.Katakana && !m.Marks[from].Part.Names() {
			return
		}
		w := &m.sound
		*w = soundWalk{from: from, toLatin: kind.Kana(), trie: &m.Sounds, input: w.input[:0], ends: w.ends[:0]}
		if w.toLatin {
			w.trie = &m.Spellings
		}
		w.read(m.Text)
		m.followSound(soundState{node: w.trie.Root()})
	})
}

func (w *soundWalk) read(text spell.Text) {
	for i := w.from; i < len(text) && len(w.input) < longestSound && (i == w.from || text[i].Gap < spell.Stop); {
		switch c := text[i]; {
		case w.toLatin && c.Kind == text[w.from].Kind:
			w.input, i = text.AppendSound(w.input, i)
		case !w.toLatin && c.R <= 'z':
			w.input = append(w.input, byte(c.R))
			i++
		default:
			return
		}
		for len(w.ends) < len(w.input) {
			w.ends = append(w.ends, 0)
		}
		if len(w.ends) > 0 {
			w.ends[len(w.ends)-1] = i
		}
	}
}

// soundBudget is the cost that a word of some letters may have.
func soundBudget(letters int) int { return (letters + 2) / 3 }

// letterBranches finds a node's children for letters and sounds without searching, as each rule must.
type letterBranches struct {
	trie.Branches
	index [utf8.RuneSelf]uint8 // from 1
}

func (b *letterBranches) set(branches trie.Branches) {
	b.Branches = branches
	for i := range branches.Len() {
		label, _ := branches.At(i)
		if label >= utf8.RuneSelf {
			break
		}
		b.index[label] = uint8(i + 1)
	}
}

func (b *letterBranches) find(label byte) (node trie.Node, ok bool) {
	if ok = b.index[label] > 0; ok {
		_, node = b.At(int(b.index[label]) - 1)
	}
	return node, ok
}

func (m *Matcher) followSound(at soundState) {
	w := &m.sound
	if at.cost > soundBudget(at.letters+2) || !m.step() {
		return
	}
	if at.node.HasValues() && (at.vowel || !at.bare) && at.letters > 0 && at.cost <= soundBudget(at.letters) {
		m.addSounds(at)
	}
	var branches letterBranches
	branches.set(w.trie.Branches(at.node))
	m.followUnwritten(at, &branches)
	if branches.Len() == 0 && w.toLatin {
		return
	}
	if w.toLatin && at.letters > 0 {
		m.followRules(at, &branches, m.rules.Mute)
	}
	switch {
	case at.read == len(w.input):
	case w.toLatin:
		m.followRules(at, &branches, m.rules.BySound[w.input[at.read]])
	default:
		m.followRules(at, &branches, m.rules.ByLetter[w.input[at.read]])
	}
}

func (m *Matcher) followRules(at soundState, branches *letterBranches, rules []spell.Rule) {
	w := &m.sound
	input := w.input[at.read:]
	for i := range rules {
		rule := &rules[i]
		taken, given := rule.Letters, rule.Sound
		if w.toLatin {
			taken, given = given, taken
		}
		if given != "" && branches.index[given[0]] == 0 {
			continue
		}
		if len(taken) > len(input) || len(taken) > 1 && (input[1] != taken[1] || string(input[:len(taken)]) != taken) {
			continue
		}
		next, ok := at, at.letters > 0
		if given != "" {
			next.node, ok = branches.find(given[0])
		}
		for j := 1; ok && j < len(given); j++ {
			next.node, ok = w.trie.Child(next.node, rune(given[j]))
		}
		if !ok {
			continue
		}
		next.read += len(taken)
		next.letters += len(rule.Letters)
		next.cost += rule.Cost
		next.vowel, next.bare = at.vowel || rule.Vowel, at.bare || !rule.Name
		if rule.Sound != "" {
			next.last = rule.Sound[len(rule.Sound)-1]
		}
		m.followSound(next)
	}
}

// followUnwritten passes over a sound that no letter stands for.
func (m *Matcher) followUnwritten(at soundState, branches *letterBranches) {
	w, next := &m.sound, at
	if w.toLatin {
		if at.read < len(w.input) && spell.Unwritten(at.last, w.input[at.read]) {
			next.read, next.last = at.read+1, w.input[at.read]
			m.followSound(next)
		}
		return
	}
	for _, c := range []byte("-uoiy") {
		if at.last == 0 || !spell.Unwritten(at.last, c) {
			continue
		}
		if node, ok := branches.find(c); ok {
			next.node, next.last = node, c
			m.followSound(next)
		}
	}
}

func (m *Matcher) addSounds(at soundState) {
	w := &m.sound
	to := w.ends[at.read-1]
	if to == 0 || !canCut(m.Text, to) && m.Text[to].R != 'ッ' {
		return
	}
	h := hit.Hit{From: w.from, To: to, Method: index.BySound, Cost: uint8(at.cost)}
	if 4*at.cost > at.letters || at.cost > 1 && at.letters < 10 {
		if m.KanaClass(w.from, to) != index.UnknownWord && at.cost > 1 {
			return // a real word is not taken for another that it hardly sounds like
		}
		h.Method = index.ByTypo
	}
	for _, sp := range w.trie.Values(at.node) {
		if h.Term, h.Need = sp.Term, sp.Need; sp.Method <= index.BySound {
			m.hits.Add(h)
		}
	}
}
