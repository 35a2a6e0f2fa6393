package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func TestTheUnitAndTheImageRunRealCommands(t *testing.T) {
	t.Parallel()
	checkout := &shop{t: t, dir: testenv.Root(t)}
	unit := regexp.MustCompile(`(?m)^ExecStart=\S+ (.*)`).FindStringSubmatch(checkout.read("packaging/madoguchi.service"))[1]
	image := regexp.MustCompile(`(?m)^CMD (.*)`).FindStringSubmatch(checkout.read("Dockerfile"))[1]
	for _, args := range [][]string{strings.Fields(unit), decode[[]string](t, image)} {
		s := newShop(t, "toolsets: [japan]")
		// Later flags win.
		site := s.serve(append(args[1:], "--listen", "127.0.0.1:0", "--config", s.path("madoguchi.yaml"))...)
		holds(t, args[0]+" "+site.request(http.MethodGet, "/healthz", "").body, "serve ok")
	}
}
