package edge

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

// Identify returns who sent the request. Without a bearer token the caller is
// anonymous, and the core decides what that may do. A bad token is an error,
// never a fall back to anonymous; the caller then holds only its address.
func (p *Policy) Identify(r *http.Request) (madoguchi.Caller, *madoguchi.Error) {
	anonymous := madoguchi.Caller{Address: p.Address(r)}
	token, sent := bearerToken(r)
	if !sent || p.Authenticate == nil {
		return anonymous, nil
	}
	caller, err := p.Authenticate(r.Context(), token)
	if err == nil {
		caller.Address = anonymous.Address
		return caller, nil
	}
	if refusal, ok := errors.AsType[*madoguchi.Error](err); ok {
		return anonymous, refusal
	}
	return anonymous, madoguchi.Errorf(madoguchi.Unauthenticated, "The bearer token is not valid. Sign in again, or check the API key.").Because(err)
}

// bearerToken ignores other schemes, such as the Basic of a web server in front.
func bearerToken(r *http.Request) (token string, sent bool) {
	values := r.Header["Authorization"]
	if len(values) == 0 {
		return "", false
	}
	scheme, token, _ := strings.Cut(strings.TrimSpace(values[0]), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

// Challenge sets the headers that go with a refusal of the caller:
// WWW-Authenticate or Retry-After. It returns the failure's [Status].
func (p *Policy) Challenge(header http.Header, r *http.Request, refusal *madoguchi.Error) (status int) {
	if refusal.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(int((refusal.RetryAfter+time.Second-1)/time.Second)))
	}
	switch {
	case refusal.Code == madoguchi.Unauthenticated:
		var reason string
		if _, sent := bearerToken(r); sent {
			reason = "invalid_token"
		}
		header.Set("WWW-Authenticate", p.challenge(reason, "", refusal.Scope))
	case refusal.Code == madoguchi.Forbidden && refusal.Scope != "":
		header.Set("WWW-Authenticate", p.challenge("insufficient_scope", "", refusal.Scope))
	}
	return Status(refusal.Code)
}

// ToolChallenge returns the challenge as ChatGPT reads it from a tool's result,
// where it must always have an error and a description.
func (p *Policy) ToolChallenge(refusal *madoguchi.Error) string {
	return p.challenge("insufficient_scope", "Sign in to use this tool.", refusal.Scope)
}

func (p *Policy) challenge(reason, description, needed string) string {
	var params []string
	for _, param := range [][2]string{
		{"error", reason},
		{"error_description", description},
		{"resource_metadata", p.ResourceMetadata},
		{"scope", strings.Join(p.ScopesToRequest(needed), " ")},
	} {
		if param[1] != "" {
			params = append(params, param[0]+"="+strconv.Quote(param[1]))
		}
	}
	if params == nil { // RFC 6750 wants at least one
		return `Bearer realm="madoguchi"`
	}
	return "Bearer " + strings.Join(params, ", ")
}

// ScopesToRequest returns what a client must ask its issuer for, to get a token
// with the needed scope, which may be empty.
func (p *Policy) ScopesToRequest(needed string) []string {
	var scopes []string
	if needed != "" {
		scopes = append(scopes, p.requestName(needed))
	}
	for _, scope := range p.Scopes {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// requestName returns the name by which a scope is asked for. Entra ID writes
// staff in a token, but refuses a request for anything but api://APP/staff.
func (p *Policy) requestName(scope string) string {
	if slices.Contains(p.Scopes, scope) || strings.Contains(scope, "/") {
		return scope
	}
	name := scope
	for _, known := range p.Scopes {
		if strings.HasSuffix(known, "/"+scope) {
			return known
		}
		if strings.HasPrefix(known, "api://") {
			name = known[:strings.LastIndex(known, "/")+1] + scope
		}
	}
	return name
}
