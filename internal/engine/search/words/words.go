// Package words holds what search knows of trade and of negation, apart from any
// catalog. The lists are data, in words.txt.
package words

import (
	_ "embed"
	"strings"
)

//go:embed words.txt
var lists string

// List names a list of words.txt, which says what each is for.
type List string

// The lists.
const (
	Trade    List = "trade"
	Question List = "question"
	Year     List = "year"
	Goods    List = "goods"
	Price    List = "price"
	Implied  List = "implied"
	Units    List = "units"
)

// All returns the words of a list.
func (l List) All() []string {
	_, rest, _ := strings.Cut(lists, "\n["+string(l)+"]\n")
	list, _, _ := strings.Cut(rest, "\n\n")
	return strings.Fields(list)
}

// Group is a word with others that belong to it.
type Group struct {
	Word   string
	Others []string
}

// Groups returns a list whose entries are written as word:other,other.
func (l List) Groups() []Group {
	var groups []Group
	for _, entry := range l.All() {
		word, others, _ := strings.Cut(entry, ":")
		groups = append(groups, Group{word, strings.FieldsFunc(others, func(r rune) bool { return r == ',' })})
	}
	return groups
}
