package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

// pipe is a client of a shop on stdio, inside a synctest bubble.
type pipe struct {
	*shop

	in   *io.PipeWriter
	out  testenv.Buffer
	stop func()
	done chan error
}

func onStdio(t *testing.T, test func(*testing.T, *pipe)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		r, w := io.Pipe()
		p := &pipe{shop: newShop(t, madoguchi.Options{}), in: w, stop: stop, done: make(chan error, 1)}
		go func() { p.done <- mcp.ServeStream(ctx, p.Server, r, &p.out, mcp.Options{}) }()
		test(t, p)
		w.Close()
		equal(t, "error", <-p.done, nil)
	})
}

// send writes lines, and returns what the server writes within 10 ms.
func (p *pipe) send(lines ...string) string {
	_, _ = io.WriteString(p.in, strings.Join(lines, "\n")+"\n")
	return p.after(10 * time.Millisecond)
}

func (p *pipe) after(d time.Duration) string {
	time.Sleep(d)
	synctest.Wait()
	return p.out.Take()
}

func cancellation(id any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%v}}`, id)
}

func initialize(capabilities string) string {
	return request(0, "initialize", `"protocolVersion":"2025-11-25","capabilities":`+capabilities)
}

func TestStdioTakesLinesAsTheyCome(t *testing.T) {
	onStdio(t, func(t *testing.T, p *pipe) {
		equal(t, "BOM, CRLF and blanks", p.send("\uFEFF"+request(1, "ping", "")+"\r", "", " \r"), `{"jsonrpc":"2.0","id":1,"result":{}}`+"\n")
		holds(t, p.send("{", strings.Repeat("x", 3*edge.MaxBody), request(2, "ping", "")), "-32700", "-32600", `"id":2,"result"`)
		holds(t, p.send(request(7, "ping", `"a":"`+strings.Repeat("x", 2*edge.MaxBody)+`"`)), `"id":7,"error":{"code":-32600`)
		holds(t, p.send(batch(call(3, "write"), cancellation(9), request(4, "ping", ""))), `[{"jsonrpc":"2.0","id":3`, `"id":4,"result":{}}]`+"\n")
		holds(t, p.send(request(5, "server/discover", withMeta(""))), "supportedVersions")
		holds(t, p.send(request(6, "tools/call", `"name":"secret","arguments":{"text":"local"}`)), "local")
	})
}

func TestAReplyDoesNotWaitForTheRestOfTheInput(t *testing.T) {
	for _, rest := range []string{"\n", `{"jsonrpc"`, cancellation(9) + "\n", call(2, "slow") + "\n"} {
		onStdio(t, func(t *testing.T, p *pipe) {
			_, _ = io.WriteString(p.in, request(1, "ping", "")+"\n"+rest)
			holds(t, p.after(0), `"id":1`)
		})
	}
}

func TestASlowToolDelaysNothingElse(t *testing.T) {
	onStdio(t, func(t *testing.T, p *pipe) {
		lines := []string{request(`"a"`, "tools/call", `"name":"slow","_meta":{"progressToken":1}`)}
		for id := range 100 {
			lines = append(lines, call(id, "slow"))
		}
		holds(t, p.send(append(lines, request(100, "ping", ""), request(101, "tools/call", hello))...), `"id":100`, "こんにちは", "!slept")
		equal(t, "after cancelling", p.send(cancellation(`"\u0061"`), cancellation(`"1"`), cancellation(404)), "")
		equal(t, "cancelled", p.cancelled.Load(), 1)
		equal(t, "replies", strings.Count(p.after(time.Minute), "slept"), 100)
	})
}

func TestASlowCallNeverHoldsTheInput(t *testing.T) {
	for _, quickCalls := range []int{0, 1, 100} {
		onStdio(t, func(t *testing.T, p *pipe) {
			for id := range quickCalls {
				_, _ = io.WriteString(p.in, call(10+id, "echo")+"\n")
			}
			_, _ = io.WriteString(p.in, call(1, "slow")+"\n"+request(2, "ping", "")+"\n")
			holds(t, p.after(0), `"id":2,`)
		})
	}
}

func TestCallsInFlightFinishAtTheEnd(t *testing.T) {
	for _, end := range []func(*pipe){func(p *pipe) { p.in.Close() }, func(p *pipe) { p.stop() }} {
		onStdio(t, func(t *testing.T, p *pipe) {
			p.send(call(1, "slow"), request(2, "subscriptions/listen", withMeta(`"notifications":{}`)))
			end(p)
			holds(t, p.after(time.Second), `"id":2,"result"`)
			equal(t, "returned early", len(p.done), 0)
			holds(t, p.after(time.Minute), "slept")
			equal(t, "returned", len(p.done), 1)
		})
	}
}

func TestEveryPipedRequestIsAnswered(t *testing.T) {
	const requests = 5000
	s := newShop(t, madoguchi.Options{})
	if err := madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "nap"}, func(context.Context, struct{}) (string, error) {
		time.Sleep(20 * time.Millisecond)
		return "awake", nil
	}); err != nil {
		t.Fatal(err)
	}
	lines := make([]string, requests)
	for id := range lines {
		if lines[id] = request(id, "tools/call", fmt.Sprintf(`"name":"echo","arguments":{"text":"%d"}`, id)); id%10 == 9 {
			lines[id] = call(id, "nap")
		}
	}
	var out testenv.Buffer
	equal(t, "error", mcp.ServeStream(t.Context(), s.Server, strings.NewReader(strings.Join(lines, "\n")), &out, mcp.Options{}), nil)
	answered := map[int]bool{}
	for line := range strings.Lines(out.Take()) {
		var id int
		_, _ = fmt.Sscanf(line, `{"jsonrpc":"2.0","id":%d`, &id)
		if answered[id] = true; id%10 != 9 {
			holds(t, line, fmt.Sprintf(`{"text":"%d"}}}`, id))
		}
	}
	equal(t, "replies", len(answered), requests)
	equal(t, "audit lines", strings.Count(s.audit.Take(), "\n"), requests)
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestAClientThatHasGoneEndsTheSession(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go func() { _, _ = io.WriteString(w, request(1, "ping", "")+"\n") }()
	if err := mcp.ServeStream(t.Context(), newShop(t, madoguchi.Options{}).Server, r, brokenWriter{}, mcp.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAnIdenticalLegacyRequestIsReplayed(t *testing.T) {
	onStdio(t, func(t *testing.T, p *pipe) {
		first := p.send(call(1, "write"))
		equal(t, "repeat", p.send(call(1, "write")), first)
		holds(t, p.send(request(1, "tools/call", `"name":"write","arguments":{}`)), "write 2")
		modernCall := request(1, "tools/call", withMeta(`"name":"write"`))
		inAnyOrder := p.send(modernCall, modernCall)
		holds(t, inAnyOrder, "write 3")
		holds(t, inAnyOrder, "write 4")
		for id := range 62 {
			p.send(call(100+id, "echo"))
		}
		equal(t, "the 64th last", p.send(call(1, "write")), first)
		p.send(call(99, "echo"))
		holds(t, p.send(call(1, "write")), "write 5")

		p.send(call(2, "slow"), call(2, "slow"))
		equal(t, "a repeat while running", strings.Count(p.after(time.Minute), "slept 6"), 2)
		holds(t, p.send(initialize("{}"), call(1, "write")), "write 7")
	})
}

func TestALegacyClientIsAskedToConfirm(t *testing.T) {
	for answer, want := range map[string]string{
		`"result":{"action":"accept","content":{"confirm":true}}`: "write 1",
		`"result":{"action":"decline"}`:                           "declined",
		`"error":{"code":-32601,"message":"no"}`:                  `"isError":true`,
	} {
		onStdio(t, func(t *testing.T, p *pipe) {
			holds(t, p.send(initialize(`{"elicitation":{}}`), call(1, "order")), `"id":"ask-1","method":"elicitation/create"`, "!confirmation_token")
			holds(t, p.send(request(2, "ping", "")), `"id":2`)
			holds(t, p.send(`{"jsonrpc":"2.0","id":"ask-1",`+answer+`}`), `"id":1`, want)
			equal(t, "written", p.writes.Load() == 1, want == "write 1")
		})
	}
}

func TestSilenceWritesNothing(t *testing.T) {
	const late = `{"jsonrpc":"2.0","id":"ask-1","result":{"action":"accept"}}`
	onStdio(t, func(t *testing.T, p *pipe) {
		p.send(initialize(`{"elicitation":{}}`), call(1, "order"))
		holds(t, p.after(6*time.Minute), `"requestId":"ask-1"`, `"id":1`, "nothing was done", `"isError":true`)
		equal(t, "after a late answer", p.send(late), "")
		holds(t, p.audit.Take(), `"outcome":"timed_out"`)

		p.send(call(2, "order"))
		holds(t, p.send(cancellation(2)), `"requestId":"ask-2"`, `!"id":2`)
		p.send(call(3, "order"))
		p.in.Close()
		holds(t, p.after(time.Second), `"id":3`, `"isError":true`)
		equal(t, "writes", p.writes.Load(), 0)
	})
}

func TestALegacySessionKeepsItsLevelAndSubscriptions(t *testing.T) {
	onStdio(t, func(t *testing.T, p *pipe) {
		reload := func() string {
			p.Replace(newShop(t, madoguchi.Options{}).Server)
			return p.after(0)
		}
		synctest.Wait()
		equal(t, "before initialize", reload(), "")
		holds(t, p.send(initialize(`{}`), call(1, "report")), `"subscribe":true`, "beware", "!detail")
		holds(t, p.send(request(2, "logging/setLevel", `"level":"debug"`), call(3, "report")), "detail")
		holds(t, p.send(request(4, "logging/setLevel", `"level":"loud"`)), "-32602")
		holds(t, p.send(request(5, "resources/subscribe", `"uri":"shop://shifts"`)), `"result":{}`)
		holds(t, reload(), "tools/list_changed", "resources/list_changed", `{"uri":"shop://shifts"}`, "!prompts", "!_meta")
		p.send(request(6, "resources/unsubscribe", `"uri":"shop://shifts"`))
		holds(t, reload(), "tools/list_changed", "!shifts")
	})
}

func TestEachListHasAToolsPresentDetails(t *testing.T) {
	onStdio(t, func(t *testing.T, p *pipe) {
		lists := 0
		equal(t, "error", p.UpdateTool("secret", func(tool *madoguchi.Tool) {
			tool.Description = "Echoes."
			tool.Details = func(context.Context) string {
				time.Sleep(time.Second)
				lists++
				return fmt.Sprint("List ", lists)
			}
		}), nil)
		holds(t, p.send(request(1, "tools/list", ""), request(2, "ping", "")), `"id":2`, `!"id":1`)
		holds(t, p.after(time.Second), `"description":"Echoes. List 1"}`)
		p.send(request(3, "tools/list", ""))
		holds(t, p.after(time.Second), `"description":"Echoes. List 2"}`)

		listing := p.Listing()
		equal(t, "for a stranger", listing.Describe(t.Context(), &madoguchi.Caller{}, listing.Tool("secret")), "Echoes.")
	})
}
