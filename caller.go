package madoguchi

import (
	"net/netip"
	"slices"
)

// AllScopes, among a caller's scopes, grants every scope.
const AllScopes = "*"

// Caller is who makes a call. The zero value is an anonymous network caller.
type Caller struct {
	// ID is the verified identity, unique across all ways of signing in.
	ID     string            `json:"id,omitzero"`
	Scopes []string          `json:"scopes,omitempty"`
	Claims map[string]string `json:"claims,omitempty"` // verified facts, such as "sub" and "email"

	// Outside marks an identity that the server's owner did not hand out, such
	// as a customer's account. Beyond what is public, it opens only what its
	// scopes name and what is marked [Access.OwnRecords].
	Outside bool `json:"outside,omitzero"`

	// Address counts toward rate limits and never grants access.
	Address netip.Addr `json:"-"`

	// Local marks whoever started the process (stdio, the command line), who
	// may use everything and is not rate limited.
	Local bool `json:"local,omitzero"`
}

// identity is what tokens and jobs are bound to. All anonymous callers share
// one, because a hosted assistant's address changes between calls.
func (c *Caller) identity() string {
	if c.Local && c.ID == "" {
		return "local"
	}
	return c.ID
}

func (c *Caller) hasScope(scope string) bool {
	return slices.Contains(c.Scopes, scope) || slices.Contains(c.Scopes, AllScopes)
}
