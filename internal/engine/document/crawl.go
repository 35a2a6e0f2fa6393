package document

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/temoto/robotstxt"
	"golang.org/x/net/html/charset"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

const (
	// userAgent is the name that package fetch sends, and so the one for robots.txt.
	userAgent = "madoguchi"

	maxCrawlTime = 20 * time.Minute
	maxPageTime  = 30 * time.Second
	maxCrawlSize = 1 << 30
	// After maxFailures pages in a row, the site is taken to be down.
	maxFailures = 5
)

// Site is a shop's web site.
type Site struct {
	Address string
	// Exclude are the beginnings of paths that are left out.
	Exclude []string
	// Earlier returns a page as it was last read, or nil. A page that fails for the moment stays so.
	Earlier func(id string) *passage.Page
}

// A crawl makes one request at a time, and none to another host.
type crawl struct {
	Site
	Collection
	home   *url.URL
	client *fetch.Client // for robots.txt, sitemaps and the API
	pages  *fetch.Client // also refuses what robots.txt or Exclude does
	robots *robotstxt.Group

	seen                    map[string]bool
	size, failures, fetched int
	lastFailure             error
}

// run does what every crawl does before and after read.
func (s Site) run(ctx context.Context, read func(context.Context, *crawl) error) (*Collection, error) {
	home, err := url.Parse(s.Address)
	if err != nil {
		return nil, bilingual.Error("this is not a web address", "Web のアドレスではありません")
	}
	c := &crawl{Site: s, home: home, seen: map[string]bool{}}
	c.client, c.pages = fetch.NewClientWithin(c.isOwn), fetch.NewClientWithin(c.mayRead)
	defer c.client.Close()
	defer c.pages.Close()
	ctx, cancel := context.WithTimeout(ctx, maxCrawlTime)
	defer cancel()
	if err = c.readRobots(ctx); err == nil {
		err = read(ctx, c)
	}
	switch {
	case ctx.Err() != nil:
		return nil, bilingual.Error("reading the site takes more than %.0f minutes; leave some pages out with exclude",
			"サイトの読み込みに %.0f 分以上かかります。exclude で対象を減らしてください", maxCrawlTime.Minutes())
	case err != nil:
		return nil, err
	case c.fetched == 0 && c.lastFailure != nil:
		return nil, c.lastFailure
	}
	return c.finish()
}

// isOwn reports whether an address is on the site's host, with or without www.
func (c *crawl) isOwn(u *url.URL) bool {
	name := func(u *url.URL) string { return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.") }
	return u.Scheme == c.home.Scheme && name(u) == name(c.home) && u.Port() == c.home.Port() && u.User == nil
}

// own returns the address that a link of the site means, or nil if it leads elsewhere.
// Many sites still list the http addresses that they had before https.
func (c *crawl) own(link string) *url.URL {
	u, err := c.home.Parse(strings.TrimSpace(link))
	if err != nil || link == "" {
		return nil
	}
	if u.Fragment = ""; u.Scheme == "http" {
		u.Scheme = c.home.Scheme
	}
	if !c.isOwn(u) {
		return nil
	}
	return u
}

func (c *crawl) excludes(u *url.URL) bool {
	return slices.ContainsFunc(c.Exclude, func(start string) bool {
		return strings.HasPrefix(idOf(u), start) || strings.HasPrefix(u.RequestURI(), start)
	})
}

func (c *crawl) mayRead(u *url.URL) bool {
	// robots.txt may write a Japanese path either way.
	return c.isOwn(u) && !c.excludes(u) && c.robots.Test(u.RequestURI()) && c.robots.Test(idOf(u))
}

// idOf returns a page's path and query as people read them.
func idOf(u *url.URL) string {
	if id, err := url.PathUnescape(u.RequestURI()); err == nil && utf8.ValidString(id) && !strings.Contains(id, "#") {
		return id
	}
	return u.RequestURI()
}

// readRobots follows RFC 9309: a file that is missing allows everything, and one that fails allows nothing.
func (c *crawl) readRobots(ctx context.Context) error {
	reply, data, err := c.get(ctx, c.client, c.home.ResolveReference(&url.URL{Path: "/robots.txt"})) //nolint:bodyclose // get has closed it
	if err != nil {
		return err
	}
	if isTemporary(reply.StatusCode) {
		return bilingual.Error("robots.txt: %w", "robots.txt: %w", errStatus(reply.StatusCode))
	}
	rules, err := robotstxt.FromStatusAndBytes(reply.StatusCode, data)
	if err != nil {
		return bilingual.Error("the site's robots.txt cannot be understood, so nothing is read; correct it",
			"サイトの robots.txt を解釈できないため、読み込みません。robots.txt を直してください")
	}
	c.robots = rules.FindGroup(userAgent)
	return nil
}

func isTemporary(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

func errStatus(status int) error {
	return bilingual.Error("the server answered with status %d", "サーバーがステータス %d を返しました", status)
}

func (c *crawl) get(ctx context.Context, client *fetch.Client, u *url.URL) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, maxPageTime)
	defer cancel()
	reply, err := client.Get(ctx, u.String())
	if err != nil {
		return nil, nil, err
	}
	defer reply.Body.Close()
	data, err := readBounded(reply.Body)
	if c.size += len(data); errors.Is(err, errTooLarge) {
		c.size += maxPageSize
	}
	return reply, data, err
}

// A visit is what came of asking for a page.
type visit struct {
	markup
	address *url.URL       // after redirects
	closed  bilingual.Text // why the page must be left out, if it must
	absent  bilingual.Text // why there is no page to read, if there is none
	failure error          // which may pass
}

func (c *crawl) visit(ctx context.Context, u *url.URL) visit {
	v := visit{address: u}
	if !c.mayRead(u) {
		v.closed = bilingual.Text{EN: "robots.txt forbids it", JA: "robots.txt で禁止されています"}
		return v
	}
	select {
	case <-time.After(c.robots.CrawlDelay):
	case <-ctx.Done():
	}
	reply, data, err := c.get(ctx, c.pages, u) //nolint:bodyclose // get has closed it
	switch {
	case errors.Is(err, fetch.ErrOutside):
		v.closed = bilingual.Text{EN: "redirects to a page that may not be read", JA: "読み込めないページに転送されます"}
	case errors.Is(err, errTooLarge):
		v.closed = bilingual.Of(err)
	case err != nil:
		v.failure = err
	case isTemporary(reply.StatusCode):
		v.failure = errStatus(reply.StatusCode)
	case reply.StatusCode == http.StatusNotFound:
		v.absent = bilingual.Of(errStatus(reply.StatusCode))
	case reply.StatusCode != http.StatusOK:
		v.closed = bilingual.Of(errStatus(reply.StatusCode))
	default:
		v.read(reply, data)
	}
	return v
}

func (v *visit) read(reply *http.Response, data []byte) {
	v.address = reply.Request.URL
	contentType := cmp.Or(reply.Header.Get("Content-Type"), "text/html")
	if kind, _, _ := mime.ParseMediaType(contentType); kind != "text/html" && kind != "application/xhtml+xml" {
		v.absent = bilingual.Text{EN: "is not a web page", JA: "Web ページではありません"}
		return
	}
	var err error
	if !utf8.Valid(data) {
		encoding, _, _ := charset.DetermineEncoding(data, contentType)
		data, err = encoding.NewDecoder().Bytes(data)
	}
	if err == nil {
		v.markup, err = parseHTML(string(data), false)
	}
	switch {
	case err != nil:
		v.closed = bilingual.Of(err)
	case v.noindex || slices.ContainsFunc(reply.Header.Values("X-Robots-Tag"), saysNoindex):
		v.closed = bilingual.Text{EN: "is noindex", JA: "noindex が指定されています"}
	case v.protected:
		v.closed = bilingual.Text{EN: "needs a password", JA: "パスワードで保護されています"}
	}
}

// take adds what a visit to u found, unless the crawl must end.
func (c *crawl) take(u *url.URL, v visit, title string) error {
	if c.size > maxCrawlSize {
		return bilingual.Error("the site's pages are more than %d MiB; leave some out with exclude",
			"サイトのページが合計 %d MiB を超えています。exclude で対象を減らしてください", maxCrawlSize>>20)
	}
	id := idOf(u)
	if v.failure != nil {
		if c.failures, c.lastFailure = c.failures+1, v.failure; c.failures == maxFailures {
			return v.failure
		}
		c.note(id, bilingual.Of(v.failure))
		if earlier := c.Earlier(id); earlier != nil {
			return c.add(*earlier)
		}
		return nil
	}
	c.failures = 0
	if why := cmp.Or(v.closed, v.absent); why.EN != "" {
		c.note(id, why)
		return nil
	}
	if c.fetched++; c.seen[idOf(v.address)] { // two addresses lead to it
		return nil
	}
	c.seen[idOf(v.address)] = true
	title = cmp.Or(clip(title), titleOf(v.lines, v.title, id))
	return c.add(passage.Page{ID: id, Title: title, URL: v.address.String(), Passages: split(title, v.lines)})
}
