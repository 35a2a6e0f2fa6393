package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// shop is a folder with a table and a cache, in which processes can be started.
type shop struct {
	t   *testing.T
	dir string
}

func newShop(t *testing.T, table string) shop {
	t.Helper()
	t.Parallel()
	s := shop{t, t.TempDir()}
	s.write("prices.csv", table, time.Hour)
	return s
}

// write saves a file as if that had happened some time ago.
func (s shop) write(name, text string, ago time.Duration) {
	s.t.Helper()
	path, then := filepath.Join(s.dir, name), time.Now().Add(-ago)
	if err := cmp.Or(os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, then, then)); err != nil {
		s.t.Fatal(err)
	}
}

type process struct {
	*Catalog
	t      *testing.T
	server *madoguchi.Server
}

// start serves the table with the given keys, written as a YAML flow mapping's.
func (s shop) start(keys string, options Options) process {
	s.t.Helper()
	if !strings.Contains(keys, "refresh:") {
		keys = "file: prices.csv, " + keys
	}
	cfg, err := config.Parse(filepath.Join(s.dir, "madoguchi.yaml"), []byte("catalogs: {items: {"+keys+"}}\ndatabases: {db: 'sqlite:x'}"))
	if err != nil {
		s.t.Fatal(err)
	}
	if options.CacheDir == nil {
		cache := filepath.Join(s.dir, "index")
		options.CacheDir = func() (string, error) { return cache, os.MkdirAll(cache, 0o700) }
	}
	p := process{New(&cfg.Catalogs[0], options), s.t, madoguchi.NewServer(madoguchi.Options{Audit: io.Discard, Logger: slog.New(slog.DiscardHandler)})}
	if err := cmp.Or(p.AddTools(p.server), p.AddResource(p.server, madoguchi.Access{})); err != nil {
		s.t.Fatal(err)
	}
	return p
}

// call returns a tool's result or error as text.
func (p process) call(tool, arguments string) string {
	result, err := p.server.Call(callmode.With(p.t.Context(), callmode.Mode{Explain: true}), &madoguchi.Request{
		Name: tool + "_items", Arguments: jsontext.Value(arguments), Caller: madoguchi.Caller{Local: true},
	})
	if err != nil {
		return madoguchi.AsError(err).Message
	}
	return string(result.Structured)
}

func (p process) price(name string) string { return p.call("get", `{"id":"`+name+`"}`) }

// listing returns the items that a table would give, or what is wrong with it.
func (p process) listing(table string) string {
	items, _, err := p.Try("prices.csv", []byte(table))
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, item := range items {
		rows, _ := json.Marshal(item.Rows)
		lines = append(lines, item.ID+"="+item.Name+strings.ReplaceAll(string(rows), `"`, ""))
	}
	return strings.Join(lines, " ")
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); ok == strings.Contains(text, absent) {
			t.Errorf("want %s in %s", part, text)
		}
	}
}

func TestRowsBecomeItems(t *testing.T) {
	for name, c := range map[string]struct{ keys, table, want string }{
		"a row per condition": {"name: n, show: [p]", "n,p\nA,1\nB,2\nＡ,3\nA,3\n", "A=A[{p:1},{p:3}] B=B[{p:2}]"},
		"one name, two makers": {"name: n, search: [m], show: [m]", "n,m\nA,x\nA,y\nB,x\n",
			"A (x)=A[{m:x}] A (y)=A[{m:y}] B=B[{m:x}]"},
		"a private maker": {"name: n, search: [m]", "n,m\nA,x\nA,y\nA #2,x\n", "A=A[] A #2=A[] A #2 #2=A #2[]"},
		"merged cells saved as CSV": {"name: n, search: [m], show: [m, p]", "n,m,p\nA,x,1\n,,2\nB,y,3\nC,y,4\n",
			"A=A[{m:x,p:1},{m:x,p:2}] B=B[{m:y,p:3}] C=C[{m:y,p:4}]"},
		"a forgotten name":   {"name: n, search: [m], show: [p]", "n,m,p\nA,x,1\n,x,2\nB,y,3\nC,y,4\n", "A=A[{p:1}] B=B[{p:3}] C=C[{p:4}]"},
		"an id without name": {"id: i, name: n, search: [m], show: [m]", "i,n,m\n01,,x\n02,B,x\n", "01=x[{m:x}] 02=B[{m:x}]"},
		"a name without id":  {"id: i, name: n, show: [p]", "i,n,p\n1,A,1\n,A,2\n,B,3\n,heading,\n", "1=A[{p:1},{p:2}] B=B[{p:3}]"},
		"values": {"name: n, show: [p, code, d]", "n,p,code,d\nA,\"220,000\",007,2024/4/1\nB,22万円,12,\nC,応相談,,\n",
			"A=A[{p:220000,code:007,d:2024-04-01}] B=B[{p:220000,code:12,d:null}] C=C[{p:応相談,code:null,d:null}]"},
		"an id used twice":  {"id: i, name: n", "i,n\n1,A\n1,B\n", `prices.csv A3: the id "1" is "B" here, but "A" at prices.csv A2`},
		"a shortened id":    {"id: i, name: n", "i,n\n4.90123E+12,A\n", "prices.csv A2: a spreadsheet shortened the id"},
		"an unknown column": {"name: n, show: [prise]", "n,price\nA,1\n", `madoguchi.yaml:1: catalogs.items.show[0]: prices.csv A1: there is no column "prise"`},
	} {
		t.Run(name, func(t *testing.T) {
			got := newShop(t, "").start(c.keys, Options{}).listing(c.table)
			if got != c.want && (!strings.Contains(c.want, "prices.csv") || !strings.Contains(got, c.want)) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func numberedTable(rows int) string {
	var b strings.Builder
	b.WriteString("name,maker,price,supplier,cost\n")
	for i := range rows {
		fmt.Fprintf(&b, "Widget %d,%s,%d,SECRET%d,SECRET\n", i, []string{"Acme", "Acme", "Bolt"}[i%3], 1000+i, i%2)
	}
	return b.String()
}

const numberedKeys = "name: name, search: [maker, supplier], show: [maker, price], note: In yen."

func TestLongListsAreNamesWithCounts(t *testing.T) {
	for rows, want := range map[int][]string{
		25:   {`"total":25`, `"price":1000`, `!"counts"`, `"note":"In yen."`},
		27:   {`"total":27`, `!"rows"`, `"Widget 26"`, `{"value":"Acme","count":18},{"value":"Bolt","count":9}`, "only ids and names", `!"truncated"`},
		1500: {`"total":1500`, `"truncated":true`, "The list is cut", "counts are of the best 1000"},
	} {
		t.Run(fmt.Sprint(rows), func(t *testing.T) {
			text := newShop(t, numberedTable(rows)).start(numberedKeys, Options{}).call("search", `{"query":"widget"}`)
			holds(t, text, want...)
			if listed := strings.Count(text, `"id"`); listed < min(rows, minListed) {
				t.Errorf("%d listed", listed)
			}
		})
	}
}

func TestLongNamesStillListAHundred(t *testing.T) {
	items := slices.Repeat([]Item{{ID: "1", Name: strings.Repeat("x", 1000)}}, 200)
	if n := len(namesOnly(items)); n != minListed {
		t.Errorf("%d listed", n)
	}
}

func TestPrivateColumnsNeverLeave(t *testing.T) {
	s := newShop(t, numberedTable(60)+"Twin,Acme,1,SECRET0,SECRET\nTwin,Acme,2,SECRET1,SECRET\n")
	p := s.start(numberedKeys, Options{})
	ask := func(p process) string {
		var all string
		for _, text := range []string{"widget", "widget 7", "twin", "acme gadget", "wigdet", "nothing"} {
			all += p.call("search", `{"query":"`+text+`"}`) + p.price(text)
		}
		return all
	}
	private := []string{"!SECRET", "!supplier", "!cost", "!prices.csv"}
	holds(t, ask(p), private...)

	s.write("prices.csv", "name,SECRET,cost\nSECRET,1,2\n", time.Minute)
	holds(t, ask(s.start(numberedKeys, Options{})), append(private, `"warning"`)...)
	holds(t, ask(s.start("name: name, show: [maker]", Options{})), append(private, `"warning"`, "Acme", `!"price"`)...)
	holds(t, ask(s.start("name: name, show: [color]", Options{})), append(private, "cannot be read just now")...)
}

func TestMissesAndCandidates(t *testing.T) {
	var missed []string
	p := newShop(t, "name,maker,price\nMonkey,Acme,1\nMonkey,Bolt,2\nGorilla,Acme,3\n").start("name: name, search: [maker], show: [maker, price]",
		Options{OnMiss: func(_ context.Context, query string) { missed = append(missed, query) }})
	holds(t, p.call("search", `{"query":"zebra"}`), `"total":0`, `"matches":[]`, `"names":["Monkey","Gorilla"]`)
	holds(t, p.call("search", `{"query":"zebra","other_wordings":["gorilla"]}`), `"id":"Gorilla"`, `"why"`)
	holds(t, p.price("ＧＯＲＩＬＬＡ"), `"price":3`, `"data_date":"20`)
	holds(t, p.price("monkey"), `{"id":"Monkey (Acme)","name":"Monkey"}`, "Monkey (Bolt)")
	holds(t, p.price("Monkey (Bolt)"), `"price":2`)
	holds(t, p.price("zebra"), "No item has", "!zebra")
	holds(t, p.price(strings.Repeat("z", 300)), "No item has")
	if !slices.Equal(missed, []string{"zebra"}) {
		t.Errorf("missed %q", missed)
	}
}

func TestManyRowsArePaged(t *testing.T) {
	table := "name,price\n"
	for i := range 3000 {
		table += fmt.Sprintf("Widget,%d\n", i)
	}
	p := newShop(t, table).start("name: name, show: [price]", Options{})
	holds(t, p.call("search", `{"query":"widget"}`), `"more_rows"`, "get_items gives them")
	holds(t, p.price("Widget"), `{"price":0}`, `!{"price":2999}`, "The rows are cut")
	holds(t, p.call("get", `{"id":"Widget","offset":2999}`), `"rows":[{"price":2999}]`, `!"more_rows"`)
}

func TestItemsAreResources(t *testing.T) {
	p := newShop(t, "id,name,price\nA/1,Monkey,7\n").start("id: id, name: name, show: [price]", Options{})
	result, err := p.server.Call(t.Context(), &madoguchi.Request{Kind: madoguchi.ReadResource, Name: "catalog://items/A%2F1"})
	if err != nil {
		t.Fatal(err)
	}
	holds(t, result.Resource.Text, `"name":"Monkey"`, `"price":7`)
	result, err = p.server.Call(t.Context(), &madoguchi.Request{Kind: madoguchi.CompleteResource, Name: "catalog://items/{id}", Completing: "id", Prefix: "mon"})
	if err != nil || !slices.Equal(result.Completions, []string{"A/1"}) {
		t.Error(result, err)
	}
}

func TestAliasFiles(t *testing.T) {
	for name, text := range map[string]string{
		"header": "alias,target\nape,Monkey\n", "no header": "ape,Monkey\n", "reversed": "Nicknames\n\nmemo;正式名;別名\nx;Monkey;ape\n;;lost\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, "name,price\nMonkey,1\nHorse,2\n")
			s.write("aliases.csv", text, time.Hour)
			holds(t, s.start("name: name, aliases: aliases.csv", Options{}).call("search", `{"query":"ape"}`), `"id":"Monkey"`)
		})
	}
}

func TestSizes(t *testing.T) {
	if got := sizes([]string{"１２５ＣＣ", "1,000 cc", "50/70", "electric"}, []string{"cc"}); !slices.Equal(got, []float64{125, 1000, 50, 70}) {
		t.Error(got)
	}
}

func TestAnAliasOfNothingIsNoted(t *testing.T) {
	s := newShop(t, "name,price\nMonkey,1\nHorse,2\n")
	s.write("aliases.csv", "ape,ＭＯＮＫＥＹ\npony,Hoarse\n", time.Hour)
	status, err := s.start("name: name, aliases: aliases.csv", Options{}).Refresh(t.Context())
	if err != nil || len(status.Notes) != 1 {
		t.Fatalf("notes %q, %v", status.Notes, err)
	}
	holds(t, status.Notes[0], "2", "finds nothing")
}

func TestOnlyTheFirstSentenceSaysWhatIsHeld(t *testing.T) {
	p := newShop(t, "name,maker\nジョルノ,ホンダ\nビーノ,ヤマハ\n").start("name: name, search: [maker], description: 買取対象のバイク。ピアノは扱いません。", Options{})
	holds(t, p.call("search", `{"query":"ヤマハのバイク"}`), `"total":1`)
	holds(t, p.call("search", `{"query":"ヤマハのピアノ"}`), `"total":0`)
}
