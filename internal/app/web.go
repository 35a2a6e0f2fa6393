package app

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

func (s *Site) configureWeb(ctx context.Context) error {
	s.options.ConfirmationLink = s.confirmationLink
	s.wrap(s.rememberAddress)
	return s.configureConsole(ctx)
}

// checkPages runs once every tool is there. Under CGI and at the command line, a
// missing document fails only its own page.
func (s *Site) checkPages(context.Context) error {
	s.Health(s.examineDocuments)
	var problems []error
	settings := s.Config.Pages
	for name := range settings.Intro {
		if listing := s.Server.Listing(); listing.Tool(name) == nil && !slices.Contains(s.Added.Tools, name) {
			problems = append(problems, settings.At("intro").At(name).Unknown("tool", "ツール", name, listing.ToolNames()))
		}
	}
	if settings.Logo != "" && s.Mode == site.Serve {
		_, err := os.Stat(string(settings.Logo))
		problems = append(problems, settings.At("logo").Wrap(err))
	}
	for _, document := range s.documents() {
		if document.File != "" && s.Mode == site.Serve {
			s.Watch(document.File)
			_, err := document.Read()
			problems = append(problems, settings.At(document.Route[1:]).Wrap(err))
		}
	}
	return errors.Join(problems...)
}

func (s *Site) mountWeb(mux *http.ServeMux) {
	cfg := s.Config
	frame := &web.Site{Title: cmp.Or(cfg.Title, cfg.Name), Language: cfg.Language, Policy: &s.Policy, Log: s.Log, Base: basePath}
	if cfg.Private { // MCP does not tell a stranger its name either
		frame.Title = "madoguchi"
	} else {
		frame.Logo, frame.Color = string(cfg.Pages.Logo), web.Color(cfg.Pages.Color)
	}
	options := pages.Options{
		Site: frame, Server: s.app.Server(), Name: cfg.Name, Description: cfg.Description, Address: s.addressOf,
		Intros: cfg.Pages.Intro, Documents: s.documents(),
	}
	options.Views = pages.Views{Tools: map[string]pages.View{}, Categories: map[string]pages.View{}}
	for _, add := range s.Added.Pages {
		add(options.Views)
	}
	for _, mount := range s.Added.Routes {
		mount(mux, frame)
	}
	if !cfg.Pages.Off() {
		for _, document := range options.Documents {
			frame.Footer = append(frame.Footer, web.Link{Text: document.Title, To: document.Route})
		}
		if cfg.Auth.SignIn {
			options.SignIn = &pages.SignIn{Visitor: s.visitor, Link: console.SignInLink}
			frame.Footer = append(frame.Footer, web.Link{Text: cfg.Language.Pick("For staff", "スタッフの方"), To: console.HomeRoute})
		}
		pages.Mount(mux, options)
	}
	pages.MountLinks(mux, options, s.pendingCall)
	frame.MountAssets(mux)
	mux.Handle("/", frame.Guard(http.HandlerFunc(frame.NotFound)))
	s.mountConsole(mux, frame)
}

// visitor returns the member of staff whose browser sent r, if any.
func (s *Site) visitor(r *http.Request) (caller madoguchi.Caller, formToken string, err error) {
	session, err := console.SessionOf(r, s.Config, s.Store)
	if session == nil {
		return caller, "", err
	}
	return session.Account.Caller(&s.Config.Auth), session.FormToken(), nil
}

func (s *Site) documents() []pages.Document {
	return slices.DeleteFunc([]pages.Document{
		{Route: "/privacy", Title: s.Config.Language.Pick("Privacy policy", "プライバシーポリシー"), Document: s.Config.Pages.Privacy},
		{Route: "/terms", Title: s.Config.Language.Pick("Terms of use", "利用規約"), Document: s.Config.Pages.Terms},
	}, func(d pages.Document) bool { return d.Document == config.Document{} })
}

// addressOf returns the site's public address: the config's, or else the one that r came to.
func (s *Site) addressOf(r *http.Request) string {
	if s.Config.URL != "" {
		return s.Config.URL
	}
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host + basePath(r)
	}
	return "http://" + r.Host + basePath(r)
}

// rememberAddress lets a site without `url` make links. Other sites
// pay nothing for it.
func (s *Site) rememberAddress(next http.Handler) http.Handler {
	confirmsByLink := func(t *madoguchi.ToolInfo) bool { return t.ConfirmByLink }
	if s.Config.URL != "" || !s.Added.MakesLinks && !slices.ContainsFunc(s.Server.Listing().Tools, confirmsByLink) {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(site.WithAddress(r.Context(), s.addressOf(r))))
	})
}

func (s *Site) confirmationLink(ctx context.Context, pending madoguchi.Pending) (string, error) {
	address := s.Address(ctx)
	if address == "" {
		return "", s.Config.Language.Errorf(madoguchi.Unavailable,
			"Nothing was done: this tool is confirmed on a web page, and the server has none. Its owner must set `url` in the config, and serve it there.",
			"何も行っていません。このツールはウェブページでの確認が必要ですが、そのアドレスがありません。運営者が設定の `url` を指定し、そこでサーバーを動かす必要があります。")
	}
	credential, err := auth.Standing(ctx, s.Config, s.Store, &pending.Caller)
	if err != nil {
		return "", err
	}
	secret, err := s.Store.AddLink(ctx, store.LinkedCall{Pending: pending, Credential: credential})
	return address + pages.LinkPath + secret, err
}

// pendingCall returns the call behind a link, or nil. A link ends with the key
// that asked for it.
func (s *Site) pendingCall(ctx context.Context, secret string) (*madoguchi.Pending, error) {
	pending, err := s.Store.Link(ctx, secret)
	if pending == nil || err != nil {
		return nil, err
	}
	standing, err := auth.Standing(ctx, s.Config, s.Store, &pending.Caller)
	if standing == "" || standing != pending.Credential {
		return nil, err
	}
	return &pending.Pending, nil
}
