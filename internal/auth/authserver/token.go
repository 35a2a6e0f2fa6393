package authserver

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
)

// The lengths of a PKCE verifier (RFC 7636).
const minVerifier, maxVerifier = 43, 128

type tokenReply struct {
	Access    string `json:"access_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Refresh   string `json:"refresh_token"`
	Scope     string `json:"scope,omitzero"`
}

// readForm returns the body's parameters. Those of the address are not read, since
// addresses end up in access logs.
func readForm(r *http.Request) (url.Values, error) {
	if r.ParseForm() != nil || len(r.PostForm) == 0 {
		return nil, refuse("invalid_request", "send a URL-encoded form of at most 16 KiB")
	}
	if refusal := repeated(r.PostForm); refusal != nil {
		return nil, refusal
	}
	// Some libraries name even a public client in the header.
	if name, _, sent := r.BasicAuth(); sent && !r.PostForm.Has("client_id") {
		id, _ := url.QueryUnescape(name)
		r.PostForm.Set("client_id", id)
	}
	return r.PostForm, nil
}

// exchange is the token endpoint.
func (s *Server) exchange(r *http.Request) (any, error) {
	form, err := readForm(r)
	if err != nil {
		return nil, err
	}
	kind, secret := account.Code, form.Get("code")
	if grant := form.Get("grant_type"); grant == "refresh_token" {
		kind, secret = account.Refresh, form.Get("refresh_token")
	} else if grant != "authorization_code" {
		return nil, refuse("unsupported_grant_type", "grant_type must be authorization_code or refresh_token")
	}
	token, err := s.accounts.Token(r.Context(), kind, secret)
	if token == nil {
		return nil, cmp.Or(err, account.ErrToken)
	}
	if refusal := s.checkBinding(&token.Connection, kind, form); refusal != nil {
		return nil, refusal
	}
	reply := tokenReply{Type: "Bearer", ExpiresIn: int(account.AccessLifetime.Seconds())}
	reply.Scope = strings.Join(s.Scopes(&token.Connection, &token.Account), " ")
	reply.Access, reply.Refresh, err = s.accounts.Exchange(r.Context(), token)
	return reply, err
}

// checkBinding refuses a request that does not come from whoever was given consent.
// It comes before the check for replay, so that a stolen code alone ends nothing.
func (s *Server) checkBinding(c *account.Connection, kind account.Kind, form url.Values) *Error {
	switch {
	case form.Get("client_id") != c.ClientID:
		return refuse("invalid_grant", "it was issued to another client_id")
	case !slices.Contains(auth.Resources(s.cfg), c.Resource):
		return refuse("invalid_grant", "it was issued for another address")
	case kind == account.Code && form.Has("redirect_uri") && form.Get("redirect_uri") != c.RedirectURI:
		return refuse("invalid_grant", "redirect_uri is not that of the authorization request")
	case kind == account.Code && !verifies(form.Get("code_verifier"), c.Challenge):
		return refuse("invalid_grant", "code_verifier does not fit the code_challenge")
	}
	resource, refusal := s.resource(form.Get("resource"))
	bothNameOne := refusal == nil && resource != s.cfg.URL && c.Resource != s.cfg.URL
	if bothNameOne && resource != c.Resource {
		return refuse("invalid_target", "resource is not that of the authorization request")
	}
	return refusal
}

func verifies(verifier, challenge string) bool {
	sum := sha256.Sum256([]byte(verifier))
	fits := subtle.ConstantTimeCompare([]byte(base64.RawURLEncoding.EncodeToString(sum[:])), []byte(challenge)) == 1
	return fits && minVerifier <= len(verifier) && len(verifier) <= maxVerifier
}

// revoke ends the connection of either kind of token. An unknown one is no error (RFC 7009).
func (s *Server) revoke(r *http.Request) (any, error) {
	form, err := readForm(r)
	if err != nil {
		return nil, err
	}
	kind, secret := account.Access, form.Get("token")
	if account.Refresh.Matches(secret) {
		kind = account.Refresh
	}
	token, err := s.accounts.Token(r.Context(), kind, secret)
	if token == nil {
		return struct{}{}, err
	}
	if form.Get("client_id") != token.Connection.ClientID {
		return nil, refuse("invalid_grant", "it was issued to another client_id")
	}
	return struct{}{}, s.accounts.Disconnect(r.Context(), token.Account.Actor("http"), &token.Connection)
}

// refusal words any failure. One of the store's must not read as invalid_grant, on
// which a client throws its tokens away.
func (s *Server) refusal(r *http.Request, err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, account.ErrToken), errors.Is(err, account.ErrReplayed):
		return refuse("invalid_grant", err.Error())
	case errors.Is(err, account.ErrTooOften):
		return &Error{"temporarily_unavailable", err.Error(), http.StatusTooManyRequests}
	}
	s.log.Error("an OAuth request failed", "route", r.Pattern, "error", err)
	return &Error{"temporarily_unavailable", "try again in a moment", http.StatusServiceUnavailable}
}
