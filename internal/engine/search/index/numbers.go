package index

import (
	"math"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// numberTerms holds the terms of one Number. Those of its values are in the
// order of the values, so that a range of values is a range of terms.
type numberTerms struct {
	values  []float64
	first   uint32
	classes []classTerm
}

type classTerm struct {
	Class
	term uint32
}

func (b *builder) numberTerms(number int) numberTerms {
	n := numberTerms{first: count(b.terms)}
	for i := range b.src.Items {
		n.values = append(n.values, at(b.src.Items[i].Numbers, number)...)
	}
	n.values = slices.DeleteFunc(n.values, math.IsNaN)
	slices.Sort(n.values)
	n.values = slices.Compact(n.values)
	b.terms = append(b.terms, make([]TermFacts, len(n.values))...)
	for _, class := range b.src.Numbers[number].Classes {
		for _, word := range class.Words {
			term := b.phraseTerm(spell.Parse(nil, word))
			b.terms[term].Class = uint8(number + 1)
			n.classes = append(n.classes, classTerm{class, term})
		}
	}
	return n
}

// appendFor adds an item's values and their classes.
func (n numberTerms) appendFor(rows []Occurrence, values []float64) []Occurrence {
	add := func(term uint32) {
		rows = append(rows, Occurrence{Term: term, Field: NumberField, Role: WholeUnit | Condition})
	}
	for _, value := range values {
		i, found := slices.BinarySearch(n.values, value)
		if !found {
			continue
		}
		add(n.first + count(n.values[:i]))
		for _, class := range n.classes {
			if (class.Min == nil || value >= *class.Min) && (class.Max == nil || value <= *class.Max) {
				add(class.term)
			}
		}
	}
	return rows
}

func writeNumbers(w *flat.Writer, numbers []numberTerms) {
	var values flat.ListsBuilder[float64]
	var firsts []uint32
	for _, n := range numbers {
		values.Rows = append(values.Rows, n.values...)
		values.End()
		firsts = append(firsts, n.first)
	}
	values.Write(w)
	flat.WriteTable(w, firsts)
}
