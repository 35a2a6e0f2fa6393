package authserver

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// A Request is a client's request for a person's consent, which has been found sound.
type Request struct {
	account.Connection // that consent would make
	// Publisher is the host of the client's document, or "" for a client that registered.
	Publisher string
	// OnDevice says that the code goes to a program on the person's own device.
	OnDevice bool

	state string
}

// A Rejection is a request that cannot be granted. It is shown to the person, and
// never redirected, or anybody could use this site to send people anywhere.
type Rejection struct {
	Cause *Error
	// Back tells the client, if the person follows it. It is "" unless the client has that address.
	Back, Host string
}

func (r *Rejection) Error() string { return r.Cause.Error() }

// Read checks the query of an authorization request. It may return a [*Rejection].
//
// Before the person has signed in, it fetches no document, and so can only reject.
// Its Request is then nil.
func (s *Server) Read(ctx context.Context, query url.Values, signedIn bool) (*Request, error) {
	r := &Request{state: query.Get("state"), Connection: account.Connection{
		ClientID: query.Get("client_id"), RedirectURI: query.Get("redirect_uri"), Challenge: query.Get("code_challenge"),
	}}
	if refusal := repeated(query); refusal != nil {
		return nil, &Rejection{Cause: refusal}
	}
	asker, err := s.client(ctx, r.ClientID, signedIn)
	if refusal, ok := err.(*Error); ok { //nolint:errorlint // it is never wrapped
		return nil, &Rejection{Cause: refusal}
	} else if err != nil {
		return nil, err
	}
	if asker != nil && !asker.allows(r.RedirectURI) {
		return nil, &Rejection{Cause: refuse("invalid_request", "redirect_uri is not one of the client's")}
	}
	if refusal := s.readTerms(r, query); refusal != nil {
		rejection := &Rejection{Cause: refusal}
		if asker != nil {
			rejection.Back, rejection.Host = s.refusalAddress(r, refusal), r.Host()
		}
		return nil, rejection
	}
	if !signedIn {
		return nil, nil
	}
	r.ClientName, r.OnDevice = asker.shownName(), config.IsLoopback(parseRedirect(r.RedirectURI))
	if isDocumentAddress(r.ClientID) {
		r.Publisher = parseRedirect(r.ClientID).Hostname()
	}
	return r, nil
}

// client returns nil, and no error, for one whose document may not be fetched yet.
func (s *Server) client(ctx context.Context, id string, mayFetch bool) (*client, error) {
	if isDocumentAddress(id) {
		if !mayFetch {
			return nil, nil
		}
		return s.documentedClient(ctx, id)
	}
	if len(id) <= maxClientID {
		if registered := registeredClient(id); registered != nil {
			return registered, nil
		}
	}
	return nil, refuse("invalid_client", "client_id is neither registered nor the public https address of a document")
}

// readTerms fills in what is asked for.
func (s *Server) readTerms(r *Request, query url.Values) (refusal *Error) {
	challenge, err := base64.RawURLEncoding.DecodeString(r.Challenge)
	switch mode := query.Get("response_mode"); {
	case query.Get("response_type") != "code":
		return refuse("unsupported_response_type", "response_type must be code")
	case mode != "" && mode != "query":
		return refuse("invalid_request", "response_mode must be query")
	case query.Get("code_challenge_method") != "S256" || err != nil || len(challenge) != sha256.Size:
		return refuse("invalid_request", "PKCE is required, with code_challenge_method S256")
	}
	r.Scope = s.limitOf(strings.Fields(query.Get("scope")))
	r.Resource, refusal = s.resource(query.Get("resource"))
	return refusal
}

// limitOf returns the scopes that a client has limited itself to. Names that no tool
// needs, such as offline_access, are passed over. Asking for all or for none sets no
// limit, so that a scope which the person is given later works without connecting again.
func (s *Server) limitOf(asked []string) string {
	known := slices.DeleteFunc(slices.Clone(s.scopes), func(scope string) bool { return !slices.Contains(asked, scope) })
	if len(known) == len(s.scopes) {
		return ""
	}
	return strings.Join(known, " ")
}

// Scopes returns which of the tools' scopes a connection of this person has.
func (s *Server) Scopes(c *account.Connection, person *account.Account) []string {
	held := c.Caller(person, &s.cfg.Auth).Scopes
	return slices.DeleteFunc(slices.Clone(s.scopes), func(scope string) bool { return !account.Includes(held, scope) })
}

// Approve records the person's consent, and returns where to send the browser.
func (s *Server) Approve(ctx context.Context, r *Request, person *account.Account) (string, error) {
	code, err := s.accounts.Connect(ctx, person, r.Connection)
	if err != nil {
		return "", err
	}
	return s.replyAddress(r, url.Values{"code": {code}}), nil
}

// Deny returns where to send the browser of a person who has said no.
func (s *Server) Deny(r *Request) string {
	return s.refusalAddress(r, refuse("access_denied", "the person did not allow it"))
}

func (s *Server) refusalAddress(r *Request, refusal *Error) string {
	return s.replyAddress(r, url.Values{"error": {refusal.Code}, "error_description": {refusal.Description}})
}

// replyAddress names the issuer, so that a client with several cannot mix them up (RFC 9207).
func (s *Server) replyAddress(r *Request, reply url.Values) string {
	reply.Set("iss", s.cfg.URL)
	if r.state != "" {
		reply.Set("state", r.state)
	}
	if strings.Contains(r.RedirectURI, "?") {
		return r.RedirectURI + "&" + reply.Encode()
	}
	return r.RedirectURI + "?" + reply.Encode()
}
