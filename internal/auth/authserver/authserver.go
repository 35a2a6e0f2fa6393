// Package authserver is the OAuth authorization server of `auth: {signin: true}`.
//
// It has one flow: a public client gets an authorization code, with PKCE, and
// exchanges it for an opaque access token and a rotating refresh token. A client is
// known by a document at its https address (document.go), or by registering
// (client.go). The console signs the person in and asks for consent, between
// [Server.Read] and [Server.Approve]. The account package keeps the codes and tokens.
//
// Nothing that a stranger sends is stored, or makes this package use the network.
package authserver

import (
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// The paths that others need to know.
const (
	// MetadataPath is where clients look first, with the issuer's own path after it (RFC 8414).
	MetadataPath  = "/.well-known/oauth-authorization-server"
	AuthorizePath = "/admin/authorize" // the console's page of consent
	TokenPath     = "/oauth/token"     //nolint:gosec // a path
	RegisterPath  = "/oauth/register"
)

const (
	revokePath = "/oauth/revoke"
	openIDPath = "/.well-known/openid-configuration"
	keysPath   = "/oauth/keys"

	maxBody = 16 << 10
)

// Server serves one reading of the config. Its issuer is the config's url.
type Server struct {
	cfg      *config.Config
	store    *store.Store
	accounts account.Accounts
	scopes   []string
	log      *slog.Logger
	fetcher  *http.Client // of clients' documents
}

// New returns a server for a site whose tools need these scopes.
func New(cfg *config.Config, st *store.Store, scopes []string, log *slog.Logger) *Server {
	scopes = slices.Compact(slices.Sorted(slices.Values(scopes)))
	return &Server{cfg: cfg, store: st, accounts: account.In(st), scopes: scopes, log: log, fetcher: publicClient()}
}

// Metadata is how the server describes itself (RFC 8414).
type Metadata struct {
	Issuer    string `json:"issuer"`
	Authorize string `json:"authorization_endpoint"`
	Token     string `json:"token_endpoint"`
	Register  string `json:"registration_endpoint"`
	Revoke    string `json:"revocation_endpoint"`

	Scopes           []string `json:"scopes_supported,omitempty"`
	ResponseTypes    []string `json:"response_types_supported"`
	ResponseModes    []string `json:"response_modes_supported"`
	Grants           []string `json:"grant_types_supported"`
	ChallengeMethods []string `json:"code_challenge_methods_supported"`
	TokenAuth        []string `json:"token_endpoint_auth_methods_supported"`
	RevokeAuth       []string `json:"revocation_endpoint_auth_methods_supported"`
	ClientDocuments  bool     `json:"client_id_metadata_document_supported"`
	NamesIssuer      bool     `json:"authorization_response_iss_parameter_supported"`

	// Clients insist on these in a document at OpenID's address.
	Keys         string   `json:"jwks_uri,omitzero"`
	SubjectTypes []string `json:"subject_types_supported,omitzero"`
	IDTokenAlgs  []string `json:"id_token_signing_alg_values_supported,omitzero"`
}

func (s *Server) metadata() Metadata {
	issuer := s.cfg.URL
	return Metadata{
		Issuer: issuer, Authorize: issuer + AuthorizePath, Token: issuer + TokenPath,
		Register: issuer + RegisterPath, Revoke: issuer + revokePath,
		Scopes: s.scopes, ResponseTypes: []string{"code"}, ResponseModes: []string{"query"},
		Grants: grantTypes(), ChallengeMethods: []string{"S256"},
		TokenAuth: []string{"none"}, RevokeAuth: []string{"none"}, ClientDocuments: true, NamesIssuer: true,
	}
}

func grantTypes() []string { return []string{"authorization_code", "refresh_token"} }

// Mount adds every endpoint but AuthorizePath. publicPath is the path of the config's url.
func (s *Server) Mount(mux *http.ServeMux, publicPath string) {
	s.handle(mux, "POST", TokenPath, http.StatusOK, s.exchange)
	s.handle(mux, "POST", revokePath, http.StatusOK, s.revoke)
	s.handle(mux, "POST", RegisterPath, http.StatusCreated, register)
	describe := func(r *http.Request) (any, error) {
		if asked := strings.TrimPrefix(r.URL.Path, MetadataPath); asked != "" && asked != publicPath {
			return nil, &Error{Code: "not_found", Description: "no issuer has this path", status: http.StatusNotFound}
		}
		return s.metadata(), nil
	}
	s.handle(mux, "GET", MetadataPath, http.StatusOK, describe)
	s.handle(mux, "GET", MetadataPath+"/", http.StatusOK, describe)
	if publicPath == "" {
		return
	}
	// Of the addresses that clients try, only OpenID's lies inside a sub-path. With it,
	// a proxy need pass on nothing else.
	s.handle(mux, "GET", openIDPath, http.StatusOK, func(*http.Request) (any, error) {
		m := s.metadata()
		m.Keys, m.SubjectTypes, m.IDTokenAlgs = m.Issuer+keysPath, []string{"public"}, []string{}
		return m, nil
	})
	s.handle(mux, "GET", keysPath, http.StatusOK, func(*http.Request) (any, error) {
		return map[string][]string{"keys": {}}, nil
	})
}

// An Error is a refusal as OAuth spells it. Its description is for a client's
// developer, and OAuth allows it only ASCII.
type Error struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
	status      int    // 0 means 400
}

func (e *Error) Error() string { return e.Code + ": " + e.Description }

func refuse(code, description string) *Error { return &Error{Code: code, Description: description} }

// handle adds an endpoint that answers in JSON. Any page may call it, since it reads no cookie.
func (s *Server) handle(mux *http.ServeMux, method, path string, success int, answer func(*http.Request) (any, error)) {
	handler := func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Access-Control-Allow-Headers", "*, Authorization")
		header.Set("Cache-Control", "no-store")
		if r.Method == http.MethodOptions {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		status := success
		reply, err := answer(r)
		if err != nil {
			refusal := s.refusal(r, err)
			reply, status = refusal, max(refusal.status, http.StatusBadRequest)
		}
		header.Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.MarshalWrite(w, reply) // a client that has gone needs no answer
	}
	mux.HandleFunc(method+" "+path, handler)
	mux.HandleFunc("OPTIONS "+path, handler)
}

// resource returns the one spelling of a resource indicator (RFC 8707), which must
// name this site. None means the whole site.
func (s *Server) resource(indicator string) (string, *Error) {
	if indicator == "" {
		return s.cfg.URL, nil
	}
	indicator = strings.TrimSuffix(strings.TrimSuffix(indicator, "?signin"), "/")
	for _, resource := range auth.Resources(s.cfg) {
		if sameAddress(resource, indicator) {
			return resource, nil
		}
	}
	return "", refuse("invalid_target", "resource must be the address of this server's MCP endpoint")
}

// sameAddress lets only the case of the scheme and of the host differ.
func sameAddress(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && strings.EqualFold(a, b) && first.Path == second.Path
}

// repeated refuses a parameter that is given twice, since two readers might each take another.
func repeated(values url.Values) *Error {
	for _, given := range values {
		if len(given) > 1 {
			return refuse("invalid_request", "a parameter is given more than once")
		}
	}
	return nil
}
