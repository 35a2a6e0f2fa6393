// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxLength bounds the work: nothing longer is a mistyped name.
const maxLength = 256

// Closest returns the known name nearest to word, or "" if none is near.
func Closest(word string, known []string) string {
	if len(word) > maxLength {
		return ""
	}
	typed := fold(word)
	best, bestDistance := "", max(1, (len(typed)+1)/3)+1
	for _, name := range known {
		candidate := fold(name)
		d := distance(typed, candidate)
		if d < bestDistance && d < len(candidate) {
			best, bestDistance = name, d
		}
	}
	if best != "" || len(typed) < 2 {
		return best
	}
	for _, name := range known {
		if strings.Contains(string(fold(name)), string(typed)) {
			return name
		}
	}
	return ""
}

func fold(s string) []rune {
	return []rune(strings.ToLower(norm.NFKC.String(s)))
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := previous[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			row[j] = min(substitution, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
