package app

import (
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

func (s *Site) configurePolicy(context.Context) error {
	c := s.Config
	s.Policy = edge.Policy{PublicURL: c.URL, Hosts: c.Hosts, Origins: c.Origins, TrustedProxies: prefixesOf(c.TrustedProxies)}
	if s.Mode == site.CGI && c.URL == "" && c.Hosts == nil {
		s.Policy.Hosts = []string{"*"} // the web server has chosen this site by its name
	}
	if public, err := url.Parse(c.URL); err == nil && c.URL != "" {
		s.Policy.Hosts = append([]string{wwwTwin(public.Hostname())}, c.Hosts...)
	}
	return nil
}

// wwwTwin returns the other of a site's two usual names, with www. and without.
func wwwTwin(host string) string {
	if bare, ok := strings.CutPrefix(host, "www."); ok {
		return bare
	}
	return "www." + host
}

// checkOrigins runs once every tool is there. Open to any origin, a form could be
// sent by each visitor of a stranger's page, all with allowances of their own.
func (s *Site) checkOrigins(context.Context) error {
	if !slices.Contains(s.Config.Origins, "*") {
		return nil
	}
	for _, tool := range s.Server.Listing().Tools {
		if tool.Risk != madoguchi.Read && tool.Toolset != "job" {
			return s.Config.At("origins").Errorf(`"*" is only for a server that changes nothing, and %s writes; list the sites by name`,
				`"*" は読み取り専用のサーバーでのみ使えます。%s は書き込みを行うため、サイトを個別に指定してください`, tool.Name)
		}
	}
	return nil
}

// prefixesOf keeps a list that was left out, which is nil, apart from an empty one.
func prefixesOf(networks []config.Network) []netip.Prefix {
	if networks == nil {
		return nil
	}
	prefixes := make([]netip.Prefix, len(networks))
	for i, network := range networks {
		prefixes[i] = network.Prefix
	}
	return prefixes
}
