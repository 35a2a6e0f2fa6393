package catalog

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// pcx is one item, with rows written as "price year grade".
func pcx(rows ...string) []Item {
	item := Item{ID: "1", Name: "PCX"}
	for _, text := range rows {
		var row Row
		for i, cell := range strings.Split(text, " ") {
			isNumber := cell != "" && strings.Trim(cell, "0123456789.-") == ""
			row = append(row, Cell{Column: []string{"買取価格", "年式", "状態"}[i], Text: cell, Number: isNumber})
		}
		item.Rows = append(item.Rows, row)
	}
	return []Item{item}
}

func TestCompare(t *testing.T) {
	price := func(row, before, after string, factor float64, suspect bool) Change {
		return Change{Item: "PCX", Row: row, Column: "買取価格", Old: before, New: after, Factor: factor, Suspect: suspect}
	}
	for name, c := range map[string]struct {
		before, after  []Item
		prices, others []Change
	}{
		"a price spelled otherwise": {before: pcx("1000 2005 A"), after: pcx("1,000円 2005 A")},
		"a new price is another row's old one": {
			before: pcx("100 2005 A", "200 2006 A"), after: pcx("200 2005 A", "400 2006 A"),
			prices: []Change{price("2005", "100", "200", 2, false), price("2006", "200", "400", 2, false)},
		},
		"slips come first": {
			before: pcx("100 2005 A", "100 2005 B", "100 2005 C", "100 2005 D"), after: pcx("150 2005 A", "1000 2005 B", "0 2005 C", "応相談 2005 D"),
			prices: []Change{price("B", "100", "1000", 10, true), price("C", "100", "0", 0, true), price("D", "100", "応相談", 0, true), price("A", "100", "150", 1.5, false)},
		},
		"a row put in between": {
			before: pcx("100 2005 A", "300 2007 A"), after: pcx("100 2005 A", "200 2006 A", "300 2007 A"),
			others: []Change{{Item: "PCX", New: "200 / 2006 / A"}},
		},
		"a number that is no price": {
			before: pcx("100 2005 A"), after: pcx("100 2015 A"),
			others: []Change{{Item: "PCX", Column: "年式", Old: "2005", New: "2015"}},
		},
	} {
		got := compare(c.before, c.after)
		if len(got.Prices)+len(c.prices) > 0 && !reflect.DeepEqual(got.Prices, c.prices) || !reflect.DeepEqual(got.Others, c.others) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestCompareCountsEditsWhateverTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var before, after []Item
		var edits, gone int
		for id := range 1 + random.IntN(6) {
			var was, is []string
			stays := random.IntN(4) > 0
			for year := range 1 + random.IntN(6) {
				old, now := 1+random.IntN(3), 1+random.IntN(3)
				if old != now && stays {
					edits++
				}
				rest := " " + strconv.Itoa(2000+year) + " A"
				was, is = append(was, strconv.Itoa(old)+rest), append(is, strconv.Itoa(now)+rest)
			}
			random.Shuffle(len(is), reflect.Swapper(is))
			a, b := pcx(was...)[0], pcx(is...)[0]
			a.ID, b.ID = strconv.Itoa(id), strconv.Itoa(id)
			if before = append(before, a); stays {
				after = append(after, b)
			} else {
				gone++
			}
		}
		random.Shuffle(len(after), reflect.Swapper(after))
		if d := compare(before, after); len(d.Prices) != edits || len(d.Gone) != gone || len(d.Others)+len(d.Added) > 0 {
			t.Fatalf("want %d prices and %d gone, got %+v", edits, gone, d)
		}
	}
}

func compare(before, after []Item) Diff { return Compare(before, after, "") }

func TestWhichSlipsAreRisky(t *testing.T) {
	item := func(column, text string) []Item {
		_, isNumber := quantity.Number(text)
		return []Item{{ID: "1", Rows: []Row{{{"管理費", "100", true}, {column, text, isNumber}}}}}
	}
	for _, c := range []struct {
		column, before, after string
		risky                 bool
	}{
		{"家賃", "80000", "800000", true},
		{"料金", "6,600円～", "66,000円～", true},
		{"料金", "6600", "7,000円～", false},
		{"料金", "6600", "#REF!", true},
		{"大人", "500", "5000", true}, // the config's price
		{"在庫", "500", "5", false},
	} {
		if got := Compare(item(c.column, c.before), item(c.column, c.after), "大人").Risky(1); got != c.risky {
			t.Errorf("%+v", c)
		}
	}
}
