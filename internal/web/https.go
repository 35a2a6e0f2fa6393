package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// redirectedMark ends the query of a request that has been sent to https once.
const redirectedMark = "via-https"

// requireHTTPS sends a request that came over plain HTTP to the same page at the
// public address.
//
// Behind a proxy that ends TLS, an encrypted request can look like a plain one,
// and redirecting it would never end. So the new address carries a mark, and a
// marked request is never sent to https again, whatever it looks like. Where it
// proves to be encrypted, one more redirect takes the mark out of the address bar.
func (s *Site) requireHTTPS(next http.Handler) http.Handler {
	if !strings.HasPrefix(s.Policy.PublicURL, "https://") {
		return next
	}
	redirect := func(w http.ResponseWriter, r *http.Request, query string) {
		page := url.URL{Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: query}
		http.Redirect(w, r, strings.TrimSuffix(s.Policy.PublicURL, "/")+page.RequestURI(), http.StatusPermanentRedirect)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, marked := strings.CutSuffix("&"+r.URL.RawQuery, "&"+redirectedMark)
		query = strings.TrimPrefix(query, "&")
		switch encrypted := isEncrypted(r); {
		case marked && encrypted:
			redirect(w, r, query)
		case marked:
			r = r.Clone(r.Context())
			r.URL.RawQuery = query
			next.ServeHTTP(w, r)
		case !encrypted && looksPlain(r):
			redirect(w, r, strings.TrimPrefix(query+"&"+redirectedMark, "&"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isEncrypted believes any sender, since a lie exposes only the liar's own request.
func isEncrypted(r *http.Request) bool {
	// Browsers send this header only over https, or to their own machine.
	browserSaysSo := r.Header.Get("Sec-Fetch-Mode") != ""
	return r.TLS != nil || forwardedScheme(r) == "https" || browserSaysSo
}

// looksPlain is false for a trial on this machine, and for a request of which a
// proxy on this machine has told nothing.
func looksPlain(r *http.Request) bool {
	if forwardedScheme(r) == "http" {
		return true
	}
	if config.IsLoopback(&url.URL{Host: r.Host}) {
		return false
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // an unknown peer is not loopback
	webServerSaysSo := r.URL.Scheme == "http"    // only CGI gives a scheme
	fromBrowser := r.Header.Get("Upgrade-Insecure-Requests") != ""
	return webServerSaysSo || fromBrowser || !peer.Addr().IsLoopback()
}

// forwardedScheme returns what the proxy nearest to the visitor says, or "".
func forwardedScheme(r *http.Request) string {
	first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	return strings.ToLower(strings.TrimSpace(first))
}
