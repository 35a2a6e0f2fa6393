package web

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
)

//go:embed templates
var frame embed.FS

// Templates renders the files templates/NAME.html of one package. Each defines
// "main", and may define "head" and "tools" (the right end of the top bar). Their
// dot is [Page.Data].
//
// [[English||日本語]] anywhere in a file is replaced by one of its halves before
// parsing, so a half may hold actions and markup. These functions are there:
//
//	path "/admin"    the route under the site's base path; a whole address stays
//	asset "site.css" the address of a file in this package's assets folder
//	icon "search"    an inline picture; see icons.go
//	number 1234567   1,234,567
//
// The content security policy allows no inline script, and no style attribute.
type Templates struct {
	site   *Site
	files  embed.FS
	funcs  template.FuncMap
	shared []string
	parent *Templates
}

// Templates returns a package's templates. The shared ones are parsed with every page.
func (s *Site) Templates(files embed.FS, funcs template.FuncMap, shared ...string) *Templates {
	return &Templates{site: s, files: files, funcs: funcs, shared: shared}
}

// Extend returns another package's templates, which may also use the functions
// and shared templates of t, and redefine the latter.
func (t *Templates) Extend(files embed.FS, funcs template.FuncMap, shared ...string) *Templates {
	return &Templates{site: t.site, files: files, funcs: funcs, shared: shared, parent: t}
}

// Page is one reply: what the frame shows, and the data of the template inside it.
type Page struct {
	Status      int // default 200
	Title       string
	Description string
	Nav         []Link
	Indexable   bool // search engines may list it
	Subject     any  // what it is about, for Site.Describe
	Data        any
}

// Render answers with the named page inside the frame.
func (t *Templates) Render(w http.ResponseWriter, r *http.Request, name string, page Page) {
	var described any
	if page.Indexable && t.site.Describe != nil {
		described = t.site.Describe(r, page.Subject)
	}
	t.execute(w, r, name, "frame", page.Status, struct {
		Page
		Site      *Site
		Described any // html/template writes it as JSON, with < escaped
	}{page, t.site, described})
}

// RenderPart answers with one template that the named page defines, without the
// frame, for a script to put in place.
func (t *Templates) RenderPart(w http.ResponseWriter, r *http.Request, name, part string, page Page) {
	t.execute(w, r, name, part, page.Status, page.Data)
}

// Part returns one template that the named file defines, for a page of another
// package to hold. If that fails, it logs why and returns "".
func (t *Templates) Part(r *http.Request, name, part string, data any) template.HTML {
	html, ok := t.fill(r, name, part, data)
	if !ok {
		return ""
	}
	return template.HTML(html.String()) //nolint:gosec // html/template has escaped it
}

func (t *Templates) fill(r *http.Request, name, part string, data any) (html *bytes.Buffer, ok bool) {
	html = bytes.NewBuffer(make([]byte, 0, 8<<10))
	parsed, err := t.lookup(name, t.site.Base(r))
	if err == nil {
		err = parsed.ExecuteTemplate(html, part, data)
	}
	if err != nil {
		t.site.Log.Error("a page was not rendered", "page", name, "error", err)
	}
	return html, err == nil
}

func (t *Templates) execute(w http.ResponseWriter, r *http.Request, name, part string, status int, data any) {
	html, ok := t.fill(r, name, part, data)
	if !ok {
		http.Error(w, t.site.Language.Pick("This page cannot be shown.", "ページを表示できません。"), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(html.Len()))
	w.WriteHeader(cmp.Or(status, http.StatusOK))
	_, _ = html.WriteTo(w) // a client that has gone needs no answer
}

// A process sees one base path: the config's, or under CGI that of its one request.
type templateKey struct {
	files      embed.FS
	name, base string
}

func (t *Templates) lookup(name, base string) (*template.Template, error) {
	key := templateKey{t.files, name, base}
	if parsed, ok := t.site.parsed.Load(key); ok {
		return parsed.(*template.Template), nil
	}
	parsed := template.New("").Funcs(t.site.funcs(base))
	if err := t.parse(parsed, frame, "frame"); err != nil {
		return nil, err
	}
	if err := t.parseShared(parsed); err != nil {
		return nil, err
	}
	if err := t.parse(parsed, t.files, name); err != nil {
		return nil, err
	}
	t.site.parsed.Store(key, parsed)
	return parsed, nil
}

func (t *Templates) parseShared(into *template.Template) error {
	if t.parent != nil {
		if err := t.parent.parseShared(into); err != nil {
			return err
		}
	}
	return t.parse(into.Funcs(t.funcs), t.files, t.shared...)
}

func (t *Templates) parse(into *template.Template, files fs.FS, names ...string) error {
	for _, name := range names {
		text, err := fs.ReadFile(files, "templates/"+name+".html")
		if err == nil {
			_, err = into.New(name + ".html").Parse(translate(string(text), t.site.Language))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Site) funcs(base string) template.FuncMap {
	return template.FuncMap{
		"path": func(route string) string {
			if strings.HasPrefix(route, "/") {
				return base + route
			}
			return route
		},
		"asset": func(name string) (string, error) {
			a, err := s.asset(name)
			if err != nil {
				return "", err
			}
			return base + assetsPath + name + "?v=" + a.version, nil
		},
		"icon":   icon,
		"number": func(n any) string { return decimal.GroupDigits(fmt.Sprint(n)) },
	}
}

// translate keeps one half of each [[English||日本語]].
func translate(text string, language madoguchi.Language) string {
	var out strings.Builder
	for text != "" {
		var before, pair string
		before, text, _ = strings.Cut(text, "[[")
		pair, text, _ = strings.Cut(text, "]]")
		english, japanese, _ := strings.Cut(pair, "||")
		out.WriteString(before + language.Pick(english, japanese))
	}
	return out.String()
}
