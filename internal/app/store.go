package app

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const readyPatience = 3 * time.Second

// Store returns the site's store.
func (s *Site) Store() *store.Store { return s.store }

// NewStore returns a config's store, for a command that needs no tools. The
// caller closes it.
func NewStore(cfg *config.Config, log *slog.Logger) *store.Store {
	return store.New(storeOptions(cfg, log))
}

func storeOptions(cfg *config.Config, log *slog.Logger) store.Options {
	return store.Options{Dir: string(cfg.State), URL: string(cfg.Store), Retention: cfg.Retention.Duration, Log: log}
}

func (s *Site) configureStore(context.Context) (err error) {
	options := storeOptions(s.Config, s.log)
	options.ReadOnly = s.app.options.ReadOnly
	if s.store, err = keep(s, options.Key(), func() (*store.Store, error) { return store.New(options), nil }); err != nil || options.ReadOnly {
		return err
	}
	s.jobs = s.store.Jobs(s.app.runJob)
	s.options.Ledger, s.options.Jobs = s.store, s.jobs
	s.options.SigningKey = func(ctx context.Context) ([]byte, error) { return s.store.Key(ctx, "tokens") }
	if s.mode == CGI {
		s.options.Limiter = s.store
	} else if options.URL != "" {
		s.options.Limiter = s.store.Leases()
	}
	if s.store.LeftBehind() {
		s.say("The store is PostgreSQL, but %s still holds a SQLite store. `madoguchi store move` brings its requests and keys over.",
			"保存先は PostgreSQL ですが、%s に SQLite のデータが残っています。`madoguchi store move` で依頼やキーを移せます。", options.Dir)
	}
	s.background(s.store, s.store.Work)
	s.afterReply(s.workIfDue)
	return nil
}

func (s *Site) workIfDue(ctx context.Context) {
	due, err := s.store.Due(ctx)
	if due {
		err = s.runDetached("work", "--once")
	}
	if err != nil {
		s.log.Error("background work was not done", "error", err)
	}
}

func (s *Site) mountStore(mux *http.ServeMux) {
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		ctx, cancel := context.WithTimeout(r.Context(), readyPatience)
		defer cancel()
		if s.store.Exists() && s.store.Ping(ctx) != nil {
			http.Error(w, "the store does not answer", http.StatusServiceUnavailable)
			return
		}
		http.Error(w, "ok", http.StatusOK)
	})
}
