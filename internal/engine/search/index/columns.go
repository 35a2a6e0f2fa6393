package index

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// separator joins stored texts. No cell holds a control character.
const separator = "\x1f"

// labelTables are the spellings of the values of shown columns. They are kept
// apart from those of names, so that a search for words does not walk them.
type labelTables struct {
	terms             flat.Table[TermFacts]
	spellings, sounds trie.Trie[Spelling]
	columns           flat.Table[uint32] // by term
	texts             flat.Lists[byte]   // by term
}

func readLabels(f *flat.File) labelTables {
	return labelTables{
		terms: flat.ReadTable[TermFacts](f), spellings: trie.Read[Spelling](f), sounds: trie.Read[Spelling](f),
		columns: flat.ReadTable[uint32](f), texts: flat.ReadLists[byte](f),
	}
}

// OfLabels returns tables whose terms are the whole values of shown columns. They
// serve only to find hits, which [Tables.Label] turns into values.
func (t *Tables) OfLabels() *Tables {
	labels := *t
	labels.Terms, labels.Spellings, labels.Sounds = t.labels.terms, t.labels.spellings, t.labels.sounds
	return &labels
}

// Label returns the value that a term of OfLabels stands for.
func (t *Tables) Label(term uint32) (*filter.Column, string) {
	return &t.Rows.Columns[t.labels.columns.At(term)], string(t.labels.texts.Get(term))
}

// PrivateColumns yields the Numbers that are not shown, each with its place. They
// have a name and units, but no rows: [Tables.ItemsBetween] narrows by them.
func (t *Tables) PrivateColumns() iter.Seq2[int, *filter.Column] {
	return func(yield func(int, *filter.Column) bool) {
		for number := range t.Numbers.Len() {
			texts := strings.Split(string(t.privateTitles.Get(number)), separator)
			if len(texts) < 2 {
				continue
			}
			if !yield(int(number), &filter.Column{Name: texts[0], Kind: filter.Numbers, Unit: texts[1], OtherUnits: texts[2:]}) {
				return
			}
		}
	}
}

// TermsBetween returns the range of terms for the values of a Number between two bounds.
func (t *Tables) TermsBetween(number uint32, low, high float64) (from, to uint32) {
	first := t.Numbers.At(number)
	from = t.Values.Search(number, func(v float64) bool { return v < low })
	to = t.Values.Search(number, func(v float64) bool { return v <= high })
	return first + from, first + max(from, to)
}

// ItemsBetween returns the items that have a value of a Number between two bounds.
func (t *Tables) ItemsBetween(number uint32, low, high float64) []uint32 {
	return t.Postings.Join(t.TermsBetween(number, low, high))
}

// writeColumns adds the shown columns, the titles of the private ones, and the labels.
func (b *builder) writeColumns(w *flat.Writer) {
	columns := slices.Clone(b.src.Shown)
	var privateTitles flat.ListsBuilder[byte]
	for _, number := range b.src.Numbers {
		at := slices.IndexFunc(columns, func(c filter.Source) bool { return fold.Key(c.Name) == fold.Key(number.Name) })
		switch {
		case at < 0:
			title := number.Name + separator + strings.Join(number.Units, separator)
			privateTitles.Rows = append(privateTitles.Rows, title...)
		case len(number.Units) > 0:
			columns[at].Unit, columns[at].OtherUnits = cmp.Or(columns[at].Unit, number.Units[0]), otherUnits(columns[at].Unit, number.Units)
		}
		privateTitles.End()
	}
	rowCounts := make([]int, len(b.src.Items))
	for i := range b.src.Items {
		rowCounts[i] = max(b.src.Items[i].Rows, 1)
	}
	labels := filter.Write(w, columns, rowCounts)
	privateTitles.Write(w)
	b.writeLabels(w, labels)
}

// otherUnits returns the owner's words for a unit, but for those that are a
// multiple of it: in a column of 万円, 円 is no other word for the unit.
func otherUnits(unit string, units []string) []string {
	return slices.DeleteFunc(slices.Clone(units), func(other string) bool {
		_, converts := quantity.Quantity{Unit: other}.In(unit)
		return converts
	})
}

func (b *builder) writeLabels(w *flat.Writer, labels []filter.Label) {
	a := &analyser{vocabulary: newVocabulary(b.words), kanjiReadings: b.kanjiReadings, known: b.known}
	var columns []uint32
	var texts flat.ListsBuilder[byte]
	for _, label := range labels {
		a.phraseTerm(spell.Parse(nil, label.Text)) // the terms are numbered as the labels are
		columns, texts.Rows = append(columns, uint32(label.Column)), append(texts.Rows, label.Text...)
		texts.End()
	}
	if len(labels) > 0 {
		a.spellInKanji()
	}
	flat.WriteTable(w, a.terms)
	a.spellings.Write(w)
	a.sounds.Write(w)
	flat.WriteTable(w, columns)
	texts.Write(w)
}
