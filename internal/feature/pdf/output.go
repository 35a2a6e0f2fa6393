package pdf

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
)

// LinkPath is where [Toolset.ServeHTTP] must be mounted.
const LinkPath = "/files/"

const (
	mimeType  = "application/pdf"
	uriPrefix = "madoguchi://pdf/"

	// How much of one call's results goes inline, when a link can stand in and when none can.
	inlineBesideLink  = 512 << 10
	inlineWithoutLink = 8 << 20
)

// OutputArguments are those of every tool that makes files.
type OutputArguments struct {
	Name     string `json:"name,omitempty" max:"100" jsonschema:"A file name for the result."`
	Delivery string `json:"delivery" default:"auto" enum:"auto,id,base64" jsonschema:"auto attaches the file, or links to a large one. id leaves the bytes out, for a step on the way. base64 puts them in the JSON result, for programs."`

	isServersOwn bool // the caller wrote no line of the file, so anyone may have a link to it
}

// Document describes a file that a tool made.
type Document struct {
	ID        string `json:"id" jsonschema:"Names this file in later calls, until it expires."`
	Name      string `json:"name"`
	Pages     int    `json:"pages"`
	Bytes     int    `json:"bytes"`
	URL       string `json:"url,omitempty" jsonschema:"Anyone who has this link can download the file, until it expires."`
	ExpiresAt string `json:"expires_at"`
	Base64    string `json:"base64,omitempty"`
	Hint      string `json:"hint,omitempty"`
}

// made is a file on its way out.
type made struct {
	name string
	edit.Output
}

// fileName makes of a title, or of the name that was asked for, one that every system takes.
func (o OutputArguments) fileName(title, suffix string) string {
	name := cmp.Or(o.Name, title)
	if strings.HasSuffix(strings.ToLower(name), ".pdf") {
		name = name[:len(name)-len(".pdf")]
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(` /\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, fmt.Sprintf("%.50s%.20s.pdf", cmp.Or(strings.Trim(name, ". "), "document"), suffix))
}

// deliver keeps results, and puts them into the reply.
func (t *Toolset) deliver(ctx context.Context, how OutputArguments, results ...made) ([]Document, error) {
	named := make([]files.Named, len(results))
	for i, result := range results {
		named[i] = files.Named{Name: result.name, PDF: result.PDF}
	}
	labels, err := t.results.Put(ctx, ownerOf(ctx), named...)
	if err != nil {
		return nil, err
	}
	// A local caller's process may share no state with the server at the public address.
	linked := t.url != "" && !madoguchi.CallerOf(ctx).Local && (how.isServersOwn || t.checkIssuer(ctx) == nil)
	room := inlineWithoutLink
	if linked && how.Delivery != "base64" {
		room = inlineBesideLink
	}
	documents := make([]Document, len(results))
	for i, label := range labels {
		pdf := results[i].PDF
		doc := Document{ID: label.ID, Name: label.Name, Pages: results[i].Pages, Bytes: len(pdf), ExpiresAt: label.Expires.UTC().Format(time.RFC3339)}
		if linked {
			doc.URL = t.url + LinkPath + label.Token() + "/" + url.PathEscape(label.Name)
		}
		if results[i].Unsigned {
			doc.Hint = t.language.Pick(
				"The original has a digital signature, which is not valid in this copy. Tell the user to keep the original. ",
				"元のPDFの電子署名は、このコピーでは無効です。元のファイルを保管するよう利用者に伝えてください。")
		}
		switch room -= len(pdf); {
		case how.Delivery == "id":
		case room >= 0 && how.Delivery == "base64":
			doc.Base64 = base64.StdEncoding.EncodeToString(pdf)
		case room >= 0:
			madoguchi.Attach(ctx, madoguchi.Embed(madoguchi.ResourceContents{URI: uriPrefix + doc.ID, MIMEType: mimeType, Blob: pdf}))
		case linked:
			madoguchi.Attach(ctx, madoguchi.Link(doc.URL, doc.Name, mimeType))
		default:
			doc.Hint += t.language.Pick(
				"Too large to include. Pass the id to save_pdf (which needs pdf.folder in the config) or to split_pdf.",
				"大きいため結果には含めていません。id を save_pdf（設定の pdf.folder が必要）か split_pdf に渡してください。")
		}
		documents[i] = doc
	}
	return documents, nil
}

func (t *Toolset) deliverOne(ctx context.Context, how OutputArguments, title string, out edit.Output) (Document, error) {
	documents, err := t.deliver(ctx, how, made{how.fileName(title, ""), out})
	if err != nil {
		return Document{}, err
	}
	return documents[0], nil
}

// ServeHTTP answers the links in results.
func (t *Toolset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Robots-Tag", "noindex")
	token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, LinkPath), "/")
	file, err := t.results.OpenLink(r.Context(), token)
	if err != nil {
		http.Error(w, t.language.Pick(
			"This link is wrong or has expired. Ask for the document again.",
			"このリンクは正しくないか、期限が切れています。もう一度書類を依頼してください。"), http.StatusNotFound)
		return
	}
	defer file.Close()
	// A merged file may carry a stranger's scripts, so it is never shown as part of this site.
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	header.Set("Content-Type", mimeType)
	header.Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, "", time.Time{}, file)
}
