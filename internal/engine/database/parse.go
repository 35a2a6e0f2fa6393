package database

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// A template is SQL, split at its :name parameters.
type template struct {
	verb   string   // the first word, in upper case
	head   []string // the words before SET, WHERE and the like, which name a write's table
	params []string
	slots  []slot
	tail   string
}

// A slot is one place where a parameter is used.
type slot struct {
	before   string
	param    int
	in       string // "IN (" or "NOT IN (", as written, when that is all the brackets hold
	nullTest bool   // IS follows
}

// A token is a word, a parameter, a quoted text or one other character.
type token struct {
	at   int
	text string
}

func parse(sql string, d dialect) (template, error) {
	tokens, err := tokenize(sql, d)
	if err != nil {
		return template{}, err
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].text == ";" {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return template{}, bilingual.Error("the SQL is empty",
			"SQL が空です")
	}
	is := tokens.is
	t, done := template{verb: strings.ToUpper(tokens[0].text), head: headOf(tokens)}, 0
	for i, tok := range tokens {
		switch {
		case tok.text == ";":
			return template{}, bilingual.Error("a tool runs one statement; remove what follows the semicolon",
				"ひとつのツールに書ける文はひとつです。セミコロンの後ろを消してください")
		case isForeignPlaceholder(tok.text, d):
			return template{}, bilingual.Error("write parameters as :name, not as %s",
				"パラメータは %s ではなく :name の形で書いてください", tok.text)
		case len(tok.text) < 2 || tok.text[0] != ':' || tok.text == "::":
			continue
		}
		start := tok.at
		if is(i-2, "IN") && is(i-1, "(") && is(i+1, ")") {
			start = tokens[i-2].at
			if is(i-3, "NOT") {
				start = tokens[i-3].at
			}
		}
		t.slots = append(t.slots, slot{before: sql[done:start], in: sql[start:tok.at], param: t.param(tok.text[1:]), nullTest: is(i+1, "IS")})
		done = tok.end()
	}
	last := tokens[len(tokens)-1]
	t.tail = sql[done:last.end()]
	return t, nil
}

func headOf(tokens []token) []string {
	var words []string
	for _, tok := range tokens {
		if slices.Contains([]string{"(", "SET", "VALUES", "SELECT", "WHERE"}, strings.ToUpper(tok.text)) {
			break
		}
		words = append(words, strings.Trim(tok.text, "`"))
	}
	return words
}

func (t *template) param(name string) int {
	if !slices.Contains(t.params, name) {
		t.params = append(t.params, name)
	}
	return slices.Index(t.params, name)
}

func isForeignPlaceholder(text string, d dialect) bool {
	switch d {
	case postgres:
		return len(text) > 1 && text[0] == '$' && isDigit(text[1])
	case sqlite:
		return text == "?" || text == "@" || text[0] == '$'
	}
	return text == "?"
}

func tokenize(sql string, d dialect) (tokenList, error) {
	if strings.ContainsRune(sql, 0) {
		return nil, bilingual.Error("the SQL holds a NUL character",
			"SQL に NUL 文字が含まれています")
	}
	var tokens []token
	for at := 0; at < len(sql); {
		n := ignoredLength(sql[at:], d)
		if n == 0 {
			if n = tokenLength(sql, at, d); n > 0 {
				tokens = append(tokens, token{at, sql[at : at+n]})
			}
		}
		if n < 0 {
			return nil, bilingual.Error("a quote or comment on line %d of the SQL is never closed",
				"SQL の %d 行目の引用符かコメントが閉じていません", 1+strings.Count(sql[:at], "\n"))
		}
		at += n
	}
	return tokens, nil
}

// ignoredLength measures the space or comment that s starts with; -1 if unclosed.
func ignoredLength(s string, d dialect) int {
	switch {
	case s[0] <= ' ':
		return 1
	case strings.HasPrefix(s, "--") && (d != mysql || len(s) == 2 || s[2] <= ' '), d == mysql && s[0] == '#':
		line, _, _ := strings.Cut(s, "\n")
		return len(line)
	case !strings.HasPrefix(s, "/*"):
		return 0
	}
	for i, depth := 2, 1; i+1 < len(s); i++ {
		if pair := s[i : i+2]; pair == "/*" && d == postgres {
			depth, i = depth+1, i+1
		} else if pair == "*/" {
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// tokenLength measures the token at sql[at]; -1 if it is an unclosed quote.
func tokenLength(sql string, at int, d dialect) int {
	s := sql[at:]
	switch c := s[0]; {
	case c == '\'', c == '"':
		return quotedLength(s, 1, c, d == mysql)
	case c == '`' && d != postgres:
		return quotedLength(s, 1, c, false)
	case c == '[' && d == sqlite:
		return quotedLength(s, 1, ']', false)
	case d == postgres && (strings.HasPrefix(s, "E'") || strings.HasPrefix(s, "e'")):
		return quotedLength(s, 2, '\'', true)
	case d == postgres && dollarTag(s) != "":
		tag := dollarTag(s)
		if end := strings.Index(s[len(tag):], tag); end >= 0 {
			return end + 2*len(tag)
		}
		return -1
	case strings.HasPrefix(s, "::"):
		return 2
	// A colon that follows a word is part of a slice, as in items[1:n].
	case c == ':' && len(s) > 1 && !isDigit(s[1]) && (at == 0 || !isWordByte(sql[at-1])):
		return 1 + wordLength(s[1:])
	}
	return max(1, wordLength(s))
}

func quotedLength(s string, from int, closing byte, backslashEscapes bool) int {
	for i := from; i < len(s); i++ {
		switch {
		case backslashEscapes && s[i] == '\\', s[i] == closing && i+1 < len(s) && s[i+1] == closing:
			i++
		case s[i] == closing:
			return i + 1
		}
	}
	return -1
}

// dollarTag returns the $$ or $tag$ that s starts with, if any.
func dollarTag(s string) string {
	if s[0] != '$' || len(s) < 2 || isDigit(s[1]) {
		return ""
	}
	if end := strings.IndexByte(s[1:wordLength(s)], '$'); end >= 0 {
		return s[:end+2]
	}
	return ""
}

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
