package catalog

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Item is one thing in a catalog, with only what may leave the server.
type Item struct {
	ID, Name string
	Rows     []Row

	terms string // for orders, and never sent; see offer.go
}

// Row holds a cell for each shown column, in the config's order. It is sent as
// a JSON object.
type Row []Cell

// Cell is one value of a shown column.
type Cell struct {
	Column string
	Text   string
	Number bool // Text is an exact decimal, however the table spelled it
}

// MarshalJSONTo writes numbers as numbers, and an empty cell as null.
func (r Row) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, cell := range r {
		err := enc.WriteToken(jsontext.String(cell.Column))
		switch {
		case err != nil:
		case cell.Number:
			err = enc.WriteValue(jsontext.Value(cell.Text))
		case cell.Text == "":
			err = enc.WriteToken(jsontext.Null)
		default:
			err = enc.WriteToken(jsontext.String(cell.Text))
		}
		if err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

// Describe tells the result's schema that a row is an object.
func (Row) Describe() madoguchi.Field {
	return madoguchi.Field{Type: madoguchi.Object, Description: "The table's cells, by column."}
}

// size is about the length of the row's JSON.
func (r Row) size() int {
	n := len("{},")
	for _, cell := range r {
		n += len(cell.Column) + len(cell.Text) + len(`"":"",`)
	}
	return n
}

// An item's rows are kept in the index as text, marked with control characters,
// which engine/table lets into no cell.
const (
	numberMark = "\x02"
	cellEnd    = "\x1f"
	rowEnd     = "\x1e"
)

// encodeRows leaves out a row that looks the same as an earlier one: it would
// tell a caller nothing, except that private columns differ.
func encodeRows(rows []table.Row, show []int, kinds []table.Kind) []byte {
	if len(show) == 0 {
		return nil
	}
	var payload []byte
	seen := map[string]bool{}
	for _, row := range rows {
		start := len(payload)
		for i, column := range show {
			payload = append(append(payload, encodeCell(row.Cells[column], kinds[i])...), cellEnd...)
		}
		payload = append(payload, rowEnd...)
		if len(rows) == 1 {
			break
		}
		if line := string(payload[start:]); seen[line] {
			payload = payload[:start]
		} else {
			seen[line] = true
		}
	}
	return payload
}

func encodeCell(text string, kind table.Kind) string {
	switch kind {
	case table.Numbers:
		if number, ok := quantity.Number(text); ok {
			return numberMark + number
		}
	case table.Dates:
		if date, ok := table.Date(text); ok {
			return date
		}
	case table.Text:
	}
	return text
}

func decodeRows(payload []byte, columns []string) []Row {
	text := string(payload)
	rows := make([]Row, strings.Count(text, rowEnd))
	cells := make([]Cell, len(rows)*len(columns))
	for i := range rows {
		var line string
		line, text, _ = strings.Cut(text, rowEnd)
		rows[i], cells = cells[:len(columns):len(columns)], cells[len(columns):]
		for j, column := range columns {
			cell := &rows[i][j]
			cell.Column = column
			cell.Text, line, _ = strings.Cut(line, cellEnd)
			cell.Text, cell.Number = strings.CutPrefix(cell.Text, numberMark)
		}
	}
	return rows
}
