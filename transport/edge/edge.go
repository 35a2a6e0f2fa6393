// Package edge holds what every HTTP transport does before and around a call:
// it checks Host and Origin, finds out who is calling, bounds the body, writes
// refusals, and runs the server.
package edge

import (
	"context"
	"net/netip"

	"github.com/madoguchi-mcp/madoguchi"
)

// Policy says whom an HTTP transport talks to. The zero value suits a server on
// this machine: loopback hosts and origins, and anonymous callers. Its fields
// must not change once it is in use.
type Policy struct {
	// PublicURL is the address under which the server is reached from outside,
	// as in "https://shop.example". Its host and origin are allowed.
	PublicURL string

	// Hosts are further names allowed in the Host header, without a port.
	// "*" allows any, for a program behind a web server that has chosen by name.
	Hosts []string

	// Origins are further sites whose pages may call, as in "https://app.example".
	// "*" allows any, except on a loopback host or when Authenticate is set.
	Origins []string

	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	// Nil means loopback, and an empty slice means none.
	TrustedProxies []netip.Prefix

	// Authenticate turns a bearer token into a caller. An error means 401,
	// unless it is a [madoguchi.Error] with another code. If it is nil, tokens
	// are ignored and every caller is anonymous.
	Authenticate func(ctx context.Context, token string) (madoguchi.Caller, error)

	// ResourceMetadata is the absolute URL of the RFC 9728 document that
	// challenges point to. It is empty when OAuth is off.
	ResourceMetadata string

	// Scopes are named in every challenge, after the one that the call needs.
	// A client asks its issuer for just what a challenge names.
	Scopes []string

	// ListedTools are listed over MCP to callers who may not use them yet, so
	// that a client can offer sign-in for one.
	ListedTools []string
}
