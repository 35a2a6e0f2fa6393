package auth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/madoguchi-mcp/madoguchi"
)

func TestWithAClientIDAsAudienceOnlyAccessTokensPass(t *testing.T) {
	m := newMockIssuer(t)
	s := newSite(t, "{oidc: {issuer: '"+m.url+"', audience: app}}")
	s.want(madoguchi.Unauthenticated, s.gate(), m.token(change{"aud": "app", "azp": "app"}), "an ID token with no mark")
	s.want(accepted, s.gate(), m.token(change{"aud": "app", "scp": "staff", "nonce": "x"}), "a person's")
	s.want(accepted, s.gate(), m.token(change{"aud": "app", "azpacr": "1"}), "a program's")
}

func TestTheTypeCanBeRequired(t *testing.T) {
	m := newMockIssuer(t)
	s := newSite(t, "{oidc: {issuer: '"+m.url+"', require_at_jwt: true}}")
	s.want(madoguchi.Unauthenticated, s.gate(), m.token(change{"scope": "a"}), "without a type")

	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: m.key.Load()}, new(jose.SignerOptions).WithType("at+jwt"))
	typed, _ := jwt.Signed(signer).Claims(jwt.Claims{
		Issuer: m.url, Subject: "7", Audience: jwt.Audience{"https://shop.example/mcp/signin"},
		Expiry: jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}).Serialize()
	s.want(accepted, s.gate(), typed, "typed, and for the sign-in address")
}

func TestAnIssuersUsersAreOutsideUnlessStaff(t *testing.T) {
	m := newMockIssuer(t)
	for _, staff := range []bool{false, true} {
		s := newSite(t, fmt.Sprintf("{oidc: {issuer: '%s', staff: %t}}", m.url, staff))
		if got := s.want(accepted, s.gate(), m.token(nil), "a good token"); got.Outside == staff {
			t.Errorf("staff: %t gave %+v", staff, got)
		}
	}
}

func TestAnIssuerWithOnlyOAuthMetadataAndNoKeys(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/oauth-authorization-server/tenant", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"issuer": "http://%s/tenant", "introspection_endpoint": "http://%[1]s/introspect"}`, r.Host)
	})
	mux.HandleFunc("/introspect", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"active": true, "sub": "7", "aud": "https://shop.example/mcp"}`)
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	s := newSite(t, "{oidc: {issuer: '"+server.URL+"/tenant', client_id: shop, client_secret: secret}}")
	s.want(accepted, s.gate(), "opaque", "an opaque token")
	s.want(accepted, s.gate(), "a.b.c", "one that only the issuer can verify")
	entry := s.cfg.Auth.Issuers[0]
	if err := Examine(t.Context(), &entry); err != nil {
		t.Error(err)
	}
	entry.ClientID = ""
	if Examine(t.Context(), &entry) == nil {
		t.Error("no token could be checked without client_id, yet the issuer passed")
	}
}
