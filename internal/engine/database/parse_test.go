package database

import (
	"strings"
	"testing"
)

func TestParseFindsOnlyParameters(t *testing.T) {
	for _, c := range []struct {
		dialect   dialect
		sql, want string
	}{
		{sqlite, "SELECT :a, :b_2, :a", "a b_2"},
		{sqlite, "SELECT ':x', 'it''s :x', \":x\", `:x`, [:x], '\\', :a -- :x;\n /* :x */;", "a"},
		{postgres, "SELECT :a::int, b::text, $$ :x; $$, $q$ $$ :x $q$, E'\\' :x', '\\', :c /* /* :x */ :x */", "a c"},
		{postgres, "SELECT items[1:n], items[:a], doc ? 'key', f(x := 1), a$b$ FROM t", "a"},
		{mysql, "SELECT 'a\\' :x', \"b\\\" :x\", @v := :a, 1--:b # :x\n -- :x", "a b"},
	} {
		got, err := parse(c.sql, c.dialect)
		if err != nil || strings.Join(got.params, " ") != c.want {
			t.Errorf("%s: got %q, %v", c.sql, got.params, err)
		}
	}
}

func TestParseRefusals(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT 1; DELETE FROM t": "one statement",
		" ; -- nothing":           "empty",
		"SELECT 1,\n'open":        "line 2",
		"SELECT 1 /* open":        "never closed",
		"SELECT $1":               ":name",
	} {
		for _, d := range []dialect{sqlite, postgres} {
			if _, err := parse(sql, d); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", sql, err, want)
			}
		}
	}
}

// A template, put together again, is the SQL up to its last token.
func FuzzParse(f *testing.F) {
	f.Add("SELECT :a::int, $q$ :x $q$, E'\\'' FROM t WHERE id NOT IN (:ids) /* c */;", uint8(postgres))
	f.Add("SELECT `a`, 'b\\'', :c IS NULL # d", uint8(mysql))
	f.Fuzz(func(t *testing.T, sql string, d uint8) {
		parsed, err := parse(sql, dialect(d%3))
		if err != nil {
			return
		}
		var joined strings.Builder
		for _, slot := range parsed.slots {
			joined.WriteString(slot.before + slot.in + ":" + parsed.params[slot.param])
		}
		if joined.WriteString(parsed.tail); !strings.HasPrefix(sql, joined.String()) {
			t.Errorf("%q became %q", sql, joined.String())
		}
	})
}
