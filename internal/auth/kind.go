package auth

import (
	"errors"
	"slices"
	"strings"
)

// An issuer signs ID tokens with the same keys as access tokens, and gives them
// to any application that signs a person in. Only access tokens may open anything.

var errIDToken = errors.New("the token is an ID token; the client must send the access token")

// checkKind refuses a token whose claims say that it is no access token.
func (c *claims) checkKind() error {
	facts := c.facts()
	for _, name := range []string{"token_use", "token_type", "typ"} { // Cognito, introspection, Keycloak
		switch kind := strings.ToLower(facts[name]); {
		case kind == "id" || strings.Contains(kind, "id_token"):
			return errIDToken
		case strings.Contains(kind, "refresh") || kind == "offline":
			return errors.New("the token is a refresh token")
		}
	}
	// Only ID tokens have these hashes. Some issuers put a nonce in both kinds.
	if c.hasAny("at_hash", "c_hash") || c.hasAny("nonce") && !c.namesScopes() {
		return errIDToken
	}
	return nil
}

// checkJWTKind also refuses a JWT that cannot be told from an ID token, which
// need not mark itself. headerType is the typ of the JWT's header.
func (i *issuer) checkJWTKind(headerType string, c *claims) error {
	switch strings.TrimPrefix(strings.ToLower(headerType), "application/") {
	case "at+jwt": // RFC 9068
		return nil
	case "id_token+jwt", "logout+jwt":
		return errIDToken
	}
	if i.RequireType {
		return errors.New("the token's header lacks typ: at+jwt, which the config requires")
	}
	// An ID token's audience is a client's id, and an API's is usually a URI.
	forAPI := slices.ContainsFunc(i.audience, func(audience string) bool {
		return strings.Contains(audience, ":") && c.Audience.Contains(audience)
	})
	// Okta and Entra ID have their own claims for the client that holds an access token.
	namesClient := c.ClientID != "" || c.hasAny("cid", "appid", "azpacr")
	if !forAPI && !namesClient && !c.namesScopes() {
		return errors.New("the token has neither scopes nor a client_id, so it cannot be told from an ID token")
	}
	return nil
}

func (c *claims) namesScopes() bool { return len(c.Scope)+len(c.Scp) > 0 }

func (c *claims) hasAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c.Others[name] != nil })
}
