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
)

// Describe returns the metadata of the endpoint at path, whose tools need these scopes.
func Describe(cfg *config.Config, path string, needed []string) Metadata {
	m := Metadata{Resource: cfg.URL + path, Methods: []string{"header"}, Name: cfg.Name}
	for _, entry := range cfg.Auth.Issuers {
		m.Issuers = append(m.Issuers, entry.URL)
		if entry.Has("scopes") {
			m.Scopes = append(m.Scopes, entry.Scopes...)
		} else {
			m.Scopes = append(m.Scopes, needed...)
		}
	}
	slices.Sort(m.Scopes)
	m.Scopes = slices.Compact(m.Scopes)
	return m
}
