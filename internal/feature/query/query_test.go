package query

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/param"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// load makes the tool q from an entry, on a copy of the orders example.
func load(t *testing.T, entry string) (*Query, *madoguchi.Server, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(t), "examples", "orders"))); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Parse(filepath.Join(dir, "madoguchi.yaml"), []byte("databases: {shop: 'sqlite:shop.db'}\nqueries:\n  q: "+entry))
	if err != nil {
		return nil, nil, err
	}
	db, err := database.Open(cfg.Databases[0].URL, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	q, err := New(&cfg.Queries[0], db, param.Env{Config: cfg, Calendars: calendar.BuiltIn(calendar.Holidays{})})
	if err != nil {
		return nil, nil, err
	}
	server := madoguchi.NewServer(madoguchi.Options{Audit: io.Discard, Logger: slog.New(slog.DiscardHandler)})
	return q, server, q.AddTool(server)
}

// answer returns a call's result, or its error's code and message.
func answer(t *testing.T, entry string, caller madoguchi.Caller, arguments string) string {
	t.Helper()
	_, server, err := load(t, entry)
	if err != nil {
		t.Fatal(err)
	}
	return answerOf(t, server, caller, arguments)
}

func answerOf(t *testing.T, server *madoguchi.Server, caller madoguchi.Caller, arguments string) string {
	result, err := server.Call(t.Context(), &madoguchi.Request{Name: "q", Caller: caller, Arguments: []byte(arguments)})
	if err != nil {
		return fmt.Sprint(madoguchi.AsError(err).Code, ": ", madoguchi.AsError(err).Message)
	}
	return string(result.Structured)
}

func TestParameterFromTheCaller(t *testing.T) {
	const (
		mine     = `{params: {email: {from: caller.email}}, sql: "SELECT number FROM orders WHERE email = :email"}`
		cancel   = `{params: {email: {from: caller.email}}, write: true, sql: "DELETE FROM orders WHERE email = :email"}`
		numbered = `{params: {n: {from: caller.sub, type: integer}, id: {from: caller.id}}, sql: "SELECT :n AS n, :id AS id"}`
	)
	with := func(claim, value string) madoguchi.Caller {
		return madoguchi.Caller{ID: "someone", Claims: map[string]string{claim: value}}
	}
	for _, c := range []struct {
		entry           string
		caller          madoguchi.Caller
		arguments, want string
	}{
		{mine, with("email", "b@customer.example"), `{}`, `{"rows":[{"number":1002}],"truncated":false}`},
		{mine, with("email", "b@customer.example"), `{"email":"a@customer.example"}`, "invalid:"},
		{mine, with("sub", "1"), `{}`, "forbidden:"},
		{mine, madoguchi.Caller{Local: true}, `{}`, "forbidden:"},
		{mine, madoguchi.Caller{Claims: map[string]string{"email": "a@customer.example"}}, `{}`, "unauthenticated:"},
		{cancel, with("email", ""), `{}`, "forbidden:"},
		{numbered, with("sub", "7"), `{}`, `{"rows":[{"n":7,"id":"someone"}]`},
		{numbered, with("sub", "007"), `{}`, "forbidden:"},
		{numbered, with("sub", "7abc"), `{}`, "forbidden:"},
	} {
		if got := answer(t, c.entry, c.caller, c.arguments); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnswers(t *testing.T) {
	echo := func(param string) string { return `{params: {v: ` + param + `}, sql: "SELECT :v AS v"}` }
	for _, c := range []struct{ entry, arguments, want string }{
		{echo("date"), `{"v":"令和９年１月５日"}`, `[{"v":"2027-01-05"}]`},
		{echo("date"), `{"v":"2027-02-30"}`, "invalid:"},
		{echo("decimal"), `{"v":1.25e-1}`, `[{"v":0.125}]`},
		{echo("integer"), `{"v":"9007199254740993"}`, `[{"v":"9007199254740993"}]`},
		{echo("{type: integer, default: 5}"), `{}`, `[{"v":5}]`},
		{echo("{optional: true}"), `{}`, `[{"v":null}]`},
		{echo("{list: true, max_items: 1}"), `{"v":["a","b"]}`, "invalid:"},
		{`{sql: "SELECT sku FROM products WHERE stock < 0"}`, `{}`, `{"rows":[],"truncated":false,"hint":"No row matched.`},
		{`{sql: "SELECT * FROM products", columns: [sku], max_rows: 1}`, `{}`, `[{"sku":"TEA-1"}],"truncated":true,"total_rows":`},
		{`{sql: "SELECT zeroblob(99999)"}`, `{}`, `"total_rows":1,"hint":"Rows matched, but`},
		{`{sql: "SELECT * FROM missing_table"}`, `{}`, "unavailable: This tool's statement failed."},
		{`{sql: "DELETE FROM orders"}`, `{}`, "forbidden: This tool is read-only"},
		{`{sql: "DELETE FROM orders", risk: confirm}`, `{}`, "confirmation_required"},
		{`{sql: "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c", timeout: 50ms}`, `{}`, "time limit"},
	} {
		if got := answer(t, c.entry, madoguchi.Caller{Local: true}, c.arguments); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for entry, want := range map[string]string{
		`{params: {number: integer}, sql: "SELECT :nubmer"}`:                  `did you mean "number"`,
		`{params: {word: text}, sql: "SELECT '%:word%'"}`:                     "never uses :word",
		`{params: {who: {from: email}}, sql: "SELECT :who"}`:                  "caller.email",
		`{params: {who: {from: caller.id, optional: true}}, sql: "SELECT 1"}`: "cannot be optional",
		`{database: shpo, sql: "SELECT 1"}`:                                   `did you mean "shop"`,
		`{notify: [{mail: a@shop.example}], sql: "SELECT 1"}`:                 "only a write",
		`{notify: [], write: true, sql: "DELETE FROM orders"}`:                "name someone",
		`{paging: true, params: {offset: integer}, sql: "SELECT :offset"}`:    "no parameter named offset",
		`{params: {v: {send: id}}, sql: "SELECT :v"}`:                         "of type item",
		`{max_rows: 0, sql: "SELECT 1"}`:                                      "1 or more",
		`{write: true, sql: "DROP TABLE orders"}`:                             "could not be counted",
		`{sql: "SELECT nope FROM orders"}`:                                    "no such column: nope",
		`{sql: "SELECT sku FROM orders", columns: [name]}`:                    `no column "name"`,
		`{sql: "DELETE FROM orders"}`:                                         "write: true",
	} {
		q, _, err := load(t, entry)
		if err == nil {
			err = q.Check(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "madoguchi.yaml:3: ") {
			t.Errorf("%s: got %v, want %q", entry, err, want)
		}
	}
}

func TestParametersAreReadLikeAFormsFields(t *testing.T) {
	for _, c := range []struct{ param, given, want string }{
		{`phone`, `"０９０ー１２３４ー５６７８"`, `"090-1234-5678"`},
		{`email`, `"Ｔaro＠Example.COM"`, `"Taro@example.com"`},
		{`{type: integer, unit: km}`, `"1万2千km"`, `12000`},
		{`number`, `"１，２３４.５"`, `1234.5`},
		{`date`, `"令和9年1月5日"`, `"2027-01-05"`},
		{`{choices: [ガス, 電気]}`, `"がす"`, `"ガス"`},
		{`{type: date, list: true}`, `["2027/1/5"]`, `"2027-01-05"`},

		// Text is compared with the database's own, so it stays as it was sent.
		{`string`, `" ＰＣＸ "`, `" ＰＣＸ "`},
		{`text`, `""`, `""`},
		{`{optional: true}`, `" ＰＣＸ "`, `" ＰＣＸ "`},
		{`{optional: true}`, `""`, `null`},
		{`{optional: true}`, `" "`, `null`},
		{`{default: all}`, `""`, `"all"`},
	} {
		entry := `{params: {x: ` + c.param + `}, sql: "SELECT (:x) AS x"}`
		if got := answer(t, entry, madoguchi.Caller{Local: true}, `{"x": `+c.given+`}`); !strings.Contains(got, `{"x":`+c.want+`}`) {
			t.Errorf("%s given %s: got %s, want %s", c.param, c.given, got, c.want)
		}
	}
}

func TestADateParameterKeepsItsRules(t *testing.T) {
	const entry = `{params: {x: {type: date, future: true}}, sql: "SELECT :x AS x"}`
	local := madoguchi.Caller{Local: true}
	onBusinessDays := strings.Replace(entry, "future: true", "calendar: standard", 1)
	if got := answer(t, onBusinessDays, local, `{"x": "2027-01-11"}`); !strings.Contains(got, "next open day is 2027-01-12") {
		t.Errorf("a national holiday: got %s", got)
	}
	if got := answer(t, entry, local, `{"x": "2020-01-01"}`); !strings.Contains(got, "later day") {
		t.Errorf("a past day: got %s", got)
	}
	if got := answer(t, entry, local, `{"x": "明日"}`); !strings.Contains(got, `{"x":"20`) {
		t.Errorf("tomorrow: got %s", got)
	}
}

func TestReadingOn(t *testing.T) {
	const five = `max_rows: 2, sql: "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM c WHERE n < 5) SELECT n FROM c"}`
	staff, stranger := madoguchi.Caller{ID: "user:sato"}, madoguchi.Caller{}
	for _, c := range []struct {
		entry           string
		caller          madoguchi.Caller
		arguments, want string
	}{
		{"{", staff, `{}`, `"total_rows":5,"next_offset":2,"hint":"Only the first 2 rows are shown; there are 5 in all. To read on`},
		{"{", staff, `{"offset":2}`, `[{"n":3},{"n":4}],"truncated":true,"total_rows":5,"next_offset":4,"hint":"Only rows 3 to 4`},
		{"{", staff, `{"offset":4}`, `{"rows":[{"n":5}],"truncated":false,"total_rows":5}`},
		{"{", staff, `{"offset":5}`, `past the last of the 5 rows`},
		{"{paging: false, ", staff, `{"offset":2}`, "invalid:"},
		{"{public: true, ", staff, `{"offset":2}`, "invalid:"},
		{"{", stranger, `{}`, `"total_rows":5,"hint":"Only the first 2 rows are shown; there are 5 in all. Narrow`},
		{"{", stranger, `{"offset":2}`, "invalid: offset needs credentials"},
		{"{paging: true, ", stranger, `{"offset":2}`, `[{"n":3}`},
	} {
		_, server, err := load(t, c.entry+five)
		if err == nil { // as `tools:` would
			err = server.UpdateTool("q", func(tool *madoguchi.Tool) { tool.Access = madoguchi.Access{} })
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := answerOf(t, server, c.caller, c.arguments); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAWriteThatChangesNothing(t *testing.T) {
	for keys, want := range map[string]string{
		"":                           "not_found: No row matched, so nothing was changed.",
		", no_match: No such order.": "not_found: No such order. Nothing was changed.",
		", allow_no_change: true":    `"affected_rows":0`,
	} {
		_, server, err := load(t, `{write: true, sql: "DELETE FROM orders WHERE 0"`+keys+"}")
		if err == nil {
			err = server.UpdateTool("q", func(tool *madoguchi.Tool) { tool.Risk = madoguchi.Write })
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := answerOf(t, server, madoguchi.Caller{Local: true}, `{}`); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", keys, got)
		}
	}
}
