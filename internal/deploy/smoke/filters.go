package smoke

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// plainTimeout bounds the wait for port 80, where a firewall may stay silent.
const plainTimeout = 5 * time.Second

// assistants repeats a request that has worked, under the name of each assistant.
// Hosts and CDNs that block AI crawlers tell them by that name, and list these too.
func (t *test) assistants(ctx context.Context) {
	defer func() { t.agent = "" }()
	for _, name := range []string{"Claude-User", "ChatGPT-User"} {
		t.agent = name + " (madoguchi smoke)"
		err := t.request(ctx, legacy, "ping", params{}, &struct{}{})
		if err == nil || errors.Is(err, errNeedsKey) {
			t.Pass(name, "is let through", "遮断されていません")
			continue
		}
		if p, ok := errors.AsType[*problem](err); ok {
			err = t.problem(p.evidence, "the site turns this assistant away", "このアシスタントからの接続が遮断されています").
				fix("Turn off the host's or CDN's blocking of AI crawlers. On Xserver that is AIクローラー遮断設定, in the server panel.",
					"サーバーや CDN の、AI のアクセスを断る設定をオフにしてください。エックスサーバーでは、サーバーパネルの「AIクローラー遮断設定」です。")
		}
		t.record(name, err)
	}
}

// plainHTTP asks for the console as a browser would whose user left out https://.
// pages is the https address under which the pages are.
func (t *test) plainHTTP(ctx context.Context, pages string) {
	address, err := url.Parse(pages + "/admin")
	if err != nil || address.Scheme != "https" {
		return
	}
	if address.Port() != "" || config.IsLoopback(address) { // the port for plain HTTP is unknown
		return
	}
	address.Scheme = "http"
	ctx, cancel := context.WithTimeout(ctx, plainTimeout)
	defer cancel()
	reply, err := t.send(ctx, http.MethodGet, address.String(), http.Header{"Upgrade-Insecure-Requests": {"1"}}, nil)
	if err != nil || reply.Status >= http.StatusBadRequest {
		t.Pass("http://", "serves no page", "ページは表示されません")
		return
	}
	if next, err := url.Parse(reply.Header.Get("Location")); err == nil && next.Scheme == "https" {
		t.Pass("http://", "redirects to https", "https に転送されます")
		return
	}
	t.record("http://", t.problem(reply, "pages are served without encryption, so a password can be read on the way",
		"ページが暗号化なしで表示されるため、パスワードが盗み見られるおそれがあります").
		fix("Start `url:`, or the bundle's --url, with https://, and deploy again.",
			"`url:`（bundle では --url）を https:// で始まるアドレスにして、アップロードし直してください。"))
}
