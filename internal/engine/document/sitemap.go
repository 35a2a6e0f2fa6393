package document

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"net/http"
	"net/url"

	"golang.org/x/net/html/charset"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// maxSitemaps bounds the files that an index of sitemaps may lead to.
const maxSitemaps = 200

// A sitemap lists pages, or further sitemaps.
type sitemap struct {
	XMLName  xml.Name
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

// ReadSitemap reads the pages that the sitemap at the site's address lists. It follows no links.
func (s Site) ReadSitemap(ctx context.Context) (*Collection, error) {
	return s.run(ctx, func(ctx context.Context, c *crawl) error {
		pages, err := c.listPages(ctx)
		for i := 0; i < len(pages) && err == nil; i++ {
			err = c.take(pages[i], c.visit(ctx, pages[i]), "")
		}
		return err
	})
}

func (c *crawl) listPages(ctx context.Context) (pages []*url.URL, err error) {
	sitemaps, listed := []*url.URL{c.home}, map[string]bool{idOf(c.home): true}
	add := func(list []*url.URL, links []string) []*url.URL {
		for _, link := range links {
			switch u := c.own(link); {
			case u == nil:
				c.note(clip(link), bilingual.Text{EN: "is on another host", JA: "別のホストのページです"})
			case !listed[idOf(u)] && !c.excludes(u):
				listed[idOf(u)], list = true, append(list, u)
			}
		}
		return list
	}
	for i := 0; i < len(sitemaps); i++ {
		reply, data, err := c.get(ctx, c.client, sitemaps[i]) //nolint:bodyclose // get has closed it
		if err == nil && reply.StatusCode != http.StatusOK {
			err = errStatus(reply.StatusCode)
		}
		var found sitemap
		if err == nil {
			found, err = parseSitemap(data)
		}
		if err != nil {
			return nil, bilingual.Error("the sitemap cannot be read: %w", "サイトマップを読み込めません: %w", err)
		}
		pages, sitemaps = add(pages, found.Pages), add(sitemaps, found.Sitemaps)
		if len(pages) > MaxPages || len(sitemaps) > maxSitemaps {
			return nil, errTooManyPages()
		}
	}
	return pages, nil
}

func parseSitemap(data []byte) (found sitemap, err error) {
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		if data, err = readBounded(unpacked); err != nil {
			return found, err
		}
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader, decoder.Strict = charset.NewReaderLabel, false // a bare & is common
	if decoder.Decode(&found) != nil || found.XMLName.Local != "urlset" && found.XMLName.Local != "sitemapindex" {
		return found, bilingual.Error("this is not a whole sitemap; give an address such as https://shop.example/sitemap.xml",
			"サイトマップではないか、途中で切れています。https://shop.example/sitemap.xml のようなアドレスを指定してください")
	}
	return found, nil
}
