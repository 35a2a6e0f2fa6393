package database

import (
	"testing"
)

func exactly(options Options) Options {
	options.Exact = []string{"me"}
	return options
}

func TestAnIdentityMatchesOnlyItself(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.setUp("CREATE TABLE notes (id integer PRIMARY KEY, name varchar(20), note varchar(20))",
			"INSERT INTO notes (id, name) VALUES (1, 'a'), (2, 'A'), (3, 'á'), (4, 'a '), (5, '7abc'), (6, '07'), (7, '7'), (8, '山田')")
		for _, c := range []struct {
			where string
			me    Arg
			want  string
		}{
			{"name = :me", one(Text, "a"), `[{"id":1}]`},
			{"name=:me;", one(Text, "a "), `[{"id":4}]`},
			{"id > 0 AND (:me = n.name OR id = 0) ORDER BY id", one(Text, "á"), `[{"id":3}]`},
			{"n.name = :me -- his own\n LIMIT 9", one(Text, "山田"), `[{"id":8}]`},
			{"lower(name) = :me ORDER BY id", one(Text, "a"), `[{"id":1},{"id":2}]`},
			{"id IN (SELECT id FROM notes WHERE name = :me)", one(Text, "A"), `[{"id":2}]`},
			{"id = :me", one(Text, "7"), `[{"id":7}]`},
			{"id = :me", one(Integer, "7"), `[{"id":7}]`},
			{"id = :me", one(Text, "007"), `[]`},
			{"id = :me", one(Text, "7abc"), `[]`},
			{"name = :me", one(Integer, "7"), `[{"id":7}]`},
		} {
			result, err := f.statement("SELECT id FROM notes n WHERE "+c.where, exactly(reading())).Run(f.Context(), []Arg{c.me})
			if err != nil && f.db.dialect == postgres && (c.me.Texts[0] == "7abc" || c.me.Kind == Integer && c.where == "name = :me") {
				continue // it refuses to compare across types
			}
			if err != nil || string(result.JSON()) != c.want {
				f.Errorf("%s with %q: got %v, %v; want %s", c.where, c.me.Texts, result, err, c.want)
			}
		}
		for sql, want := range map[string]int64{
			"UPDATE notes SET note = :me, name = :me WHERE name = :me":                     1,
			"INSERT INTO notes (id, note) VALUES (20, :me), (21, :me)":                     2,
			"INSERT INTO notes (id, note) SELECT id + 30, :me FROM notes WHERE name = :me": 1,
		} {
			if got := f.run(sql, exactly(writing(9)), one(Text, "a")).Affected; got != want {
				f.Errorf("%s touched %d rows, want %d", sql, got, want)
			}
		}
	})
}

func TestMySQLRefusesLooseUsesOfAnIdentity(t *testing.T) {
	for _, sql := range []string{
		"SELECT * FROM t WHERE name LIKE :me",
		"SELECT * FROM t WHERE name IN (:me)",
		"SELECT * FROM t WHERE name <=> :me",
		"SELECT * FROM t WHERE name >= :me",
		"SELECT * FROM t WHERE name = lower(:me)",
		"SELECT * FROM t WHERE name = :me COLLATE utf8mb4_general_ci",
		"SELECT * FROM t WHERE id + 1 = :me",
		"SELECT * FROM t WHERE name = (SELECT :me)",
		"SELECT * FROM t WHERE (id, name) = (1, :me)",
		"SELECT :me AS me FROM t HAVING name = me",
		"INSERT INTO t (a) VALUES ((SELECT a FROM u WHERE name IN ('x', :me)))",
		"INSERT INTO t (name) VALUES (:me) ON DUPLICATE KEY UPDATE a = 1",
		"REPLACE INTO t SET name = :me",
		":me",
	} {
		if got, err := compareExactly(sql, mysql, []string{"me"}); err == nil {
			t.Errorf("%s was accepted as %s", sql, got)
		}
	}
}

func FuzzCompareExactly(f *testing.F) {
	f.Add("UPDATE t SET a = :me WHERE lower(t.b) = :me OR :me = `c`")
	f.Fuzz(func(t *testing.T, sql string) {
		for _, d := range []dialect{sqlite, postgres, mysql} {
			if got, err := compareExactly(sql, d, []string{"me"}); err == nil && len(got) < len(sql) {
				t.Errorf("%q lost text: %q", sql, got)
			}
		}
	})
}
