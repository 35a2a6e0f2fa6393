// Command orders measures a quote of 1 line and of 1,000 over stdio, beside the
// get tool, which looks up one item and adds nothing up.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
)

const (
	items  = 10_000
	config = `
catalogs:
  goods: {file: goods.csv, id: id, name: name, show: [colour, pieces, price], price: price, breaks: pieces}
forms:
  order: {fields: [items, name], total: {tax: add, shipping: 800, free_from: 10000}}
`
)

// table gives each item six rows. Whichever item it is, 1,000 in red cost 3,000 yen.
func table() []byte {
	text := []byte("id,name,colour,pieces,price\n")
	for i := range items {
		for c, colour := range []string{"red", "blue"} {
			for p, pieces := range []int{100, 500, 1000} {
				text = fmt.Appendf(text, "G%05d,Flyer %[1]d,%s,%d,%d\n", i, colour, pieces, 1000*(p+1)+100*c)
			}
		}
	}
	return text
}

// quote asks for that many different items.
func quote(count, total int) harness.Request {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"id":"G%05d","variant":"1000 red"}`, i*7)
	}
	return harness.Request{Tool: "quote_order", Arguments: `{"items":[` + strings.Join(lines, ",") + `]}`, Want: fmt.Sprintf(`"total":%d`, total)}
}

func main() { harness.Main(run) }

func run(b *harness.Bench) error {
	binary, err := b.Build("cmd/madoguchi")
	err = errors.Join(err,
		os.WriteFile(filepath.Join(b.Temp, "madoguchi.yaml"), []byte(config), 0o600),
		os.WriteFile(filepath.Join(b.Temp, "goods.csv"), table(), 0o600))
	if err != nil {
		return err
	}
	index, serve := exec.Command(binary, "call", "get_goods", "id=G00000"), exec.Command(binary, "stdio")
	index.Dir, serve.Dir = b.Temp, b.Temp
	if err := index.Run(); err != nil {
		return err
	}
	server, err := b.StartStdio(serve)
	if err != nil {
		return err
	}
	defer server.Stop()
	contender := func(name string, calls int, request harness.Request) harness.Contender {
		return harness.Contender{Name: name, Measure: func() (harness.Sample, error) {
			return server.Measure(b.Calls(calls), func() error { return server.Call(request) })
		}}
	}
	return b.Compare("a catalog of 10,000 items",
		contender("get one item", 2000, harness.Request{Tool: "get_goods", Arguments: `{"id":"G00007"}`, Want: "3100"}),
		contender("quote 1 line", 2000, quote(1, 4180)),
		contender("quote 1,000 lines", 20, quote(1000, 3_300_000)))
}
