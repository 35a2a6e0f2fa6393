package console

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// A Visit is one request to the console.
type Visit struct {
	*console
	W     http.ResponseWriter
	R     *http.Request
	Ctx   context.Context
	Actor store.Actor // who the audit trail names for what this visit does

	templates *web.Templates // of the section that answers
	session   *Session       // nil for a stranger
}

var (
	// ErrAnswered ends a visit that has been answered already.
	ErrAnswered = errors.New("answered")
	// ErrNotFound ends a visit with the page for a wrong address.
	ErrNotFound = errors.New("not found")
)

// A refusal is an error whose text is for whoever is visiting.
type refusal struct {
	status int
	text   string
}

func (r *refusal) Error() string { return r.text }

// Refuse returns an error that the visitor reads. Any other error is logged.
func (v *Visit) Refuse(status int, en, ja string, args ...any) error {
	return &refusal{status, v.Language.Sprintf(en, ja, args...)}
}

// handle takes each request through steps, until one fails.
func (c *console) handle(templates *web.Templates, steps ...Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &Visit{console: c, W: w, R: r, Ctx: r.Context(), templates: templates}
		for _, step := range steps {
			if err := step(v); err != nil {
				v.fail(err)
				return
			}
		}
	})
}

func (v *Visit) fail(err error) {
	refused, isRefusal := errors.AsType[*refusal](err)
	switch {
	case errors.Is(err, ErrAnswered):
		return
	case errors.Is(err, ErrNotFound):
		v.Site.NotFound(v.W, v.R)
		return
	case !isRefusal:
		v.Site.Log.Error("a console page failed", "route", v.R.Pattern, "error", err)
		refused = &refusal{http.StatusServiceUnavailable, v.Language.Pick(
			"The server could not do this. Try again in a moment.", "処理できませんでした。しばらくしてからもう一度お試しください。")}
		if v.seesServer() { // the cause may name paths
			refused.text += "\n" + err.Error()
		}
	}
	v.templates = v.frame
	v.show("failed", web.Page{Status: refused.status, Title: v.Language.Pick("That did not work", "処理できませんでした"), Data: refused.text})
}

// maxForm bounds every post but an upload.
const maxForm = 128 << 10

func (v *Visit) readForm() error {
	v.R.Body = http.MaxBytesReader(v.W, v.R.Body, maxForm)
	err := v.R.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return v.Refuse(http.StatusRequestEntityTooLarge, "That is too long. Go back and shorten it.", "入力が長すぎます。前の画面に戻って短くしてください。")
	}
	unreadable := err != nil || !Storable(v.R.URL.Path)
	for _, values := range v.R.Form {
		unreadable = unreadable || !Storable(strings.Join(values, " "))
	}
	if unreadable {
		return v.Refuse(http.StatusBadRequest, "The form could not be read. Go back and try again.", "入力を読み取れませんでした。前の画面に戻ってやり直してください。")
	}
	return nil
}

// Storable reports whether both SQLite and PostgreSQL take text.
func Storable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

// Value returns a member of the form or of the query string.
func (v *Visit) Value(name string) string { return v.R.Form.Get(name) }

// Done sends the browser to a page, which then says what was done; see
// [Section.Templates].
func (v *Visit) Done(route, what string) error {
	if what != "" {
		route += "?done=" + what
	}
	v.Site.Redirect(v.W, v.R, route)
	return nil
}

// A view is the dot of every page.
type view struct {
	Token    string // proves that a form is this session's
	Done     string
	Page     any
	Warnings []*check.Finding
}

// tabs returns those that the visitor may open, the home page's first.
func (v *Visit) tabs() (tabs []Tab) {
	for _, section := range v.sections {
		if !v.may(section.scope()) {
			continue
		}
		for _, tab := range section.Tabs {
			position := len(tabs)
			if tab.Route == HomeRoute {
				position = 0
			}
			tabs = slices.Insert(tabs, position, tab)
		}
	}
	return tabs
}

// Render shows the named template, with the tab that has a route marked as current.
func (v *Visit) Render(route, name string, page web.Page) (err error) {
	for _, tab := range v.tabs() {
		link := web.Link{Text: tab.Title.In(v.Language), To: tab.Route, Icon: tab.Icon, Current: tab.Route == route}
		if tab.Count != nil {
			if link.Count, err = tab.Count(v.Ctx); err != nil {
				return err
			}
		}
		page.Nav = append(page.Nav, link)
	}
	v.show(name, page)
	return nil
}

// seesServer reports whether the visitor is told of the server's own troubles.
func (v *Visit) seesServer() bool { return v.session != nil && v.may(madoguchi.AllScopes) }

// RenderPart answers with one part of the named template, for a script to put in place.
func (v *Visit) RenderPart(name, part string, data any) {
	v.templates.RenderPart(v.W, v.R, name, part, web.Page{Data: view{Page: data}})
}

func (v *Visit) show(name string, page web.Page) {
	dot := view{Done: v.R.URL.Query().Get("done"), Page: page.Data}
	if v.session != nil {
		dot.Token = v.session.FormToken()
	}
	if v.seesServer() {
		dot.Warnings = v.Warnings(v.Ctx)
	}
	page.Data = dot
	v.templates.Render(v.W, v.R, name, page)
}

// A Pager is the numbers of the pages before and after one, or 0 where there is none.
type Pager struct{ Previous, Next int }

// Page returns where the page asked for starts, in a list of total rows.
func (v *Visit) Page(total, size int) (offset int, p Pager) {
	last := max((total+size-1)/size, 1)
	number, _ := strconv.Atoi(v.Value("page"))
	number = min(max(number, 1), last)
	if p.Previous = number - 1; number < last {
		p.Next = number + 1
	}
	return (number - 1) * size, p
}

// MaxUpload bounds an uploaded file.
const MaxUpload = 32 << 20

// uploadTimeout is for a large file on a phone's connection.
const uploadTimeout = 5 * time.Minute

// readUpload keeps the form in memory: a price file has private columns, and a
// shared host's temporary folder is everybody's.
func (v *Visit) readUpload() error {
	_ = http.NewResponseController(v.W).SetReadDeadline(time.Now().Add(uploadTimeout)) // CGI has no deadline
	v.R.Body = http.MaxBytesReader(v.W, v.R.Body, MaxUpload+maxForm)
	err := v.R.ParseMultipartForm(MaxUpload + maxForm)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return v.Refuse(http.StatusRequestEntityTooLarge,
			"The file is larger than %d MB, so nothing was changed. Take pictures and unused sheets out of it, or save it as CSV.",
			"ファイルが %d MB を超えているため、何も変更していません。画像や不要なシートを削除するか、CSV で保存してください。", MaxUpload>>20)
	}
	if err != nil {
		return v.Refuse(http.StatusBadRequest, "The file did not arrive whole, so nothing was changed. Send it again.",
			"ファイルを最後まで受信できなかったため、何も変更していません。もう一度送信してください。")
	}
	return nil
}
