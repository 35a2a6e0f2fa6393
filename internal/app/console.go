package app

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

// configureConsole keeps the counts and the set-up link for as long as the store lasts.
func (s *Site) configureConsole(context.Context) error {
	type key struct{ store *store.Store }
	type lasting struct {
		activity  *activity.Recorder
		setupLink console.Link
	}
	kept, err := site.Keep(&s.Builder, key{s.Store}, func() (kept lasting, _ error) {
		kept.activity = activity.NewRecorder(s.Store, string(s.Config.State), s.Log)
		if s.Mode == site.Serve {
			kept.setupLink = console.NewLink(console.LinkLifetime)
		}
		return kept, nil
	})
	s.Activity, s.setupLink = kept.activity, kept.setupLink
	return err
}

func (s *Site) addConsole(context.Context) error {
	s.Server.Use(s.recordCalls)
	switch s.Mode {
	case site.Serve:
		s.Loop(s.setupLink, s.offerSetupLink)
		fallthrough
	case site.Stdio:
		s.Loop(s.Activity, s.Activity.Run)
	case site.CGI:
		// First, since it is the quickest, and the web server may end the process.
		s.Added.AfterReplies = slices.Insert(s.Added.AfterReplies, 0, s.journalActivity)
	case site.Command, site.Work: // the owner's own calls are not counted
	}
	return nil
}

// offerSetupLink prints the link that opens the console, unless it has a password.
// It waits for a store that is down, and makes none.
func (s *Site) offerSetupLink(ctx context.Context) {
	for ctx.Err() == nil {
		owner, err := account.In(s.Store).Named(ctx, account.Owner)
		if err == nil && owner == nil && s.Config.Store != "" { // the link may lead to another replica
			err = account.In(s.Store).Invite(ctx, s.setupLink.Invitation)
		}
		if err == nil {
			s.printConsoleAddress(owner != nil)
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
		s.app.print(s.Config.Language.Sprintf("The owner's console is at %s/admin", "管理画面: %s/admin", address))
		return
	}
	message := s.Config.Language.Pick(
		"To open the owner's console, choose its password at this link. It works once, within 24 hours:\n  ",
		"管理画面を使うには、次のリンクでパスワードを設定してください（24 時間以内に 1 回だけ有効）:\n  ") + s.setupLink.At(address)
	if address != local { // the url may not lead here yet
		message += s.Config.Language.Pick("\nor, on this machine:\n  ", "\nこのマシンで開く場合:\n  ") + s.setupLink.At(local)
	}
	s.app.print(message)
}

func (s *Site) mountConsole(mux *http.ServeMux, frame *web.Site) {
	console.Mount(mux, console.Options{
		Site: frame, Config: s.Config, Store: s.Store, Activity: s.Activity,
		OAuth: s.authServer(), ToolScopes: s.titlesByScope, Address: s.addressOf,
		Printed: s.setupLink.Invitation, ConfigProblem: s.app.ReloadError, Warnings: s.timedWorkWarnings,
	}, s.Added.Sections...)
}

// titlesByScope says what each scope opens.
func (s *Site) titlesByScope() map[string][]string {
	titles := map[string][]string{}
	for name, access := range s.accesses() {
		if tool := s.Server.Listing().Tool(name); tool != nil {
			name = cmp.Or(tool.Title, name)
		}
		if access.Scope != "" {
			titles[access.Scope] = append(titles[access.Scope], name)
		}
	}
	return titles
}
