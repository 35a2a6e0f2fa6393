package auth

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// MetadataPath is where clients look for Metadata, with or without the
// resource's own path after it.
const MetadataPath = "/.well-known/oauth-protected-resource"

// Metadata tells a client where to get a token (RFC 9728).
type Metadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported,omitempty"`
	Methods  []string `json:"bearer_methods_supported"`
	Name     string   `json:"resource_name"`
}

// The paths of the MCP endpoint. At SignInPath an anonymous caller is always
// challenged. A client compares the metadata's resource with the very address
// that it was given, so each path is a resource, and an audience, of its own.
const (
	EndpointPath = "/mcp"
	SignInPath   = "/mcp/signin"
	// StaffPath is like SignInPath, but names only this server as the issuer. Clients
	// use the first that is named, which elsewhere is an outside one if there is any.
	StaffPath = "/mcp/staff"
)

// Endpoints returns the paths of the MCP endpoint that a config with OAuth has.
func Endpoints(cfg *config.Config) []string {
	if cfg.Auth.SignIn {
		return []string{EndpointPath, SignInPath, StaffPath}
	}
	return []string{EndpointPath, SignInPath}
}

// Resources returns what this server issues tokens for: the site, or one of its endpoints.
func Resources(cfg *config.Config) []string {
	return []string{cfg.URL, cfg.URL + EndpointPath, cfg.URL + SignInPath, cfg.URL + StaffPath}
}

// Describe returns the metadata of the endpoint at path, whose tools need these scopes.
func Describe(cfg *config.Config, path string, needed []string) Metadata {
	m := Metadata{Resource: cfg.URL + path, Methods: []string{"header"}, Name: cfg.Name}
	outside := cfg.Auth.Issuers
	if path == StaffPath {
		outside = nil
	}
	for _, entry := range outside {
		m.Issuers = append(m.Issuers, entry.URL)
		if entry.Has("scopes") {
			m.Scopes = append(m.Scopes, entry.Scopes...)
		} else {
			m.Scopes = append(m.Scopes, needed...)
		}
	}
	if cfg.Auth.SignIn {
		m.Issuers = append(m.Issuers, cfg.URL)
	}
	if len(outside) == 0 {
		m.Scopes = slices.Clone(needed)
	}
	slices.Sort(m.Scopes)
	m.Scopes = slices.Compact(m.Scopes)
	return m
}
