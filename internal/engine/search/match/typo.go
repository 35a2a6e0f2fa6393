package match

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// fairLength is the number of kana in which any one slip is believed.
const fairLength = 5

// typoBudget is the cost of the slips that a word of some length may have.
func typoBudget(kind spell.Kind, length int) int {
	const slip, drop, edit = hit.SlipCost, hit.DropCost, hit.EditCost
	budgets := [...]int{0, 0, 0, drop, edit, edit, edit + slip, edit + slip, 2 * edit}
	switch kind {
	case spell.Letter:
		budgets = [...]int{0, 0, edit, edit, edit, edit, edit, edit, 2 * edit}
	case spell.Kanji:
		budgets = [...]int{0, 0, 0, 0, edit, edit, edit, edit, edit}
	case spell.Digit:
		budgets = [...]int{0, 0, 0, edit, edit, edit, edit, edit, edit}
	}
	return budgets[min(length, len(budgets)-1)]
}

// typoWalk follows the spellings along one run of the query, or of its romaji, allowing for slips.
type typoWalk struct {
	runWalk
	first, last rune // the labels of the run's script
}

type typoState struct {
	node         trie.Node
	i, depth     int
	label        rune
	cost, budget int
	swapped      bool
}

// findTypos finds the terms that text[from:to], or its beginning, is a slip for, at up to some cost.
func (m *Matcher) findTypos(text spell.Text, from, to, most int) {
	kind := text[from].Kind
	if to-from < 2 || to-from == 2 && kind != spell.Letter {
		return
	}
	w := typoWalk{runWalk: m.walkOf(text[:to], from)}
	w.first, w.last = labelsOf(kind)
	budget := typoBudget(kind, to-from)
	if !w.romanized && m.KanaClass(from, to) != index.UnknownWord {
		budget = hit.SlipCost
	}
	if kind != spell.Kanji && w.besideCode(from, to) {
		budget = max(budget, hit.EditCost)
	}
	w.follow(typoState{node: m.Spellings.Root(), i: from, budget: min(budget, most)})
}

func labelsOf(kind spell.Kind) (first, last rune) {
	switch kind {
	case spell.Letter:
		return 'a', 'z'
	case spell.Digit:
		return '0', '9'
	case spell.Kanji:
		return index.FirstKanji, index.LastKanji
	default:
		return 'ァ', 'ン'
	}
}

// besideCode reports whether a model code or a number lies next to some characters, to bear out a guess.
func (w *typoWalk) besideCode(from, to int) bool {
	return !w.romanized && (from > 0 && !w.Text[from-1].Kind.Japanese() || to < len(w.Text) && !w.Text[to].Kind.Japanese())
}

func (w *typoWalk) follow(at typoState) {
	for ok := w.step(); ok; {
		if at.cost > 0 && at.node.HasValues() {
			w.add(at)
		}
		label, next := spell.Silent, at.i
		if at.i < len(w.run) {
			label, next = w.run.Label(at.i, at.label)
		}
		if at.cost+hit.SlipCost <= at.budget && (at.depth > 0 || w.first != index.FirstKanji) {
			w.slip(at, label, next)
		}
		if at.i == len(w.run) {
			return
		}
		at.i = next
		ok = w.advance(&at, label)
	}
}

func (w *typoWalk) advance(at *typoState, label rune) (ok bool) {
	if label == spell.Silent {
		return true
	}
	at.node, ok = w.Spellings.Child(at.node, label)
	at.label = label
	at.depth++
	return ok
}

// slip tries each slip at one place, where the query has the label typed.
func (w *typoWalk) slip(at typoState, typed rune, next int) {
	try := func(then typoState, i, cost int) {
		if then.i, then.cost = i, at.cost+cost; then.cost > then.budget {
			return
		}
		if at.depth < 2 && cost > hit.SlipCost {
			then.budget = then.cost // a second slip is believed only after a sound beginning
		}
		w.follow(then)
	}
	branches := w.Spellings.Branches(at.node)
	for _, label := range spell.Confusables(typed) {
		if label == spell.Silent {
			break
		}
		if node, ok := branches.Find(label); ok {
			try(typoState{node: node, depth: at.depth + 1, label: label, budget: at.budget}, next, hit.SlipCost)
		}
	}
	if at.cost+hit.DropCost <= at.budget {
		branches = branches.Between(w.first, w.last)
		for b := range branches.Len() {
			then := at
			then.label, then.node = branches.At(b)
			then.depth++
			try(then, at.i, hit.DropCost)
			if next > at.i && then.label != typed {
				try(then, next, hit.EditCost)
			}
		}
	}
	switch {
	case typed == spell.Silent:
	case typed == 'ツ' && next < len(w.run):
		try(at, next, hit.SlipCost) // for ッ
	default:
		try(at, next, hit.EditCost)
	}
	if then := at; at.i+1 < len(w.run) && w.run[at.i].R != w.run[at.i+1].R &&
		w.advance(&then, spell.LabelOf(w.run[at.i+1].R, then.label)) && w.advance(&then, spell.LabelOf(w.run[at.i].R, then.label)) {
		then.swapped = true
		try(then, at.i+2, hit.SwapCost)
	}
}
