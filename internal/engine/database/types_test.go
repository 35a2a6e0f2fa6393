package database

import (
	"fmt"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

type typeCase struct{ column, literal, want string }

func (f fixture) wantTypes(cases []typeCase) {
	cases = append(cases,
		typeCase{"text", "NULL", `null`},
		typeCase{"text", "''", `""`},
		typeCase{"text", "'髙﨑 🏍 007'", `"髙﨑 🏍 007"`},
		typeCase{"bigint", "9007199254740991", `9007199254740991`},
		typeCase{"bigint", "9007199254740993", `"9007199254740993"`},
		typeCase{"bigint", "-9223372036854775808", `"-9223372036854775808"`},
		typeCase{"double precision", "0.30000000000000004", `0.30000000000000004`},
		typeCase{"date", "'2026-01-02'", `"2026-01-02"`},
		typeCase{"time", "'23:59:58'", `"23:59:58"`},
	)
	var columns, literals []string
	for i, c := range cases {
		columns, literals = append(columns, fmt.Sprintf("c%d %s", i, c.column)), append(literals, c.literal)
	}
	f.setUp("CREATE TABLE t ("+strings.Join(columns, ",")+")", "INSERT INTO t VALUES ("+strings.Join(literals, ",")+")")
	for i, c := range cases {
		f.wantRows(`[{"v":`+c.want+`}]`, fmt.Sprintf("SELECT c%d AS v FROM t", i))
	}
}

func TestSQLiteTypes(t *testing.T) {
	open(t, sqliteURL(t)).wantTypes([]typeCase{
		{"datetime", "'2026-01-02 03:04:05'", `"2026-01-02 03:04:05"`},
		{"timestamp", "'2026-01-02T03:04:05.120+09:00'", `"2026-01-02T03:04:05.120+09:00"`},
		{"text", "'12345678901234567890.10'", `"12345678901234567890.10"`},
		{"decimal(10,2)", "19.99", `19.99`},
		{"real", "-9e999", `"-Infinity"`},
		{"boolean", "true", `true`},
		{"json", `'{"n":12345678901234567890.10}'`, `{"n":12345678901234567890.10}`},
		{"json", `'{broken'`, `"{broken"`},
		{"blob", "x'00ff10'", `{"base64":"AP8Q"}`},
		{"blob", "x''", `{"base64":""}`},
		{"text", "CAST(x'82a0' AS text)", `{"base64":"gqA="}`},
		{"text", "'a' || char(0) || 'b'", `"a\u0000b"`},
	})
}

func TestPostgresTypes(t *testing.T) {
	open(t, testenv.Postgres(t)+"?timezone=Asia/Tokyo&datestyle=German&bytea_output=escape").wantTypes([]typeCase{
		{"numeric(30,2)", "12345678901234567890.10", `"12345678901234567890.10"`},
		{"numeric", "'NaN'", `"NaN"`},
		{"real", "0.1", `0.1`},
		{"float8", "'-Infinity'", `"-Infinity"`},
		{"boolean", "false", `false`},
		{"timestamp", "'2026-01-02 03:04:05.123456'", `"2026-01-02T03:04:05.123456"`},
		{"timestamptz", "'2026-01-01 18:04:05Z'", `"2026-01-02T03:04:05+09:00"`},
		{"timestamptz", "'infinity'", `"infinity"`},
		{"interval", "'1 month 2 hours'", `"P1MT2H"`},
		{"jsonb", `'{"n":12345678901234567890.10}'`, `{"n": 12345678901234567890.10}`},
		{"json", `'{"a":1,"a":2}'`, `"{\"a\":1,\"a\":2}"`},
		{"bytea", `'\x00ff10'`, `{"base64":"AP8Q"}`},
		{"uuid", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", `"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"`},
		{"bigint[]", "'{1,NULL,9007199254740993}'", `[1,null,"9007199254740993"]`},
		{"text[]", `ARRAY['a,"b', '', 'NULL']`, `["a,\"b","","NULL"]`},
		{"int[]", "'{}'", `[]`},
		{"int[]", "'{{1},{2}}'", `"{{1},{2}}"`},
	})
}

func TestMariaDBTypes(t *testing.T) {
	open(t, testenv.MariaDB(t)+"?parseTime=true&time_zone='%2B09:00'").wantTypes([]typeCase{
		{"decimal(30,2)", "12345678901234567890.10", `"12345678901234567890.10"`},
		{"bigint unsigned", "18446744073709551615", `"18446744073709551615"`},
		{"float", "1234.5677", `1234.5677`},
		{"boolean", "true", `1`},
		{"bit(10)", "b'1000000001'", `513`},
		{"datetime(6)", "'2026-01-02 03:04:05.123456'", `"2026-01-02T03:04:05.123456"`},
		{"datetime", "'0000-00-00 00:00:00'", `"0000-00-00T00:00:00"`},
		{"timestamp(3) NULL", "FROM_UNIXTIME(1767290645.5)", `"2026-01-02T03:04:05.500+09:00"`},
		{"timestamp NULL", "NULL", `null`},
		{"year", "2026", `2026`},
		{"enum('a','b')", "'b'", `"b"`},
		{"json", `'{"n":12345678901234567890.10}'`, `{"n":12345678901234567890.10}`},
		{"longtext", `'{"n":1}'`, `"{\"n\":1}"`},
		{"uuid", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", `"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"`},
		{"varbinary(9)", "x'00ff10'", `{"base64":"AP8Q"}`},
		{"blob", "'abc'", `{"base64":"YWJj"}`},
		{"varchar(9) CHARACTER SET sjis", "'車種'", `"車種"`},
		{"varchar(9) COLLATE utf8mb4_bin", "'車種'", `"車種"`},
	})
}

func TestMariaDBJSONIsKnownByItsTypeAlone(t *testing.T) {
	f := open(t, testenv.MariaDB(t))
	f.setUp("CREATE TABLE t (id integer, doc json, note longtext, code varchar(9) CHARACTER SET sjis)",
		"INSERT INTO t VALUES (1, '[1]', '[1]', '1'), (2, '5', '5', 'true'), (3, NULL, 'a', 'b')",
		"CREATE VIEW swapped AS SELECT id, doc AS note, note AS doc FROM t")
	f.wantRows(`[{"id":1,"doc":[1],"note":"[1]","code":"1"},{"id":2,"doc":5,"note":"5","code":"true"},{"id":3,"doc":null,"note":"a","code":"b"}]`,
		"SELECT * FROM t ORDER BY id -- all")
	f.wantRows(`[{"doc":"[1]","note":[1]}]`, "WITH s AS (SELECT * FROM swapped) SELECT doc, note FROM s WHERE id IN (:ids) LIMIT :n;", list(Integer, "1"), one(Integer, "1"))
	f.wantRows(`[{"made":{"ids": [1,2,3]}}]`, "SELECT json_object('ids', json_arrayagg(id)) AS made FROM t")
	f.wantRows(`[{"Variable_name":"div_precision_increment","Value":"4"}]`, "SHOW VARIABLES LIKE 'div_precision_increment'")
	picking := reading()
	picking.Columns = []string{"doc"}
	if got := string(f.run("SELECT * FROM t a JOIN (SELECT 1 AS id) b ON a.id = b.id", picking).JSON()); got != `[{"doc":[1]}]` {
		t.Errorf("got %s", got)
	}
}

func TestALaxMySQLServerManglesNothing(t *testing.T) {
	f := open(t, testenv.MariaDB(t)+"?sql_mode=''")
	f.setUp("CREATE TABLE t (name varchar(3) CHARACTER SET utf8mb3)", "SET sql_mode = ''")
	for _, name := range []string{"長すぎる名前", "𠮷田"} {
		_ = f.wantFailure(BadValue, "INSERT INTO t VALUES (:name)", writing(1), one(Text, name))
	}
	f.wantRows(`[]`, "SELECT name FROM t")
}

func TestArguments(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.withOrders()
		const first, second, third, all = `[{"id":1}]`, `[{"id":2}]`, `[{"id":3}]`, `[{"id":1},{"id":2},{"id":3}]`
		where := func(want, condition string, args ...Arg) {
			f.Helper()
			f.wantRows(want, "SELECT id FROM orders WHERE "+condition+" ORDER BY id", args...)
		}
		where(second, "id = :id", one(Integer, "2"))
		where(`[]`, "id = :id", one(Integer, "9007199254740993"))
		where(first, "total + 0 = :total", one(Decimal, "10.50"))
		where(second, "placed > :day", one(Date, "2026-01-31"))
		where(second, "paid = :paid", one(Boolean, "false"))
		where(`[]`, "status = :s", one(Text, "' OR ''='"))
		where(`[]`, "(:s IS NULL OR status = :s)", one(Text, ""))
		where(all, "(:s IS NULL OR status = :s)", Arg{Kind: Text})
		where(third, "(:s IS NULL OR status = :s)", one(Text, `a"b,c`))
		where(third, "status = concat(:a, :b)", one(Text, `a"`), one(Text, "b,c"))
		where(third, "status IN (:s)", list(Text, `a"b,c`, `\`, "NULL"))
		where(second, "id not in ( :ids )", list(Integer, "1", "3"))
		where(first, "id IN (:id)", one(Integer, "1"))
		where(`[]`, "id IN (:ids)", list(Integer))
		where(all, "id NOT IN (:ids)", list(Integer))
		where(all, "(:ids IS NULL OR id IN (:ids))", list(Integer))
		where(third, "(:ids IS NULL OR id IN (:ids))", list(Integer, "3", "4"))
		f.wantRows(first, "SELECT id FROM orders ORDER BY id LIMIT :n;", one(Integer, "1"))
	})
}

func TestDecimalArgumentsAreExact(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		column := "decimal(30,2)"
		if f.db.dialect == sqlite {
			column = "text"
		}
		f.setUp("CREATE TABLE t (n " + column + ")")
		f.run("INSERT INTO t VALUES (:a), (:b)", writing(2), one(Decimal, "12345678901234567890.11"), one(Decimal, "12345678901234567890.12"))
		f.wantRows(`[{"n":"12345678901234567890.12"}]`, "SELECT n FROM t WHERE n = :n", one(Decimal, "12345678901234567890.12"))
	})
}

func TestPostgresInfersTypesAsForLiterals(t *testing.T) {
	f := open(t, testenv.Postgres(t))
	const id = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
	f.wantRows(`[{"v":true}]`, "SELECT '"+id+"'::uuid = :id AS v", one(Text, id))
	f.wantRows(`[{"v":"2026-01-01"}]`, "SELECT :day - :days AS v", one(Date, "2026-01-03"), one(Integer, "2"))
	f.wantRows(`[{"v":true}]`, "SELECT :n::int = ANY(:ids) AS v", one(Text, "2"), list(Integer, "1", "2"))
	err := f.wantFailure(BadValue, "SELECT :id::uuid", reading(), one(Text, "090-1234-5678"))
	if strings.Contains(err.Error(), "090") {
		t.Errorf("the error quotes the argument: %v", err)
	}
}
