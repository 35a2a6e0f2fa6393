package publish

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

const (
	maxProof     = 4096 // bytes that the registry reads
	proofTimeout = 10 * time.Second
)

// Options say what to publish, and where.
type Options struct {
	Config   *config.Config
	URL      string // the server's public address
	Registry string // there is no default here, so that nothing reaches the real one unasked
	// ProofFrom stands in for the site's origin, where that cannot be reached by name.
	ProofFrom string
	Out       string // the file to write
	DryRun    bool   // neither sign in nor publish
}

type run struct {
	Options
	*check.Report
	registry registry
	site     *url.URL
	entry    entry
	key      ed25519.PrivateKey
}

// ToRegistry lists the server in the MCP Registry, as far as it can.
func ToRegistry(ctx context.Context, options Options) *check.Report {
	p := &run{Options: options, Report: &check.Report{Language: options.Config.Language}}
	if !p.prepare() {
		return p.Report
	}
	switch proved := p.checkProof(ctx); {
	case p.DryRun:
		p.validate(ctx)
	case proved && p.publish(ctx):
		p.readBack(ctx)
	}
	return p.Report
}

// prepare does all that needs no network.
func (p *run) prepare() bool {
	base, err := config.ParseWebAddress(strings.TrimSuffix(strings.TrimRight(p.Registry, "/"), "/v0.1"))
	if err != nil || !config.IsSafeAddress(base) {
		p.Fail("registry", "%q is not an https address", "%q は https のアドレスではありません", p.Registry)
		return false
	}
	p.registry = registry(base.String())
	reviewEntry(p.Report, p.Config)
	p.site, err = parseSite(p.URL)
	isLocalTrial := err == nil && config.IsLoopback(p.site) && config.IsLoopback(base)
	isPublic := err == nil && isProvable(p.site)
	if !isPublic && !isLocalTrial {
		refuseSite(p.Report, p.URL)
	} else if p.entry = newEntry(p.Config, p.site, time.Now()); len(p.entry.Name) > maxName {
		p.Fail("MCP Registry", "the name %s has more than %d characters", "名前 %s が %d 字を超えています", p.entry.Name, maxName).Fix("Shorten `name:`.", "`name:` を短くしてください。")
	}
	var path string
	if p.key, path, err = keepKey(p.Config); err != nil {
		p.Fail("key", "cannot be used", "使えません").Because(err)
	} else {
		p.Pass("key", "is kept in %s; never upload it", "%s に保管しています。サーバーにはアップロードしないでください", path)
	}
	text, err := indented(p.entry)
	if err != nil {
		p.Fail(p.Out, "cannot be written", "書き込めません").Because(err)
	}
	return !p.Failed() && save(p.Report, p.Out, text)
}

// checkProof reads the proof as the registry will.
func (p *run) checkProof(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	origin := "https://" + p.site.Hostname() // the registry knows no other port
	if config.IsLoopback(p.site) {
		origin = p.site.Scheme + "://" + p.site.Host
	}
	address := cmp.Or(strings.TrimRight(p.ProofFrom, "/"), origin) + config.RegistryProofPath
	reply, err := check.Fetch(ctx, http.MethodGet, address, nil, nil)
	switch {
	case err != nil:
	case reply.Status != http.StatusOK:
		err = fmt.Errorf("%s: %d %s %s", address, reply.Status, http.StatusText(reply.Status), reply.Header.Get("Location"))
	case len(reply.Body) > maxProof || !proves(string(reply.Body), p.key):
		err = fmt.Errorf(p.Language.Pick("%s gives something else", "%s の内容が違います"), address)
	default:
		p.Pass("domain proof", "%s names the key", "%s に鍵が載っています", address)
		return true
	}
	status := check.Error
	if p.DryRun {
		status = check.Warning
	}
	f := p.Add(status, "domain proof", "the site does not yet show that it is yours", "サイトの所有をまだ証明できていません").Because(err)
	if proves(strings.Join(p.Config.Publish.RegistryProof, "\n"), p.key) {
		f.Fix("Deploy the config, so that the site's root serves this path with no redirect. Then publish again.",
			"設定をサーバーに反映し、サイトのルートでこのパスがリダイレクトなしに返るようにしてから、もう一度実行してください。")
	} else {
		f.Fix("Put this in the config, deploy it, and publish again:\npublish:\n  registry_proof: %q",
			"次の内容を設定に書き、サーバーに反映してから、もう一度実行してください:\npublish:\n  registry_proof: %q", proofOf(p.key))
	}
	return false
}

func (p *run) validate(ctx context.Context) {
	err := p.registry.validate(ctx, p.entry)
	refused, _ := errors.AsType[*refusal](err)
	switch {
	case err == nil:
		p.Pass("dry run", "the registry finds %s %s valid; nothing was published", "%s %s はレジストリの検証に通りました。公開はしていません", p.entry.Name, p.entry.Version)
	case refused != nil && (refused.status == http.StatusUnprocessableEntity || refused.status == http.StatusBadRequest):
		p.Fail("dry run", "the registry would refuse the entry", "レジストリの検証に通りません").Because(err)
	default:
		p.Warn("dry run", "the registry could not be asked; nothing was published", "レジストリに問い合わせできませんでした。公開はしていません").Because(err)
	}
}

func (p *run) publish(ctx context.Context) bool {
	token, err := p.registry.signIn(ctx, p.site.Hostname(), p.key)
	if err != nil {
		p.Fail("sign-in", "failed", "できませんでした").Because(err).
			Fix("This machine's clock must be right to within 15 seconds, and the site must not block visitors from abroad.",
				"このマシンの時計のずれが 15 秒以内であること、サイトが国外からのアクセスを遮断していないことを確認してください。")
		return false
	}
	p.Pass("sign-in", "as %s", "%s としてサインインしました", p.site.Hostname())
	err = p.registry.publish(ctx, token, p.entry)
	if err == nil {
		p.Pass("publish", "%s %s", "%s %s", p.entry.Name, p.entry.Version)
		return true
	}
	// This version may be there from an earlier run, or from this one if only the answer was lost.
	switch listed, unread := p.registry.read(ctx, p.entry.Name, p.entry.Version); {
	case unread != nil:
		p.Fail("publish", "failed", "公開できませんでした").Because(err)
	case reflect.DeepEqual(listed.Server, p.entry):
		p.Pass("publish", "%s %s is already listed, just like this", "%s %s は、同じ内容ですでに登録されています", p.entry.Name, p.entry.Version)
		return true
	default:
		p.Fail("publish", "version %s is already listed, and cannot be changed", "バージョン %s は登録済みで、変更できません", p.entry.Version).Because(err).
			Fix("Raise `version:`, or leave it out.", "`version:` を上げるか、省略してください。")
	}
	return false
}

func (p *run) readBack(ctx context.Context) {
	switch listed, err := p.registry.read(ctx, p.entry.Name, p.entry.Version); {
	case err != nil:
		p.Fail("entry", "was accepted, but cannot be read back", "受理されましたが、読み出せません").Because(err)
	case !reflect.DeepEqual(listed.Server, p.entry):
		p.Fail("entry", "the registry lists something else than was sent", "レジストリの内容が、送ったものと違います").With(fmt.Sprintf("%+v", listed.Server))
	case listed.isSuperseded():
		latest, _ := p.registry.read(ctx, p.entry.Name, "latest") // it only adds to the message
		p.Fail("entry", "version %s is listed, but clients are given a higher one: %s", "バージョン %s は登録されましたが、利用者にはそれより大きいバージョンが示されます: %s",
			p.entry.Version, cmp.Or(latest.Server.Version, "?")).
			Fix("Raise `version:` above that one, or leave it out.", "`version:` をそれより大きくするか、省略してください。")
	default:
		p.Pass("entry", "reads back as it was sent", "送ったとおりに登録されています")
	}
}
