package filter

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// Source is a column to be stored.
type Source struct {
	Name string
	// Unit is that of its bare numbers, if the table says. OtherUnits are further words for it.
	Unit       string
	OtherUnits []string
	// Cells has one cell for each row of each item, in order.
	Cells []string
}

// Label is a text that some cells of a column hold or list.
type Label struct {
	Column int
	Text   string
}

const (
	// A column with more distinct cells than maxLabelled holds prose or codes. Its cells
	// are matched whole and as they are written.
	maxLabelled = 5000
	// longestLabel is in bytes.
	longestLabel = 72
)

type writer struct {
	rowItems []uint32
	stored   []columnRow

	titles, texts         flat.ListsBuilder[byte]
	choiceItems, postings flat.ListsBuilder[uint32]
	cells                 []uint32
	numbers               []float64
	members               trie.Builder[uint32]
	labels                []Label
}

// Write adds columns to a file. rowCounts has the number of rows of each item, at
// least 1. It returns the texts that are worth knowing in other spellings.
func Write(file *flat.Writer, columns []Source, rowCounts []int) []Label {
	w := new(writer)
	firstRows := []uint32{0}
	for item, rows := range rowCounts {
		for range rows {
			w.rowItems = append(w.rowItems, uint32(item))
		}
		firstRows = append(firstRows, uint32(len(w.rowItems)))
	}
	for i := range columns {
		w.addColumn(&columns[i])
	}
	flat.WriteTable(file, []uint32{uint32(len(rowCounts)), uint32(len(w.rowItems))})
	flat.WriteTable(file, w.stored)
	w.titles.Write(file)
	w.choiceItems.Write(file)
	if len(w.rowItems) == len(rowCounts) {
		firstRows, w.rowItems = nil, nil
	}
	flat.WriteTable(file, firstRows)
	flat.WriteTable(file, w.rowItems)
	flat.WriteTable(file, w.cells)
	flat.WriteTable(file, w.numbers)
	w.texts.Write(file)
	w.postings.Write(file)
	w.members.Write(file)
	return w.labels
}

func (w *writer) addColumn(src *Source) {
	values := map[string]uint32{"": 0}
	var distinct []string
	for _, cell := range src.Cells {
		if _, seen := values[cell]; !seen {
			values[cell], distinct = 0, append(distinct, cell)
		}
	}
	c := &Column{Name: src.Name, Unit: src.Unit, OtherUnits: src.OtherUnits, number: uint32(len(w.stored))}
	c.classify(distinct)
	c.first = uint32(len(w.numbers))
	texts := w.addNumbers(c, distinct, values)
	c.texts = uint32(len(w.numbers))
	sortTexts(texts)
	for _, text := range texts {
		values[text] = w.addValue(0, text)
	}
	c.blank = w.addValue(0, "")
	values[""] = c.blank
	w.addCells(c, src.Cells, values)
	w.addChoices(c, texts, values)

	addText(&w.titles, strings.Join(append([]string{c.Name, c.Unit}, c.OtherUnits...), separator))
	var choices []string
	for _, choice := range c.Choices {
		choices, w.choiceItems.Rows = append(choices, choice.Text), append(w.choiceItems.Rows, uint32(choice.Items))
	}
	addText(&w.titles, strings.Join(choices, separator))
	w.choiceItems.End()
	w.stored = append(w.stored, columnRow{
		min: c.Min, max: c.Max, first: c.first, texts: c.texts, blank: c.blank,
		distinct: uint32(c.Distinct), kind: c.Kind, whole: c.Whole, lists: c.Lists,
	})
}

func addText(lists *flat.ListsBuilder[byte], text string) {
	lists.Rows = append(lists.Rows, text...)
	lists.End()
}

func (w *writer) addValue(number float64, text string) uint32 {
	w.numbers = append(w.numbers, number)
	addText(&w.texts, text)
	return uint32(len(w.numbers) - 1)
}

// addNumbers adds a value for each distinct number, and returns the cells that are none.
func (w *writer) addNumbers(c *Column, cells []string, values map[string]uint32) (texts []string) {
	if c.Kind == Text {
		return cells
	}
	type numbered struct {
		number float64
		cell   string
	}
	var all []numbered
	for _, cell := range cells {
		if number, ok := c.numberOf(cell); ok {
			all = append(all, numbered{number, cell})
		} else {
			texts = append(texts, cell)
		}
	}
	slices.SortFunc(all, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	c.Whole = true
	for i, n := range all {
		if i == 0 {
			c.Min = n.number
		}
		if i == 0 || n.number != c.Max {
			w.addValue(n.number, "")
		}
		c.Max, c.Whole = n.number, c.Whole && n.number == math.Trunc(n.number)
		values[n.cell] = uint32(len(w.numbers) - 1)
	}
	return texts
}

// sortTexts orders texts by fold.Key, by which they are looked up.
func sortTexts(texts []string) {
	type keyed struct{ key, text string }
	all := make([]keyed, len(texts))
	for i, text := range texts {
		all[i] = keyed{fold.Key(text), text}
	}
	slices.SortFunc(all, func(a, b keyed) int { return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.text, b.text)) })
	for i := range all {
		texts[i] = all[i].text
	}
}

// addCells stores the value of each row, and the rows of each value.
func (w *writer) addCells(c *Column, cells []string, values map[string]uint32) {
	start := len(w.cells)
	next := make([]uint32, c.blank-c.first+2)
	for _, cell := range cells {
		value := values[cell]
		w.cells = append(w.cells, value)
		next[value-c.first+1]++
	}
	next[0] = uint32(len(w.postings.Rows))
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	w.postings.Ends = append(w.postings.Ends, next[1:]...)
	w.postings.Rows = append(w.postings.Rows, make([]uint32, len(cells))...)
	for row, value := range w.cells[start:] {
		w.postings.Rows[next[value-c.first]] = uint32(row)
		next[value-c.first]++
	}
}

// addChoices notes what the texts of a column list, and which are the commonest.
func (w *writer) addChoices(c *Column, texts []string, values map[string]uint32) {
	if len(texts) > maxLabelled {
		c.Distinct = len(texts)
		return
	}
	type member struct {
		text  string
		items []uint32
	}
	members := map[string]*member{}
	for _, text := range texts {
		listed := Members(text)
		c.Lists = c.Lists || len(listed) > 1
		for _, name := range listed {
			key := memberKey(c.number, name)
			if members[key] == nil {
				members[key] = &member{text: name}
			}
			if name != text && len(name) <= longestLabel {
				w.members.Add(key, values[text])
			}
			for _, row := range w.postings.Get(int(values[text])) {
				members[key].items = append(members[key].items, w.rowItems[row])
			}
		}
	}
	c.Distinct = len(members)
	firstItems := map[string]uint32{}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if m := members[key]; len(m.text) <= longestLabel {
			slices.Sort(m.items)
			firstItems[m.text] = m.items[0]
			c.Choices = append(c.Choices, Choice{Text: m.text, Items: len(slices.Compact(m.items))})
			w.labels = append(w.labels, Label{int(c.number), m.text})
		}
	}
	slices.SortStableFunc(c.Choices, func(a, b Choice) int {
		return cmp.Or(b.Items-a.Items, cmp.Compare(firstItems[a.Text], firstItems[b.Text]))
	})
	c.Choices = c.Choices[:min(len(c.Choices), MaxChoices)]
}
