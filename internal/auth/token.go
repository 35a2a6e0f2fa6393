package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	// tokenMemory is how long a good token is not checked again, unless it expires.
	tokenMemory = 10 * time.Second
	// An issuer's clock may be this far ahead.
	clockSkew = time.Minute
)

// claims are those of a JWT, or of an answer to introspection.
type claims struct {
	Issuer    string           `json:"iss"`
	Subject   string           `json:"sub"`
	ClientID  string           `json:"client_id"`
	Audience  jwt.Audience     `json:"aud"`
	Expiry    *jwt.NumericDate `json:"exp"`
	NotBefore *jwt.NumericDate `json:"nbf"`
	Scope     jwt.Audience     `json:"scope"` // like aud, a string or a list
	Scp       jwt.Audience     `json:"scp"`   // what Entra ID and Okta call it
	BoundTo   jsontext.Value   `json:"cnf"`
	Active    bool             `json:"active"`

	Others map[string]jsontext.Value `json:",embed"` //nolint:staticcheck // it does not know this option of json v2
}

func (g *Gate) checkJWT(ctx context.Context, token string, now time.Time) (pass, error) {
	// Only algorithms with a public key: "none" and HMAC would let anybody sign.
	signed, err := jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{
		jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
	})
	if err != nil {
		return pass{}, errors.New("the token is not a JWT signed with a public-key algorithm")
	}
	var c claims
	if json.Unmarshal(signed.UnsafePayloadWithoutVerification(), &c) != nil {
		return pass{}, errors.New("the token's claims are malformed")
	}
	at := slices.IndexFunc(g.issuers, func(i *issuer) bool { return i.URL == c.Issuer })
	if at < 0 {
		return pass{}, fmt.Errorf("the token's issuer %.200q is not in the config", c.Issuer)
	}
	if err := g.issuers[at].verify(ctx, signed, now); err != nil {
		return pass{}, err
	}
	if c.Expiry == nil {
		return pass{}, errors.New("the token never expires")
	}
	headerType, _ := signed.Signatures[0].Protected.ExtraHeaders[jose.HeaderType].(string)
	if err := g.issuers[at].checkJWTKind(headerType, &c); err != nil {
		return pass{}, err
	}
	return g.issuers[at].admit(&c, now)
}

// onlyIntrospects reports whether the issuer publishes no keys, so that even a
// token that looks like a JWT must be sent to it.
func (i *issuer) onlyIntrospects(ctx context.Context, now time.Time) bool {
	if i.ClientID == "" {
		return false
	}
	known, err := i.lookUp(ctx, now, func(*published) bool { return true })
	return err == nil && len(known.Keys) == 0
}

// introspect asks the issuer about a token that only it can read (RFC 7662).
func (i *issuer) introspect(ctx context.Context, token string, now time.Time) (pass, error) {
	known, err := i.lookUp(ctx, now, func(*published) bool { return true })
	if err != nil {
		return pass{}, err
	}
	if known.Introspection == "" {
		return pass{}, errors.New("the token is not a JWT, and the issuer publishes no introspection_endpoint")
	}
	form := url.Values{"token": {token}, "token_type_hint": {"access_token"}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, known.Introspection, strings.NewReader(form.Encode()))
	if err != nil {
		return pass{}, unchecked{err}
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.SetBasicAuth(url.QueryEscape(i.ClientID), url.QueryEscape(i.ClientSecret))
	var c claims
	if err := exchange(request, &c); err != nil {
		return pass{}, unchecked{fmt.Errorf("introspection: %w", err)}
	}
	if !c.Active || c.Issuer != "" && c.Issuer != i.URL {
		return pass{}, errors.New("the issuer says that the token is not active")
	}
	return i.admit(&c, now)
}

// admit judges claims that are known to come from this issuer.
func (i *issuer) admit(c *claims, now time.Time) (pass, error) {
	if err := c.checkKind(); err != nil {
		return pass{}, err
	}
	until := now.Add(tokenMemory)
	if c.Expiry != nil && c.Expiry.Time().Before(until) {
		until = c.Expiry.Time()
	}
	subject := c.Subject
	if subject == "" && c.ClientID != "" { // a program acting for itself
		subject = "#" + c.ClientID
	}
	switch {
	case !until.After(now):
		return pass{}, errors.New("the token has expired")
	case c.NotBefore.Time().After(now.Add(clockSkew)):
		return pass{}, errors.New("the token is not valid yet")
	case !slices.ContainsFunc(i.audience, c.Audience.Contains):
		return pass{}, fmt.Errorf("the token is for %.200q, not for %q", c.Audience, i.audience)
	case subject == "" || strings.HasPrefix(c.Subject, "#"):
		return pass{}, errors.New("the token names no subject")
	case c.BoundTo.Kind() == '{':
		return pass{}, errors.New("the token is bound to a key, and is no bearer token")
	}
	scopes := strings.Fields(strings.Join(slices.Concat(c.Scope, c.Scp), " "))
	return pass{madoguchi.Caller{
		ID:      i.URL + "#" + subject, // an issuer's URL has no # of its own
		Scopes:  slices.DeleteFunc(scopes, func(scope string) bool { return scope == madoguchi.AllScopes }),
		Claims:  c.facts(),
		Outside: !i.Staff,
	}, until}, nil
}

// facts returns the claims that are text or numbers, less the contact details
// that the issuer has not verified.
func (c *claims) facts() map[string]string {
	facts := map[string]string{"iss": c.Issuer, "sub": c.Subject, "client_id": c.ClientID}
	for name, value := range c.Others {
		switch value.Kind() {
		case '"':
			text, _ := jsontext.AppendUnquote(nil, value) // it was read as valid JSON
			facts[name] = string(text)
		case '0', 't':
			facts[name] = string(value)
		}
	}
	for _, contact := range []string{"email", "phone_number"} {
		if facts[contact+"_verified"] != "true" {
			delete(facts, contact)
		}
	}
	return facts
}
