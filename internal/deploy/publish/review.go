package publish

import (
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// Review applies the directories' rules. They are errors for a directory that
// `publish:` names; of the others, one line says what they would ask for.
func Review(r *check.Report, cfg *config.Config, listing *madoguchi.Listing) {
	if cfg.Private && !cfg.Auth.HasOAuth() {
		r.Warn("private", "ChatGPT cannot send an API key, and nor can claude.ai unless the account has request headers",
			"ChatGPT は API キーを送れないため、接続できません。claude.ai も、リクエストヘッダーを設定できるアカウント以外は同じです").
			Fix("For them, add OAuth under `auth:`, or remove `private:`.", "これらから使うには、`auth:` に OAuth を設定するか、`private:` を外してください。")
	}
	site, err := parseSite(cfg.URL)
	isListable := err == nil && (isProvable(site) || config.IsLoopback(site))
	for _, directory := range []struct {
		name   string
		wanted bool
		review func(*check.Report)
	}{
		{"MCP Registry", len(cfg.Publish.RegistryProof) > 0, func(r *check.Report) { reviewEntry(r, cfg) }},
		{chatGPT, cfg.Publish.OpenAIChallenge != "", func(r *check.Report) { newPlugin(r, cfg, listing, exampleSite(), time.Now()) }},
	} {
		own := &check.Report{Language: r.Language}
		directory.review(own)
		if cfg.URL != "" && !isListable { // without url, the address is given later with --url
			refuseSite(own, cfg.URL)
		}
		switch {
		case len(own.Findings) == 0:
			r.Pass(directory.name, "the config has what a listing needs", "登録に必要な設定がそろっています")
		case directory.wanted:
			r.Findings = append(r.Findings, own.Findings...)
		default:
			var lacks []string
			for _, f := range own.Findings {
				lacks = append(lacks, f.Message+" → "+f.Remedy)
			}
			r.Pass(directory.name, "no listing is set up; one would fail on these", "登録の設定はありません。登録する場合は、次の点を直す必要があります").With(lacks...)
		}
	}
}
