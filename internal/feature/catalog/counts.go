package catalog

import (
	"cmp"
	"slices"
)

const (
	// maxCounted is how many of the best matches are counted by column.
	maxCounted = 1000
	// A column with more than maxKinds values does not help to narrow.
	maxKinds = 50
)

type columnCount struct {
	Column string       `json:"column"`
	Values []valueCount `json:"values"`
}

type valueCount struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// countByColumn counts the items that have each value, in the shown columns that
// divide them into a few kinds.
func countByColumn(items []Item, columns []string) []columnCount {
	var counts []columnCount
	left := maxResultBytes / 8
	for at, column := range columns {
		values := countValues(items, at)
		size := 0
		for _, v := range values {
			size += len(v.Value) + len(`{"value":"","count":00},`)
		}
		if len(values) > 0 && size <= left {
			counts, left = append(counts, columnCount{column, values}), left-size
		}
	}
	return counts
}

// countValues returns the commonest value first, or nil if the column is of no use.
func countValues(items []Item, column int) []valueCount {
	var values []valueCount
	var countedFor []int // the last item counted under each value
	for i, item := range items {
		for _, row := range item.Rows {
			text := row[column].Text
			at := slices.IndexFunc(values, func(v valueCount) bool { return v.Value == text })
			switch {
			case text == "":
			case at < 0 && len(values) == maxKinds:
				return nil
			case at < 0:
				values, countedFor = append(values, valueCount{text, 1}), append(countedFor, i)
			case countedFor[at] != i:
				values[at].Count, countedFor[at] = values[at].Count+1, i
			}
		}
	}
	slices.SortStableFunc(values, func(a, b valueCount) int { return cmp.Compare(b.Count, a.Count) })
	if len(values) > 1 && values[0].Count == values[len(values)-1].Count && (values[0].Count == 1 || values[0].Count == len(items)) {
		return nil // all differ, or all have every value
	}
	return values
}
