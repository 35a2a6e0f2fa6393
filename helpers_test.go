package madoguchi_test

import (
	"context"
	"log/slog"
	"net/netip"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// fixture is a server whose audit lines and log can be read back.
type fixture struct {
	*madoguchi.Server
	t          testing.TB
	audit, log testenv.Buffer
}

func newFixture(t testing.TB, options madoguchi.Options) *fixture {
	f := &fixture{t: t}
	options.Audit, options.Logger = &f.audit, slog.New(slog.NewTextHandler(&f.log, nil))
	f.Server = madoguchi.NewServer(options)
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func request(name, arguments string) *madoguchi.Request {
	return &madoguchi.Request{Name: name, Arguments: []byte(arguments), Transport: "test", Caller: from("192.0.2.1")}
}

func from(address string) madoguchi.Caller {
	return madoguchi.Caller{Address: netip.MustParseAddr(address)}
}

func (f *fixture) result(r *madoguchi.Request) *madoguchi.Result {
	f.t.Helper()
	result, err := f.Call(context.Background(), r)
	f.must(err)
	return result
}

func (f *fixture) failure(r *madoguchi.Request, want madoguchi.Code) madoguchi.Error {
	f.t.Helper()
	result, err := f.Call(context.Background(), r)
	if err == nil {
		f.t.Fatalf("%s(%s) gave %s, want the error %s", r.Name, r.Arguments, result.Structured, want)
	}
	failure := madoguchi.AsError(err)
	if failure.Code != want {
		f.t.Fatalf("%s(%s) failed with %s (%s), want %s", r.Name, r.Arguments, failure.Code, failure.Message, want)
	}
	return *failure
}

// reply holds the members of every result that these tests read.
type reply struct {
	Status   string  `json:"status"`
	Preview  string  `json:"preview"`
	Token    string  `json:"confirmation_token"`
	Link     string  `json:"confirmation_link"`
	Receipt  int64   `json:"receipt"`
	JobID    string  `json:"job_id"`
	Progress float64 `json:"progress"`
	Error    string  `json:"error"`
	Result   *reply  `json:"result"`
}

func (f *fixture) reply(r *madoguchi.Request) reply {
	f.t.Helper()
	var got reply
	f.must(json.Unmarshal(f.result(r).Structured, &got))
	return got
}

func (f *fixture) auditLines() string {
	f.Flush()
	return f.audit.String()
}

func echo[T any](_ context.Context, in T) (T, error) { return in, nil }

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
