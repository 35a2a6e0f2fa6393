// Package fold names the ways in which typed text is made comparable. Each way
// forgets more than the one before it. Search has a folding of its own, since it
// must remember where each character came from.
package fold

import (
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Width gives each character its usual width, and trims the ends: "１２Ａ " becomes "12A".
// Nothing else changes, so the result is fit to be stored and shown.
func Width(text string) string { return strings.TrimSpace(width.Fold.String(text)) }

// Plain also spells out signs such as ㈱ and ①, and leaves one space between words.
// Use it before parsing a date, a number or a code.
func Plain(text string) string { return strings.Join(strings.Fields(norm.NFKC.String(text)), " ") }

// Key also drops letter case and every space. Use it to compare names.
func Key(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(text)), ""))
}
