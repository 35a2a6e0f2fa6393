// Package smoke tries a deployed server from outside, against the local config.
//
// It compares the server's [Deployment] and tools with the local ones, runs the
// config's checks through MCP, and asks for files that must stay private. Each
// request for data holds a random text that the reply must repeat, which tells the
// server's own reply from that of a cache or a firewall. It calls only tools that
// both sides declare to be read-only.
package smoke

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

const (
	giveKey   = "If it is private, set MADOGUCHI_KEY to an API key that may use it."
	giveKeyJA = "非公開の場合は、使える API キーを環境変数 MADOGUCHI_KEY に設定してください。"
)

// Options say what to try, and what should be found there.
type Options struct {
	URL string // the server's address, with or without /mcp
	Key string // an API key, for the private tools

	Config  *config.Config
	Listing *madoguchi.Listing
	Local   Deployment
	Cases   []check.Case
	// CallHere makes a call locally.
	CallHere check.Caller
	// Private lists addresses that must not be served, besides the usual ones.
	Private []string
}

type test struct {
	Options
	*check.Report
	origin string
	agent  string // the User-Agent to send, if not the usual one
}

// Run makes every test that the server lets it reach. Its error is for bad options.
func Run(ctx context.Context, options Options) (*check.Report, error) {
	t := &test{Options: options, Report: &check.Report{Language: options.Config.Language}}
	if err := t.readAddress(); err != nil {
		return nil, err
	}
	if err := t.askOK(ctx, t.URL+"/healthz"); !t.record("liveness", err) {
		if _, unreachable := errors.AsType[*url.Error](err); !unreachable {
			t.privateFiles(ctx) // where the program does not run, they are most likely to be served
		}
		return t.Report, nil
	}
	t.Pass("liveness", "%s answers", "%s が応答しています", t.URL)
	if deployed, err := t.askDeployment(ctx); t.record("deployment", err) {
		t.compareDeployment(deployed)
		t.pages(ctx, deployed.Path)
	}
	t.protocols(ctx)
	t.privateFiles(ctx)
	t.wellKnown(ctx)
	return t.Report, nil
}

func (t *test) readAddress() error {
	t.URL = config.TrimEndpoint(t.URL)
	u, err := config.ParseWebAddress(t.URL)
	if err != nil {
		return errors.New(t.Language.Pick("Give the server's address, as in https://shop.example", "https://shop.example の形で、サーバーのアドレスを指定してください"))
	}
	t.origin = u.Scheme + "://" + u.Host
	switch {
	case config.IsSafeAddress(u):
	case t.Key != "":
		return errors.New(t.Language.Pick("A key is sent only over https.", "API キーは https のアドレスにしか送りません。"))
	default:
		t.Warn("address", "ChatGPT and Claude connect only over https", "ChatGPT と Claude は https でしか接続しません").
			Fix("Turn on the host's SSL certificate.", "サーバーの SSL 証明書を有効にしてください。")
	}
	return nil
}

// record reports a failure, and whether there was none.
func (t *test) record(subject string, err error) bool {
	if p, ok := errors.AsType[*problem](err); ok {
		t.Fail(subject, "%s", "%s", p.message).With(fmt.Sprint(p.evidence)).Remedy = p.remedy
	} else if err != nil {
		t.Fail(subject, "%v", "%v", err)
	}
	return err == nil
}

func (t *test) askOK(ctx context.Context, address string) error {
	reply, err := t.send(ctx, http.MethodGet, address, nil, nil)
	switch {
	case err != nil || reply.Status == http.StatusOK && reply.text() == "ok":
		return err
	case reply.Status == http.StatusServiceUnavailable && strings.HasPrefix(reply.text(), "the store"):
		return t.problem(reply, "the store does not answer, so no request can be taken", "ストアが応答しないため、依頼を受け付けられません").
			fix("See the error log, and that the state folder is writable and the disk not full.", "エラーログと、state フォルダの書き込み権限、ディスクの空きを確認してください。")
	}
	return t.notOurs(reply)
}

// pages tries the store, signing in, and the documents that directories ask for.
func (t *test) pages(ctx context.Context, publicPath string) {
	base := t.URL
	if t.URL == t.origin && strings.HasPrefix(publicPath, "/") { // a bundle keeps its pages out of the site's root
		base += publicPath
	}
	if t.record("store", t.askOK(ctx, base+"/readyz")) {
		t.Pass("store", "ready", "準備できています")
	}
	t.plainHTTP(ctx, base)
	t.signIn(ctx, base)
	for _, document := range []string{"privacy", "terms"} {
		if !t.Config.Pages.Has(document) {
			continue
		}
		switch reply, err := t.send(ctx, http.MethodGet, base+"/"+document, nil, nil); {
		case !t.record(document, err):
		case reply.Status >= http.StatusBadRequest:
			t.record(document, t.problem(reply, "the page is not served", "ページが表示されません").
				fix("Upload the config again, with the file that `pages:` names.", "設定と、`pages:` に指定したファイルをアップロードしてください。"))
		default:
			t.Pass(document, "is served", "公開されています")
		}
	}
	t.crawlers(ctx, base)
}

func (t *test) wellKnown(ctx context.Context) {
	for _, proof := range t.Config.Publish.WellKnown() {
		switch reply, err := t.send(ctx, http.MethodGet, t.origin+proof.Path, nil, nil); {
		case !t.record(proof.Path, err):
		case reply.Status == http.StatusOK && reply.text() == proof.Text:
			t.Pass(proof.Path, "is served", "公開されています")
		default:
			t.record(proof.Path, t.problem(reply, "the root of the site does not give the config's text", "サイトのルートで、設定どおりの内容が返されません").
				fix("Upload the config again, and see that the root's .htaccess or your proxy sends this path to madoguchi, with no redirect.",
					"設定をアップロードし直し、ルートの .htaccess やプロキシがこのパスを（リダイレクトせずに）madoguchi に渡すようにしてください。"))
		}
	}
}
