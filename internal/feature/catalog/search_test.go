package catalog

import (
	"fmt"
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
