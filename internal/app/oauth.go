package app

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/authserver"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// addOAuth tells clients how to get a token from this server or the config's issuers.
func (s *Site) addOAuth() error {
	c := s.Config
	s.Policy.ResourceMetadata = c.URL + auth.MetadataPath + auth.EndpointPath
	for _, issuer := range c.Auth.Issuers {
		s.Policy.Scopes = append(s.Policy.Scopes, issuer.Scopes...)
	}
	if len(c.Auth.Issuers) == 0 { // staff then connect once, for all that they may use
		s.Policy.Scopes, _ = s.neededScopes()
	}
	if c.Auth.SignIn && s.Mode == site.Serve {
		s.Notice("Staff add %s to their assistants. `madoguchi user add NAME`, or the console's Staff page, makes an account.",
			"スタッフは %s をアシスタントに追加します。アカウントは `madoguchi user add 名前` か、管理画面の「スタッフ」で作れます。", c.URL+auth.StaffPath)
	}
	if c.Auth.SignIn && !c.Has("url") && !c.Bundled() {
		s.Health(warnOfTrialSignIn)
	}
	listing := s.Server.Listing()
	for i, name := range c.Auth.Listed {
		if listing.Tool(name) == nil {
			return c.Auth.At("listed_tools").Index(i).Unknown("tool", "ツール", name, listing.ToolNames())
		}
	}
	s.Policy.ListedTools = c.Auth.Listed
	s.Health(s.examineIssuers)
	s.describeClosedToTokens()

	// Customers may have been given /mcp?signin, which lenient clients can use.
	s.wrap(func(next http.Handler) http.Handler {
		guarded := s.needsToken(&s.Policy, next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery == "signin" && r.URL.Path != auth.SignInPath && r.URL.Path != auth.StaffPath {
				guarded.ServeHTTP(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	})
	return nil
}

// describeClosedToTokens names what an outside token does not open, since the
// owner may have meant it for those who sign in.
func (s *Site) describeClosedToTokens() {
	outside := &madoguchi.Caller{ID: "outside", Outside: true}
	var closed []string
	for name, access := range s.accesses() {
		if access.Scope == "" && !s.Server.Listing().Allows(outside, access) {
			closed = append(closed, name)
		}
	}
	for _, issuer := range s.Config.Auth.Issuers {
		if closed != nil && !issuer.Staff {
			s.Notice("Tokens from %s do not open: %s. Give each a `scope`, or say `staff: true` under `oidc` if all of its users are staff.",
				"%s のトークンでは利用できません: %s。それぞれに `scope` を付けるか、利用者が全員スタッフなら `oidc` に `staff: true` を書いてください。",
				issuer.URL, strings.Join(closed, ", "))
		}
	}
}

func (s *Site) examineIssuers(ctx context.Context, r *check.Report) {
	const subject = "OAuth issuer"
	for _, issuer := range s.Config.Auth.Issuers {
		switch err := auth.Examine(ctx, &issuer); {
		case err == nil:
			r.Pass(subject, "publishes what checking its tokens needs", "トークンの検証に必要な情報を公開しています").With(issuer.URL)
		case errors.Is(err, auth.ErrUnreachable):
			r.Warn(subject, "does not answer, so nobody can sign in", "応答しないため、サインインできません").Because(err).
				Fix("Check `auth.oidc.issuer`, and that this machine can reach it.", "`auth.oidc.issuer` と、このマシンから接続できるかを確認してください。")
		default:
			r.Fail(subject, "its tokens cannot be checked", "トークンを検証できません").Because(err).
				Fix("Give `auth.oidc.issuer` exactly as its tokens give iss.", "`auth.oidc.issuer` を、トークンの iss と同じ値にしてください。")
		}
	}
}

// needsToken challenges a caller who sends none. A client starts OAuth only on
// a 401, which a server with public tools would never give it.
func (s *Site) needsToken(policy *edge.Policy, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || r.Header.Get("Authorization") != "" {
			next.ServeHTTP(w, r)
		} else if policy.Admit(w, r, http.MethodPost) {
			status := policy.Challenge(w.Header(), r, &madoguchi.Error{Code: madoguchi.Unauthenticated})
			http.Error(w, s.Config.Language.Pick("Sign in first.", "先にサインインしてください。"), status)
		}
	})
}

// authServer returns nil unless staff sign in here.
func (s *Site) authServer() *authserver.Server {
	if !s.Config.Auth.SignIn {
		return nil
	}
	scopes, _ := s.neededScopes()
	return authserver.New(s.Config, s.Store, scopes, s.Log)
}

// mountAuth adds the endpoints that always challenge, the metadata of every
// endpoint, and the authorization server.
func (s *Site) mountAuth(mux *http.ServeMux) {
	if !s.Config.Auth.HasOAuth() {
		return
	}
	if server := s.authServer(); server != nil {
		server.Mount(mux, s.publicPath)
	}
	scopes, _ := s.neededScopes()
	endpoints := auth.Endpoints(s.Config)
	for _, path := range endpoints[1:] {
		policy := s.Policy
		policy.ResourceMetadata = s.Config.URL + auth.MetadataPath + path
		if path == auth.StaffPath {
			policy.Scopes = scopes
		}
		mux.Handle(path, s.needsToken(&policy, s.newEndpoint(&policy)))
	}

	describe := func(w http.ResponseWriter, r *http.Request) {
		asked := strings.TrimPrefix(r.URL.Path, auth.MetadataPath)
		i := slices.IndexFunc(endpoints, func(path string) bool { return asked == "" || asked == path || asked == s.publicPath+path })
		if i < 0 {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		_ = json.MarshalWrite(w, auth.Describe(s.Config, endpoints[i], scopes)) // a client that has gone needs no answer
	}
	for _, method := range []string{"GET ", "OPTIONS "} {
		mux.HandleFunc(method+auth.MetadataPath, describe)
		mux.HandleFunc(method+auth.MetadataPath+"/", describe)
	}
}
