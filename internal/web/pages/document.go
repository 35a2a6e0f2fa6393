package pages

import (
	"html/template"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// Document is a page that the owner wrote, such as a privacy policy.
type Document struct {
	Route, Title string
	config.Document
}

type documentPage struct {
	Title, Text string
	HTML        template.HTML
}

func (p *pages) document(v *Visit, document Document) {
	if document.URL != "" {
		http.Redirect(v.W, v.R, document.URL, http.StatusFound)
		return
	}
	page, err := readDocument(document)
	if err != nil {
		p.Site.Log.Error("a page was not read", "page", document.Route, "error", err)
		p.Site.Fail(v.W, v.R, http.StatusServiceUnavailable, p.Language.Pick("This page cannot be read just now.", "現在、このページを読み込めません。"))
		return
	}
	v.cacheable()
	p.render(v, "document", web.Page{Title: document.Title, Indexable: true, Data: page})
}

func readDocument(document Document) (documentPage, error) {
	text, err := document.Read()
	if text = plainBreaks(text); err != nil || strings.EqualFold(filepath.Ext(document.File), ".txt") {
		return documentPage{Title: document.Title, Text: text}, err
	}
	var out strings.Builder
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithHardWraps()))
	err = markdown.Convert([]byte(text), &out)
	page := documentPage{HTML: template.HTML(out.String())} //nolint:gosec // goldmark leaves out raw HTML and script addresses
	if !strings.HasPrefix(out.String(), "<h1") {
		page.Title = document.Title
	}
	return page, err
}
