package table

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table/xlsx"
)

func (f *File) readText(data []byte) error {
	text, err := f.decode(data)
	if err != nil {
		return err
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	s := &sheet{place: f.name, looks: &xlsx.Sheet{}, delimited: true, unterminated: !strings.HasSuffix(text, "\n")}
	f.sheets = []*sheet{s}

	separator := findSeparator(text)
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "sep=") && len(first) == len("sep=,") {
		separator, text = rune(first[len("sep=")]), "\n"+rest // Excel's hint
	}
	if strings.Count(text, string(separator))+strings.Count(text, "\n") > maxCells {
		return f.tooLarge()
	}
	if err := readRecords(s, text, separator); err != nil {
		return err
	}
	s.commas = separator == ','
	s.decimalCommas = separator == ';' && slices.ContainsFunc(s.rows, func(cells []string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return hasDecimalComma(bareFigure(cell)) })
	})
	return nil
}

func (f *File) decode(data []byte) (string, error) {
	encoding, doubtful := f.options.Encoding, false
	if encoding == "" {
		encoding, doubtful = charset.Detect(data)
		f.encoding = encoding
	}
	if doubtful {
		f.notes = append(f.notes, message(f.name, "read as %s, with little text to tell by; if the names look wrong, set `encoding:`",
			"%s として読みました。文字化けしている場合は `encoding:` を指定してください", encoding))
	}
	text, err := charset.DecodeAs(data, encoding)
	if damage, ok := errors.AsType[*charset.Error](err); ok {
		return "", ErrorAt(f.name, "line %d is not %s text; save the file again as CSV UTF-8, or set `encoding:`",
			"%d 行目を %s として読めません。「CSV UTF-8」で保存し直すか、`encoding:` を指定してください", damage.Line, encoding)
	} else if err != nil {
		return "", ErrorAt(f.name, "unknown encoding %q; use shift_jis, utf-8, utf-16 or euc-jp",
			"文字コード %q は使えません。shift_jis、utf-8、utf-16、euc-jp のどれかを指定してください", encoding)
	}
	return text, nil
}

func newReader(text string, separator rune, lazy bool) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes = separator, -1, lazy
	r.TrimLeadingSpace = separator != '\t'
	return r
}

// findSeparator picks the separator that gives the most rows one width and the
// fewest stray quotes. The comma loses a tie, because prices hold commas too.
func findSeparator(text string) rune {
	const sampleBytes, sampleRows = 256 << 10, 100
	best, bestScore := ',', -sampleRows
	for _, separator := range "\t;|,，" {
		r := newReader(text[:min(len(text), sampleBytes)], separator, false)
		rowsOfWidth := map[int]int{}
		var rows, agreeing, misquoted int
		for ; rows < sampleRows; rows++ {
			record, err := r.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				misquoted++
			} else if len(record) > 1 {
				rowsOfWidth[len(record)]++
				agreeing = max(agreeing, rowsOfWidth[len(record)])
			}
		}
		split := agreeing + misquoted
		splitsEnough := agreeing > 0 && split >= min(2, rows) && 4*split >= rows
		if score := agreeing - misquoted; score > bestScore && splitsEnough {
			best, bestScore = separator, score
		}
	}
	return best
}

// readRecords numbers rows as a spreadsheet would: blank lines count, and
// breaks inside quotes do not.
func readRecords(s *sheet, text string, separator rune) error {
	r := newReader(text, separator, false)
	for width := 0; ; {
		start := r.InputOffset()
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		raw := text[start:r.InputOffset()]
		line := strings.TrimLeft(raw, "\n")
		s.rows = append(s.rows, make([][]string, len(raw)-len(line))...)
		if err != nil {
			column := len(record)
			if record = splitStrayQuotes(strings.TrimSuffix(line, "\n"), separator, width); record == nil {
				return ErrorAt(s.cellPlace(len(s.rows), column), `a quotation mark (") is not closed; close it, or save the file again from a spreadsheet`,
					`引用符（"）が閉じていません。閉じるか、表計算ソフトで保存し直してください`)
			}
		}
		width = max(width, len(record))
		s.rows = append(s.rows, cleanAll(record))
	}
}

// splitStrayQuotes reads a line such as `27" monitor,100`. It must come out as
// wide as the rows above: a quote that swallowed separators would carry other
// columns into one cell.
func splitStrayQuotes(line string, separator rune, width int) []string {
	if strings.Contains(line, "\n") {
		return nil
	}
	if record, err := newReader(line, separator, true).Read(); err == nil && len(record) >= width {
		return record
	}
	if record := strings.Split(line, string(separator)); len(record) == width && strings.Count(line, `"`)%2 == 0 {
		return record
	}
	return nil
}
