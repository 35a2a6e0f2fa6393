package fetch

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// IsSheetLink reports whether an address is that of a Google sheet, and names no format of its own.
func IsSheetLink(address string) bool { return sheetExport(address, "xlsx", false) != address }

// Table writes the table at an address to w, as [Client.File] does, if it has at most limit bytes.
//
// A Google sheet is asked for as a workbook, since CSV has no struck-out rows or
// hyperlinks. It holds the link's tab, or all tabs with allTabs or if the link names none.
func (c *Client) Table(ctx context.Context, address string, allTabs bool, limit int, w io.Writer) error {
	export := sheetExport(address, "xlsx", allTabs)
	if export == address {
		return c.File(ctx, address, w)
	}
	content := &Buffer{Limit: limit}
	err := c.File(ctx, export, content)
	book, notZip := zip.NewReader(bytes.NewReader(content.Bytes()), int64(len(content.Bytes())))
	// Google does not document a workbook of one tab, and a workbook does not say which tab has which
	// gid. Should it stop sending one, only CSV is sure to hold the right tab.
	wantsOneTab := export != sheetExport(address, "xlsx", true)
	_, isRefused := errors.AsType[noSuchFileError](err)
	switch {
	case !allTabs && isRefused, err == nil && notZip == nil && wantsOneTab && countTabs(book) > 1:
		return c.File(ctx, sheetExport(address, "csv", false), w)
	case err != nil:
		return err
	case notZip != nil:
		_, err = w.Write(content.Bytes())
		return err
	}
	return writeWithoutTimes(book, w)
}

func countTabs(book *zip.Reader) int {
	tabs := 0
	for _, part := range book.File {
		if path.Dir(part.Name) == "xl/worksheets" && path.Ext(part.Name) == ".xml" {
			tabs++
		}
	}
	return tabs
}

// writeWithoutTimes drops the time of the export, so that an unchanged sheet gives the same bytes.
func writeWithoutTimes(book *zip.Reader, w io.Writer) error {
	out := zip.NewWriter(w)
	for _, part := range book.File {
		from, err := part.OpenRaw()
		if err != nil {
			return err
		}
		to, err := out.CreateRaw(&zip.FileHeader{
			Name: part.Name, Method: part.Method, CRC32: part.CRC32,
			CompressedSize64: part.CompressedSize64, UncompressedSize64: part.UncompressedSize64,
		})
		if err != nil {
			return err
		}
		if _, err := io.Copy(to, from); err != nil {
			return err
		}
	}
	return out.Close()
}

// Buffer holds a download, and refuses more than Limit bytes.
type Buffer struct {
	Limit int
	data  []byte
}

// Bytes returns what has been written.
func (b *Buffer) Bytes() []byte { return b.data }

func (b *Buffer) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > b.Limit {
		return 0, bilingual.Error("the file is larger than %d MiB", "ファイルが %d MiB を超えています", b.Limit>>20)
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

// sheetExport turns a Google Sheets link, as it is pasted from the browser or from
// "Share" or "Publish to web", into the address of its data in a format. Any other
// address is returned as it is, and so is one that already names a format for download.
func sheetExport(address, format string, allTabs bool) string {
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
	if query.Has("sheet") && tab == "" && !allTabs { // an export cannot choose a tab by its name
		return address
	}
	if tab != "" && !allTabs {
		export.Set("gid", tab)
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
