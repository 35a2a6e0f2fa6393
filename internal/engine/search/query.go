package search

import (
	"errors"
)

// Bounds of a query.
const (
	MaxQueryLength = 200 // in characters
	MaxWordings    = 8
)

// ErrQueryTooLong refuses a query beyond MaxQueryLength or MaxWordings.
var ErrQueryTooLong = errors.New("search: the query is too long")

// Query is one question to an index.
type Query struct {
	Text string
	// Wordings are other ways to say Text. Their matches follow its own, unless only those are uncertain.
	Wordings []string
	// Limit is the most matches to return.
	Limit int
	// Explain asks for Result.Why.
	Explain bool
}

// Result is the answer to a Query. Items are given by their position in
// Source.Items, and its strings quote nothing but the query.
type Result struct {
	Matches []int // best first
	Total   int   // of matches, before Query.Limit
	// Uncertain is set when matches rest on a guess or on a part of the query's name for them.
	Uncertain bool
	// Incomplete is set when a bound on the work ended the search, so that Total may be low.
	Incomplete bool
	// Suggestions are near things, when nothing matched.
	Suggestions []int
	// Ignored are the words of the query that played no part.
	Ignored []string
	// Why tells, by item, why a match ranks where it does, or which rule refused a suggestion.
	Why map[int]string
}

// Entry is what an index keeps of an Item.
type Entry struct {
	ID, Name string
	Payload  []byte
}
