package mcp_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

func fuzzShop(f *testing.F) *shop {
	for _, seed := range []string{
		initialize(`{"elicitation":{"url":{}}}`), request(1, "tools/call", hello), request(`"a"`, "tools/call", withMeta(hello, `"progressToken":1`)),
		batch(call(1, "report"), cancellation(1), "0"), request(1e3, "tools/list", `"cursor":"dG9vbHMKCndyaXRl"`), `{"id":1,"result":{}}`,
		request(1, "completion/complete", `"ref":{"type":"ref/resource","uri":"shop://shifts"},"argument":{"name":"a","value":""}`),
		request(1, "tools/call", withMeta(`"name":"order","inputResponses":{"confirmation":{}},"requestState":""`)),
		request(1, "resources/read", `"uri":"\ud800"`), request(1, "subscriptions/listen", withMeta(`"notifications":{}`)),
	} {
		f.Add(seed)
	}
	s := newShop(f, madoguchi.Options{Limits: madoguchi.Limits{Off: true}})
	if err := s.RemoveTool("slow"); err != nil {
		f.Fatal(err)
	}
	return s
}

// checkMessages reads what the server wrote with another JSON parser.
func checkMessages(t *testing.T, text string) {
	if !strings.HasPrefix(text, "[") {
		text = "[" + text + "]"
	}
	var messages []struct {
		JSONRPC       string
		ID            json.RawMessage
		Method        string
		Result, Error map[string]json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &messages); err != nil || !utf8.ValidString(text) {
		t.Fatalf("%v in %s", err, text)
	}
	for _, m := range messages {
		answers := m.Result != nil && m.Error == nil && m.ID != nil || m.Result == nil && m.Error["code"] != nil
		if m.JSONRPC != "2.0" || string(m.ID) == "null" || answers == (m.Method != "") {
			t.Fatalf("not JSON-RPC: %s", text)
		}
	}
}

func FuzzHTTP(f *testing.F) {
	s := fuzzShop(f)
	h := mcp.NewHandler(s.Server, mcp.Options{JSONOnly: true})
	f.Fuzz(func(t *testing.T, body string) {
		r, w := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Content-Type", "application/json")
		h.ServeHTTP(w, r)
		checkMessages(t, w.Body.String())
		wellFormed := json.Valid([]byte(strings.TrimPrefix(body, "\uFEFF")))
		if unparsed := w.Code == http.StatusBadRequest && strings.Contains(w.Body.String(), `{"code":-32700`); utf8.ValidString(body) && unparsed == wellFormed {
			if !strings.Contains(w.Body.String(), "at most 50") { // a long batch is refused before its end is read
				t.Fatalf("well-formed is %v, but the reply is %s", wellFormed, w.Body)
			}
		}
		s.audit.Take()
	})
}

func FuzzStdio(f *testing.F) {
	s := fuzzShop(f)
	f.Fuzz(func(t *testing.T, input string) {
		var out testenv.Buffer
		if err := mcp.ServeStream(t.Context(), s.Server, strings.NewReader(input+"\n"+request(`"last"`, "ping", "")), &out, mcp.Options{}); err != nil {
			t.Fatal(err)
		}
		written := out.Take()
		for line := range strings.Lines(written) {
			checkMessages(t, line)
		}
		holds(t, written, `"id":"last","result":{}`)
		s.audit.Take()
	})
}

func FuzzTextMatchesStructuredContent(f *testing.F) {
	f.Add("\"\\\n\u2028あ\\\\\"")
	s := newShop(f, madoguchi.Options{Limits: madoguchi.Limits{Off: true}})
	h := mcp.NewHandler(s.Server, mcp.Options{})
	f.Fuzz(func(t *testing.T, text string) {
		quoted, _ := json.Marshal("a" + text)
		_, body, _ := strings.Cut(post(t.Context(), h, request(1, "tools/call", `"name":"echo","arguments":{"text":`+string(quoted)+`}`), ""), "{")
		var reply struct {
			Result struct {
				Content           []words
				StructuredContent json.RawMessage
			}
		}
		if err := json.Unmarshal([]byte("{"+body), &reply); err != nil {
			t.Fatal(err)
		}
		equal(t, "text", reply.Result.Content[0].Text, string(reply.Result.StructuredContent))
		s.audit.Take()
	})
}
