package app

import (
	"context"
	"net/http"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// addAuth comes last, when it is known what is private.
func (s *Site) addAuth(context.Context) error {
	c := s.Config
	gate := auth.New(c, s.Store)
	_, guarded := s.neededScopes()
	switch {
	case guarded || len(c.Auth.Keys) > 0 || c.Auth.HasOAuth():
		s.Policy.Authenticate = gate.Authenticate
	case !slices.Contains(c.Origins, "*"): // which authentication would switch off
		// All is public, so a token meant for a proxy in front does no harm.
		s.Policy.Authenticate = func(ctx context.Context, token string) (madoguchi.Caller, error) {
			if !auth.IsKey(token) {
				return madoguchi.Caller{}, nil
			}
			return gate.Authenticate(ctx, token)
		}
	}
	if gate.CountsGuesses() {
		s.wrap(s.nameSource)
	}
	if s.Mode != site.Stdio {
		s.describeKeys()
	}
	if c.Auth.HasOAuth() {
		return s.addOAuth()
	}
	return nil
}

// nameSource has wrong keys and tokens counted by address, as anonymous calls are.
func (s *Site) nameSource(next http.Handler) http.Handler {
	limits := s.Server.Listing().Options().Limits
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		source, rate := limits.Allowance(&madoguchi.Caller{Address: s.Policy.Address(r)})
		next.ServeHTTP(w, r.WithContext(auth.WithSource(r.Context(), source, rate.Calls/limits.Rate.Calls)))
	})
}

// neededScopes returns the scopes that the site asks for, and whether it asks
// for credentials at all.
func (s *Site) neededScopes() (scopes []string, guarded bool) {
	for _, access := range s.accesses() {
		guarded = guarded || !access.IsPublic()
		if access.Scope != "" {
			scopes = append(scopes, access.Scope)
		}
	}
	return scopes, guarded || s.Config.Private || s.metricsAccess.Private
}
