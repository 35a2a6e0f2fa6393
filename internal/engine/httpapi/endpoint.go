// Package httpapi makes one declared HTTP call to a fixed host, with escaped
// parameters, and keeps only the named fields of its reply.
//
// An [Endpoint] parses its templates once. No argument can change the host, and
// no redirect is followed to another. A call is repeated only if it reads or is
// declared idempotent. A write that may have reached the API ends as
// [OutcomeUnknown], never as a plain failure.
package httpapi

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// Spec declares a call. In its URL, query, headers and body, {name} stands for
// a parameter.
type Spec struct {
	Method, URL    string
	Query, Headers map[string]string
	Body           []byte // JSON
	Params         []string
	// Fields are the paths of the reply that are kept. With none, nothing is.
	Fields []string
	// ErrorFields are the paths in a refusal that say why. With none, it is not read.
	ErrorFields []string
	// Writes says that the call changes something, and Idempotent that it may be
	// repeated all the same.
	Writes, Idempotent bool
	// MaxReply bounds the bytes that are read, and MaxResult those that are kept.
	MaxReply, MaxResult int64
}

// Endpoint is a declared call. It is safe for concurrent use.
type Endpoint struct {
	spec           Spec
	origin         string // scheme and host
	path           template
	query, headers []pair
	body           *body
	fields         *selection
	client         *http.Client
	// notBefore is when the API last asked to be called again, in Unix nanoseconds.
	notBefore atomic.Int64
}

type pair struct {
	name  string
	value template
}

// New checks a declaration. Its errors do not quote the URL or a header's value.
func New(spec Spec) (*Endpoint, error) {
	e := &Endpoint{spec: spec, fields: newSelection(spec.Fields), headers: pairsOf(spec.Headers)}
	if err := e.parseURL(); err != nil {
		return nil, err
	}
	e.query = append(e.query, pairsOf(spec.Query)...)
	for _, header := range e.headers {
		if !httpguts.ValidHeaderFieldName(header.name) || strings.EqualFold(header.name, "Host") ||
			!httpguts.ValidHeaderFieldValue(header.value.fill(nil, verbatim)) {
			return nil, bilingual.Error("the header %q cannot be set, or its value holds a line break",
				"ヘッダー %q は設定できないか、値に改行が含まれています", header.name)
		}
	}
	if spec.Body != nil {
		if spec.Method == http.MethodGet {
			return nil, bilingual.Error("a GET has no body; set `method: POST`",
				"GET に body は付けられません。`method: POST` にしてください")
		}
		parsed, err := parseBody(jsontext.NewDecoder(bytes.NewReader(spec.Body)))
		if err != nil {
			return nil, err
		}
		e.body = &parsed
	}
	e.client = e.newClient()
	return e, e.placeParams()
}

func pairsOf(values map[string]string) []pair {
	var pairs []pair
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, pair{name, parseTemplate(values[name])})
	}
	return pairs
}

func (e *Endpoint) parseURL() error {
	address, query, _ := strings.Cut(e.spec.URL, "?")
	scheme, rest, _ := strings.Cut(address, "://")
	host, path, _ := strings.Cut(rest, "/")
	e.origin, e.path = scheme+"://"+host, parseTemplate("/"+path)
	if strings.ContainsAny(e.origin, "{}") {
		return bilingual.Error("the host is fixed: a {parameter} may stand only after the first slash of the path",
			"ホストは固定です。{パラメータ} はパスの最初の / より後ろにだけ書けます")
	}
	parsed, err := url.Parse(e.origin + e.path.fill(nil, verbatim))
	isWeb := err == nil && (scheme == "http" || scheme == "https") && parsed.Hostname() != ""
	if !isWeb || strings.Contains(e.spec.URL, "#") {
		return bilingual.Error("the url is not an address such as https://api.example/items/{id}",
			"url が https://api.example/items/{id} の形ではありません")
	}
	// Beside %2F, net/url would correct a space or a kanji by escaping the whole path anew.
	for i := 0; i < len(e.path); i += 2 {
		e.path[i] = escapeLiteral(e.path[i])
	}
	for part := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		escapedName, escapedValue, _ := strings.Cut(part, "=")
		name, nameErr := url.QueryUnescape(escapedName)
		value, valueErr := url.QueryUnescape(escapedValue)
		if nameErr != nil || valueErr != nil || parseTemplate(name).names() != nil {
			return bilingual.Error("the url's query is not of the form ?name=value&other={parameter}; write %% as %%25",
				"url のクエリが ?name=value&other={parameter} の形ではありません。%% は %%25 と書いてください")
		}
		e.query = append(e.query, pair{name, parseTemplate(value)})
	}
	return nil
}

// escapeLiteral escapes what a path cannot hold, and keeps escapes as they are.
func escapeLiteral(path string) string {
	return strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), "%25", "%")
}

// PathParams returns the parameters that the path needs.
func (e *Endpoint) PathParams() []string { return e.path.names() }

// placeParams sends each parameter that no template names under its own name.
func (e *Endpoint) placeParams() error {
	used := e.path.names()
	for _, p := range slices.Concat(e.query, e.headers) {
		used = append(used, p.value.names()...)
	}
	if e.body != nil {
		used = append(used, e.body.names()...)
	}
	for _, name := range used {
		if !slices.Contains(e.spec.Params, name) {
			return bilingual.Error("{%[1]s} is not among the params; for the characters themselves, write {{%[1]s}}",
				"{%[1]s} は params にありません。文字として使うときは {{%[1]s}} と書いてください", name)
		}
	}
	for _, name := range e.spec.Params {
		switch {
		case slices.Contains(used, name):
		case e.spec.Method == http.MethodGet, e.spec.Method == http.MethodDelete:
			e.query = append(e.query, pair{name, only(name)})
		case e.spec.Body != nil:
			return bilingual.Error(`the parameter %[1]s is never sent; write "{%[1]s}", with its quotes, where it belongs`,
				"パラメータ %[1]s がどこにも使われていません。使う場所に、引用符を付けて \"{%[1]s}\" と書いてください", name)
		default:
			if e.body == nil {
				e.body = &body{kind: '{'}
			}
			e.body.children = append(e.body.children, body{kind: '"', name: name, text: only(name)})
		}
	}
	return nil
}

// request starts from nothing, so no header of the caller's can reach the API.
func (e *Endpoint) request(ctx context.Context, args Args) (*http.Request, error) {
	for _, name := range e.path.names() {
		if texts := args[name].Texts; len(texts) == 0 || slices.ContainsFunc(texts, leavesSegment) {
			return nil, &Error{Reason: BadArgument, Param: name, cause: errors.New("a value would change the path")}
		}
	}
	var content []byte
	if e.body != nil {
		content = e.body.fill(nil, args)
	}
	request, err := http.NewRequestWithContext(ctx, e.spec.Method, e.origin+e.path.fill(args, escape)+e.queryString(args), bytes.NewReader(content))
	if err != nil {
		return nil, &Error{Reason: Unavailable, cause: withoutURL(err)}
	}
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"madoguchi"}}
	if e.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for _, header := range e.headers {
		for _, name := range header.value.names() {
			if !httpguts.ValidHeaderFieldValue(only(name).fill(args, verbatim)) {
				return nil, &Error{Reason: BadArgument, Param: name, cause: errors.New("a header's value holds a control character")}
			}
		}
		if !header.value.lacks(args) {
			request.Header.Set(header.name, header.value.fill(args, verbatim))
		}
	}
	return request, nil
}

// leavesSegment reports a value that would name another path, even escaped:
// some servers unescape a path, or drop its ;options, before they resolve dots.
func leavesSegment(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' || r == ';' })
	return len(parts) == 0 || slices.Contains(parts, ".") || slices.Contains(parts, "..")
}

// escape suits a path and a query alike.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// queryString repeats the name for a list that is all of a value.
func (e *Endpoint) queryString(args Args) string {
	var parts []string
	for _, p := range e.query {
		values := []string{p.value.fill(args, verbatim)}
		if name := p.value.whole(); name != "" || p.value.lacks(args) {
			values = args[name].Texts
		}
		for _, value := range values {
			parts = append(parts, escape(p.name)+"="+escape(value))
		}
	}
	if parts == nil {
		return ""
	}
	return "?" + strings.Join(parts, "&")
}
