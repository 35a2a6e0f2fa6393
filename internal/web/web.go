// Package web is what the public pages and the owner's console share: the page
// frame, the stylesheet, the headers that protect a page, and templates in two
// languages. Nothing is read or parsed before its first use, because every CGI
// request is a new process.
package web

import (
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// Site is what every page of one server has in common. Its fields must not
// change once it is in use.
type Site struct {
	Title    string
	Language madoguchi.Language
	Footer   []Link
	Contact  Contact
	Logo     string // a file, or ""
	Color    Color
	Policy   *edge.Policy
	Log      *slog.Logger
	// Base returns what links must put before a route: "", or a path such as "/ai".
	Base func(*http.Request) string
	// Describe returns the schema.org data of a page that search engines may list,
	// or nil. It is given the page's Subject, and may itself be nil.
	Describe func(r *http.Request, subject any) any

	parsed sync.Map // templateKey → *template.Template
	assets sync.Map // name → *asset
}

// Contact is how to reach the shop. Any part may be empty.
type Contact struct{ Phone, Email, Address string }

// Dial returns a link that calls the first number in Phone.
func (c Contact) Dial() template.URL {
	var number strings.Builder
	for _, r := range fold.Plain(c.Phone) {
		if '0' <= r && r <= '9' || r == '+' {
			number.WriteRune(r)
		} else if number.Len() >= len("0312345678") && r != '-' {
			break
		}
	}
	return template.URL("tel:" + number.String()) //nolint:gosec // it holds only digits and +
}

// Link is an entry of the navigation or the footer.
type Link struct {
	Text    string
	To      string // a route such as "/admin", or a whole address
	Icon    string
	Count   int // shown as a badge, unless 0
	Current bool
}

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// AllowPictures lets the page that is being answered load pictures from some origins.
func AllowPictures(w http.ResponseWriter, origins []string) {
	const name, own = "Content-Security-Policy", "img-src 'self'"
	if len(origins) > 0 {
		w.Header().Set(name, strings.Replace(w.Header().Get(name), own, own+" "+strings.Join(origins, " "), 1))
	}
}

// Guard puts the protective headers on every reply of next, turns away unknown
// hosts and posts from other sites, and redirects to https if the public address
// has it. Replies are no-store unless next says otherwise.
func (s *Site) Guard(next http.Handler) http.Handler {
	next = s.requireHTTPS(next)
	origins := http.NewCrossOriginProtection()
	if public, err := url.Parse(s.Policy.PublicURL); err == nil && public.Host != "" {
		// A proxy may have replaced Host, which is all that an old browser's Origin is compared with.
		_ = origins.AddTrustedOrigin(public.Scheme + "://" + public.Host) // it has a scheme, a host and no path
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin") // an address may hold a link's secret
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch {
		case !s.Policy.AllowsHost(r): // plain, since the frame would tell a stranger's page our name
			http.Error(w, s.Language.Pick(
				"This server does not answer to that address. Set `url` in its config to the address that people use.",
				"このアドレスでは表示できません。設定の `url` に、実際に使うアドレスを指定してください。"), http.StatusForbidden)
		case origins.Check(r) != nil:
			s.Fail(w, r, http.StatusForbidden, s.Language.Pick(
				"This form came from another site, so nothing was done. Open the page here and try again.",
				"別のサイトから送信されたため、何も行っていません。このサイトのページを開いて、やり直してください。"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// Redirect sends the browser on to a route, with a GET.
func (s *Site) Redirect(w http.ResponseWriter, r *http.Request, route string) {
	http.Redirect(w, r, s.Base(r)+route, http.StatusSeeOther)
}

// Fail answers with a page that says only what went wrong.
func (s *Site) Fail(w http.ResponseWriter, r *http.Request, status int, message string) {
	title := s.Language.Pick("That did not work", "処理できませんでした")
	if status == http.StatusNotFound {
		title = s.Language.Pick("Page not found", "ページが見つかりません")
	}
	s.Tell(w, r, status, title, message)
}

// Tell is Fail with a title of the caller's.
func (s *Site) Tell(w http.ResponseWriter, r *http.Request, status int, title, message string) {
	s.Templates(frame, nil).Render(w, r, "message", Page{Status: status, Title: title, Data: struct{ Title, Text string }{title, message}})
}

// NotFound answers for a page that does not exist, or that the visitor may not know of.
func (s *Site) NotFound(w http.ResponseWriter, r *http.Request) {
	s.Fail(w, r, http.StatusNotFound, s.Language.Pick(
		"There is nothing at this address. It may be mistyped, or out of date.",
		"このアドレスのページはありません。入力の誤りか、古いリンクの可能性があります。"))
}
