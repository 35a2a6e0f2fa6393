package console

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func TestASectionThatNamesNoScopeNeedsEveryScope(t *testing.T) {
	for scopes, want := range map[string]bool{"": false, "console:inbox staff": false, "*": true} {
		person := &account.Account{Grants: store.Grants{Scopes: strings.Fields(scopes)}}
		v := &Visit{console: &console{Options: Options{Config: &config.Config{}}}, session: &Session{Account: person}}
		if v.may(new(Section).scope()) != want {
			t.Errorf("with %q, want %t", scopes, want)
		}
	}
}

func FuzzNextRoute(f *testing.F) {
	for _, seed := range []string{"/tools/a?b=//c", "//a.example", `/admin/../\a.example`, "/admin/..//a.example", "/?\t"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, asked string) {
		route, _, _ := strings.Cut(nextRoute(asked), "?")
		for _, sent := range []string{route, path.Clean(route)} {
			asRead := strings.NewReplacer(`\`, "/", "\t", "", "\n", "", "\r", "").Replace(sent) // by a browser
			if u, err := url.Parse(asRead); !strings.HasPrefix(asRead, "/") || err == nil && u.Host != "" {
				t.Errorf("%q leads to %q", asked, sent)
			}
		}
	})
}
