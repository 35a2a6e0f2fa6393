package auth

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A mockIssuer publishes one signing key.
type mockIssuer struct {
	url     string
	key     atomic.Pointer[jose.JSONWebKey]
	down    atomic.Bool
	revoked atomic.Bool
	fetches atomic.Int32
	asked   atomic.Int32 // about opaque tokens
}

func newMockIssuer(t testing.TB) *mockIssuer {
	m := new(mockIssuer)
	m.key.Store(signingKey("first"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/keys" {
			public, _ := m.key.Load().Public().MarshalJSON()
			fmt.Fprintf(w, `{"keys": [{"kty": "new"}, %s]}`, public)
		} else if r.URL.Path == "/introspect" {
			m.asked.Add(1)
			kind, _, _ := strings.Cut(r.FormValue("token"), "-")
			fmt.Fprintf(w, `{"active": %t, "token_use": %q, "sub": "7", "aud": "https://shop.example/mcp", "cnf": null}`, !m.revoked.Load() && kind != "junk", kind)
		} else if m.fetches.Add(1); m.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			fmt.Fprintf(w, `{"issuer": "http://%s", "jwks_uri": "http://%[1]s/keys", "introspection_endpoint": "http://%[1]s/introspect"}`, r.Host)
		}
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func signingKey(id string) *jose.JSONWebKey {
	_, private, _ := ed25519.GenerateKey(nil)
	return &jose.JSONWebKey{Key: private, KeyID: id}
}

// A change sets claims, and removes those that it gives as nil.
type change map[string]any

func (m *mockIssuer) token(c change) string { return m.signed(jose.EdDSA, m.key.Load(), c) }

func (m *mockIssuer) signed(algorithm jose.SignatureAlgorithm, key any, c change) string {
	claims := change{"iss": m.url, "sub": "7", "aud": "https://shop.example/mcp", "exp": time.Now().Add(48 * time.Hour).Unix()}
	maps.Copy(claims, c)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	payload, _ := json.Marshal(claims)
	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil)
	signed, _ := signer.Sign(payload)
	token, _ := signed.CompactSerialize()
	return token
}

// A site is one config and state folder. Each gate on it stands for a process.
type site struct {
	testing.TB
	cfg   *config.Config
	store *store.Store
	ahead time.Duration
}

func newSite(t testing.TB, auth string) *site {
	cfg, err := parseAuth(t, auth)
	if err != nil {
		t.Fatal(err)
	}
	s := &site{TB: t, cfg: cfg, store: store.New(store.Options{Dir: string(cfg.State)})}
	t.Cleanup(func() { _ = s.store.Close() })
	return s
}

func parseAuth(t testing.TB, auth string) (*config.Config, error) {
	return config.Parse(filepath.Join(t.TempDir(), config.FileName), []byte("url: https://shop.example\nauth: "+auth))
}

func (s *site) gate() *Gate {
	g := New(s.cfg, s.store)
	g.now = func() time.Time { return time.Now().Add(s.ahead) }
	return g
}

const accepted madoguchi.Code = ""

func (s *site) want(want madoguchi.Code, g *Gate, token, what string) madoguchi.Caller {
	s.Helper()
	caller, err := g.Authenticate(s.Context(), token)
	if refusal := madoguchi.AsError(err); err == nil && want != accepted || err != nil && refusal.Code != want {
		s.Errorf("%s: got %v (%v), want %q", what, err, refusal.Cause, want)
	}
	return caller
}

func TestBadTokensAreRefused(t *testing.T) {
	m, other := newMockIssuer(t), newMockIssuer(t)
	s := newSite(t, "{oidc: ['"+m.url+"', '"+other.url+"']}")
	g, parts := s.gate(), strings.Split(m.token(nil), ".")
	for what, token := range map[string]string{
		"expired":                 m.token(change{"exp": time.Now().Unix() - 1}),
		"without expiry":          m.token(change{"exp": nil}),
		"not yet valid":           m.token(change{"nbf": time.Now().Unix() + 600}),
		"for another server":      m.token(change{"aud": []string{"https://shop.example/mcp2", "https://shop.example"}}),
		"for nobody":              m.token(change{"aud": nil}),
		"about nobody":            m.token(change{"sub": nil}),
		"bound to a key":          m.token(change{"cnf": change{"jkt": "x"}}),
		"an ID token":             m.token(change{"token_use": "id"}),
		"Keycloak's ID token":     m.token(change{"typ": "ID", "scope": "openid"}),
		"with an ID token's hash": m.token(change{"at_hash": "x"}),
		"with only a nonce":       m.token(change{"nonce": "x"}),
		"of an unlisted issuer":   m.token(change{"iss": m.url + "/"}),
		"in another's name":       m.token(change{"iss": other.url}),
		"signed with any key":     m.signed(jose.EdDSA, signingKey("first"), nil),
		"signed with HMAC":        m.signed(jose.HS256, []byte(m.key.Load().Public().Key.(ed25519.PublicKey)), nil),
		"unsigned":                base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".",
		"altered":                 parts[0] + "." + strings.Split(m.token(change{"scope": "staff"}), ".")[1] + "." + parts[2],
		"opaque":                  "abc",
		"empty":                   "",
	} {
		s.want(madoguchi.Unauthenticated, g, token, what)
	}

	brief := m.token(change{"exp": time.Now().Unix() + 5})
	s.want(accepted, g, brief, "before it expires")
	s.ahead = 6 * time.Second
	s.want(madoguchi.Unauthenticated, g, brief, "remembered, but expired")
}

func TestCallersDifferAcrossKeysAndIssuers(t *testing.T) {
	m, other := newMockIssuer(t), newMockIssuer(t)
	s := newSite(t, "{keys: [{name: '7', key: k}], oidc: ['"+m.url+"', '"+other.url+"']}")
	seen := map[string]bool{}
	for _, token := range []string{"k", m.token(nil), other.token(nil), m.token(change{"sub": "key:7"}), m.token(change{"sub": nil, "client_id": "7"})} {
		id := s.want(accepted, s.gate(), token, token).ID
		if seen[id] {
			t.Errorf("two callers are %q", id)
		}
		seen[id] = true
	}
}

func TestScopesAndClaims(t *testing.T) {
	m := newMockIssuer(t)
	s := newSite(t, "{oidc: '"+m.url+"', implies: {admin: staff, staff: [read, admin]}}")
	for _, c := range []struct {
		claims              change
		scopes, email, card string
	}{
		{change{"scope": "a *  b", "email": "x@y"}, "a b", "", ""},
		{change{"scp": []string{"admin"}, "email": "x@y", "email_verified": false}, "admin staff read", "", ""},
		{change{"scp": "a b", "email": "x@y", "email_verified": true, "card": uint64(1<<63 + 1)}, "a b", "x@y", "9223372036854775809"},
		{change{"email": "x@y", "email_verified": "true", "card": []int{1}}, "", "x@y", ""},
	} {
		got := s.want(accepted, s.gate(), m.token(c.claims), "a good token")
		if strings.Join(got.Scopes, " ") != c.scopes || got.Claims["email"] != c.email || got.Claims["card"] != c.card || got.Claims["sub"] != "7" {
			t.Errorf("%v gave %+v", c.claims, got)
		}
	}
}

func TestSigningKeysRotateAndAreFetchedSparingly(t *testing.T) {
	m := newMockIssuer(t)
	s, old := newSite(t, "{oidc: '"+m.url+"'}"), m.token(nil)
	wantFetches := func(want int32) {
		t.Helper()
		if got := m.fetches.Swap(0); got != want {
			t.Errorf("%d fetches, want %d", got, want)
		}
	}
	for range 5 {
		s.want(accepted, s.gate(), old, "in a new process")
	}
	wantFetches(1)

	m.key.Store(signingKey("second"))
	s.want(accepted, s.gate(), m.token(nil), "signed with a new key")
	wantFetches(1)
	for range 20 {
		s.want(madoguchi.Unauthenticated, s.gate(), old, "signed with a withdrawn key")
	}
	wantFetches(fetchBurst - 2)

	resident, second := s.gate(), m.token(nil)
	s.want(accepted, resident, second, "before its key is withdrawn")
	m.key.Store(signingKey("third"))
	s.ahead += keysFresh + time.Second
	s.want(madoguchi.Unauthenticated, resident, second, "after its key is withdrawn")
	wantFetches(1)

	m.down.Store(true)
	s.ahead += time.Hour
	for range 5 {
		s.want(accepted, s.gate(), m.token(nil), "while the issuer is down")
	}
	wantFetches(1)
	s.ahead += keysUsable
	s.want(madoguchi.Unavailable, resident, m.token(nil), "a day later")
	m.down.Store(false)
	s.want(accepted, resident, m.token(nil), "when the issuer is back")
}

func TestStoredKeys(t *testing.T) {
	s, owner := newSite(t, "{keys: [{name: staff, key: k}, {name: unset, key: ''}]}"), store.Actor{Name: "owner"}
	add := func(name string) string {
		key, digest := NewKey()
		if err := s.store.AddAPIKey(t.Context(), owner, name, digest, store.Grants{}); err != nil {
			t.Fatal(err)
		}
		s.want(madoguchi.Unauthenticated, s.gate(), digest, "a stored hash")
		return key
	}
	g, key := s.gate(), add("sato")
	if got := s.want(accepted, g, key, "a new key"); got.ID != "key:sato" || len(got.Scopes) > 0 {
		t.Errorf("%+v", got)
	}
	s.want(madoguchi.Unauthenticated, g, add("staff"), "named like a key in the config")
	s.want(madoguchi.Unauthenticated, g, "", "a key that is switched off")
	if err := s.store.RevokeAPIKey(t.Context(), owner, "sato"); err != nil {
		t.Fatal(err)
	}
	s.ahead = account.RevocationDelay
	s.want(madoguchi.Unauthenticated, g, key, "revoked")
}

func TestMistakesInTheConfig(t *testing.T) {
	for auth, want := range map[string]string{
		"{keys: [{name: a, key: x}, {name: a, key: y}]}":      `two keys are named "a"`,
		"{keys: [{name: a, key: x}, {name: b, key: x}]}":      "the same key",
		"{keys: [{name: a, key: x, scopes: read write}]}":     "[a, b]",
		"{oidc: 'http://login.example'}":                      "not an https address",
		"{oidc: {issuer: 'https://a.example', client_id: c}}": "both",
		"{oidc: ['https://a.example', 'https://b.example']}\napis: {x: {url: 'https://c.example', fields: a, params: {p: {from: caller.sub}}}}": "use caller.id",
	} {
		if _, err := parseAuth(t, auth); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", auth, err, want)
		}
	}
}

func FuzzAuthenticate(f *testing.F) {
	m := newMockIssuer(f)
	g := newSite(f, "{oidc: '"+m.url+"'}").gate()
	f.Add(m.signed(jose.EdDSA, signingKey("first"), change{"scope": "a", "email": "x@y"}))
	f.Fuzz(func(t *testing.T, token string) {
		if caller, err := g.Authenticate(t.Context(), token); err == nil {
			t.Errorf("%q is %+v", token, caller)
		}
	})
}

func TestGuessesAtAShortKeyRunOut(t *testing.T) {
	const long = "a-key-of-ample-length"
	s := newSite(t, "{keys: [{name: a, key: sesame}, {name: b, key: "+long+"}]}")
	want := s.wantFrom
	resident := s.gate()
	for range maxGuesses + 1 { // a right key is no guess, even if each process is new
		want(accepted, s.gate(), "holder", "sesame")
	}
	want(accepted, resident, "holder", "sesame")
	for i := range maxGuesses {
		want(madoguchi.Unauthenticated, s.gate(), "guesser", fmt.Sprint("guess", i))
	}
	for _, g := range []*Gate{resident, s.gate()} {
		want(madoguchi.RateLimited, g, "guesser", "guess")
		want(madoguchi.RateLimited, g, "guesser", "sesame")
		want(accepted, g, "guesser", long)
		want(accepted, g, "holder", "sesame")
	}
}

func (s *site) wantFrom(want madoguchi.Code, g *Gate, source, token string) {
	s.Helper()
	_, err := g.Authenticate(WithSource(s.Context(), source, 1), token)
	if err == nil && want != accepted || err != nil && madoguchi.AsError(err).Code != want {
		s.Fatalf("%s from %s: got %v, want %q", token, source, err, want)
	}
}

func TestUnknownTokensCostTheIssuerLittle(t *testing.T) {
	m := newMockIssuer(t)
	s := newSite(t, "{oidc: {issuer: '"+m.url+"', client_id: shop, client_secret: secret}}")
	gate := func() *Gate {
		g, start := s.gate(), time.Now()
		g.now = func() time.Time { return start.Add(s.ahead) }
		g.introspections.rate.Per = time.Hour // longer than the slowest test
		return g
	}
	wantAsked := func(want int32) {
		t.Helper()
		if got := m.asked.Swap(0); got != want {
			t.Errorf("the issuer was asked %d times, want %d", got, want)
		}
	}
	resident := gate()
	s.wantFrom(madoguchi.Unauthenticated, resident, "holder", "refresh-1")
	s.wantFrom(accepted, resident, "shared", "access-1")
	for range 50 {
		s.wantFrom(madoguchi.Unauthenticated, resident, "shared", "junk-again")
	}
	wantAsked(3)

	for i := 1; i < maxUnknownTokens; i++ {
		s.wantFrom(madoguchi.Unauthenticated, gate(), "shared", fmt.Sprint("junk-", i))
	}
	for _, g := range []*Gate{resident, gate()} {
		s.wantFrom(madoguchi.RateLimited, g, "shared", "junk-more")
	}
	wantAsked(maxUnknownTokens - 1)

	s.wantFrom(accepted, resident, "holder", "access-2")
	s.ahead = tokenMemory
	s.wantFrom(accepted, resident, "shared", "access-1") // known to have been good
	wantAsked(2)

	m.revoked.Store(true)
	s.ahead = 2*tokenMemory - time.Millisecond
	s.wantFrom(accepted, resident, "shared", "access-1")
	s.ahead = 2 * tokenMemory
	s.wantFrom(madoguchi.Unauthenticated, resident, "shared", "access-1")
	s.ahead = 3 * tokenMemory
	s.wantFrom(madoguchi.RateLimited, resident, "shared", "access-1")
	wantAsked(1)
}

func TestATokenOf16KiBIsTheLongest(t *testing.T) {
	s := newSite(t, "{oidc: {issuer: '"+newMockIssuer(t).url+"', client_id: shop, client_secret: secret}}")
	s.want(accepted, s.gate(), strings.Repeat("a", 16<<10), "at the limit")
	s.want(madoguchi.Unauthenticated, s.gate(), strings.Repeat("a", 16<<10+1), "above it")
}
