package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const (
	modern  = "2026-07-28"
	version = `"io.modelcontextprotocol/protocolVersion":`
	able    = `"io.modelcontextprotocol/clientCapabilities":`
)

// shop is a server with one tool for each kind of behaviour.
type shop struct {
	*madoguchi.Server

	audit     testenv.Buffer
	writes    atomic.Int32
	cancelled atomic.Int32
}

type words struct {
	Text string `json:"text"`
}

func newShop(t testing.TB, options madoguchi.Options) *shop {
	s := new(shop)
	options.Name, options.Instructions, options.Audit, options.Logger = "shop", "Use for tests.", &s.audit, slog.New(slog.DiscardHandler)
	s.Server = madoguchi.NewServer(options)
	echo := func(_ context.Context, in words) (words, error) { return in, nil }
	write := func(context.Context, struct{}) (words, error) {
		return words{fmt.Sprint("write ", s.writes.Add(1))}, nil
	}
	read := func(context.Context, madoguchi.Args) (madoguchi.ResourceContents, error) {
		return madoguchi.ResourceContents{Text: "9 to 5"}, nil
	}
	staff := madoguchi.Access{Scope: "staff"}
	if err := errors.Join(
		madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "echo", Category: "text", Inline: true}, echo),
		madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "secret", Toolset: "backroom", Access: staff}, echo),
		madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "write", Risk: madoguchi.Write}, write),
		madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "order", Risk: madoguchi.Confirm}, write),
		madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "panic"}, func(context.Context, struct{}) (string, error) { panic("a hidden cause") }),
		madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "slow"}, s.slow),
		madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "report", Category: "text"}, report),
		s.AddResource(madoguchi.Resource{URI: "shop://営業時間"}, read),
		s.AddResource(madoguchi.Resource{URI: "shop://shifts", Access: staff}, read),
	); err != nil {
		t.Fatal(err)
	}
	return s
}

// slow takes 20 seconds, and so belongs in a synctest bubble.
func (s *shop) slow(ctx context.Context, _ struct{}) (string, error) {
	madoguchi.Progress(ctx, 1, 0, "")
	select {
	case <-time.After(20 * time.Second):
		return fmt.Sprint("slept ", s.writes.Add(1)), nil
	case <-ctx.Done():
		s.cancelled.Add(1)
		madoguchi.Progress(ctx, 2, 0, "")
		return "", ctx.Err()
	}
}

func report(ctx context.Context, _ struct{}) (string, error) {
	for _, done := range []float64{1, 1, 0, 2} {
		madoguchi.Progress(ctx, done, 2, "")
	}
	madoguchi.Log(ctx, madoguchi.LogDebug, "detail")
	madoguchi.Log(ctx, madoguchi.LogWarning, "beware")
	return "reported", nil
}

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":{%s}}`, id, method, params)
}

func call(id any, tool string) string { return request(id, "tools/call", `"name":"`+tool+`"`) }

// withMeta returns params as a 2026-07-28 client sends them.
func withMeta(params string, more ...string) string {
	meta := strings.Join(append([]string{version + `"` + modern + `"`, able + `{}`}, more...), ",")
	return strings.TrimPrefix(params+`,"_meta":{`+meta+`}`, ",")
}

// holds checks that text has each part, in order, and no part that starts with "!".
func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		if unwanted, ok := strings.CutPrefix(part, "!"); ok {
			if strings.Contains(text, unwanted) {
				t.Errorf("found %s in %.2000s", unwanted, text)
			}
		} else if _, after, found := strings.Cut(rest, part); found {
			rest = after
		} else {
			t.Errorf("missing %s in %.2000s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
