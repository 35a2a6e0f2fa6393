package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

const wholesalerConfig = `
databases: {sales: "sqlite:sales.db"}
catalogs:
  customers: {database: sales, sql: "SELECT code, name FROM customers", id: code, name: name, show: [code], public: false}
queries:
  unshipped:
    params: {customer: {type: item, catalog: customers}, since: {type: date, optional: true}}
    sql: SELECT number FROM orders WHERE customer = :customer AND NOT shipped AND :since IS NULL ORDER BY number
  ship:
    write: true
    params: {customer: {type: item, catalog: customers}, number: integer, memo: {personal: true, optional: true}}
    sql: UPDATE orders SET shipped = 1, memo = :memo WHERE customer = :customer AND number = :number
    no_match: その番号の注文はありません。
    notify: [{webhook: "%[1]s/hook"}]
apis:
  reserve:
    method: POST
    risk: write
    url: %[1]s/reserve/{status}
    params: {status: integer}
    error_field: errors.message
    notify: [{webhook: "%[1]s/hook"}]
`

func TestWhatAWholesalersStaffAsk(t *testing.T) {
	t.Parallel()
	notices := &sharedLog{}
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var status int
		if _, err := fmt.Sscanf(r.URL.Path, "/reserve/%d", &status); err != nil {
			_, _ = io.Copy(notices, r.Body)
			return
		}
		w.WriteHeader(status)
		fmt.Fprint(w, `{"errors":[{"message":"在庫が3個しかありません","cost":812},{"message":"入荷は来週"}],"trace":"internal"}`)
	}))
	t.Cleanup(mock.Close)
	s := newShop(t, fmt.Sprintf(wholesalerConfig, mock.URL))
	db, err := sql.Open("sqlite", s.path("sales.db"))
	must(t, err)
	_, err = db.ExecContext(t.Context(), `CREATE TABLE customers (code TEXT, name TEXT);
		INSERT INTO customers VALUES ('007', '髙橋精機'), ('008', '山田商店'), ('009', '山田工業');
		CREATE TABLE orders (number INTEGER, customer TEXT, shipped INTEGER, memo TEXT);
		INSERT INTO orders VALUES (1001, '007', 0, NULL), (1002, '008', 0, NULL)`)
	must(t, err)
	must(t, db.Close())
	key, srv := s.newKey("sato"), s.serve()

	holds(t, srv.rpc("tools/list", "{}", key).body, "YYYY-MM-DD")
	holds(t, srv.call("unshipped", `{"customer":"高橋"}`, key).body, "1001", "!1002", "髙橋精機")
	holds(t, srv.call("unshipped", `{"customer":"山田"}`, key).body, `"isError":true`, "山田商店", "山田工業")

	ship := func(number string) string {
		arguments := `{"customer":"高橋","memo":"裏口へ","number":` + number
		preview := srv.call("ship", arguments+"}", key)
		holds(t, preview.body, "髙橋精機")
		token := structured[struct {
			Token string `json:"confirmation_token"`
		}](t, preview).Token
		return srv.call("ship", arguments+`,"confirmation_token":"`+token+`"}`, key).body
	}
	holds(t, ship("1002"), `"isError":true`, "その番号の注文はありません。")
	holds(t, ship("1001"), `"affected_rows":1`)

	holds(t, srv.call("reserve", `{"status":409}`, key).body, `"isError":true`, "在庫が3個しかありません; 入荷は来週", "!812", "!internal")
	for _, status := range []string{"401", "500"} {
		holds(t, srv.call("reserve", `{"status":`+status+`}`, key).body, `"isError":true`, "!在庫")
	}
	srv.call("reserve", `{"status":201}`, key)
	notices.await(t, "ship was run by key:sato")
	notices.await(t, "reserve was run by key:sato")
	holds(t, notices.String(), "髙橋精機", "number: 1001", "!number: 1002", "!status: 409", "!裏口")
	holds(t, srv.log.String(), "!在庫")
}
