package app

import (
	"context"
	"net/url"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// settleIssuer finds the address of a config that has `signin` and no `url`. Tokens
// are issued for it, so it is never taken from a request. Commands issue none, which
// lets `bundle --url` give the address.
func (s *Site) settleIssuer() error {
	c := s.Config
	servesHTTP := s.Mode == site.Serve || s.Mode == site.CGI
	if !c.Auth.SignIn || c.URL != "" || !servesHTTP {
		return nil
	}
	local := &url.URL{Scheme: "http", Host: s.app.options.Listen}
	hasFixedPort := local.Port() != "" && local.Port() != "0"
	hasOtherAddress := c.Has("hosts") || c.Has("trusted_proxies") || c.Has("tls")
	if !config.IsLoopback(local) || !hasFixedPort || hasOtherAddress {
		return c.Auth.NeedsURL()
	}
	c.URL = local.String()
	return nil
}

func warnOfTrialSignIn(_ context.Context, r *check.Report) {
	r.Warn("sign-in", "works only on this machine, since the config has no `url`", "設定に `url` がないため、このマシンからしか使えません").
		Fix("Set `url:` to the server's https address, or give it to `bundle --url`.",
			"サーバーの https のアドレスを `url:` に書くか、`bundle --url` で指定してください。")
}
