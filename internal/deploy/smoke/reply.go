package smoke

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

type reply struct {
	check.Reply
	request string // its method and address
}

func (r *reply) text() string { return strings.TrimSpace(string(r.Body)) }

func (r *reply) isHTML() bool {
	return strings.HasPrefix(http.DetectContentType(r.Body), "text/html") || strings.Contains(strings.ToLower(r.text()), "<html")
}

func (r *reply) challenges() bool {
	return strings.HasPrefix(r.Header.Get("WWW-Authenticate"), "Bearer")
}

// String gives what tells the owner, or the host's support, who answered.
func (r *reply) String() string {
	text := fmt.Sprintf("%s: %d %s", r.request, r.Status, http.StatusText(r.Status))
	for _, name := range []string{"Location", "Server", "Age", "X-Cache", "CF-Cache-Status"} {
		if value := r.Header.Get(name); value != "" {
			text += fmt.Sprintf("; %s: %s", name, check.Clip(value, 200))
		}
	}
	gist := r.text()
	if _, after, titled := strings.Cut(gist, "<title>"); titled {
		gist, _, _ = strings.Cut(after, "</title>")
		gist = html.UnescapeString(gist)
	}
	if gist = strings.ToValidUTF8(gist[:min(len(gist), 1000)], ""); gist != "" {
		text += "\n" + check.Clip(strings.Join(strings.Fields(gist), " "), 160)
	}
	return text
}

func (t *test) withKey(header http.Header) http.Header {
	if t.Key != "" {
		header.Set("Authorization", "Bearer "+t.Key)
	}
	return header
}

func (t *test) send(ctx context.Context, method, address string, header http.Header, body []byte) (*reply, error) {
	got, err := check.Fetch(ctx, method, address, header, body)
	if err != nil {
		return nil, t.problem(err, "the server cannot be reached", "サーバーに接続できません").
			fix("Check the address and its certificate, and that the server is running.", "アドレスと証明書が正しいか、サーバーが動いているかを確認してください。")
	}
	return &reply{got, method + " " + address}, nil
}

// problem is a failure with its remedy.
type problem struct {
	message, remedy string
	evidence        any // a reply, an error or a text
	language        madoguchi.Language
}

func (p *problem) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s\n%v\n%s", p.message, p.evidence, p.remedy))
}

func (p *problem) Unwrap() error {
	cause, _ := p.evidence.(error)
	return cause
}

func (t *test) problem(evidence any, en, ja string) *problem {
	return &problem{message: t.Language.Pick(en, ja), evidence: evidence, language: t.Language}
}

func (p *problem) fix(en, ja string) *problem {
	p.remedy = p.language.Pick(en, ja)
	return p
}

func (t *test) cached(r *reply) *problem {
	return t.problem(r, "a cache answered with an earlier reply of madoguchi's", "キャッシュが、madoguchi の以前の応答を返しています").
		fix("Exclude madoguchi's paths from the host's, CDN's or WordPress's cache.", "サーバー、CDN、WordPress のキャッシュの対象から、madoguchi のパスを外してください。")
}

// notOurs says who answered in place of the expected reply.
func (t *test) notOurs(r *reply) *problem {
	switch text := r.text(); {
	case strings.HasPrefix(text, "madoguchi cannot start"):
		return t.problem(r, "madoguchi runs but cannot load its config", "madoguchi は動いていますが、設定を読み込めません").
			fix("The web server's error log says why.", "原因はサーバーのエラーログにあります。")
	case strings.HasPrefix(text, "This server does not answer to that Host"):
		return t.problem(r, "madoguchi does not know itself by this address", "madoguchi に、このアドレスが設定されていません").
			fix("Set `url:` to it, or add its host to `hosts:`.", "`url:` をこのアドレスにするか、ホスト名を `hosts:` に加えてください。")
	case r.Status/100 == 3:
		return t.problem(r, "the address redirects, and assistants may not follow", "別のアドレスへ転送されます。転送に従わないアシスタントがあります").
			fix("Use the address that it leads to (https, with or without www).", "転送先のアドレス（https や www の有無）を使ってください。")
	case r.Status == http.StatusUnauthorized:
		return t.problem(r, "the web server asks for a password of its own", "Web サーバーがパスワード（Basic 認証など）を求めています").
			fix("Take madoguchi's paths out of the host's access restriction.", "サーバーのアクセス制限から、madoguchi のパスを外してください。")
	case r.Status == http.StatusForbidden, r.Status == http.StatusNotAcceptable, r.Status == http.StatusTooManyRequests, r.Status == http.StatusNotImplemented:
		return t.problem(r, "a firewall or the web server refused; this page is not madoguchi's", "ファイアウォール（WAF）か Web サーバーに拒否されました。madoguchi の応答ではありません").
			fix("See the WAF log in the host's control panel, and exempt madoguchi's paths. If it is empty, check the files' permissions.",
				"サーバーの管理画面で WAF のログを確認し、madoguchi のパスを除外してください。記録がなければ、ファイルのパーミッションを確認してください。")
	case r.Status >= http.StatusInternalServerError:
		return t.problem(r, "the web server or proxy could not get an answer from madoguchi", "Web サーバーやプロキシが、madoguchi から応答を得られません").
			fix("See its error log. The program must be for the host's system, uploaded in binary mode, with permissions 755.",
				"エラーログを確認してください。プログラムはサーバーの OS 用のものをバイナリモードで送り、パーミッションを 755 にします。")
	case r.Status == http.StatusOK && r.Header.Get("Age") != "":
		return t.problem(r, "a cache answered with a page that is not madoguchi's", "キャッシュが、madoguchi のものではないページを返しています").
			fix("Empty the cache, and exclude madoguchi's paths from it.", "キャッシュを消去し、madoguchi のパスを対象から外してください。")
	}
	return t.problem(r, "this page is not madoguchi's: another site, a cache or a firewall answered", "madoguchi の応答ではありません。ほかのサイト、キャッシュ、ファイアウォールのいずれかが応答しています").
		fix("Check the address, with its path such as /ai, and that the bundle's hidden .htaccess files were uploaded.",
			"アドレスが /ai などのパスまで正しいか、隠しファイルの .htaccess もアップロードしたかを確認してください。")
}
