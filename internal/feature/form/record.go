package form

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
)

// A Quote is what a catalog says of an item at one moment.
type Quote struct {
	ID   string           `json:"id"`
	Name string           `json:"name"`
	Rows []jsontext.Value `json:"rows"` // objects, from column to value
	Note string           `json:"note,omitzero"`

	Minutes int `json:"-"` // how long it takes, from a column that may be private
}

// itemIDs returns the ids of the items that an answer names.
func (a Answer) itemIDs() (ids []string) {
	var quote struct {
		ID    string             `json:"id"`
		Lines []field.ChosenLine `json:"lines"`
	}
	if a.Derived || json.Unmarshal(a.Quote, &quote) != nil {
		return nil
	}
	if quote.ID != "" {
		return []string{quote.ID}
	}
	for _, line := range quote.Lines {
		ids = append(ids, line.ID)
	}
	return ids
}

// Text returns an answer as people read it. An item has its id beside its name,
// since two may have one name.
func (a Answer) Text() string {
	switch {
	case a.Type == "item":
		return field.NameAndID(a.Value, strings.Join(a.itemIDs(), ""))
	case a.IsFinalTotal():
		return decimal.GroupDigits(a.Value)
	}
	return a.Value
}

// maxQuoteLines keeps a large item from crowding the customer's own answers out of
// a preview or a chat message. All its rows are stored.
const maxQuoteLines = 20

// QuoteLines returns the rows saved with an answer, each as "column: value, …".
func QuoteLines(a Answer) []string {
	var quote Quote
	if json.Unmarshal(a.Quote, &quote) != nil {
		return nil
	}
	var lines []string
	for i, row := range quote.Rows {
		if i == maxQuoteLines {
			return append(lines, fmt.Sprintf("… (+%d)", len(quote.Rows)-i))
		}
		if line := rowLine(row); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// rowLine reads tokens, to keep the order of columns and the digits of numbers.
func rowLine(row jsontext.Value) string {
	var cells []string
	decoder := jsontext.NewDecoder(bytes.NewReader(row))
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() == '"' {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err != nil {
			break
		}
		column := token.String()
		if token, err = decoder.ReadToken(); err == nil && token.Kind() != 'n' && token.String() != "" {
			cells = append(cells, column+": "+token.String())
		}
	}
	return strings.Join(cells, ", ")
}

// Describe writes answers as lines for a person. An answer's further lines are
// indented, so that none can pass for another field.
func Describe(answers []Answer) string {
	var text strings.Builder
	for _, a := range answers {
		text.WriteString(a.Label + ": " + strings.ReplaceAll(a.Text(), "\n", "\n    ") + "\n")
		for _, line := range QuoteLines(a) {
			text.WriteString("  - " + strings.ReplaceAll(line, "\n", " ") + "\n")
		}
	}
	return text.String()
}

// A Record is a request as programs read it: in a webhook, and from the command line.
type Record struct {
	Receipt string                    `json:"receipt"`
	Form    string                    `json:"form"`
	Created time.Time                 `json:"created_at"`
	Status  Status                    `json:"status"`
	Fields  map[string]jsontext.Value `json:"fields"`
	Quotes  map[string]jsontext.Value `json:"quotes,omitempty"`
	Note    string                    `json:"owner_note,omitzero"`
	Reached time.Time                 `json:"reached_owner_at,omitzero"`
	Erased  time.Time                 `json:"erased_at,omitzero"`

	MovedFrom string `json:"moved_from,omitzero"` // only in the notice of a move

	Undelivered []undeliveredRecord `json:"undelivered,omitempty"`
}

type undeliveredRecord struct {
	ID       string    `json:"id"`
	Form     string    `json:"form"`
	Receipt  string    `json:"receipt,omitzero"` // of its request, or else
	Digest   string    `json:"digest,omitzero"`  // the day of the digest that reports it
	Target   string    `json:"target"`
	Created  time.Time `json:"created_at"`
	Attempts int       `json:"attempts"`
	Error    string    `json:"error,omitzero"`
	Parked   bool      `json:"parked,omitzero"`
}

// RecordOf returns a request's record, with the notices that it waits for.
func RecordOf(r Request, undelivered []outbox.Pending) Record {
	record := Record{
		Receipt: r.Receipt, Form: r.Form, Created: r.Created, Status: r.Status, Note: r.Note, Reached: r.Reached, Erased: r.Erased,
		Fields: map[string]jsontext.Value{}, Quotes: map[string]jsontext.Value{},
	}
	for _, a := range r.Answers {
		record.Fields[a.Name] = jsontext.Value(a.Value)
		if field.TypeOf(a.Type).IsQuoted() {
			record.Fields[a.Name] = wire.AppendString(nil, a.Value)
		}
		if a.Quote != nil {
			record.Quotes[a.Name] = a.Quote
		}
	}
	for _, p := range undelivered {
		u := undeliveredRecord{
			ID: p.ID, Form: r.Form, Digest: dayOfDigest(r.Digest), Target: p.Target,
			Created: p.Created, Attempts: p.Attempts, Error: p.LastError, Parked: p.Parked(),
		}
		if r.Digest == "" {
			u.Receipt = r.Receipt
		}
		record.Undelivered = append(record.Undelivered, u)
	}
	return record
}

// LocalTime writes a time as the owner reads it.
func LocalTime(t time.Time) string { return t.In(date.Zone()).Format("2006-01-02 15:04") }
