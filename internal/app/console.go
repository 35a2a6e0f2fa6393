package app

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog/overlay"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

// consolePart lasts as long as the store does.
type consolePart struct {
	overlay   *overlay.Mirror
	activity  *activity.Recorder
	setupLink console.Link // for serve to print while there is no password
}

type consoleKey struct{ store *store.Store }

func (s *Site) configureConsole(context.Context) (err error) {
	s.consolePart, err = keep(s, consoleKey{s.store}, func() (consolePart, error) {
		part := consolePart{
			overlay:  overlay.NewMirror(s.store, string(s.Config.State), s.log),
			activity: activity.NewRecorder(s.store, string(s.Config.State), s.log),
		}
		if s.mode == Serve {
			part.setupLink = console.NewLink(console.LinkLifetime)
		}
		return part, nil
	})
	return err
}

func (s *Site) addConsole(context.Context) error {
	s.server.Use(s.recordCalls)
	if len(s.Config.Catalogs) > 0 {
		s.background(s.overlay, s.overlay.Follow)
	}
	switch s.mode {
	case Serve:
		s.background(s.setupLink, s.offerSetupLink)
		fallthrough
	case Stdio:
		s.background(s.activity, s.activity.Run)
	case CGI:
		// First, since it is the quickest, and the web server may end the process.
		s.afterReplies = slices.Insert(s.afterReplies, 0, s.jotActivity)
	case Command, Work: // the owner's own calls are not counted
	}
	return nil
}

// connectConsole lays the owner's uploads and aliases over a catalog, and collects its misses.
func (s *Site) connectConsole(entry *config.Catalog, options *catalog.Options) {
	layer := s.overlay.Layer(entry.Key)
	options.Aliases = layer.Aliases
	if entry.File != "" {
		options.Upload = layer
	}
	options.OnMiss = func(_ context.Context, query string) {
		if s.Config.ExpectsMiss(query) { // smoke asks this, not a customer
			return
		}
		if tool := s.app.live.Listing().Tool(entry.SearchTool()); tool == nil || tool.Log != madoguchi.LogValues {
			query = ""
		}
		s.activity.Miss(entry.Key, query)
	}
}

// offerSetupLink prints the link that opens the console, unless it has a password.
// It waits for a store that is down, and makes none.
func (s *Site) offerSetupLink(ctx context.Context) {
	for ctx.Err() == nil {
		hash, err := s.store.PasswordHash(ctx)
		if err == nil && hash == "" && s.Config.Store != "" { // the link may lead to another replica
			err = s.store.AddInvitation(ctx, s.setupLink.Invitation)
		}
		if err == nil {
			s.printConsoleAddress(hash != "")
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(5 * time.Second):
		}
	}
}

func (s *Site) printConsoleAddress(hasPassword bool) {
	local := strings.NewReplacer("//[::]:", "//127.0.0.1:", "//0.0.0.0:", "//127.0.0.1:").Replace(s.app.address) + s.publicPath
	address := cmp.Or(s.Config.URL, local)
	if hasPassword {
		s.app.print(fmt.Sprintf(s.pick("The owner's console is at %s/admin", "管理画面: %s/admin"), address))
		return
	}
	message := s.pick(
		"To open the owner's console, choose its password at this link. It works once, within 24 hours:\n  ",
		"管理画面を使うには、次のリンクでパスワードを設定してください（24 時間以内に 1 回だけ有効）:\n  ") + s.setupLink.At(address)
	if address != local { // the url may not lead here yet
		message += s.pick("\nor, on this machine:\n  ", "\nこのマシンで開く場合:\n  ") + s.setupLink.At(local)
	}
	s.app.print(message)
}

func (s *Site) mountConsole(mux *http.ServeMux, site *web.Site) {
	console.Mount(mux, console.Options{
		Site: site, Config: s.Config, Store: s.store, Desk: s.desk, Catalogs: s.catalogs, Overlay: s.overlay, Activity: s.activity,
		Printed: s.setupLink.Invitation, ConfigProblem: s.app.ReloadError,
	})
}
