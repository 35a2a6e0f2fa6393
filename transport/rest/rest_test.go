package rest_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
	"github.com/madoguchi-mcp/madoguchi/transport/rest"
)

type numbers struct {
	N    int64    `json:"n"`
	More []string `json:"more,omitzero"`
}

func newHandler(t *testing.T, options madoguchi.Options) http.Handler {
	options.Audit, options.Logger = io.Discard, slog.New(slog.DiscardHandler)
	server := madoguchi.NewServer(options)
	echo := func(_ context.Context, in numbers) (numbers, error) { return in, nil }
	if err := errors.Join(
		madoguchi.AddTool(server, madoguchi.Tool{Name: "search", Category: "catalog"}, echo),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "age"}, echo),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "costs", Category: "catalog", Access: madoguchi.Access{Scope: "staff"}}, echo),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "slow", Long: true}, echo),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "order", Risk: madoguchi.Confirm}, echo),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "fail"}, func(_ context.Context, in struct{ Code madoguchi.Code }) (string, error) {
			return "", madoguchi.Errorf(in.Code, "no")
		}),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "file"}, func(ctx context.Context, _ struct{}) (numbers, error) {
			madoguchi.Attach(ctx, madoguchi.Embed(madoguchi.ResourceContents{URI: "a:b", MIMEType: "application/pdf", Blob: []byte("%PDF")}))
			return numbers{}, nil
		}),
	); err != nil {
		t.Fatal(err)
	}
	return rest.NewHandler(server, rest.Options{
		AllowGET: func(tool *madoguchi.ToolInfo) bool { return tool.Category == "catalog" },
		Policy: &edge.Policy{Authenticate: func(_ context.Context, token string) (madoguchi.Caller, error) {
			if token == "wrong" {
				return madoguchi.Caller{}, errors.New("unknown key")
			}
			return madoguchi.Caller{ID: token, Scopes: []string{token}}, nil
		}},
	})
}

func send(h http.Handler, line, body, header string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequestWithContext(context.Background(), method, "http://localhost/api/"+path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	if name, value, ok := strings.Cut(header, ": "); ok {
		r.Header.Set(name, value)
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestStatusesAndBodies(t *testing.T) {
	h := newHandler(t, madoguchi.Options{})
	for _, c := range []struct {
		line, body, header string
		status             int
		want               string
	}{
		{"POST tools/age", `{"n":9007199254740993}`, "", 200, `{"n":9007199254740993}`},
		{"POST tools/age", "\uFEFF" + `{"n":"５"}`, "", 200, `{"n":5}`},
		{"GET tools/search?n=5&more=a&more=%E3%81%82", "", "", 200, `{"n":5,"more":["a","あ"]}`},
		{"POST tools/order", `{"n":1}`, "", 200, `"status":"confirmation_required"`},
		{"POST tools/slow", `{"n":1}`, "", 202, `"job_id"`},
		{"POST tools/file", ``, "", 200, `{"n":0,"_content":[{"type":"resource"`},
		{"POST tools/file", ``, "Accept: application/pdf", 200, `%PDF`},
		{"POST tools/costs", `{"n":1}`, "Authorization: Bearer staff", 200, `{"n":1}`},

		{"POST tools/age", `{"n":`, "", 400, `"code":"invalid"`},
		{"GET tools/search?n=%zz", "", "", 400, "percent-encoded"},
		{"POST tools/costs", `{"n":1}`, "", 401, `"code":"unauthenticated"`},
		{"POST tools/age", `{"n":1}`, "Authorization: Bearer wrong", 401, `"status":401`},
		{"POST tools/costs", `{"n":1}`, "Authorization: Bearer guest", 403, `"code":"forbidden"`},
		{"POST tools/none", `{}`, "", 404, `"code":"unknown_name"`},
		{"GET tools/none", "", "", 404, `"code":"unknown_name"`},
		{"OST tools/age?n=1", "", "", 405, "POST"},
		{"GET elsewhere", "", "", 404, "openapi.json"},
		{"POST tools/fail", `{"Code":"not_found"}`, "", 404, `"detail":"no"`},
		{"GET tools/age?n=1", "", "", 405, "POST"},
		{"GET tools/costs?n=1", "", "Authorization: Bearer staff", 405, "POST"},
		{"DELETE tools/search", "", "", 405, "GET"},
		{"POST tools/fail", `{"Code":"conflict"}`, "", 409, `"code":"conflict"`},
		{"POST tools/age", `{"n":1}` + strings.Repeat(" ", edge.MaxBody), "", 413, "2 MB"},
		{"POST tools/file", ``, "Content-Type: text/plain", 415, "application/json"},
		{"POST tools/age", `{}`, "", 422, `"errors":[{"field":"n","message":"is required: an integer"}]`},
		{"POST tools/fail", `{"Code":"unavailable"}`, "", 503, `"title":"Service Unavailable"`},
	} {
		w := send(h, c.line, c.body, c.header)
		if w.Code != c.status || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%s %.30s: %d %s, want %d with %s", c.line, c.body, w.Code, w.Body, c.status, c.want)
		}
		if got := w.Header().Get("Content-Type"); (got == "application/problem+json") != (c.status >= 400) {
			t.Errorf("%s: Content-Type is %s", c.line, got)
		}
		if got := w.Header().Get("Cache-Control"); got != "no-store" {
			t.Errorf("%s: Cache-Control is %q", c.line, got)
		}
	}
}

func TestTheRateLimitSaysWhenToReturn(t *testing.T) {
	h := newHandler(t, madoguchi.Options{Limits: madoguchi.Limits{Rate: madoguchi.Rate{Calls: 1, Per: time.Hour}}})
	send(h, "GET tools/search?n=1", "", "")
	if w := send(h, "POST tools/age", `{"n":1}`, ""); w.Code != 429 || w.Header().Get("Retry-After") == "" {
		t.Errorf("got %d with %v", w.Code, w.Header())
	}
}

func TestOpenAPIShowsOnlyTheCallersTools(t *testing.T) {
	h := newHandler(t, madoguchi.Options{})
	for header, want := range map[string]bool{"": false, "Authorization: Bearer guest": false, "Authorization: Bearer staff": true} {
		if got := strings.Contains(send(h, "GET openapi.json", "", header).Body.String(), "costs"); got != want {
			t.Errorf("with %q, the private tool is listed: %v", header, got)
		}
	}
	if w := send(newHandler(t, madoguchi.Options{Private: true}), "GET openapi.json", "", ""); w.Code != 401 {
		t.Errorf("a private server gave %d", w.Code)
	}
}

func TestAnIndependentValidatorAcceptsTheOpenAPIDocument(t *testing.T) {
	validator := testenv.Node(t, "openapi.mjs")
	validator.Stdin = send(newHandler(t, madoguchi.Options{}), "GET openapi.json", "", "Authorization: Bearer staff").Body
	if out, err := validator.CombinedOutput(); err != nil || string(out) != "valid 3.1\n" {
		t.Errorf("%v: %s", err, out)
	}
}
