package search

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
)

// scannedRow is a row as a plain scan sees it. A price of -1 is no number.
type scannedRow struct {
	colour      string
	price, size int
}

// randomTable returns a catalog whose items have up to some rows, and those rows.
func randomTable(r *rand.Rand, items, mostRows int) (Source, [][]scannedRow) {
	src := Source{Shown: []Column{{Name: "色"}, {Name: "価格"}, {Name: "size"}}}
	table := make([][]scannedRow, items)
	for i := range table {
		for range 1 + r.IntN(mostRows) {
			row := scannedRow{[]string{"赤", "青", "白", ""}[r.IntN(4)], 1000 * r.IntN(40), 1 + r.IntN(5)}
			price := []string{fmt.Sprint(row.price), fmt.Sprintf("%d,000円", row.price/1000), fmt.Sprintf("%g万円～", float64(row.price)/1e4)}[r.IntN(3)]
			if row.price == 0 {
				row.price, price = -1, []string{"", "応相談"}[i%2]
			}
			for n, cell := range []string{row.colour, price, fmt.Sprint(row.size)} {
				src.Shown[n].Cells = append(src.Shown[n].Cells, cell)
			}
			table[i] = append(table[i], row)
		}
		name := []string{"冷蔵庫", "消火器", "自転車"}[r.IntN(3)] + fmt.Sprintf(" X%d", i)
		src.Items = append(src.Items, Item{ID: fmt.Sprint("id-", i), Name: name, Rows: len(table[i])})
	}
	return src, table
}

// randomFilter returns a filter, and the same as a function that may be unable to tell.
func randomFilter(r *rand.Rand) (Filter, func(scannedRow) (passes, judged bool)) {
	low := 500 * r.IntN(80)
	high, size := low+500*r.IntN(80), 1+r.IntN(6)
	switch r.IntN(6) {
	case 0:
		return Filter{Column: "色", Is: []string{"あか", "青"}}, func(row scannedRow) (bool, bool) { return row.colour == "赤" || row.colour == "青", true }
	case 1:
		return Filter{Column: "色", IsNot: []string{"白"}}, func(row scannedRow) (bool, bool) { return row.colour != "白", true }
	case 2:
		return Filter{Column: "ＳＩＺＥ", Is: []string{fmt.Sprint(size)}}, func(row scannedRow) (bool, bool) { return row.size == size, true }
	case 3:
		return Filter{Column: "価格", Max: new(float64(high))}, func(row scannedRow) (bool, bool) { return row.price <= high, row.price >= 0 }
	}
	within := func(row scannedRow) (bool, bool) { return low <= row.price && row.price <= high, row.price >= 0 }
	return Filter{Column: "価格", Min: new(float64(low)), Max: new(float64(high))}, within
}

// scan answers a query from the rows themselves, given the items of its words in order.
func scan(table [][]scannedRow, items []int, q Query, tests []func(scannedRow) (bool, bool)) (want Result) {
	key := func(item, row int) int {
		value := map[string]int{"価格": table[item][row].price, "size": table[item][row].size}[q.SortBy]
		switch {
		case value < 0:
			return 1e9 - item%2 // 応相談, and then the blank
		case q.Descending:
			return -value
		}
		return value
	}
	rows := map[int][]int{}
	for _, item := range items {
		for n, row := range table[item] {
			fails, unjudged := false, false
			for _, test := range tests {
				passes, judged := test(row)
				fails, unjudged = fails || judged && !passes, unjudged || !judged
			}
			if !fails && unjudged {
				want.Unjudged++
			} else if !fails {
				rows[item] = append(rows[item], n)
			}
		}
		if slices.SortStableFunc(rows[item], func(a, b int) int { return key(item, a) - key(item, b) }); rows[item] != nil {
			want.Matches = append(want.Matches, item)
		}
	}
	slices.SortStableFunc(want.Matches, func(a, b int) int { return key(a, rows[a][0]) - key(b, rows[b][0]) })
	want.Total = len(want.Matches)
	want.Matches = want.Matches[min(q.Offset, want.Total):min(q.Offset+q.Limit, want.Total)]
	for _, item := range want.Matches {
		want.Rows = append(want.Rows, rows[item])
	}
	return want
}

func TestFiltersSortingAndPagingAgreeWithAPlainScan(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, mostRows := range []int{1, 4} {
		src, table := randomTable(r, 400, mostRows)
		x := mustBuild(t, src)
		for range 1500 {
			q := Query{Text: []string{"", "", "れいぞうこ"}[r.IntN(3)], Limit: len(table)}
			items := ask(t, x, q).Matches
			q.SortBy, q.Descending = []string{"", "価格", "size"}[r.IntN(3)], r.IntN(2) == 0
			q.Offset, q.Limit = r.IntN(3)*r.IntN(90), 1+r.IntN(25)
			var tests []func(scannedRow) (bool, bool)
			for range r.IntN(4) {
				f, test := randomFilter(r)
				q.Filters, tests = append(q.Filters, f), append(tests, test)
			}
			got, want := ask(t, x, q), scan(table, items, q, tests)
			sameRows := got.Rows == nil && (mostRows == 1 || len(tests) == 0 || len(got.Matches) == 0) || reflect.DeepEqual(got.Rows, want.Rows)
			if !slices.Equal(got.Matches, want.Matches) || !sameRows || got.Total != want.Total || got.Unjudged != want.Unjudged {
				t.Fatalf("%+v\ngives %+v\nwant  %+v", q, got, want)
			}
		}
	}
}

// The limits are about twice what is needed. They catch work that is done for each item.
func TestASearchAllocatesLittle(t *testing.T) {
	src, _ := randomTable(rand.New(rand.NewPCG(7, 8)), 3000, 1)
	s := searcherWith(mustBuild(t, src), judge.Stages())
	for most, q := range map[float64]Query{
		12:  {Text: "れいぞうこ"},
		30:  {Text: "実家の冷蔵庫を売りたいのですが"},
		100: {Filters: []Filter{{Column: "価格", Max: new(9000.0)}, {Column: "色", Is: []string{"赤"}}}, SortBy: "size"},
		90:  {Text: "2万円以下の冷蔵庫を安い順に"},
	} {
		q.Limit = 25
		if got := testing.AllocsPerRun(10, func() { must(s.search(q))(t) }); got > most {
			t.Errorf("%+v allocates %v times", q, got)
		}
	}
}
