package table

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// Kind is what a column mostly holds.
type Kind int

// The kinds of column.
const (
	Text Kind = iota
	Numbers
	Dates
)

// Kind judges a column as a whole, so that a code such as 1234 stays text
// beside 0123, and 1,234 beside 12,5. What is ambiguous stays as it was typed.
func (t *Table) Kind(column int) Kind {
	var numbers, dates, figures int
	for _, row := range t.Rows {
		cell := row.Cells[column]
		if row.layout.sheet.isAmbiguous(cell) {
			return Text
		} else if isNumber(cell) {
			numbers++
		} else if _, ok := Date(cell); ok {
			dates++
		} else if digits := strings.Replace(width.Narrow.String(cell), ",", "", 1); isDigits(digits) {
			return Text
		} else if strings.ContainsAny(cell, "0123456789") {
			figures++ // such as A-100 or 50cc; words like 応相談 do not count against numbers
		}
	}
	switch {
	case dates > numbers+figures:
		return Dates
	case numbers > 0 && numbers >= dates+figures:
		return Numbers
	}
	return Text
}

// isAmbiguous reports whether a figure's value depends on the country: 220.000,
// 1 200, 12,5, and 1,200 in a file that has decimal commas.
func (s *sheet) isAmbiguous(cell string) bool {
	figure := bareFigure(cell)
	if strings.Contains(figure, ",") {
		return s.decimalCommas || hasDecimalComma(figure)
	}
	if !strings.ContainsAny(figure, ". ") || strings.Contains(figure, ".") && strings.Contains(figure, " ") {
		return false
	}
	return isNumber(strings.ReplaceAll(strings.ReplaceAll(figure, ".", ","), " ", ","))
}

// mayBeDateSerial reports whether a cell looks like a spreadsheet's count of days, from
// 1982 to 2064. It is never converted, since a column such as 祝前日 may hold prices.
func mayBeDateSerial(title, cell string) bool {
	if len(cell) != len("46113") || cell < "30000" || cell > "60000" || !isDigits(cell) || strings.HasSuffix(cell, "00") {
		return false
	}
	title = fold.Key(title)
	return strings.HasSuffix(title, "日") || strings.HasSuffix(title, "期限") || containsAny(title, "日付 date")
}

// bareFigure returns a cell's digits and separators, without a sign or currency
// around them, or "" if it holds anything else.
func bareFigure(cell string) string {
	if first, _ := utf8.DecodeRuneInString(cell); unicode.IsLetter(first) || isDigits(cell) {
		return ""
	}
	figure := strings.TrimFunc(cell, func(r rune) bool {
		return unicode.Is(unicode.Sc, r) || strings.ContainsRune(`円\-－−▲△ 　`, r)
	})
	if strings.Trim(figure, "0123456789０１２３４５６７８９.,．， 　\u00a0\u202f") != "" {
		return ""
	}
	return width.Narrow.String(figure)
}

// hasDecimalComma reports whether a figure is like 12,5 or 1.234,50.
func hasDecimalComma(figure string) bool {
	whole, fraction, _ := strings.Cut(figure, ",")
	return whole != "" && isDigits(fraction) && (len(fraction) != 3 || whole == "0" || len(whole) > 3)
}

// Date reads a date that starts with its year or names its month (2024/4/1,
// 2024年4月1日, 1 Apr 2024) and returns it as 2024-04-01. Others are ambiguous.
func Date(cell string) (string, bool) {
	if len(cell) < len("2024/4/1") || len(cell) > 36 {
		return "", false
	}
	text := width.Narrow.String(cell)
	if !strings.Contains(text, "19") && !strings.Contains(text, "20") {
		return "", false
	}
	for _, layout := range []string{"2006/1/2", "2006-1-2", "2006年1月2日", "2 Jan 2006", "2-Jan-2006", "Jan 2, 2006"} {
		if date, err := time.Parse(layout, text); err == nil {
			return date.Format(time.DateOnly), true
		}
	}
	return "", false
}
