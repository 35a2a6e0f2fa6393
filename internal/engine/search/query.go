package search

import (
	"errors"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/condition"
)

// Bounds of a query.
const (
	MaxQueryLength = 200 // in characters
	MaxWordings    = 8
)

// ErrQueryTooLong refuses a query beyond MaxQueryLength or MaxWordings.
var ErrQueryTooLong = errors.New("search: the query is too long")

// Filter is a condition on one shown column. A wrong one gives a *condition.Error.
type Filter = condition.Filter

// Query is one question to an index. Without words, it asks for every item.
type Query struct {
	Text string
	// Wordings are other ways to say Text. Their matches follow its own, unless only those are uncertain.
	Wordings []string

	// Filters must all hold of one row, as must the conditions that Text states.
	Filters []Filter
	// SortBy is a shown column. It wins over an order that Text states.
	SortBy     string
	Descending bool
	// Year is the present one, from which an age such as 築10年 counts back.
	Year int

	// Offset is the number of matches to skip, and Limit the most to return.
	Offset, Limit int
	// Explain asks for Result.Why.
	Explain bool
}

// Result is the answer to a Query. Items are given by their position in
// Source.Items. Its strings quote nothing but the query and shown columns.
type Result struct {
	Matches []int // best first
	// Rows has, for each match, those of its rows that meet the conditions, in
	// order. It is nil when all rows of all matches do.
	Rows  [][]int
	Total int // of matches, before Offset and Limit
	// Uncertain is set when matches rest on a guess, or on a part of what the query asks for.
	Uncertain bool
	// Incomplete is set when a bound on the work ended the search, so that Total may be low.
	Incomplete bool
	// Suggestions are near things, when nothing matched.
	Suggestions []int
	// Ignored are the words of the query that played no part.
	Ignored []string
	// Why tells, by item, why a match ranks where it does, or which rule refused a suggestion.
	Why map[int]string

	// Applied are the filters that were given or stated, but for those on private columns.
	Applied []Filter
	// Excepted are the words whose items were left out.
	Excepted   []string
	SortBy     string
	Descending bool
	// Unapplied are the conditions of the query that fit no column.
	Unapplied []string
	// Unjudged counts the rows that were left out because a cell to be compared is no number.
	Unjudged int
	// Listed is set when no word picked the items: they are all that meet the conditions.
	Listed bool
	// FailConditions is set when nothing matched only because of the conditions.
	// The Suggestions are then the items that the words found.
	FailConditions bool
}

// Entry is what an index keeps of an Item.
type Entry struct {
	ID, Name string
	Payload  []byte
}
