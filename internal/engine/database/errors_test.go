package database

import (
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// wantUnquoted runs a statement that fails, where Yamada is in :name or in a row.
func (f fixture) wantUnquoted(reason Reason, sql string, options Options, says string) {
	f.Helper()
	err := f.wantFailure(reason, sql, options, one(Text, "Yamada Taro"))
	if strings.Contains(strings.ToLower(err.Error()), "yamada") || !strings.Contains(err.Error(), says) {
		f.Errorf("%s: want %q and no value in: %v", sql, says, err)
	}
}

func TestSQLiteErrorsQuoteNoValue(t *testing.T) {
	f := open(t, sqliteURL(t)).withOrders()
	f.setUp("CREATE TRIGGER held BEFORE UPDATE ON orders BEGIN SELECT RAISE(ABORT, 'not for ' || new.status); END",
		"CREATE VIRTUAL TABLE notes USING fts5(text)")
	f.wantUnquoted(Constraint, "UPDATE orders SET status = :name", writing(9), "trigger")
	f.wantUnquoted(Faulty, "SELECT json_extract('{}', :name)", reading(), "function")
	f.wantUnquoted(Faulty, "SELECT text FROM notes WHERE notes MATCH replace(:name, ' ', ':')", reading(), "MATCH")
}

func TestPostgresErrorsQuoteNoValue(t *testing.T) {
	url := testenv.Postgres(t)
	f := open(t, url).withOrders()
	f.setUp("UPDATE orders SET status = 'Yamada Hanako'", `CREATE FUNCTION fail(state text, about text) RETURNS int LANGUAGE plpgsql AS
		$$BEGIN RAISE 'not for %', about USING ERRCODE = state, TABLE = about; END$$`)
	f.wantUnquoted(Faulty, "SELECT to_tsquery(:name || '!')", reading(), "42601")
	f.wantUnquoted(Faulty, "SELECT current_setting(status) FROM orders", reading(), "42704")
	f.wantUnquoted(Faulty, "SELECT lower(replace(:name, ' ', '_'))::regclass", reading(), "42P01")
	f.wantUnquoted(BadValue, "SELECT status::int FROM orders", reading(), "22P02")
	f.wantUnquoted(Constraint, "INSERT INTO orders (id, status) VALUES (1, :name)", writing(1), "orders orders_pkey")
	for state, reason := range map[string]Reason{"P0002": Faulty, "U0001": Faulty, "55000": Unavailable, "57014": TimedOut, "25006": NotReadOnly} {
		f.wantUnquoted(reason, "SELECT fail('"+state+"', status) FROM orders", reading(), state)
	}
	open(t, url+"?role=pg_monitor").wantUnquoted(Faulty, "SELECT id FROM orders", reading(), "lacks a right")
}

func TestMySQLErrorsQuoteNoValue(t *testing.T) {
	f := open(t, testenv.MariaDB(t)).withOrders()
	f.setUp("UPDATE orders SET status = 'Yamada Hanako'", "CREATE TABLE sizes (size enum('S', 'M') NOT NULL, n integer)",
		`CREATE TRIGGER held BEFORE UPDATE ON orders FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MESSAGE_TEXT = OLD.status`,
		`CREATE TRIGGER busy BEFORE DELETE ON orders FOR EACH ROW SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = OLD.status`)
	f.wantUnquoted(Faulty, "SELECT extractvalue('<a/>', concat('/[', :name))", reading(), "1105")
	f.wantUnquoted(Faulty, "UPDATE orders SET paid = true", writing(9), "1644")
	f.wantUnquoted(Unavailable, "DELETE FROM orders", writing(9), "40001")
	f.wantUnquoted(BadValue, "INSERT INTO sizes (size) VALUES (:name)", writing(1), "1265")
}

func TestAFaultOfTheStatementIsNamed(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		const count = "SELECT count(*) AS n FROM orders WHERE status = :name"
		f.withOrders().wantRows(`[{"n":2}]`, count, one(Text, "open"))
		f.wantUnquoted(Faulty, "UPDATE orders SET stauts = :name", writing(1), "stauts")
		if f.db.dialect == postgres { // not the caller's value, though of the same SQLSTATE
			f.wantUnquoted(Faulty, count+" AND id = 'first'", reading(), "first")
		}
		f.setUp("DROP TABLE orders")
		f.wantUnquoted(Faulty, count, reading(), "orders")
	})
}
