package edge

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Admit checks Host and Origin, which keeps other sites' pages out (also by DNS
// rebinding), sets the CORS headers, and answers OPTIONS. Methods is the Allow
// header, as in "POST, OPTIONS". If it returns false, it has written the reply.
func (p *Policy) Admit(w http.ResponseWriter, r *http.Request, methods string) bool {
	host := hostName(r.Host)
	if !p.allowsHost(r, host) {
		http.Error(w, "This server does not answer to that Host. "+
			"Set its public URL to the address that clients use.", http.StatusForbidden)
		return false
	}
	header := w.Header()
	if origins, sent := r.Header["Origin"]; sent {
		header.Add("Vary", "Origin")
		if len(origins) != 1 || !p.allowsOrigin(r, host, origins[0]) {
			http.Error(w, "Pages of that Origin may not call this server. "+
				"Add it to the allowed origins.", http.StatusForbidden)
			return false
		}
		header.Set("Access-Control-Allow-Origin", origins[0])
		header.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After")
	} else if r.Method != http.MethodPost { // caches keep no replies to POST
		header.Add("Vary", "Origin")
	}
	if r.Method == http.MethodOptions {
		answerPreflight(w, r, methods)
		return false
	}
	return true
}

func answerPreflight(w http.ResponseWriter, r *http.Request, methods string) {
	header := w.Header()
	header.Set("Allow", methods)
	if header.Get("Access-Control-Allow-Origin") != "" {
		// Echoed, because names such as Mcp-Param-* cannot be listed in advance.
		names := strings.Join(r.Header.Values("Access-Control-Request-Headers"), ", ")
		if names == "" {
			names = "Content-Type, Accept, Authorization, MCP-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id"
		}
		header.Set("Access-Control-Allow-Headers", names)
		header.Set("Access-Control-Allow-Methods", methods)
		header.Set("Access-Control-Max-Age", "600")
		header.Add("Vary", "Access-Control-Request-Headers")
	}
	w.WriteHeader(http.StatusNoContent)
}

// AllowsHost is the Host check of [Policy.Admit] alone, for pages, which are
// open to no other origin.
func (p *Policy) AllowsHost(r *http.Request) bool { return p.allowsHost(r, hostName(r.Host)) }

func (p *Policy) allowsHost(r *http.Request, host string) bool {
	if isLoopback(host) {
		return true
	}
	if public, err := url.Parse(p.PublicURL); err == nil && host != "" && strings.EqualFold(host, public.Hostname()) {
		return true
	}
	// The address that the connection reached is no name, so it cannot be rebound.
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && host == hostName(local.String()) {
		return true
	}
	return slices.ContainsFunc(p.Hosts, func(h string) bool { return h == "*" || strings.EqualFold(h, host) })
}

func (p *Policy) allowsOrigin(r *http.Request, host, origin string) bool {
	if slices.Contains(p.Origins, "*") && !isLoopback(host) && p.Authenticate == nil {
		return true
	}
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" {
		return false
	}
	same := func(allowed string) bool { return sameOrigin(u, allowed) }
	if same(p.PublicURL) || slices.ContainsFunc(p.Origins, same) {
		return true
	}
	if isLoopback(host) {
		return isLoopback(u.Hostname())
	}
	// Without a public URL, the server's own pages are known by the host alone.
	return p.PublicURL == "" && strings.EqualFold(u.Host, r.Host)
}

func sameOrigin(origin *url.URL, other string) bool {
	u, err := url.Parse(other)
	if err != nil {
		return false
	}
	return u.Scheme == origin.Scheme && strings.EqualFold(u.Hostname(), origin.Hostname()) && port(u) == port(origin)
}

func port(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "https":
		return "443"
	}
	return "80"
}

func hostName(hostPort string) string { return (&url.URL{Host: hostPort}).Hostname() }

func isLoopback(host string) bool {
	if host == "127.0.0.1" || strings.EqualFold(host, "localhost") {
		return true
	}
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback()
}
