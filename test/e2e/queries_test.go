package e2e

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// confirmed previews a call, and returns its arguments with the token added.
func (e *endpoint) confirmed(tool, arguments string) string {
	e.t.Helper()
	token := structured[struct {
		Token string `json:"confirmation_token"`
	}](e.t, e.call(tool, arguments)).Token
	return strings.TrimSuffix(arguments, "}") + `,"confirmation_token":"` + token + `"}`
}

// withStock makes a table in a PostgreSQL database, and returns a connection to it.
func withStock(t *testing.T, url string) *sql.DB {
	t.Helper()
	db, err := sql.Open("pgx", url)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.ExecContext(t.Context(), `CREATE TABLE stock (id int PRIMARY KEY, name text, n int CHECK (n >= 0), password text);
		INSERT INTO stock VALUES (1, 'Teapot', 1, 'hunter2'), (2, 'Kettle', 5, NULL)`)
	must(t, err)
	return db
}

func stockConfig(url string) string {
	return `
databases: {far: "` + url + `"}
queries:
  count: {public: true, database: far, sql: "SELECT n FROM stock WHERE id = 1"}
  take:
    public: true
    database: far
    write: true
    params: {id: {type: integer, list: true}}
    sql: "UPDATE stock SET n = n - 1 WHERE id IN (:id)"
`
}

func TestOrdersExample(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "orders")
	holds(t, s.run("call", "find_order", "number=1002"), "2027-01-05", "!customer.example")
	holds(t, s.run("call", "list_orders", `{"statuses": ["received"], "since": "令和8年12月29日"}`), "1003", "!1002", "!1004")
	holds(t, s.run("call", "search_products", "query=ほうじちゃ"), "TEA-2", "!TEA-1")
	token := decode[struct {
		Token string `json:"confirmation_token"`
	}](t, s.run("call", "cancel_order", "number=1003")).Token
	holds(t, s.run("call", "find_order", "number=1003"), "received")
	holds(t, s.run("call", "cancel_order", "number=1003", "confirmation_token="+token), "affected_rows")
	holds(t, s.run("call", "find_order", "number=1003"), "cancelled")
}

func TestQueriesAndAPIsArePrivateByDefault(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "orders")
	s.write("madoguchi.yaml", `
databases: {shop: "sqlite:shop.db"}
queries:
  hidden_query: {sql: SELECT email FROM orders}
  open_query: {public: true, params: {sku: text}, sql: "SELECT stock FROM products WHERE sku = :sku"}
  own_query: {public: true, params: {email: {from: caller.email}}, sql: "SELECT sku FROM orders WHERE email = :email"}
apis:
  hidden_api: {url: "http://api.invalid/", fields: [name]}
`)
	srv := s.serve()
	srv.log.await(t, "hidden_query, hidden_api")
	for _, e := range []*endpoint{&srv.endpoint, s.cgi()} {
		holds(t, e.rpc("tools/list", "{}").body, "open_query", "!hidden_", "!email")
		holds(t, e.call("hidden_query", "{}").body, "!customer.example")
		holds(t, e.call("own_query", "{}").body, "!rows")
		holds(t, e.call("open_query", `{"sku":"TEA-3"}`).body, `"rows":[{"stock":17}]`)
	}
	srv.stop()
	holds(t, srv.log.String(), `"open_query"`, "!TEA-3")
}

func TestQueryWriteActsOncePerToken(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	db := withStock(t, url)
	srv := newShop(t, stockConfig(url)).serve()

	holds(t, srv.call("take", srv.confirmed("take", `{"id":[1,2]}`)).body, "rolled back")
	first, second := srv.confirmed("take", `{"id":[1]}`), srv.confirmed("take", `{"id":[1]}`)
	for range 2 {
		holds(t, srv.call("take", first).body, `"affected_rows":1`)
	}
	holds(t, srv.call("take", second).body, "Nothing was changed", "!stock_n_check", "!SQLSTATE")

	// A refusal wrote nothing, so its token is still good.
	_, err := db.ExecContext(t.Context(), "UPDATE stock SET n = n + 10")
	must(t, err)
	holds(t, srv.call("take", second).body, `"affected_rows":1`)
	holds(t, srv.call("count", "{}").body, `[{"n":9}]`)
}

func TestQueryOutcomeIsUnknownAfterACrash(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	db := withStock(t, url)
	s := newShop(t, stockConfig(url))
	srv := s.serve()
	take := srv.confirmed("take", `{"id":[1]}`)

	lock, err := db.BeginTx(t.Context(), nil)
	must(t, err)
	_, err = lock.ExecContext(t.Context(), "SELECT FROM stock FOR UPDATE")
	must(t, err)
	go func() { _, _ = srv.send("POST", "/mcp", callBody("take", take)) }() // it is never answered
	eventually(t, "the write to wait for the lock", func() (waiting bool) {
		must(t, db.QueryRowContext(t.Context(),
			"SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()").Scan(&waiting))
		return waiting
	})
	srv.kill()
	must(t, lock.Rollback())

	srv = s.serve()
	holds(t, srv.call("take", take).body, "outcome is unknown")
	holds(t, srv.call("count", "{}").body, `[{"n":1}]`)
}

func TestQueriesRecoverWithTheirDatabase(t *testing.T) {
	t.Parallel()
	postgres := testenv.OwnPostgres(t)
	url := postgres.NewDatabase(t)
	withStock(t, url)
	postgres.Stop()
	s := exampleShop(t, "orders")
	config := strings.Replace(stockConfig(strings.Replace(url, "@", ":s3cret@", 1)), "{far:", `{near: "sqlite:shop.db", far:`, 1)
	s.write("madoguchi.yaml", config+"  near: {public: true, database: near, sql: SELECT 7 AS n}\n")
	srv := s.serve()

	take := srv.confirmed("take", `{"id":[1]}`)
	holds(t, srv.call("near", "{}").body, `[{"n":7}]`)
	holds(t, srv.call("count", "{}").body+srv.call("take", take).body, "not available", "Nothing was changed", "!127.0.0.1", "!postgres")
	postgres.Start(t)
	holds(t, srv.call("take", take).body, `"affected_rows":1`)
	holds(t, srv.log.String(), "connection refused", "!s3cret")
}

func TestCatalogFromAQueryIsRefreshed(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	db := withStock(t, url)
	srv := newShop(t, stockConfig(url)+`
limits: {rate: off}
catalogs:
  goods: {database: far, sql: SELECT * FROM stock, refresh: 1s, name: name, show: [n]}
`).serve()
	holds(t, srv.call("get_goods", `{"id":"teapot"}`).body, "Teapot", "!hunter2")
	_, err := db.ExecContext(t.Context(), "INSERT INTO stock VALUES (3, 'Saucer', 1)")
	must(t, err)
	eventually(t, "the new row", func() bool { return strings.Contains(srv.call("search_goods", `{"query":"saucer"}`).body, "Saucer") })
}

func TestLongQuery(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "orders")
	s.write("madoguchi.yaml", `
databases: {shop: "sqlite:shop.db"}
queries:
  report: {public: true, long: true, sql: SELECT sum(quantity) AS sold FROM orders}
`)
	holds(t, s.serve().call("report", "{}").body, "get_job", "!sold")
	holds(t, s.run("call", "report"), "sold", "7")
}

func TestInitFromADatabase(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		s := exampleShop(t, "orders")
		must(t, os.Remove(s.path("madoguchi.yaml")))
		holds(t, s.try("init", "sqlite:typo.db").stderr, "typo.db")
		holds(t, s.run("init", "shop.db", "--config", "sub/madoguchi.yaml"), "call get_orders number=1")
		holds(t, s.run("call", "get_products", "sku=TEA-1", "--config", "sub/madoguchi.yaml"), "煎茶")
	})
	t.Run("postgres", func(t *testing.T) {
		url := testenv.Postgres(t)
		_, err := withStock(t, url).ExecContext(t.Context(), `CREATE TABLE "注文's" ("番号" int, "日" date, PRIMARY KEY ("番号", "日"));
			INSERT INTO "注文's" VALUES (5, '2027-01-02'); CREATE VIEW "在庫" AS SELECT name FROM stock; CREATE TABLE sessions (id int)`)
		must(t, err)
		s := newShop(t, "")
		s.write(".env", "DATABASE_URL=kept")
		holds(t, s.run("init", strings.Replace(url, "@", ":s3$CRET@", 1))+s.read("madoguchi.yaml"), "!CRET", "enabled: false")
		holds(t, s.read(".env"), "DATABASE_URL=kept\n", "CRET")
		holds(t, s.run("call", "get_stock", "id=1"), "Teapot", "!hunter2")
		holds(t, s.run("call", "get_s", "key=5", "key_2=2027/1/2"), "2027-01-02")
		holds(t, s.run("call", "list_table"), "Kettle")
	})
}
