package app

import (
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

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
	case guarded || len(c.Auth.Keys)+len(c.Auth.Issuers) > 0:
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
	if len(c.Auth.Issuers) > 0 {
		s.Policy.ResourceMetadata = c.URL + auth.MetadataPath + "/mcp"
		for _, issuer := range c.Auth.Issuers {
			s.Policy.Scopes = append(s.Policy.Scopes, issuer.Scopes...)
		}
		s.wrap(s.askToSignIn)
	}
	if s.Mode != site.Stdio {
		s.describeKeys()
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
		guarded = guarded || access != madoguchi.Access{}
		if access.Scope != "" {
			scopes = append(scopes, access.Scope)
		}
	}
	return scopes, guarded || s.Config.Private || s.metricsAccess.Private
}

// askToSignIn challenges an anonymous caller of /mcp?signin. A client starts
// OAuth only on a 401, which a server with public tools would never give it.
func (s *Site) askToSignIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "signin" || r.Method != http.MethodPost || r.Header.Get("Authorization") != "" {
			next.ServeHTTP(w, r)
		} else if s.Policy.Admit(w, r, http.MethodPost) {
			status := s.Policy.Challenge(w.Header(), r, &madoguchi.Error{Code: madoguchi.Unauthenticated})
			http.Error(w, s.Config.Language.Pick("Sign in first.", "先にサインインしてください。"), status)
		}
	})
}

func (s *Site) mountAuth(mux *http.ServeMux) {
	if len(s.Config.Auth.Issuers) == 0 {
		return
	}
	scopes, _ := s.neededScopes()
	describe := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		_ = json.MarshalWrite(w, auth.Describe(s.Config, auth.EndpointPath, scopes)) // a client that has gone needs no answer
	}
	for _, method := range []string{"GET ", "OPTIONS "} {
		mux.HandleFunc(method+auth.MetadataPath, describe)
		mux.HandleFunc(method+auth.MetadataPath+"/{resource...}", func(w http.ResponseWriter, r *http.Request) {
			if path := "/" + r.PathValue("resource"); path == "/mcp" || path == s.publicPath+"/mcp" {
				describe(w, r)
			} else {
				http.NotFound(w, r)
			}
		})
	}
}
