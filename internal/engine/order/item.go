// Package order turns what a customer chose into lines, and adds the lines up.
// It knows nothing of tools, files or the store.
//
// An [Item] holds a catalog's rows as text. [Item.Choose] finds the one row that
// a variant names (variant.go, breaks.go), and returns a [Line]. [Rules.Add] reads
// each line's price (price.go) and returns a [Bill] (bill.go).
//
// Nothing is guessed. A choice that fits no row, or several, is an error that lists
// the choices. A price that cannot be read for certain gives no total. Sums are in
// integers, and errors are worded for customers; see bilingual.Of.
package order

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// The limits of an order. Together they keep every sum within an int64.
const (
	MaxLines    = 1000
	MaxQuantity = 1_000_000
	MaxAmount   = 999_999_999_999 // yen, of a line or a total
	maxPieces   = 1_000_000_000   // that one row is for
)

// An Item is one thing in a catalog. It is not safe for concurrent use.
type Item struct {
	Catalog, ID, Name string
	// Note is what the shop says of all its prices, and Warning that they may be old.
	Note, Warning string
	Columns       []Column
	Rows          []Row // at least one
	Between       Between

	variants *variants // worked out on first need
}

// A Column is one of the columns that customers may see.
type Column struct {
	Title string
	Unit  string // of its bare numbers
	Role  Role
}

// A Role is what a column does in choosing a row.
type Role int

// The roles.
const (
	Describes Role = iota // its values may tell rows apart
	Pieces                // it says how many pieces a row is for
	Ignored               // a price or an address, which names no variant
)

// A Row is one variant of an item.
type Row struct {
	Cells []string       // one for each of the item's Columns
	Shown jsontext.Value // the same, as the get tool sends them
	Terms
}

// Terms are a row's cells that say what it costs. They may be from private columns.
type Terms struct {
	Price, PriceUnit     string
	Minutes, MinutesUnit string
	TaxRate, Per         string
}

// A Line is a quantity of one row.
type Line struct {
	Item     *Item
	Row      *Row
	Variant  string // "" if the item has only one
	Quantity int64
	// Path names the line in an error, as in items[2]. The caller sets it.
	Path string

	quantityGiven bool
	// pieces is how many there are in one of Quantity, or 0 if that is not known.
	pieces int64
	// pricedFor is how many pieces the row's price is for, if it is to be prorated.
	pricedFor int64
	// unpriced marks more pieces than any row has a price for.
	unpriced bool
}

// Title returns the line's name with its variant.
func (l Line) Title() string { return strings.TrimSpace(l.Item.Name + " " + l.Variant) }

// Choose returns a line of the one row that variant names. A quantity of 0 means
// that none was given.
func (it *Item) Choose(variant string, quantity int64) (Line, error) {
	if quantity < 0 || quantity > MaxQuantity {
		return Line{}, bilingual.Error("The quantity must be from 1 to %d.", "数量は 1 から %d までにしてください。", MaxQuantity)
	}
	line := Line{Item: it, Quantity: max(quantity, 1), quantityGiven: quantity > 0}
	return line, it.analysed().choose(&line, variant)
}

// Variants returns a text for each choice that the item offers. [Item.Choose] takes
// each of them. An item that offers no choice has only "".
func (it *Item) Variants() []string {
	v := it.analysed()
	return v.labelsOf(v.all)
}

// maxMinutes is a year.
const maxMinutes = 365 * 24 * 60

// Length returns how many minutes a row takes, or 0 if it does not say. Of a range
// it takes the longer end, so that the next customer need not wait.
func (t Terms) Length() int {
	text := fold.Plain(t.Minutes)
	if clock := strings.Split(text, ":"); len(clock) > 1 {
		hours, hoursErr := strconv.ParseUint(clock[0], 10, 8)
		minutes, minutesErr := strconv.ParseUint(clock[1], 10, 8)
		if hoursErr != nil || minutesErr != nil {
			return 0
		}
		return int(60*hours + minutes)
	}
	length, ok := quantity.Parse(text)
	if length.Unit == "" {
		length.Unit = t.MinutesUnit
	}
	length, isTime := length.In("分")
	if math.IsInf(length.Max, 1) {
		length.Max = length.Min
	}
	if !ok || !isTime || length.Max < 0 || length.Max > maxMinutes {
		return 0
	}
	return int(math.Ceil(length.Max))
}
