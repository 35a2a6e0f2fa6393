package app

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/telemetry"
)

func (s *Site) addTelemetry(ctx context.Context) (err error) {
	entry := &s.Config.Telemetry
	if entry.Scraped() {
		s.metricsAccess, err = entry.Prometheus.Over(entry.Prometheus.Place, madoguchi.Access{Private: true, Scope: "metrics"})
	}
	// A process that lives for one call has no totals to report.
	if err != nil || entry.OTLP == nil && !entry.Scraped() || s.Mode != site.Serve && s.Mode != site.Stdio {
		return err
	}
	type recorderKey struct{ service, version, collector string } // totals outlive a reload
	key := recorderKey{service: s.options.Name, version: s.options.Version}
	if to := entry.OTLP; to != nil {
		key.collector = fmt.Sprint(to.Endpoint, to.Headers, to.Sample, to.Interval)
		s.wrap(telemetry.JoinTraces)
	}
	s.recorder, err = site.Keep(&s.Builder, key, func() (*telemetry.Recorder, error) {
		return telemetry.New(ctx, telemetry.Options{Service: key.service, Version: key.version, Instance: rand.Text(), Collector: entry.OTLP, Log: s.Log})
	})
	if err == nil {
		s.Server.Use(s.recorder.Middleware(s.Server))
	}
	return err
}

func (a *App) runJob(ctx context.Context, id string) error {
	if recorder := a.Site().recorder; recorder != nil {
		return recorder.RunJob(ctx, a.live, id)
	}
	return a.live.RunJob(ctx, id)
}

// mountTelemetry checks no Host, since a scraper calls each replica by its address.
func (s *Site) mountTelemetry(mux *http.ServeMux) {
	if s.recorder == nil || !s.Config.Telemetry.Scraped() {
		return
	}
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if refusal := s.refuseScrape(r); refusal != nil {
			http.Error(w, refusal.Message, s.Policy.Challenge(w.Header(), r, refusal))
			return
		}
		s.recorder.ServeHTTP(w, r)
	})
}

func (s *Site) refuseScrape(r *http.Request) *madoguchi.Error {
	listing := s.Server.Listing()
	if listing.Allows(&madoguchi.Caller{}, s.metricsAccess) {
		return nil
	}
	caller, refusal := s.Policy.Identify(r)
	if refusal == nil && listing.Allows(&caller, s.metricsAccess) {
		return nil
	}
	if refusal == nil && caller.ID != "" && s.metricsAccess.Scope != "" {
		refusal = madoguchi.Errorf(madoguchi.Forbidden, "These credentials lack the scope %q.", s.metricsAccess.Scope)
		refusal.Scope = s.metricsAccess.Scope
	}
	return s.Live.Refuse(r.Context(), &madoguchi.Request{Kind: madoguchi.Connect, Name: "metrics", Caller: caller, Transport: "http"}, refusal)
}
