package app

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const readyTimeout = 3 * time.Second

// NewStore returns a config's store, for a command that needs no tools. The
// caller closes it.
func NewStore(cfg *config.Config, log *slog.Logger) *store.Store {
	options := storeOptions(cfg, log)
	options.ReadAnyway = true
	return store.New(options)
}

func storeOptions(cfg *config.Config, log *slog.Logger) store.Options {
	return store.Options{
		Dir: string(cfg.State), URL: string(cfg.Store), Retention: cfg.Retention.Duration, Log: log, Parts: storeParts(),
		Language: cfg.Language,
	}
}

func (s *Site) configureStore(context.Context) (err error) {
	options := storeOptions(s.Config, s.Log)
	options.ReadOnly = s.ReadOnly
	s.Store, err = site.Keep(&s.Builder, options.Key(), func() (*store.Store, error) { return store.New(options), nil })
	if err != nil || options.ReadOnly {
		return err
	}
	s.jobs = s.Store.Jobs(s.app.runJob)
	s.options.Ledger, s.options.Jobs = s.Store, s.jobs
	s.options.SigningKey = func(ctx context.Context) ([]byte, error) { return s.Store.Key(ctx, "tokens") }
	if s.Mode == site.CGI {
		s.options.Limiter = s.Store
	} else if options.URL != "" {
		s.options.Limiter = s.Store.Leases()
	}
	if s.Store.LeftBehind() {
		s.Notice("The store is PostgreSQL, but %s still holds a SQLite store. `madoguchi store move` brings its requests and keys over.",
			"保存先は PostgreSQL ですが、%s に SQLite のデータが残っています。`madoguchi store move` で依頼やキーを移せます。", options.Dir)
	}
	s.Loop(s.Store, s.Store.Work)
	s.AfterReply(s.workIfDue)
	s.Health(s.examineTimedWork)
	return nil
}

func (s *Site) mountStore(mux *http.ServeMux) {
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		if s.Store.Exists() && s.Store.Ping(ctx) != nil {
			http.Error(w, "the store does not answer", http.StatusServiceUnavailable)
			return
		}
		http.Error(w, "ok", http.StatusOK)
	})
}
