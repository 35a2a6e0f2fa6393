package app

import (
	"io"
	"net/http"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/smoke"
)

// mountDirectories serves what directories and smoke ask of a live site.
func (s *Site) mountDirectories(mux *http.ServeMux) {
	mux.HandleFunc("GET "+smoke.DeploymentPath, s.serveDeployment)
	for _, proof := range s.Config.Publish.WellKnown() {
		mux.HandleFunc("GET "+proof.Path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			w.Header().Set("Cache-Control", "no-store")
			_, _ = io.WriteString(w, proof.Text) // a client that has gone needs no answer
		})
	}
}
