package smoke

import (
	"context"
	"encoding/xml"
	"net/http"
	"net/url"
	"slices"

	"github.com/temoto/robotstxt"
)

// crawlers asks for the sitemap under the name of each crawler, and reads what the
// site's robots.txt tells them. An owner may mean to keep them out, so nothing here is an error.
func (t *test) crawlers(ctx context.Context, base string) {
	const subject = "crawlers"
	if t.Config.Private || t.Config.Pages.Off() {
		return
	}
	sitemap := base + "/sitemap.xml"
	address, _ := url.Parse(sitemap) // readAddress has parsed its beginning
	rules := new(robotstxt.RobotsData)
	if reply, err := t.send(ctx, http.MethodGet, t.origin+"/robots.txt", nil, nil); err == nil {
		if parsed, err := robotstxt.FromStatusAndBytes(reply.Status, reply.Body); err == nil {
			rules = parsed
		}
	}
	const blocked = "so assistants without a connector will not find the pages"
	for _, name := range []string{"OAI-SearchBot", "Claude-SearchBot", "Googlebot", "bingbot"} {
		if !rules.TestAgent(address.Path, name) || !rules.TestAgent(address.JoinPath("../tools/").Path, name) {
			t.Warn(subject, "robots.txt turns %s away, "+blocked, "robots.txt が %s を断っているため、コネクタのないアシスタントには見つかりません", name).
				Fix("Change the rules in %s/robots.txt.", "%s/robots.txt の指定を変えてください。", t.origin)
			return
		}
	}
	// Firewalls check a search engine's name against its addresses, so those are not tried.
	for _, name := range []string{"OAI-SearchBot", "Claude-SearchBot"} {
		reply, err := t.send(ctx, http.MethodGet, sitemap, http.Header{"User-Agent": {name + " (madoguchi smoke)"}}, nil)
		if !t.record(subject, err) {
			return
		}
		var root struct{ XMLName xml.Name }
		if xml.Unmarshal(reply.Body, &root) != nil || !slices.Contains([]string{"urlset", "sitemapindex"}, root.XMLName.Local) {
			t.Warn(subject, "%s does not get the sitemap, "+blocked, "%s がサイトマップを取得できないため、コネクタのないアシスタントには見つかりません", name).
				With(reply.String()).
				Fix("Turn off the host's or CDN's blocking of AI crawlers. On Xserver that is AIクローラー遮断設定, in the server panel.",
					"サーバーや CDN の、AI のアクセスを断る設定をオフにしてください。エックスサーバーでは、サーバーパネルの「AIクローラー遮断設定」です。")
			return
		}
	}
	reached := t.Pass(subject, "can reach the sitemap and the pages", "サイトマップとページに届きます")
	isNamed := slices.ContainsFunc(rules.Sitemaps, func(named string) bool {
		u, err := url.Parse(named)
		return err == nil && u.Path == address.Path
	})
	if !isNamed {
		reached.With(t.Language.Sprintf(
			"Nothing tells them of it. Link to %s/ from your site, and add this line to its robots.txt: Sitemap: %s",
			"ただし、場所を知らせていません。ホームページから %s/ にリンクし、robots.txt に次の行を足してください: Sitemap: %s", base, sitemap))
	}
}
