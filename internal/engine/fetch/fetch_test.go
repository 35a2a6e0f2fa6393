package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch/fetchtest"
)

type english struct{}

func (english) Pick(en, _ string) string { return en }

func serve(t *testing.T, handler http.Handler) (*Client, string) {
	server, client := httptest.NewServer(handler), NewClient()
	t.Cleanup(server.Close)
	t.Cleanup(client.Close)
	return client, server.URL
}

func TestSheetExport(t *testing.T) {
	const google = "https://docs.google.com/spreadsheets"
	for link, want := range map[string]string{
		"/d/ID":                                "/d/ID/export?format=csv",
		"/d/ID/edit?usp=sharing":               "/d/ID/export?format=csv",
		"/u/1/d/ID/edit?gid=1#gid=2":           "/d/ID/export?format=csv&gid=2",
		"/d/ID/htmlview?gid=1&resourcekey=k":   "/d/ID/export?format=csv&gid=1&resourcekey=k",
		"/d/ID/gviz/tq?tqx=out:csv&gid=3":      "/d/ID/export?format=csv&gid=3",
		"/d/ID/export?format=xlsx":             "/d/ID/export?format=xlsx",
		"/d/e/2PACX/pubhtml?gid=4&single=true": "/d/e/2PACX/pub?gid=4&output=csv&single=true",
		"/d/e/2PACX/pub?output=tsv":            "/d/e/2PACX/pub?output=tsv",
		"/prices.csv":                          "/prices.csv",
	} {
		if got := sheetExport(google+link, "csv", false); got != google+want {
			t.Errorf("%s gives %s", link, got)
		}
	}
	if got := sheetExport(google+"/d/ID/edit#gid=2", "xlsx", true); got != google+"/d/ID/export?format=xlsx" {
		t.Error(got)
	}
}

func TestASheetIsReadOnlyWhileItIsShared(t *testing.T) {
	var sheet fetchtest.Sheet
	client, site := serve(t, &sheet)
	address := site + fetchtest.SheetLink
	var got strings.Builder
	if err := client.Table(t.Context(), address, false, 1<<20, &got); err == nil || !strings.Contains(err.Error(), "not shared") {
		t.Error(err)
	}
	sheet.Share("a,b\n1,2\n")
	if err := client.Table(t.Context(), address, false, 1<<20, &got); err != nil || got.String() != "a,b\n1,2" {
		t.Error(got.String(), err)
	}
}

func TestFailuresAreNamedWithoutTheAddress(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"status 404": http.NotFound,
		"status 206": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusPartialContent) },
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "name,price\nmelon,22")
		},
		"web page": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/csv")
			fmt.Fprint(w, "\ufeff <html>")
		},
		"without end":       func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) },
		"cannot be reached": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		client, site := serve(t, handler)
		err := client.File(t.Context(), site+"/secret", io.Discard)
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, "secret") || strings.Contains(text, "127.") {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

func TestWhichRedirectsAreFollowed(t *testing.T) {
	from := &url.URL{Scheme: "https", Host: "a.example"}
	for address, want := range map[string]bool{"https://b.example": true, "http://a.example": false, "https://localhost": false} {
		if to, _ := url.Parse(address); mayFollow(from, to) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}

func TestProducts(t *testing.T) {
	products := []fetchtest.Product{
		{ID: 1, Name: "Yokan &amp; tea", SKU: "Y", Description: "<p>Keeps <b>5</b> days.</p>", Yen: 800},
		{ID: 2, Parent: 1, Variation: "Size: S", Yen: 800},
		{ID: 3, Parent: 1, Variation: "Size: L", SKU: "Y-L", Yen: 1500, SoldOut: true},
		{ID: 4, Name: "Hidden", Hidden: true},
		{ID: 5, Parent: 4, Variation: "Hidden too"},
		{ID: 6, Name: "Hidden by a password", Protected: true},
		{ID: 7, Name: "No price"},
	}
	for id := 8; id < 205; id++ { // exactly two pages
		products = append(products, fetchtest.Product{ID: id, Name: "Other", Yen: 1})
	}
	const want = `1|Yokan & tea|Y|Size: S|800|800|JPY|in stock|Tea & sweets|Keeps 5 days.|https://shop.example/1.jpg|https://shop.example/?p=2
1|Yokan & tea|Y-L|Size: L|1500|1500|JPY|out of stock|Tea & sweets||https://shop.example/1.jpg|https://shop.example/?p=3
7|No price|||||JPY|in stock|Tea & sweets||https://shop.example/7.jpg|https://shop.example/?p=7`
	for _, shop := range []*fetchtest.Shop{{}, {PlainPermalinks: true}, {NoLinkHeader: true}, {PlainPermalinks: true, NoLinkHeader: true}} {
		shop.Stock(products...)
		client, site := serve(t, shop)
		var rows []string
		collect := func(row []string) error { rows = append(rows, strings.Join(row, "|")); return nil }
		if err := client.Products(t.Context(), site+"/shop", english{}, collect); err != nil || len(rows) != 201 {
			t.Fatal(len(rows), err)
		}
		if got := strings.Join(rows[1:4], "\n"); got != want {
			t.Error(got)
		}

		err := client.Products(t.Context(), site+"/shop", english{}, func(row []string) error {
			if row[0] == "7" {
				shop.Stock(products[1:]...)
			}
			return nil
		})
		if !strings.Contains(fmt.Sprint(err), "changed") {
			t.Error(err)
		}
		shop.FailingPage.Store(2)
		if err := client.Products(t.Context(), site+"/shop", english{}, collect); !strings.Contains(fmt.Sprint(err), "500") {
			t.Error(err)
		}
	}
}

func TestAmounts(t *testing.T) {
	for want, p := range map[string]prices{
		"1100": {Price: "1100"}, "11.05": {Price: "1105", Decimals: 2}, "0.05": {Price: "5", Decimals: 2}, "": {Price: "1e3"},
	} {
		if got := p.amount(p.Price); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACopyKeepsTheLastWholeContent(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{filepath.Join(dir, "copy"), "", filepath.Join(dir, "missing", "copy")} {
		content, failure := "first", error(nil)
		c := &Copy{Path: func() string { return path }, Every: time.Hour, MaxSize: 10, Fetch: func(_ context.Context, w io.Writer) error {
			fmt.Fprint(w, content)
			return failure
		}}
		expect := func(want, problem string) {
			t.Helper()
			state := c.Refresh(t.Context())
			data, _ := os.ReadFile(c.State().Path)
			if got := string(data) + string(c.State().Data); got != want || state.Problem.EN != problem || c.Due(c.State()) {
				t.Errorf("%q: got %q, %+v", path, got, state)
			}
		}
		if !c.Due(c.State()) {
			t.Error("the first fetch is not due")
		}
		expect("first", "")
		content, failure = "sec", errors.New("cut")
		expect("first", "cut")
		content, failure = "far too long", nil
		expect("first", "the data is larger than 0 MiB")
		content = "third"
		expect("third", "")
	}
}
