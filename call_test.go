package madoguchi_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
)

func (f *fixture) addFailing(tool madoguchi.Tool, fail func(context.Context) error) {
	f.must(madoguchi.AddTool(f.Server, tool, func(ctx context.Context, _ struct{}) (reply, error) { return reply{}, fail(ctx) }))
}

func TestInternalsReachTheLogAndNotTheCaller(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	f.addFailing(madoguchi.Tool{Name: "panics"}, func(context.Context) error { panic("SECRET 1") })
	f.addFailing(madoguchi.Tool{Name: "fails"}, func(context.Context) error { return errors.New("SECRET 2") })
	f.addFailing(madoguchi.Tool{Name: "explains"}, func(context.Context) error {
		return fmt.Errorf("SECRET wrapper: %w", madoguchi.Errorf(madoguchi.Unavailable, "down").Because(errors.New("SECRET 3")))
	})
	for name, code := range map[string]madoguchi.Code{"panics": madoguchi.Internal, "fails": madoguchi.Internal, "explains": madoguchi.Unavailable} {
		if failure := f.failure(request(name, ""), code); strings.Contains(fmt.Sprintf("%#v %v", failure, failure.Cause), "SECRET") {
			t.Errorf("%s shows internals: %+v", name, failure)
		}
	}
	equal(t, "causes logged", strings.Count(f.log.String(), "SECRET"), 3)
}

func TestACallHasADeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{})
		wait := func(ctx context.Context) error {
			child, cancel := context.WithCancel(ctx)
			defer cancel()
			<-child.Done()
			return child.Err()
		}
		f.addFailing(madoguchi.Tool{Name: "usual"}, wait)
		f.addFailing(madoguchi.Tool{Name: "patient", Timeout: time.Minute}, wait)
		for name, want := range map[string]time.Duration{"usual": 30 * time.Second, "patient": time.Minute} {
			began := time.Now()
			f.failure(request(name, ""), madoguchi.TimedOut)
			equal(t, name, time.Since(began), want)
		}
	})
}

func TestAHandlerThatIgnoresItsDeadlineHoldsNoCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{})
		var nap time.Duration
		sleep := func(context.Context) error { time.Sleep(nap); return nil }
		f.addFailing(madoguchi.Tool{Name: "read"}, sleep)
		f.addFailing(madoguchi.Tool{Name: "write", Risk: madoguchi.Write}, sleep)
		f.must(f.AddResource(madoguchi.Resource{URI: "shop://hours"}, func(ctx context.Context, _ madoguchi.Args) (madoguchi.ResourceContents, error) {
			return madoguchi.ResourceContents{}, sleep(ctx)
		}))
		for range 100 { // a quick past earns no trust
			f.result(request("read", ""))
		}
		nap = time.Hour
		hours := request("shop://hours", "")
		hours.Kind = madoguchi.ReadResource
		for r, want := range map[*madoguchi.Request]madoguchi.Code{
			request("read", ""): madoguchi.TimedOut, hours: madoguchi.TimedOut, request("write", ""): madoguchi.OutcomeUnknown,
		} {
			began := time.Now()
			f.failure(r, want)
			equal(t, r.Name, time.Since(began).Truncate(2*time.Second), 30*time.Second)
		}
		time.Sleep(2 * nap)
		equal(t, "late ends logged", strings.Count(f.log.String(), "ended after"), 3)
	})
}

func TestTheCallersOwnContextEndsACall(t *testing.T) {
	for name, c := range map[string]struct {
		risk      madoguchi.Risk
		cancelled bool // else its deadline passes
		want      madoguchi.Code
		after     time.Duration
	}{
		"a late read":       {madoguchi.Read, false, madoguchi.TimedOut, 1100 * time.Millisecond},
		"a late write":      {madoguchi.Write, false, madoguchi.OutcomeUnknown, 2 * time.Second},
		"a cancelled read":  {madoguchi.Read, true, madoguchi.Cancelled, 1100 * time.Millisecond},
		"a cancelled write": {madoguchi.Write, true, madoguchi.Conflict, 10 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t, madoguchi.Options{})
			f.addFailing(madoguchi.Tool{Name: "deaf", Risk: c.risk}, func(context.Context) error {
				time.Sleep(10 * time.Second)
				return madoguchi.Errorf(madoguchi.Conflict, "its own answer")
			})
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if c.cancelled {
				ctx, cancel = context.WithCancel(t.Context())
				time.AfterFunc(time.Second, cancel)
			}
			began := time.Now()
			_, err := f.Call(ctx, request("deaf", ""))
			equal(t, name, madoguchi.AsError(err).Code, c.want)
			equal(t, name, time.Since(began), c.after)
			time.Sleep(time.Minute)
		})
	}
}

func TestOnlyAToolThatReadsAndAsksNothingRunsInline(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	for name, tool := range map[string]madoguchi.Tool{
		"read": {}, "write": {Risk: madoguchi.Write}, "link": {ConfirmByLink: true}, "long": {SometimesLong: true},
	} {
		tool.Name, tool.Inline = name, true
		f.addFailing(tool, func(ctx context.Context) error {
			_, err := madoguchi.Ask[paging](ctx, "page", "Which page?")
			return err
		})
		equal(t, name, f.Listing().Tool(name).Inline, name == "read")
	}
	f.failure(request("read", ""), madoguchi.Internal)
	equal(t, "remedy logged", strings.Contains(f.log.String(), "remove Inline"), true)
}

func TestMiddlewareMayCallNextAgain(t *testing.T) {
	for _, inline := range []bool{false, true} {
		f := newFixture(t, madoguchi.Options{})
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo", Inline: inline}, echo[order]))
		f.Use(func(next madoguchi.Handler) madoguchi.Handler {
			return func(ctx context.Context, r *madoguchi.Request) (*madoguchi.Result, error) {
				first, err := next(ctx, r)
				var others sync.WaitGroup
				for range 4 {
					others.Go(func() { _, _ = next(ctx, request("echo", `{"model":"other"}`)) })
				}
				others.Wait()
				return first, err
			}
		})
		got := f.result(request("echo", `{"model":"first"}`))
		equal(t, "the first result", string(got.Structured), `{"model":"first","count":1}`)
	}
}

func TestAGoroutineThatOutlivesItsHandlerKeepsItsRequest(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	returned, kept := make(chan struct{}), make(chan bool)
	f.addFailing(madoguchi.Tool{Name: "leave"}, func(ctx context.Context) error {
		before := madoguchi.RequestOf(ctx)
		go func() {
			madoguchi.Progress(ctx, 1, 1, "") // for the race detector
			<-returned
			kept <- madoguchi.RequestOf(ctx) == before
		}()
		return nil
	})
	f.result(request("leave", ""))
	close(returned)
	equal(t, "the same request", <-kept, true)
}

func TestAHandlersContextEndsWithItsCall(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	kept := make(chan context.Context, 1)
	f.addFailing(madoguchi.Tool{Name: "keeps"}, func(ctx context.Context) error { kept <- ctx; return nil })
	f.result(request("keeps", ""))
	equal(t, "error", (<-kept).Err(), context.Canceled)
}

func TestAccess(t *testing.T) {
	anonymous, local := from("127.0.0.1"), madoguchi.Caller{Local: true}
	member := madoguchi.Caller{ID: "a"}
	staff := madoguchi.Caller{ID: "b", Scopes: []string{"orders"}}
	for _, c := range []struct {
		private bool
		access  madoguchi.Access
		caller  madoguchi.Caller
		want    madoguchi.Code
	}{
		{false, madoguchi.Access{}, anonymous, ""},
		{true, madoguchi.Access{}, anonymous, madoguchi.Unauthenticated},
		{true, madoguchi.Access{}, member, ""},
		{false, madoguchi.Access{Private: true}, anonymous, madoguchi.Unauthenticated},
		{false, madoguchi.Access{Scope: "orders"}, madoguchi.Caller{Scopes: []string{"orders"}}, madoguchi.Unauthenticated},
		{false, madoguchi.Access{Scope: "orders"}, member, madoguchi.Forbidden},
		{false, madoguchi.Access{Scope: "orders"}, staff, ""},
		{true, madoguchi.Access{Scope: "orders"}, local, ""},
	} {
		f := newFixture(t, madoguchi.Options{Private: c.private})
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo", Access: c.access}, echo[paging]))
		r := request("echo", "")
		r.Caller = c.caller
		equal(t, "listed", f.Listing().Allows(&c.caller, c.access), c.want == "")
		if c.want == "" {
			f.result(r)
		} else {
			r.Arguments = []byte(`{"unknown":1}`) // must not be judged, which would show the schema
			equal(t, "scope", f.failure(r, c.want).Scope, c.access.Scope)
		}
	}
}

func TestRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{})
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo"}, echo[paging]))
		allowed := func(caller madoguchi.Caller, typeAhead bool) (calls int) {
			ctx := callmode.With(t.Context(), callmode.Mode{TypeAhead: typeAhead})
			for ; calls < 40_000; calls++ {
				if _, err := f.Call(ctx, &madoguchi.Request{Name: "echo", Caller: caller}); err != nil {
					break
				}
			}
			return calls
		}
		equal(t, "an address", allowed(from("192.0.2.1"), false), 300)
		equal(t, "the same, mapped", allowed(from("::ffff:192.0.2.1"), false), 0)
		equal(t, "its type-ahead", allowed(from("192.0.2.1"), true), 3000)
		equal(t, "an identity there", allowed(madoguchi.Caller{ID: "a", Address: netip.MustParseAddr("192.0.2.1")}, false), 300)
		equal(t, "IPv6", allowed(from("2001:db8::1"), false), 300)
		equal(t, "the same /64", allowed(from("2001:db8::2"), false), 0)
		equal(t, "a hosted assistant", allowed(from("160.79.104.10"), false), 30_000)
		equal(t, "local", allowed(madoguchi.Caller{Local: true}, false), 40_000)

		time.Sleep(9*time.Minute + 500*time.Millisecond)
		equal(t, "wait", f.failure(request("echo", ""), madoguchi.RateLimited).RetryAfter, time.Minute)
		time.Sleep(time.Minute)
		equal(t, "the next window", allowed(from("192.0.2.1"), false), 300)
	})
}

func TestAClaimedUserWidensOnlyReadsAndOnlyAsFarAsTypeAhead(t *testing.T) {
	f := newFixture(t, madoguchi.Options{Limits: madoguchi.Limits{Rate: madoguchi.Rate{Calls: 3, Per: time.Hour}}})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "read"}, echo[paging]))
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "write", Risk: madoguchi.Write}, echo[paging]))
	allowed := func(tool string, user func(int) string) (calls int) {
		for i := range 100 {
			r := request(tool, "")
			if r.ClaimedUser = user(i); f.succeeds(r) {
				calls++
			}
		}
		return calls
	}
	equal(t, "one user", allowed("read", func(int) string { return "sato" }), 3)
	equal(t, "any number of others", allowed("read", strconv.Itoa), 27)
	equal(t, "their writes", allowed("write", strconv.Itoa), 3)
	_, err := f.Call(callmode.With(t.Context(), callmode.Mode{TypeAhead: true}), request("read", ""))
	equal(t, "type-ahead", madoguchi.AsError(err).Code, madoguchi.RateLimited)
}

func TestTheLogSaysThatALimitedAddressMayBeAProxy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{Limits: madoguchi.Limits{Rate: madoguchi.Rate{Calls: 1, Per: time.Hour}}})
		hintsAfter := func(caller madoguchi.Caller) int {
			for range 200 {
				f.succeeds(&madoguchi.Request{Name: "any", Caller: caller})
			}
			return strings.Count(f.log.String(), "trusted_proxies")
		}
		equal(t, "an identity", hintsAfter(madoguchi.Caller{ID: "a"}), 0)
		equal(t, "a pool", hintsAfter(from("160.79.104.10")), 0)
		equal(t, "an address", hintsAfter(from("192.0.2.1")), 1)
		time.Sleep(10 * time.Minute)
		equal(t, "later", hintsAfter(from("192.0.2.1")), 2)
	})
}

type brokenLimiter struct{}

func (brokenLimiter) Allow(context.Context, string, madoguchi.Rate) (time.Duration, error) {
	return 0, errors.New("down")
}

func TestABrokenLimiterStillServesAndLimits(t *testing.T) {
	f := newFixture(t, madoguchi.Options{Limiter: brokenLimiter{}, Limits: madoguchi.Limits{Rate: madoguchi.Rate{Calls: 1, Per: time.Hour}}})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo"}, echo[paging]))
	f.result(request("echo", ""))
	f.failure(request("echo", ""), madoguchi.RateLimited)
}

func TestEveryCallLeavesOneMaskedAuditLine(t *testing.T) {
	type in struct {
		Model string `json:"model"`
		Phone string `json:"phone" personal:"true"`
	}
	f := newFixture(t, madoguchi.Options{})
	for name, logging := range map[string]madoguchi.Logging{"values": madoguchi.LogValues, "names": madoguchi.LogNames, "nothing": madoguchi.LogNothing} {
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: name, Log: logging}, echo[in]))
	}
	for _, name := range []string{"values", "names", "nothing"} {
		f.result(request(name, `{"model":"PCX\n","phone":"SECRET"}`))
	}
	f.failure(request("values", `{"phone":"SECRET","SECRET":1}`), madoguchi.Invalid)
	f.failure(request("no\"such", `{"phone":"SECRET"}`), madoguchi.UnknownName)

	lines := strings.Split(strings.TrimSpace(f.auditLines()), "\n")
	equal(t, "lines", len(lines), 5)
	for i, want := range [][2]string{
		{`"tool":"values","caller":"192.0.2.1","transport":"test","outcome":"ok"`, `"arguments":{"model":"PCX\n","phone":"***"}}`},
		{`"outcome":"ok"`, `"arguments":{"model":"***","phone":"***"}}`},
		{`"tool":"nothing"`, ``},
		{`"outcome":"invalid"`, `"arguments":{"phone":"***"}}`},
		{`"outcome":"unknown_name"`, ``},
	} {
		got := lines[i]
		if !jsontext.Value(got).IsValid() || !strings.Contains(got, want[0]) || !strings.HasSuffix(got, want[1]) || want[1] == "" && strings.Contains(got, "arguments") {
			t.Errorf("line %d is %s, want %q", i, got, want)
		}
	}
}

func TestContactsInAnyTextStayOutOfTheAuditLog(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo"}, echo[struct{ Words []string }]))
	acrossTheCut := strings.Repeat("x ", 123) + "090-9999-8888"
	f.result(request("echo", `{"Words":["りんご 090-9999-8888 taro@c.example","2027-01-12","`+acrossTheCut+`"]}`))
	f.failure(&madoguchi.Request{Kind: madoguchi.ReadResource, Name: "shop://find/taro@c.example"}, madoguchi.NotFound)
	lines := f.auditLines()
	if !strings.Contains(lines, `["りんご *** ***","2027-01-12",`) || strings.Contains(lines, "090-") || strings.Contains(lines, "taro") {
		t.Errorf("the log is %s", lines)
	}
}

func TestMiddlewareRunsInTheOrderAdded(t *testing.T) {
	f := newFixture(t, madoguchi.Options{Private: true})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "who"}, func(ctx context.Context, _ struct{}) (string, error) {
		return madoguchi.CallerOf(ctx).ID, nil
	}))
	sign := func(name string) madoguchi.Middleware {
		return func(next madoguchi.Handler) madoguchi.Handler {
			return func(ctx context.Context, r *madoguchi.Request) (*madoguchi.Result, error) {
				r.Caller.ID += name
				return next(ctx, r)
			}
		}
	}
	f.Use(sign("outer "), sign("inner"))
	equal(t, "caller", f.result(request("who", "")).Content[0].Text, "outer inner")
}

func TestARateWithoutAWindowStillLimits(t *testing.T) {
	f := newFixture(t, madoguchi.Options{Limits: madoguchi.Limits{Rate: madoguchi.Rate{Calls: 1}}})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo"}, echo[struct{}]))
	f.result(request("echo", ""))
	f.failure(request("echo", ""), madoguchi.RateLimited)
}

func TestErrorfTakesAWrappedError(t *testing.T) {
	equal(t, "message", madoguchi.Errorf(madoguchi.Invalid, "date: %w", errors.New("too late")).Message, "date: too late")
}

func TestADurationIsRefusedWhenTheToolIsAdded(t *testing.T) {
	type lap struct{ Took time.Duration }
	err := madoguchi.AddTool(newFixture(t, madoguchi.Options{}).Server, madoguchi.Tool{Name: "lap"}, echo[lap])
	equal(t, "refused", err != nil && strings.Contains(err.Error(), "name its unit"), true)
}

func TestLogsHoldNoPersonalURIAndNoLongName(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	f.must(f.AddResource(madoguchi.Resource{URI: "shop://members/{phone}", Fields: []madoguchi.Field{{Name: "phone", Personal: true}}},
		func(context.Context, madoguchi.Args) (madoguchi.ResourceContents, error) {
			return madoguchi.ResourceContents{}, errors.New("down")
		}))
	f.failure(&madoguchi.Request{Kind: madoguchi.ReadResource, Name: "shop://members/09012345678"}, madoguchi.Internal)
	badToken := madoguchi.Errorf(madoguchi.Unauthenticated, "no").Because(errors.New("expired"))
	_ = f.Refuse(t.Context(), request(strings.Repeat("n", 1<<20), ""), badToken)
	logs := f.auditLines() + f.log.String()
	if len(logs) > 2000 || strings.Contains(logs, "09012345678") || !strings.Contains(logs, "members/{phone}") {
		t.Errorf("the logs are %.2000s", logs)
	}
}

func TestWhatAProgrammerWritesFirstWorks(t *testing.T) {
	type choice struct {
		Size string `json:"size" enum:"small, large"`
	}
	f := newFixture(t, madoguchi.Options{})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo"}, echo[choice]))
	equal(t, "a choice after a space", string(f.result(request("echo", `{"size":"large"}`)).Structured), `{"size":"large"}`)

	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "draw"}, func(context.Context, struct{}) (madoguchi.Content, error) {
		return madoguchi.Image("image/png", []byte{1}), nil
	}))
	picture := f.result(request("draw", ""))
	equal(t, "one block", picture.Structured == nil && len(picture.Content) == 1 && picture.Content[0].Type == "image", true)

	f.must(f.AddPrompt(madoguchi.Prompt{Name: "plan"}, func(context.Context, madoguchi.Args) ([]madoguchi.Message, error) {
		return []madoguchi.Message{{Content: madoguchi.Text("Plan my day.")}}, nil
	}))
	equal(t, "the default role", f.result(&madoguchi.Request{Kind: madoguchi.GetPrompt, Name: "plan"}).Messages[0].Role, "user")
}
