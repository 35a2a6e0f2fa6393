package form

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// Export writes requests as CSV that Excel opens correctly in any locale: UTF-8
// with a byte order mark, and no cell that it would run or rewrite.
func Export(w io.Writer, requests []Request, lang madoguchi.Language) error {
	header := []string{lang.Pick("receipt", "受付番号"), lang.Pick("received", "受付日時"), lang.Pick("form", "フォーム"), lang.Pick("status", "状態")}
	columns := map[string]int{} // by field name
	for _, r := range requests {
		for _, a := range r.Answers {
			if _, known := columns[a.Name]; known {
				continue
			}
			columns[a.Name] = len(header)
			header = append(header, literal(a.Label))
		}
	}
	header = append(header, lang.Pick("quoted", "提示した内容"), lang.Pick("owner's note", "メモ"), lang.Pick("erased", "消去日時"),
		lang.Pick("item ids", "品目ID"))

	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if err := out.Write(header); err != nil {
		return err
	}
	for _, r := range requests {
		if err := out.Write(exportRow(r, columns, lang)); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func exportRow(r Request, columns map[string]int, lang madoguchi.Language) []string {
	row := slices.Concat([]string{r.Receipt, LocalTime(r.Created), literal(r.Form), StatusName(r.Status, lang)}, make([]string, len(columns)))
	var quoted, ids []string
	for _, a := range r.Answers {
		row[columns[a.Name]] = exportCell(a)
		quoted, ids = append(quoted, QuoteLines(a)...), append(ids, a.itemIDs()...)
	}
	erased := ""
	if !r.Erased.IsZero() {
		erased = LocalTime(r.Erased)
	}
	return append(row, literal(strings.Join(quoted, "\n")), literal(r.Note), erased, literal(strings.Join(ids, "\n")))
}

func exportCell(a Answer) string {
	if cell, ok := field.TypeOf(a.Type).Cell(a.Value); ok {
		return cell
	}
	return literal(a.Value)
}

// literal puts an apostrophe before text that a spreadsheet would take for a
// formula, or turn into a number or date, as it does 0012 and 1-2-3.
func literal(text string) string {
	seen := strings.TrimSpace(norm.NFKC.String(text)) // Japanese Excel also runs ＝
	if seen == "" {
		return text
	}
	numeric := strings.ContainsFunc(seen, unicode.IsDigit) && !strings.ContainsFunc(seen, func(r rune) bool {
		return unicode.IsLetter(r) && r != 'e' && r != 'E'
	})
	if numeric || strings.ContainsAny(seen[:1], "=+-@") {
		return "'" + text
	}
	return text
}

// StatusName returns a status as the owner reads it.
func StatusName(status Status, lang madoguchi.Language) string {
	return lang.Pick(string(status), map[Status]string{
		StatusNew: "新規", StatusContacted: "連絡済み", StatusDone: "完了", StatusSpam: "迷惑", StatusCancelled: "キャンセル",
	}[status])
}
