package app

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/cgi"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

// routes mounts every feature's paths, written as if the site were at the root.
// It runs at the first request that is not for /mcp.
func (s *Site) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, "ok\n") // a client that has gone needs no answer
	})
	for _, mount := range []func(*http.ServeMux){
		s.mountStore, s.mountAuth, s.mountTelemetry, s.mountAPI, s.mountWeb, s.mountDirectories,
	} {
		mount(mux)
	}
	return mux
}

// wrap puts middleware around every HTTP request. The last added is outermost.
func (s *Site) wrap(middleware func(http.Handler) http.Handler) {
	s.wrappers = append(s.wrappers, middleware)
}

func (s *Site) newEndpoint(policy *edge.Policy) http.Handler {
	return mcp.NewHandler(s.Live, mcp.Options{Policy: policy, JSONOnly: s.Mode == site.CGI})
}

func (s *Site) newHandler() http.Handler {
	endpoint := s.newEndpoint(&s.Policy)
	routes := sync.OnceValue(s.routes)
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp" || r.URL.Path == "/mcp/" {
			endpoint.ServeHTTP(w, r)
		} else {
			routes().ServeHTTP(w, r)
		}
	})
	for _, wrap := range s.wrappers {
		handler = wrap(handler)
	}
	return handler
}

// ServeHTTP answers with the current Site. A proxy may pass on the path of the
// public address, or take it off.
func (a *App) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s := a.Site()
	if s.publicPath != "" {
		route, _ := cgi.CutBase(r.URL.Path, s.publicPath)
		r = under(r, s.publicPath, route)
	}
	s.handler().ServeHTTP(w, r)
}

type basePathKey struct{}

// under returns r as a request for route, in a site that clients reach at base.
func under(r *http.Request, base, route string) *http.Request {
	r = r.WithContext(context.WithValue(r.Context(), basePathKey{}, base))
	address := *r.URL
	address.RawPath = strings.TrimPrefix(address.RawPath, base) // ignored unless it spells route
	address.Path = route
	r.URL = &address
	return r
}

// basePath is what links must put before a route: "", or a path such as "/ai".
func basePath(r *http.Request) string {
	base, _ := r.Context().Value(basePathKey{}).(string)
	return base
}

func pathOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		return u.Path
	}
	return ""
}
