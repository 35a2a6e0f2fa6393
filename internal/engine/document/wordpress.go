package document

import (
	"context"
	"net/url"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/htmltext"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
)

// A post is a page or a post, as the REST API gives it to a stranger.
type post struct {
	fetch.Entry
	Link   string `json:"link"`
	Status string `json:"status"`
	Title  struct {
		Rendered string `json:"rendered"`
	} `json:"title"`
	Content struct {
		Rendered  string `json:"rendered"`
		Protected bool   `json:"protected"`
	} `json:"content"`
	// Yoast SEO adds this.
	SEO struct {
		Robots struct {
			Index string `json:"index"`
		} `json:"robots"`
	} `json:"yoast_head_json"`
}

func (p *post) isPublic() bool {
	return slices.Contains([]string{"", "publish"}, p.Status) && !p.Content.Protected && p.SEO.Robots.Index != "noindex"
}

// ReadWordPress reads the site's published pages and posts.
func (s Site) ReadWordPress(ctx context.Context) (*Collection, error) {
	return s.run(ctx, func(ctx context.Context, c *crawl) error {
		api, err := c.client.WordPress(ctx, s.Address, "wp/v2/pages")
		fields := url.Values{"_fields": {"id,link,status,title,content,yoast_head_json.robots"}}
		listed, taken := 0, 0
		for _, route := range []string{"wp/v2/pages", "wp/v2/posts"} {
			if err != nil {
				break
			}
			err = fetch.Walk(ctx, api, route, fields, func(p post) error {
				link, err := url.Parse(p.Link)
				listed, c.size = listed+1, c.size+len(p.Content.Rendered)
				if err == nil && p.isPublic() && !c.excludes(link) {
					taken++
					err = c.takePost(ctx, p, link)
				}
				if taken > MaxPages || listed > 10*MaxPages {
					return errTooManyPages()
				}
				return err
			})
		}
		return err
	})
}

// takePost also asks for the post's own page. Only that says whether it is noindex
// or for members, and only that has the text when a page builder leaves the body empty.
func (c *crawl) takePost(ctx context.Context, p post, link *url.URL) error {
	v := visit{address: link}
	if own := c.own(p.Link); own != nil {
		v = c.visit(ctx, own)
	} else if link.Scheme != "https" && link.Scheme != "http" {
		return nil
	} else if !c.robots.Test(link.RequestURI()) {
		v.closed = bilingual.Text{EN: "robots.txt forbids it", JA: "robots.txt で禁止されています"}
	}
	if body, err := parseHTML(p.Content.Rendered, true); err == nil && len(body.lines) > 0 {
		v.lines, v.absent = body.lines, bilingual.Text{}
	}
	return c.take(link, v, htmltext.Plain(p.Title.Rendered))
}
