package authserver

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

const (
	siteURL  = "https://shop.example/ai"
	callback = "https://assistant.example/back"
	verifier = "a-verifier-that-is-forty-three-letters-long"
)

// A fixture is a server with one person, who has the scopes orders and stock, and one client.
type fixture struct {
	*storetest.Database
	server *Server
	mux    *http.ServeMux
	person *account.Account
	client string
}

func newFixture(d *storetest.Database) *fixture {
	cfg := &config.Config{URL: siteURL, Auth: config.Auth{SignIn: true}}
	t := &fixture{Database: d, mux: http.NewServeMux()}
	t.server = New(cfg, d.Open(), []string{"orders", "stock", "pay"}, slog.New(slog.DiscardHandler))
	t.server.fetcher = &http.Client{Transport: documents{}}
	t.server.Mount(t.mux, "/ai")
	t.OK(t.server.accounts.Add(t.Context(), store.Actor{}, "sato", "hash", store.Grants{Scopes: []string{"orders", "stock"}}))
	var err error
	t.person, err = t.server.accounts.Named(t.Context(), "sato")
	t.OK(err)
	t.client = t.register(callback, "http://localhost/back").Client
	return t
}

type reply struct {
	Error   string `json:"error"`
	Client  string `json:"client_id"`
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
	Scope   string `json:"scope"`
}

func (t *fixture) post(path, body string) (got reply) {
	request, response := httptest.NewRequestWithContext(t.Context(), "POST", path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	t.mux.ServeHTTP(response, request)
	if err := json.Unmarshal(response.Body.Bytes(), &got); err != nil || (got.Error == "") != (response.Code < 300) {
		t.Errorf("%d %s", response.Code, response.Body)
	}
	return got
}

func (t *fixture) register(redirects ...string) reply {
	body, err := json.Marshal(client{"Assistant", redirects})
	t.OK(err)
	return t.post(RegisterPath, string(body))
}

// with changes values by pairs of a name and a value. "" takes a name out.
func with(values url.Values, pairs []string) url.Values {
	for i := 0; i < len(pairs); i += 2 {
		if values.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			values.Del(pairs[i])
		}
	}
	return values
}

func challengeOf(verifier string) string {
	sum := sha256.Sum256([]byte(verifier))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

func (t *fixture) query(changes ...string) url.Values {
	return with(url.Values{
		"response_type": {"code"}, "client_id": {t.client}, "redirect_uri": {callback}, "state": {"a&b"},
		"code_challenge": {challengeOf(verifier)}, "code_challenge_method": {"S256"}, "resource": {siteURL + "/mcp"},
	}, changes)
}

func (t *fixture) code(changes ...string) string {
	t.Helper()
	request, err := t.server.Read(t.Context(), t.query(changes...), true)
	t.OK(err)
	back, err := t.server.Approve(t.Context(), request, t.person)
	t.OK(err)
	return t.answerAt(back).Get("code")
}

// answerAt reads an address that leads back to the client, which must name the issuer and the state.
func (t *fixture) answerAt(address string) url.Values {
	t.Helper()
	u, err := url.Parse(address)
	t.OK(err)
	if u.Query().Get("iss") != siteURL || u.Query().Get("state") != "a&b" {
		t.Errorf("went back to %s", address)
	}
	return u.Query()
}

func (t *fixture) exchange(code string, changes ...string) reply {
	return t.post(TokenPath, with(url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "client_id": {t.client}, "redirect_uri": {callback},
		"code_verifier": {verifier}, "resource": {siteURL + "/mcp"},
	}, changes).Encode())
}

func (t *fixture) refresh(token string, changes ...string) reply {
	form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}, "client_id": {t.client}}
	return t.post(TokenPath, with(form, changes).Encode())
}

func (t *fixture) want(refusal string, got reply) reply {
	t.Helper()
	if got.Error != refusal {
		t.Errorf("got %+v, want the error %q", got, refusal)
	}
	return got
}

// rejected returns the way back to the client, if one is offered.
func (t *fixture) rejected(refusal string, query url.Values) string {
	t.Helper()
	_, err := t.server.Read(t.Context(), query, true)
	rejection, ok := errors.AsType[*Rejection](err)
	if !ok || rejection.Cause.Code != refusal {
		t.Fatalf("%s: got %v, want %s", query, err, refusal)
	}
	return rejection.Back
}

// wantOpens asks a new process what a token opens. "refused" stands for nothing.
func (t *fixture) wantOpens(want, token string) {
	t.Helper()
	caller, err := auth.New(t.server.cfg, t.server.store).Authenticate(t.Context(), token)
	got := strings.Join(caller.Scopes, " ")
	if err != nil {
		got = "refused"
	}
	if got != want {
		t.Errorf("the token opens %q, want %q (%v)", got, want, err)
	}
}

func TestTheFlowAndParallelRefreshes(t *testing.T) {
	t.Parallel()
	storetest.OnBothEngines(t, func(d *storetest.Database) {
		t := newFixture(d)
		first := t.want("", t.exchange(t.code()))
		t.wantOpens("orders stock", first.Access)
		var renewed [6]reply
		var all sync.WaitGroup
		for i := range renewed {
			all.Go(func() { renewed[i] = t.want("", t.refresh(first.Refresh)) })
		}
		all.Wait()
		t.Pass(90 * time.Second)
		t.want("", t.refresh(first.Refresh))
		t.Pass(account.AccessLifetime)
		t.wantOpens("refused", renewed[3].Access)
		last := t.want("", t.refresh(renewed[3].Refresh)) // the host may have kept any of them
		t.wantOpens("orders stock", last.Access)

		t.want("invalid_grant", t.post(revokePath, "client_id=another&token="+last.Refresh))
		t.want("", t.post(revokePath, "client_id="+t.client+"&token="+last.Refresh))
		t.wantOpens("refused", last.Access)
	})
}

func TestOneCodeSentTogetherGivesTokensOnce(t *testing.T) {
	t.Parallel()
	storetest.OnBothEngines(t, func(d *storetest.Database) {
		t := newFixture(d)
		code, given := t.code(), make(chan string, 6)
		var all sync.WaitGroup
		for range cap(given) {
			all.Go(func() {
				if got := t.exchange(code); got.Error == "" {
					given <- got.Access
				}
			})
		}
		if all.Wait(); len(given) != 1 {
			t.Errorf("tokens were given %d times", len(given))
		}
	})
}

func TestOrdinaryClientsAreAccepted(t *testing.T) {
	f := newFixture(storetest.SQLite(t))
	const onDevice = "http://localhost:49152/back"
	f.want("", f.exchange(f.code("redirect_uri", onDevice), "redirect_uri", onDevice))
	f.want("", f.exchange(f.code("resource", ""), "resource", "", "redirect_uri", ""))
	f.want("", f.exchange(f.code("resource", "https://SHOP.example/ai/mcp?signin")))
	for asked, want := range map[string]string{
		"stock offline_access": "stock", "orders stock pay": "orders stock", "openid": "orders stock", "pay": "",
	} {
		got := f.want("", f.exchange(f.code("scope", asked)))
		if f.wantOpens(want, got.Access); got.Scope != want {
			t.Errorf("asked for %q, and was told %q", asked, got.Scope)
		}
	}
}

func TestRegisteringStoresNothingAndIsBounded(t *testing.T) {
	empty := storetest.SQLite(t)
	f := &fixture{Database: empty, mux: http.NewServeMux()}
	server := New(&config.Config{URL: siteURL}, empty.Open(), nil, slog.New(slog.DiscardHandler))
	server.Mount(f.mux, "")
	if f.want("", f.register(callback)).Client == f.register(callback).Client {
		t.Error("two registrations have one ID")
	}
	long := callback + strings.Repeat("x", 900)
	f.want("invalid_client_metadata", f.register(long, long))
	f.want("invalid_client_metadata", f.register(strings.Repeat("x", maxBody)))
	f.want("invalid_grant", f.exchange("mdc_GUESS"))
	if server.store.Exists() {
		t.Error("strangers made a store")
	}
}

func TestRefreshingWithoutEndIsRefused(t *testing.T) {
	f := newFixture(storetest.SQLite(t))
	got, kept := f.exchange(f.code()), ""
	for i := 0; i < 300 && got.Error == ""; i++ {
		kept = got.Refresh
		got = f.refresh(kept)
	}
	f.want("temporarily_unavailable", got)
	f.Pass(account.AccessLifetime)
	f.want("", f.refresh(kept))
}

func FuzzRedirect(f *testing.F) {
	for _, seed := range []string{callback, "http://localhost:1/back", "http://localhost@a.example/back", "http://[::1]:1/back"} {
		f.Add(seed)
	}
	registered := client{Redirects: []string{callback, "http://localhost/back"}}
	f.Fuzz(func(t *testing.T, redirect string) {
		port, isLocal := strings.CutPrefix(strings.TrimSuffix(redirect, "/back"), "http://localhost")
		onlyPortDiffers := isLocal && strings.HasSuffix(redirect, "/back") && strings.Trim(port, ":0123456789") == ""
		if registered.allows(redirect) && redirect != callback && !onlyPortDiffers {
			t.Errorf("%q is allowed", redirect)
		}
	})
}
