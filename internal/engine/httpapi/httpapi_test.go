package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// mock is an API that counts its requests.
type mock struct {
	*httptest.Server
	hits atomic.Int32
}

func newMock(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, hit int32)) *mock {
	m := &mock{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, m.hits.Add(1)) }))
	t.Cleanup(m.Close)
	return m
}

func declare(t testing.TB, spec Spec) *Endpoint {
	t.Helper()
	spec.Method, spec.MaxReply, spec.MaxResult = cmp.Or(spec.Method, "GET"), 1000, 100
	spec.Writes, spec.Fields = spec.Method != http.MethodGet, []string{"ok"}
	e, err := New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func wantFailure(t *testing.T, ctx context.Context, e *Endpoint, want Reason) *Error {
	t.Helper()
	reply, err := e.Call(ctx, nil)
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Reason != want {
		t.Fatalf("got %+v, %#v; want reason %d", reply, failure, want)
	}
	return failure
}

func text(s string) Arg { return Arg{Texts: []string{s}} }

func TestValuesAreEscapedForTheirPlace(t *testing.T) {
	const odd = `a/b?c=d&e#"{id} 車%`
	const escaped = "a%2Fb%3Fc%3Dd%26e%23%22%7Bid%7D%20%E8%BB%8A%25"
	args := Args{"id": text(odd), "n": {Texts: []string{"9007199254740993", "1.50"}, List: true, Bare: true}, "gone": {}}
	for _, c := range []struct {
		spec              Spec
		url, header, body string
	}{
		{Spec{URL: "http://api.test/車 %41/{id}.json?a=b%26c&q=<{id}>&x=y{gone}", Headers: map[string]string{"X-Id": "v={id}"}},
			"/%E8%BB%8A%20%41/" + escaped + ".json?a=b%26c&q=%3C" + escaped + "%3E&n=9007199254740993&n=1.50", "v=" + odd, ""},
		{Spec{Method: "POST", URL: "http://api.test", Headers: map[string]string{"X-Id": "{gone}"}},
			"/", "", `{"id":"a/b?c=d&e#\"{id} 車%","n":[9007199254740993,1.50]}`},
		{Spec{Method: "PUT", URL: "http://api.test/{n}", Body: []byte(`{"g":"{gone}","a":[1.0,{"t":"{{id}} { x } {id}"},[]]}`)},
			"/9007199254740993,1.50", "", `{"a":[1.0,{"t":"{id} { x } a/b?c=d&e#\"{id} 車%"},[]]}`},
	} {
		c.spec.Params = []string{"id", "n", "gone"}
		request, err := declare(t, c.spec).request(t.Context(), args)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(request.Body)
		if request.URL.RequestURI() != c.url || request.Header.Get("X-Id") != c.header || string(body) != c.body {
			t.Errorf("got %s, %v, %s", request.URL.RequestURI(), request.Header, body)
		}
	}
}

func FuzzArgumentStaysInItsPlace(f *testing.F) {
	for _, seed := range []string{"", ".", "..", "../x", `..\x`, "..;", "//other.test", "@other.test", "%2e%2e", "a\r\nX: y", "車"} {
		f.Add(seed)
	}
	e := declare(f, Spec{URL: "http://api.test/{v}/end?q={v}", Headers: map[string]string{"X-V": "{v}"}, Params: []string{"v"}})
	f.Fuzz(func(t *testing.T, value string) {
		request, err := e.request(t.Context(), Args{"v": text(value)})
		if err != nil {
			return
		}
		u := request.URL.ResolveReference(&url.URL{})
		segments := strings.Split(u.EscapedPath(), "/")
		if u.Host != "api.test" || len(segments) != 3 || u.Path != "/"+value+"/end" || strings.Contains(u.Path, "/../") ||
			len(u.Query()) != 1 || u.Query().Get("q") != value || strings.ContainsAny(request.Header.Get("X-V"), "\r\n") {
			t.Errorf("%q gave %s", value, u)
		}
	})
}

func TestBadDeclarations(t *testing.T) {
	for want, spec := range map[string]Spec{
		"host is fixed":  {URL: "https://{id}.api.test/SECRET"},
		"first slash":    {URL: "https://api.test{id}"},
		"not an address": {URL: "ftp://api.test/SECRET"},
		"{other}":        {URL: "https://api.test/{other}"},
		"Host":           {URL: "https://api.test/", Headers: map[string]string{"Host": "{id}"}},
		"line break":     {URL: "https://api.test/", Headers: map[string]string{"X": "SECRET\n"}},
		"never sent":     {URL: "https://api.test/", Body: []byte(`{"id":{"id":null}}`)},
	} {
		spec.Method, spec.Params = "POST", []string{"id"}
		if _, err := New(spec); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyNamedFieldsAreKept(t *testing.T) {
	const reply = "\uFEFF" + `{"id": 12345678901234567890.10, "cost": 1, "items": [{"name": "\u8eca", "cost": 2}, "cost", [{"name": null}]],
		"by": {"x": {"name": 1, "cost": 3}}}`
	for paths, want := range map[string]string{
		"id":                  `{"id":12345678901234567890.10}`,
		"items.name missing":  `{"items":[{"name":"車"},null,[{"name":null}]]}`,
		"items[].name":        `{"items":[{"name":"車"},null,[{"name":null}]]}`,
		"by.*.name":           `{"by":{"x":{"name":1}}}`,
		"by by.x.name":        `{"by":{"x":{"name":1,"cost":3}}}`,
		"by.*.name by.x.cost": `{"by":{"x":{"name":1,"cost":3}}}`,
		"*.x.name by.*.cost":  `{"id":null,"cost":null,"items":[{},null,[{}]],"by":{"x":{"name":1,"cost":3}}}`,
		"cost.inner":          `{"cost":null}`,
		". name":              `{}`,
	} {
		if got, err := newSelection(strings.Fields(paths)).filter([]byte(reply)); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", paths, got, err)
		}
	}
}

func TestHalfAnEmojiDoesNotLoseTheReply(t *testing.T) {
	fields := newSelection([]string{"a"})
	if got, err := fields.filter([]byte(`{"a":"寿司\ud83c","b":"\ud83c"}`)); err != nil || string(got) != "{\"a\":\"寿司\uFFFD\"}" {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := fields.filter([]byte("{\"a\":\"\x8e\xf5\"}")); err == nil {
		t.Errorf("Shift_JIS was passed on as %s", got)
	}
}

func FuzzFilter(f *testing.F) {
	for _, seed := range []string{`{"a":[{"b":1,"c":2}]}`, `[[],{}]`, `{"a":`, `{} {}`, `{"a":1,"a":2}`} {
		f.Add([]byte(seed))
	}
	fields := newSelection([]string{"a.b"})
	f.Fuzz(func(t *testing.T, reply []byte) {
		once, err := fields.filter(reply)
		if err != nil {
			return
		}
		if twice, err := fields.filter(once); err != nil || string(twice) != string(once) {
			t.Errorf("%s gave %s, and then %s, %v", reply, once, twice, err)
		}
	})
}

func TestRedirectsStayOnTheHost(t *testing.T) {
	other := newMock(t, func(http.ResponseWriter, *http.Request, int32) {})
	api := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int32) {
		if to, ok := map[string]string{"/away": other.URL, "/moved": "/here", "/loop": "/loop"}[r.URL.Path]; ok {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
			return
		}
		fmt.Fprint(w, `{"ok":true}`)
	})
	if reply, err := declare(t, Spec{URL: api.URL + "/moved"}).Call(t.Context(), nil); err != nil || string(reply.Data) != `{"ok":true}` {
		t.Errorf("got %+v, %v", reply, err)
	}
	for _, spec := range []Spec{{URL: api.URL + "/away"}, {URL: api.URL + "/loop"}, {Method: "POST", URL: api.URL + "/moved"}} {
		_ = wantFailure(t, t.Context(), declare(t, spec), Refused)
	}
	if other.hits.Load() != 0 {
		t.Error("another host was called")
	}
}

func TestOnlyIdempotentCallsAreRetried(t *testing.T) {
	for _, c := range []struct {
		spec     Spec
		statuses []int // 0 drops the connection
		want     Reason
	}{
		{Spec{}, []int{503, 0, 500}, Unavailable},
		{Spec{}, []int{502, 404}, Refused},
		{Spec{Method: "POST"}, []int{503}, OutcomeUnknown},
		{Spec{Method: "POST"}, []int{0}, OutcomeUnknown},
		{Spec{Method: "POST"}, []int{429}, Busy},
		{Spec{Method: "DELETE"}, []int{422}, Refused},
		{Spec{Method: "DELETE", Idempotent: true}, []int{0, 404}, OutcomeUnknown},
	} {
		api := newMock(t, func(w http.ResponseWriter, _ *http.Request, hit int32) {
			status := c.statuses[min(int(hit), len(c.statuses))-1]
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Connection", "close") // or net/http adds a retry of its own
			w.WriteHeader(status)
		})
		c.spec.URL = api.URL + "/?key=SECRET"
		failure := wantFailure(t, t.Context(), declare(t, c.spec), c.want)
		if int(api.hits.Load()) != len(c.statuses) || strings.Contains(failure.Error(), "SECRET") {
			t.Errorf("%s %v: %d requests, %v", c.spec.Method, c.statuses, api.hits.Load(), failure)
		}
	}
}

func TestWriteThatNeverConnectedChangedNothing(t *testing.T) {
	api := newMock(t, nil)
	api.Close()
	_ = wantFailure(t, t.Context(), declare(t, Spec{Method: "POST", URL: api.URL}), Unavailable)
}

func TestRetryAfterIsHonoured(t *testing.T) {
	api := newMock(t, func(w http.ResponseWriter, _ *http.Request, hit int32) {
		if hit != 2 {
			w.Header().Set("Retry-After", map[int32]string{1: "1", 3: time.Now().Add(10 * time.Minute).UTC().Format(http.TimeFormat)}[hit])
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	e, began := declare(t, Spec{URL: api.URL}), time.Now()
	if _, err := e.Call(ctx, nil); err != nil || time.Since(began) < time.Second {
		t.Errorf("got %v after %v", err, time.Since(began))
	}
	for range 2 {
		if wait := wantFailure(t, ctx, e, Busy).RetryAfter; wait < 8*time.Minute || api.hits.Load() != 3 {
			t.Errorf("told to wait %v, after %d requests", wait, api.hits.Load())
		}
	}
}

func TestLimits(t *testing.T) {
	api := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int32) {
		fmt.Fprint(w, map[string]string{
			"/reply": `{"other":"` + strings.Repeat("x", 1000) + `"}`, "/result": `{"ok":"` + strings.Repeat("x", 100) + `"}`, "/page": "<html>",
		}[r.URL.Path])
		if r.URL.Path == "/slow" {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	})
	for path, want := range map[string]Reason{"/reply": TooLarge, "/result": TooLarge, "/page": Unreadable} {
		_ = wantFailure(t, t.Context(), declare(t, Spec{URL: api.URL + path}), want)
		if reply, err := declare(t, Spec{Method: "POST", URL: api.URL + path}).Call(t.Context(), nil); err != nil || !reply.Withheld {
			t.Errorf("a write that succeeded gave %+v, %v", reply, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_ = wantFailure(t, ctx, declare(t, Spec{URL: api.URL + "/slow"}), TimedOut)
}

func TestAReplyThatIsNotHTTPIsNotQuoted(t *testing.T) {
	for _, reply := range []string{"yamada\r\n\r\n", "HTTP/1.1 302 Found\r\nLocation: /yamada%\r\n\r\n", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nyamada\r\n\r\n"} {
		api := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int32) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, reply)
		})
		_, err := declare(t, Spec{URL: api.URL}).attempt(t.Context(), nil)
		if err == nil || strings.Contains(err.Error(), "yamada") {
			t.Errorf("%q: got %v", reply, err)
		}
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestRetryAfterHoldsCallsBackForAtMostAnHour(t *testing.T) {
	for _, asked := range []string{"3600", "86400", "99999999999999"} {
		synctest.Test(t, func(t *testing.T) {
			e, hits := declare(t, Spec{Method: "POST", URL: "http://api.example"}), 0
			e.client.Transport = roundTripper(func(*http.Request) (*http.Response, error) {
				hits++
				return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {asked}}, Body: http.NoBody}, nil
			})
			// A call waits for up to half of its own time.
			for _, step := range []struct {
				after time.Duration
				hits  int
			}{{0, 1}, {time.Hour - 16*time.Second, 1}, {2 * time.Second, 2}} {
				time.Sleep(step.after)
				ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
				_ = wantFailure(t, ctx, e, Busy)
				if cancel(); hits != step.hits {
					t.Errorf("Retry-After %s: %d requests, want %d", asked, hits, step.hits)
				}
			}
		})
	}
}
