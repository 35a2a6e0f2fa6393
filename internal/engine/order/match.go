package order

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

const (
	// counters are the units that count pieces.
	counters = "枚部個本冊点台名人箱袋"
	// separators may stand between the words of a variant.
	separators = " ,、/・×:=()「」|"
)

// A word is something that a variant may say of a row.
type word struct {
	column int     // -1 for a title or the item's name, which choose nothing
	text   string  // as fold.Key gives it; for a number, its unit
	number float64 // 0 for text
	whole  bool    // it is all of its cell
}

func (v *variants) wordsOf(row int) []word {
	if v.words[row] != nil {
		return v.words[row]
	}
	words := []word{{column: -1, text: fold.Key(v.Name)}}
	for column, c := range v.Columns {
		cell := fold.Plain(v.Rows[row].Cells[column])
		if c.Role == Ignored || cell == "" {
			continue
		}
		words = append(words, word{column: -1, text: fold.Key(c.Title)})
		if q, ok := quantity.Parse(cell); ok && q.Min == q.Max && q.Min > 0 {
			if q.Unit == "" {
				q.Unit = fold.Key(c.unit())
				// Any other bare number, such as a stock or a price, could pass for an amount.
				if !slices.Contains(v.keys, column) {
					continue
				}
			}
			words = append(words, word{column: column, text: q.Unit, number: q.Min, whole: true})
		}
		words = append(words, word{column: column, text: fold.Key(cell), whole: true})
		if parts := strings.FieldsFunc(cell, isSeparator); len(parts) > 1 && slices.Contains(v.keys, column) {
			for _, part := range parts {
				if strings.Trim(part, "0123456789.") != "" {
					words = append(words, word{column: column, text: fold.Key(part)})
				}
			}
		}
	}
	v.words[row] = words
	return words
}

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

// fitting returns the rows of which all of text is true. If text names one of
// them in full, as "M" does beside "M long", it returns only that one.
func (v *variants) fitting(rows []int, text string) []int {
	var fitting, inFull []int
	text = strings.ToLower(fold.Plain(text))
	for _, row := range rows {
		said, ok := v.read(row, text, false)
		if !ok {
			continue
		}
		fitting = append(fitting, row)
		if len(said.columns) > 0 && v.namesInFull(row, said) {
			inFull = append(inFull, row)
		}
	}
	if len(inFull) == 1 {
		return inFull
	}
	return fitting
}

func (v *variants) namesInFull(row int, said reading) bool {
	return !slices.ContainsFunc(v.keys, func(column int) bool {
		isChosenByQuantity := column == v.piecesColumn && v.Between == Tiers
		return v.Rows[row].Cells[column] != "" && !isChosenByQuantity && !slices.Contains(said.columns, column)
	})
}

// A reading is what a variant says of one row.
type reading struct {
	columns []int   // whose whole cell it names
	pieces  float64 // the number that stands in the place of the row's pieces
}

// read reports whether text is made of nothing but a row's words, each at most once.
// With anyPieces, any number may stand for its pieces.
func (v *variants) read(row int, text string, anyPieces bool) (said reading, ok bool) {
	words := slices.Clone(v.wordsOf(row))
	for {
		if text = strings.TrimLeftFunc(text, isSeparator); text == "" {
			return said, true
		}
		longest, rest := -1, text
		var pieces float64
		for i, w := range words {
			after, number := w.cut(text)
			isFree := anyPieces && w.column == v.piecesColumn
			if len(after) < len(rest) && (number == w.number || isFree) {
				longest, rest, pieces = i, after, number
			}
		}
		if longest < 0 {
			return said, false
		}
		found := words[longest]
		words, text = slices.Delete(words, longest, longest+1), rest
		if found.whole {
			said.columns = append(said.columns, found.column)
			words = slices.DeleteFunc(words, func(w word) bool { return w.column == found.column })
		}
		if found.whole && found.column == v.piecesColumn {
			said.pieces = pieces
		}
	}
}

// cut returns what follows the word at the start of text, or else all of text.
// For a number it takes any, and returns it.
func (w word) cut(text string) (rest string, number float64) {
	if w.number == 0 {
		return cutWord(text, w.text), 0
	}
	figure := strings.TrimRight(text[:len(text)-len(strings.TrimLeft(text, "0123456789,.万千"))], ",")
	digits, ok := quantity.Number(figure)
	if !ok {
		return text, 0
	}
	number, _ = strconv.ParseFloat(digits, 64)
	rest = strings.TrimLeft(text[len(figure):], " ")
	counter, size := utf8.DecodeRuneInString(rest)
	const sheets = "枚部" // printers and their customers use either
	switch {
	case w.text == "" && strings.ContainsRune(counters, counter):
		return rest[size:], number
	case w.text != "" && strings.Contains(sheets, w.text) && strings.ContainsRune(sheets, counter):
		return rest[size:], number
	}
	return cutWord(rest, w.text), number
}

// cutWord passes over spaces in text, and does not cut within a Latin word or a number.
func cutWord(text, key string) string {
	rest := text
	for i := range len(key) {
		if rest = strings.TrimLeft(rest, " "); rest == "" || rest[0] != key[i] {
			return text
		}
		rest = rest[1:]
	}
	if key != "" && rest != "" && isSameClass(key[len(key)-1], rest[0]) {
		return text
	}
	return rest
}

func isSameClass(a, b byte) bool {
	within := func(first, last byte) bool { return first <= min(a, b) && max(a, b) <= last }
	return within('a', 'z') || within('0', '9')
}
