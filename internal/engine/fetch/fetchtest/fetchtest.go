// Package fetchtest imitates the services that package fetch reads, as their
// documentation describes them.
package fetchtest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
)

// SheetLink is the path and fragment of a Sheet, as a browser shows them.
const SheetLink = "/spreadsheets/d/1SecretSheetId/edit?usp=sharing#gid=7"

// Sheet is one tab of a Google sheet. It redirects each download, and answers
// with a page to sign in while it is not shared.
type Sheet struct {
	csv       atomic.Pointer[string]
	Downloads atomic.Int64
}

// Share sets the tab's content. "" stops the sharing.
func (s *Sheet) Share(csv string) { s.csv.Store(&csv) }

func (s *Sheet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	csv := s.csv.Load()
	switch {
	case csv == nil || *csv == "":
		_, _ = io.WriteString(w, "<!DOCTYPE html><html><title>Sign in</title></html>")
	case r.URL.Path == "/spreadsheets/d/1SecretSheetId/export" && r.FormValue("format") == "csv" && r.FormValue("gid") == "7":
		http.Redirect(w, r, "/download", http.StatusTemporaryRedirect)
	case r.URL.Path == "/download" && r.Referer() == "":
		s.Downloads.Add(1)
		w.Header().Set("Content-Type", "text/csv")
		_, _ = io.WriteString(w, strings.TrimSuffix(*csv, "\n")) // Google ends no last line
	default:
		http.NotFound(w, r)
	}
}

// Product is a product or, with a Parent, a variation. Its texts are HTML.
type Product struct {
	ID          int    `json:"id"`
	Parent      int    `json:"parent"`
	Name        string `json:"name"`
	SKU         string `json:"sku"`
	Variation   string `json:"variation"`
	Description string `json:"description"`
	Protected   bool   `json:"is_password_protected"`
	Yen         int    `json:"-"`
	SoldOut     bool   `json:"-"`
	Hidden      bool   `json:"-"` // from the catalog
}

// Shop is a WooCommerce site in the folder /shop, whose prices have two decimals.
type Shop struct {
	PlainPermalinks bool
	NoLinkHeader    bool
	// FailingPage is the number of a page of products that gives status 500.
	FailingPage atomic.Int64

	lists atomic.Pointer[lists]
}

type lists struct{ all, catalog, variations []Product }

// Stock sets the products and variations, which must be in the order of their ids.
func (s *Shop) Stock(products ...Product) {
	var l lists
	for _, p := range products {
		if p.Parent != 0 {
			l.variations = append(l.variations, p)
		} else if l.all = append(l.all, p); !p.Hidden {
			l.catalog = append(l.catalog, p)
		}
	}
	s.lists.Store(&l)
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const route = "/wc/store/v1/products"
	root := "/shop/wp-json/"
	if s.PlainPermalinks {
		root = "/shop/?rest_route=/"
	}
	isHome := strings.TrimSuffix(r.URL.Path, "/") == "/shop"
	switch {
	case isHome && r.FormValue("rest_route") == route, !s.PlainPermalinks && r.URL.Path == "/shop/wp-json"+route:
		s.list(w, r)
	case isHome:
		if !s.NoLinkHeader {
			w.Header().Set("Link", fmt.Sprintf(`<http://%s/?p=1>; rel=shortlink, <http://%[1]s%s>; rel="https://api.w.org/"`, r.Host, root))
		}
		_, _ = io.WriteString(w, "<!DOCTYPE html><html></html>")
	default:
		http.NotFound(w, r)
	}
}

func (s *Shop) list(w http.ResponseWriter, r *http.Request) {
	l := s.lists.Load()
	products := l.all
	if r.FormValue("type") == "variation" {
		products = l.variations
	} else if r.FormValue("catalog_visibility") == "catalog" {
		products = l.catalog
	}
	size, _ := strconv.Atoi(cmp.Or(r.FormValue("per_page"), "10"))
	page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	first := (page - 1) * size
	switch {
	case size < 1 || size > 100 || page < 1 || page > 1 && first >= len(products):
		http.Error(w, `{"code":"rest_invalid_param"}`, http.StatusBadRequest)
		return
	case int64(page) == s.FailingPage.Load():
		http.Error(w, `{"code":"internal_server_error"}`, http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.Header().Set("X-WP-Total", strconv.Itoa(len(products)))
	w.Header().Set("X-WP-TotalPages", strconv.Itoa((len(products)+size-1)/size))
	var replies []reply
	for _, p := range products[first:min(first+size, len(products))] {
		replies = append(replies, replyOf(p))
	}
	_ = json.MarshalWrite(w, replies)
}

type reply struct {
	Product
	Permalink  string              `json:"permalink"`
	InStock    bool                `json:"is_in_stock"`
	Images     []map[string]string `json:"images"`
	Categories []map[string]string `json:"categories"`
	Prices     struct {
		Currency string    `json:"currency_code"`
		Decimals int       `json:"currency_minor_unit"`
		Price    string    `json:"price"`
		Regular  string    `json:"regular_price"`
		Range    *struct{} `json:"price_range"`
	} `json:"prices"`
}

func replyOf(p Product) reply {
	r := reply{Product: p, Permalink: fmt.Sprintf("https://shop.example/?p=%d", p.ID), InStock: !p.SoldOut}
	if p.Parent == 0 {
		r.Images = []map[string]string{{"src": fmt.Sprintf("https://shop.example/%d.jpg", p.ID)}}
		r.Categories = []map[string]string{{"name": "Tea &amp; sweets"}}
	}
	r.Prices.Currency, r.Prices.Decimals, r.Prices.Price = "JPY", 2, strconv.Itoa(p.Yen*100)
	r.Prices.Regular = r.Prices.Price
	return r
}
