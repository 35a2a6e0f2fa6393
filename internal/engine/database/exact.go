package database

import (
	"fmt"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// A database may find values equal that name two people: 007 and 7, and in MySQL
// also 7abc and 7, or a, A, á and "a ". So each `x = :p` of an exact parameter
// becomes `(x = :p AND` the two are the same text`)`; the first half keeps the index.

// exactText is an expression as text that compares byte for byte.
func exactText(expression string, d dialect) string {
	switch d {
	case mysql:
		return "CAST(CONVERT(" + expression + " USING utf8mb4) AS BINARY)"
	case postgres:
		return "CAST(" + expression + ` AS text) COLLATE "C"`
	}
	return "CAST(" + expression + " AS TEXT) COLLATE BINARY"
}

// compareExactly rewrites the comparisons of the named parameters. MySQL is
// loose by default, so there any other use but storing the value is refused.
func compareExactly(sql string, d dialect, names []string) (string, error) {
	if len(names) == 0 {
		return sql, nil
	}
	t, err := tokenize(sql, d)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	done := 0
	for i, param := range t {
		if name, ok := strings.CutPrefix(param.text, ":"); !ok || !slices.Contains(names, name) || t.isStored(i, d) {
			continue
		}
		first, last, ok := t.comparedWith(i)
		if start := t[min(first, i)].at; ok && start >= done {
			end := t[max(last, i)].end()
			fmt.Fprintf(&out, "%s(%s AND %s = %s)", sql[done:start], sql[start:end],
				exactText(sql[t[first].at:t[last].end()], d), exactText(param.text, d))
			done = end
		} else if d == mysql {
			return "", bilingual.Error("%[1]s names the caller, and here MySQL could match it with someone else, as it finds a equal to A and 7abc to 7; "+
				"use it only as `column = %[1]s`, or as a value that a plain INSERT or UPDATE stores",
				"%[1]s は呼び出し元を表しますが、この書き方では MySQL が a と A、7abc と 7 を同じとみなし、別の人の行に一致するおそれがあります。"+
					"`列 = %[1]s` の形か、通常の INSERT や UPDATE で保存する値としてだけ使ってください", param.text)
		}
	}
	return out.String() + sql[done:], nil
}

type tokenList []token

func (t token) end() int { return t.at + len(t.text) }

// is reports whether there is a token at i, and it is one of the words.
func (t tokenList) is(i int, words ...string) bool {
	return 0 <= i && i < len(t) && slices.Contains(words, strings.ToUpper(t[i].text))
}

func (t tokenList) opensCondition(i int) bool {
	return t.is(i, "(", ",", "SELECT", "WHERE", "HAVING", "ON", "WHEN", "AND", "OR", "NOT")
}

func (t tokenList) closesCondition(i int) bool {
	return i == len(t) || t.is(i, ")", ",", ";", "AND", "OR", "THEN", "AS", "FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT",
		"OFFSET", "FETCH", "FOR", "LOCK", "UNION", "EXCEPT", "INTERSECT", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "SET", "RETURNING")
}

func (t tokenList) isName(i int) bool {
	return 0 <= i && i < len(t) && !t.opensCondition(i) && (isWordByte(t[i].text[0]) || strings.ContainsRune("`\"[", rune(t[i].text[0])))
}

// comparedWith finds the other side of a whole condition `x = :p` or `:p = x`,
// where x is a column or, on the left, also a call or a bracket.
func (t tokenList) comparedWith(param int) (first, last int, ok bool) {
	if t.is(param+1, "=") && t.opensCondition(param-1) && t.isName(param+2) {
		last = param + 2
		for t.is(last+1, ".") && t.isName(last+2) {
			last += 2
		}
		return param + 2, last, t.closesCondition(last + 1)
	}
	last = param - 2
	first = t.operandStart(last)
	if first < 0 || !t.is(param-1, "=") {
		return param, param, false
	}
	return first, last, t.opensCondition(first-1) && t.closesCondition(param+1)
}

// operandStart returns where the name, call or bracket that ends at last begins, or -1.
func (t tokenList) operandStart(last int) int {
	first := last
	if t.is(last, ")") {
		if first = t.lookBack(last); !t.isName(first - 1) {
			return first
		}
		first--
	}
	if !t.isName(first) {
		return -1
	}
	for t.is(first-1, ".") && t.isName(first-2) {
		first -= 2
	}
	return first
}

// lookBack returns the nearest of the words before i within the same brackets,
// or else the bracket that opens them, or -1.
func (t tokenList) lookBack(i int, words ...string) int {
	for depth := 0; i > 0; {
		switch i--; {
		case t.is(i, ")"):
			depth++
		case depth == 0 && (t.is(i, "(") || t.is(i, words...)):
			return i
		case t.is(i, "("):
			depth--
		}
	}
	return -1
}

// isStored reports whether a parameter is a value that is written, not compared.
func (t tokenList) isStored(param int, d dialect) bool {
	for i := range t {
		// An upsert compares its values with a unique key, unseen.
		if d == mysql && (t.is(0, "REPLACE") || t.is(i, "DUPLICATE") && t.is(i-1, "ON")) {
			return false
		}
	}
	clause := t.lookBack(param, "SET", "SELECT", "FROM", "WHERE", "ORDER", "RETURNING")
	whole := t.is(param-1, "(", ",", "SELECT") && t.closesCondition(param+1)
	switch {
	case t.is(clause, "SET"):
		return t.is(param-1, "=") && t.is(t.operandStart(param-2)-1, "SET", ",") && t.closesCondition(param+1)
	case t.is(clause, "SELECT"):
		return whole && t.is(0, "INSERT") && t.lookBack(clause) < 0
	}
	inValues := t.is(clause-1, "VALUES", "VALUE", ",") && t.is(t.lookBack(clause, "VALUES", "VALUE"), "VALUES", "VALUE")
	return whole && t.is(0, "INSERT") && inValues
}
