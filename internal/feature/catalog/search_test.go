package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
)

func TestSearchOwnsUpToGuessesAndCuts(t *testing.T) {
	var table strings.Builder
	table.WriteString("n,p\nハヤブサ,1\n")
	for i := range 200 {
		fmt.Fprintf(&table, "widget%c%c,2\n", 'a'+i/26, 'a'+i%26)
	}
	p := newShop(t, table.String()).start("name: n, show: [p]", Options{})
	holds(t, p.call("search", `{"query":"はやぶさ"}`), "One item matches", "!uncertain", "!truncated")
	holds(t, p.call("search", `{"query":"ハヤプサ"}`), `"uncertain":true`, "may match", "confirm the item's name")
	holds(t, p.call("search", `{"query":"widget"}`), `"truncated":true`, "more items may match")

	// The command line is operated in person, but shows what an assistant would get.
	_, err := p.server.Call(t.Context(), &madoguchi.Request{
		Name: "get_items", Arguments: jsontext.Value(`{"id":"widget"}`), Caller: madoguchi.Caller{Local: true}, Transport: "cli",
	})
	holds(t, madoguchi.AsError(err).Message, `"name":"widgetaa"`)
}

// flyers has items of several rows, a private column of numbers, and a price that is no number.
const flyers = "品名,部数,価格,原価\nチラシ,100部,2000,11\nチラシ,1000部,6000,12\n名刺,100部,1500,77\n名刺,1000部,9000,78\n看板,1部,応相談,99\n"

func TestFiltersSendOnlyTheRowsThatPass(t *testing.T) {
	p := newShop(t, flyers).start("name: 品名, show: [部数, 価格], numbers: {原価: {units: [pt]}}", Options{})
	cheapThousand := `{"filters":[{"column":"部数","min":1000},{"column":"価格","max":7000}]}`
	holds(t, p.call("search", cheapThousand), `"total":1`, `"rows":[{"部数":"1000部","価格":6000}]`, "!名刺")
	holds(t, p.call("search", `{"query":"5000円以下"}`), `"filters":[{"column":"価格","max":5000}]`, "1 more rows could not be judged", "!6000")
	holds(t, p.call("search", `{"sort_by":"価格","descending":true}`), `[{"id":"名刺","name":"名刺","rows":[{"部数":"1000部","価格":9000},`)
	holds(t, p.call("search", `{"query":"チラシ 1000部"}`), `"価格":6000`, "!2000")
	holds(t, p.call("search", `{"query":"名刺 1000円以下"}`), `"total":0`, "fit the words, but not the conditions", "!not listed")
	holds(t, p.call("search", `{"query":"3kg以下"}`), `"unapplied":["3kg以下"]`, "!not listed")

	// A private column narrows, but has no name for a caller.
	holds(t, p.call("search", `{"query":"50pt以下"}`), `"total":1`, "チラシ", "!原価", `!"filters"`)
	for _, arguments := range []string{`{"sort_by":"原価"}`, `{"filters":[{"column":"原価","max":50}]}`} {
		holds(t, p.call("search", arguments), `take these: ["部数","価格"]`, "!原価")
	}
	tool := p.server.Listing().Tool("search_items")
	holds(t, p.server.Listing().Describe(t.Context(), &madoguchi.Caller{Local: true}, tool), "部数: number 1 to 1000 部; 価格: number 1500 to 9000", "!原価")
}

func TestALongCatalogIsPagedAndShowsItsCategories(t *testing.T) {
	var table strings.Builder
	table.WriteString("n,kind,p\n")
	for i := range 610 {
		fmt.Fprintf(&table, "Garden widget %d,%s,%d\n", i, []string{"red", "blue"}[i%2], i)
	}
	var missed []string
	p := newShop(t, table.String()).start("name: n, show: [kind, p]", Options{OnMiss: func(_ context.Context, query string) { missed = append(missed, query) }})
	holds(t, p.call("search", `{}`), `"total":610`, `"next_offset":25`, `"p":24}`, `!"p":25}`, "!truncated")
	holds(t, p.call("search", `{"offset":600}`), `"p":609}`, "!next_offset")
	holds(t, p.call("search", `{"offset":9999}`), `"total":610`, `"matches":[]`, "past the last")
	holds(t, p.call("search", `{"filters":[{"column":"kind","is":["green"]}]}`), `Its values are ["red","blue"]`)
	holds(t, p.call("search", `{"filters":[{"column":"p","min":999}]}`), "No item meets the conditions")
	holds(t, p.call("search", `{"query":"zebra"}`), `"categories":[{"column":"kind","values":[{"value":"red","count":305}`, `!"names"`, "!not listed")
	if !slices.Equal(missed, []string{"zebra"}) {
		t.Errorf("the misses are %q", missed)
	}
}
