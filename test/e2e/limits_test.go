package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

// edgeCase is a limit of docs/limits.md. try uses n of whatever it bounds, and
// returns the answer, which must hold within at the limit and past just above it.
type edgeCase struct {
	what         string
	limit        int
	try          func(n int) string
	within, past string
}

func checkEdges(t *testing.T, cases []edgeCase) {
	for _, c := range cases {
		at, above := c.try(c.limit), c.try(c.limit+1)
		if !strings.Contains(at, c.within) || strings.Contains(at, c.past) {
			t.Errorf("%s, at %d: want %q and not %q in %.400s", c.what, c.limit, c.within, c.past, at)
		}
		if !strings.Contains(above, c.past) {
			t.Errorf("%s, above %d: want %q in %.400s", c.what, c.limit, c.past, above)
		}
	}
}

// joined repeats part, with its number for any #.
func joined(n int, part, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(part, "#", strconv.Itoa(i))
	}
	return strings.Join(parts, separator)
}

// padded makes text n bytes long by replacing its … with letters.
func padded(n int, text string) string {
	return strings.Replace(text, "…", strings.Repeat("a", n-len(text)+len("…")), 1)
}

const limitsConfig = `
language: en
toolsets: [japan, pdf]
pdf: {public: true}
limits: {rate: off}
catalogs:
  teas: {file: teas.csv, name: name, show: [price]}
forms:
  ask:
    fields:
      text: {type: text, optional: true}
      long: {type: text, optional: true, max_length: 10000}
      address: {type: address, optional: true}
  call_back: {risk: write, fields: {phone: phone, text: text}}
databases: {shop: "sqlite:shop.db"}
queries:
  echo: {public: true, params: {text: {optional: true}, list: {type: integer, list: true, optional: true}}, sql: "SELECT :text IS NULL AS a, 1 IN (:list) AS b"}
  count:
    public: true
    params: {n: integer}
    sql: WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < :n) SELECT i FROM c
  wide: {public: true, params: {n: integer}, sql: "SELECT printf('%.*c', :n - 10, 'a') AS v"} # as JSON, 10 bytes more
prompts:
  greet: {arguments: {name: Who.}, text: "Hello {{name}}"}
apis:
  sized: {public: true, url: "MOCK/sized", params: {n: integer}, fields: [ok]}
  whole: {public: true, url: "MOCK/sized", params: {n: integer}, fields: "*"}
  moved: {public: true, url: "MOCK/moved", params: {n: integer}, fields: [ok]}
`

func limitsShop(t *testing.T) *shop {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch n, _ := strconv.Atoi(r.FormValue("n")); {
		case r.URL.Path == "/sized":
			fmt.Fprint(w, padded(n, `{"ok":true,"pad":"…"}`))
		case n > 0:
			http.Redirect(w, r, fmt.Sprint("/moved?n=", n-1), http.StatusTemporaryRedirect)
		default:
			fmt.Fprint(w, `{"ok":true}`)
		}
	}))
	t.Cleanup(api.Close)
	s := exampleShop(t, "orders") // for its database
	s.write("madoguchi.yaml", strings.ReplaceAll(limitsConfig, "MOCK", api.URL))
	s.writeSettled("teas.csv", "name,price\n"+joined(25, "Sencha S#,1200", "\n")+"\n"+joined(26, "Hojicha H#,500", "\n")+"\n")
	return s
}

func TestLimitsOfRequests(t *testing.T) {
	t.Parallel()
	s := limitsShop(t)
	srv := s.serve()
	overGRPC := grpcTransport(&srv.endpoint)
	post := func(path, body string, headers ...string) string {
		got := srv.request(http.MethodPost, path, body, headers...)
		return fmt.Sprint("status ", got.status, " ", got.body)
	}
	const body = 2 << 20
	count := callBody("count_characters", `{"text":"…"}`)
	checkEdges(t, []edgeCase{
		{"an MCP body", body, func(n int) string { return post("/mcp", padded(n, count)) }, "graphemes", "status 413"},
		{"a REST body", body, func(n int) string { return post("/api/tools/count_characters", padded(n, `{"text":"…"}`)) }, "graphemes", "status 413"},
		{"a page's form", body, func(n int) string { return post("/tools/count_characters", padded(n, "text=…"), formType) }, "status 200", "status 413"},
		{"a gRPC message", body, func(n int) string {
			const framing = 2 + len("count_characters") + 4 + len(`{"text":""}`)
			return fmt.Sprint(overGRPC("count_characters", words{"text": strings.Repeat("a", n-framing)}))
		}, "graphemes", "larger than"},
		{"a line on stdio", body, func(n int) string {
			cmd := s.command("stdio")
			cmd.Stdin = strings.NewReader(padded(n, count) + "\r\n")
			return succeed(t, cmd)
		}, "graphemes", `"error"`},
		{"headers, in 8 KiB", 8, func(n int) string { // net/http allows a few KiB of slack
			return post("/mcp", rpcBody("ping", "{}"), "X-Pad: "+strings.Repeat("a", n<<13))
		}, "status 200", "status 431"},
		{"a batch", 50, func(n int) string {
			return post("/mcp", "["+joined(n, `{"jsonrpc":"2.0","id":#,"method":"ping"}`, ",")+"]")
		}, `"id":49`, `"error"`},
		{"a prompt's argument", 10_000, func(n int) string {
			return srv.rpc("prompts/get", `{"name":"greet","arguments":{"name":"`+strings.Repeat("あ", n)+`"}}`).body
		}, "Hello", `"error"`},
	})
}

func TestLimitsOfTools(t *testing.T) {
	t.Parallel()
	srv := limitsShop(t).serve()
	// with calls a tool with n parts in place of the … in its arguments.
	with := func(tool, arguments, part, separator string) func(int) string {
		return func(n int) string {
			return srv.call(tool, strings.Replace(arguments, "…", joined(n, part, separator), 1)).body
		}
	}
	numbered := func(tool, arguments string) func(int) string {
		return func(n int) string { return srv.call(tool, fmt.Sprintf(arguments, n)).body }
	}
	const refused, previewed = `"isError":true`, "confirmation_required"
	pdf := structured[struct {
		ID string `json:"id"`
	}](t, srv.call("create_pdf", `{"markdown":"a"}`)).ID
	checkEdges(t, []edgeCase{
		{"a query", 200, with("search_teas", `{"query":"…"}`, "茶", ""), "total", refused},
		{"other wordings", 8, with("search_teas", `{"query":"sencha","other_wordings":[…]}`, `"tea #"`, ","), "total", refused},
		{"an id", 1000, with("get_teas", `{"id":"…"}`, "茶", ""), "search_teas", "1000"},
		{"matches with rows", 25, func(n int) string {
			return srv.call("search_teas", `{"query":"`+map[int]string{25: "sencha", 26: "hojicha"}[n]+`"}`).body
		}, `"rows"`, `"counts"`},
		{"a text field", 1000, with("ask", `{"text":"…"}`, "あ", ""), previewed, refused},
		{"the longest text field", 10_000, with("ask", `{"long":"…"}`, "あ", ""), previewed, refused},
		{"an address", 200, with("ask", `{"address":"…"}`, "町", ""), previewed, refused},
		{"requests by one customer", 5, func(n int) (last string) {
			for i := range n {
				last = srv.call("call_back", fmt.Sprintf(`{"phone":"090%08d","text":"%d"}`, n, i)).body
			}
			return last
		}, "submitted", refused},
		{"a text parameter", 1000, with("echo", `{"text":"…"}`, "あ", ""), "rows", refused},
		{"a list parameter", 100, with("echo", `{"list":[…]}`, "#", ","), "rows", refused},
		{"a query's rows", 100, numbered("count", `{"n":%d}`), `"truncated":false`, `"truncated":true`},
		{"an API's reply", 1 << 20, numbered("sized", `{"n":%d}`), `"ok":true`, refused},
		{"what is passed on of it", 32 << 10, numbered("whole", `{"n":%d}`), `"ok":true`, refused},
		{"a query's size", 32 << 10, numbered("wide", `{"n":%d}`), `"truncated":false`, `"truncated":true`},
		{"redirects", 5, numbered("moved", `{"n":%d}`), `"ok":true`, refused},
		{"the last year", 9999, numbered("convert_japanese_era", `{"date":"%d-12-31"}`), "wareki", refused},
		{"days before 1873-02-01", 31, numbered("add_days", `{"date":"1873-02-01","days":-%d}`), "1873-01-01", refused},
		{"a tax rate", 100, numbered("consumption_tax", `{"amount":100,"rate":%d}`), "including_tax", refused},
		{"its decimals", 6, with("consumption_tax", `{"amount":100,"rate":8.…}`, "1", ""), "including_tax", refused},
		{"lines of tax", 10_000, with("consumption_tax", `{"lines":[…]}`, `{"amount":100}`, ","), "including_tax", refused},
		{"a value's digits", 100, with("convert_units", `{"value":…,"from":"m","to":"km"}`, "1", ""), "value", refused},
		{"its exponent", 400, numbered("convert_units", `{"value":1e%d,"from":"m","to":"km"}`), "value", refused},
		{"nesting in Markdown", 32, with("create_pdf", `{"delivery":"id","paper":"A3","markdown":"… a"}`, ">", ""), "pages", refused},
		{"lines of Markdown", 100_000, with("create_pdf", `{"delivery":"id","markdown":"a…"}`, `\n`, ""), "pages", refused},
		{"marks in a paragraph", 4000, with("create_pdf", `{"delivery":"id","markdown":"…"}`, "a*", " "), "pages", refused},
		{"an invoice's items", 1000, with("create_invoice", `{"delivery":"id","kind":"quotation","issuer":{"name":"B"},"recipient":"A","items":[…]}`, `{"description":"Tea","unit_price":1}`, ","), "pages", refused},
		{"PDFs to merge", 100, with("merge_pdf", `{"delivery":"id","files":[…]}`, `"`+pdf+`"`, ","), `"pages":100`, refused},
	})
}

func TestLimitsOfFiles(t *testing.T) {
	t.Parallel()
	// loading calls a tool in a new shop, which prepare fills.
	loading := func(prepare func(s *shop, n int), args ...string) func(int) string {
		return func(n int) string {
			s := newShop(t, "")
			prepare(s, n)
			got := s.try(args...)
			return fmt.Sprint("exit ", got.code, " ", got.stdout, got.stderr)
		}
	}
	calculate := []string{"call", "count_characters", "text=a"}
	config := func(text func(n int) string) func(int) string {
		return loading(func(s *shop, n int) { s.write("madoguchi.yaml", "toolsets: [japan]\n"+text(n)) }, calculate...)
	}
	const loaded, refused = "exit 0", "exit 1"
	checkEdges(t, []edgeCase{
		{"a config's size", 4 << 20, config(func(n int) string { return padded(n-len("toolsets: [japan]\n"), "# …\n") }), loaded, refused},
		{"keys in a mapping", 5000, config(func(n int) string { return "auth:\n  implies:\n" + joined(n, "    s#: [a]", "\n") }), loaded, refused},
		{"max_length", 10_000, config(func(n int) string { return fmt.Sprintf("forms: {f: {fields: {a: {type: text, max_length: %d}}}}", n) }), loaded, refused},
		{"a tool's name", 64, config(func(n int) string { return "forms: {" + strings.Repeat("f", n) + ": {fields: {a: text}}}" }), loaded, refused},
		{"a resource's size", 4 << 20, loading(func(s *shop, n int) {
			s.write("madoguchi.yaml", "toolsets: [japan]\nresources: {big: {file: big.txt}}")
			s.write("big.txt", strings.Repeat("a", n))
		}, calculate...), loaded, refused},
		{"a folder's files", 1000, loading(func(s *shop, n int) {
			s.write("madoguchi.yaml", "toolsets: [japan]\nresources: {many: {folder: many}}")
			for i := range n {
				s.write(fmt.Sprintf("many/%d.txt", i), "a")
			}
		}, calculate...), loaded, refused},
	})
}

func TestLimitsOfTheConsole(t *testing.T) {
	t.Parallel()
	s := consoleShop(t)
	s.write("madoguchi.yaml", visitConfig+strings.Replace(consoleConfig, "language: en", "", 1))
	s.setPassword(ownerPassword)
	srv := s.serve()
	receipt, err := srv.submitVisit(1)
	must(t, err)
	c := srv.signedIn()
	checkEdges(t, []edgeCase{
		{"a note", 4000, func(n int) string {
			return c.post("/admin/requests/"+receipt+"/note", "note", strings.Repeat("あ", n)).text
		}, "The note is saved", "4000 characters"},
		{"an upload, in MiB", 32, func(n int) string {
			return c.upload("teas", "teas.xlsx", padded(n<<20, "PK\x03\x04…")).text
		}, "damaged", "larger than"},
		{"characters short of 20 in a password", 10, func(n int) string {
			cmd := s.command("password")
			cmd.Stdin = strings.NewReader(string([]rune("いろはにほへとちりぬるをわかよたれそつね")[n:]) + "\n")
			return fmt.Sprint("exit ", finish(t, cmd).code)
		}, "exit 0", "exit 1"},
	})
}
