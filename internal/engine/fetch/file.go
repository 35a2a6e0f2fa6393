package fetch

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// File writes the file at an address to w. It refuses a web page, which is what
// most services send, often with status 200, in place of a file that is not shared.
func (c *Client) File(ctx context.Context, address string, w io.Writer) error {
	reply, err := c.Get(ctx, address)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	const share = "check the address, and that anyone with the link may view the file"
	const shareJA = "アドレスと、共有の設定が「リンクを知っている全員」になっているかを確認してください"
	switch reply.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone:
		return bilingual.Error("%w, so the file is gone or not shared; "+share,
			"%w。ファイルがないか、共有されていません。"+shareJA, errStatus(reply.StatusCode))
	default:
		return errStatus(reply.StatusCode)
	}
	content := bufio.NewReader(reply.Body)
	start, err := content.Peek(512)
	if err != nil && err != io.EOF { //nolint:errorlint // a reader's own EOF is never wrapped
		return err
	}
	sniffed := http.DetectContentType(bytes.TrimPrefix(start, []byte("\ufeff")))
	if isHTML(sniffed) || isHTML(reply.Header.Get("Content-Type")) {
		return bilingual.Error("the reply is a web page, so the file may be not shared; "+share,
			"ファイルではなく Web ページが返されました。共有されていない可能性があります。"+shareJA)
	}
	_, err = io.Copy(w, content)
	return err
}

func isHTML(contentType string) bool {
	return strings.HasPrefix(strings.ToLower(contentType), "text/html")
}

// SheetExport turns a Google Sheets link, as it is pasted from the browser or
// from "Share" or "Publish to web", into the address of its data. That is CSV of
// the link's tab, or with workbook, xlsx of all tabs. Any other address is
// returned as it is, and so is one that already names a format for download.
func SheetExport(address string, workbook bool) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	// The path is /spreadsheets[/u/N]/d/ID[/PAGE], with /d/e/ID once published.
	before, rest, found := strings.Cut(u.Path, "/d/")
	if !found || !strings.Contains(before+"/", "/spreadsheets/") {
		return address
	}
	rest, published := strings.CutPrefix(rest, "e/")
	id, page, _ := strings.Cut(rest, "/")
	query := u.Query()
	isDownload := page == "export" && query.Has("format") || page == "pub" && query.Has("output") && query.Get("output") != "html"
	// The query engine's address is rewritten too: it blanks text in a column of numbers.
	if id == "" || isDownload {
		return address
	}

	export := url.Values{}
	if key := query.Get("resourcekey"); key != "" {
		export.Set("resourcekey", key)
	}
	// The browser keeps the tab that is open after the #.
	fragment, _ := url.ParseQuery(u.Fragment)
	tab := fragment.Get("gid")
	if tab == "" {
		tab = query.Get("gid")
	}
	if query.Has("sheet") && tab == "" && !workbook { // an export cannot choose a tab by its name
		return address
	}
	format := "xlsx"
	if !workbook {
		format = "csv"
		if tab != "" {
			export.Set("gid", tab)
		}
	}
	if published {
		u.Path = "/spreadsheets/d/e/" + id + "/pub"
		export.Set("output", format)
		if export.Has("gid") {
			export.Set("single", "true")
		}
	} else {
		u.Path = "/spreadsheets/d/" + id + "/export"
		export.Set("format", format)
	}
	u.RawQuery, u.Fragment = export.Encode(), ""
	return u.String()
}
