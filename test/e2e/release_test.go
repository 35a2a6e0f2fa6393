package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const releaseVersion = "0.99.0"

// in runs another program in the shop's folder.
func (s *shop) in(program string, args ...string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return succeed(s.t, cmd)
}

// cloneFromURL clones the checkout's last commit, as a user would from its git URL.
func cloneFromURL(t *testing.T) *shop {
	t.Helper()
	if os.Getenv("CI") != "true" {
		t.Skip("builds the program anew, which takes minutes; set CI=true")
	}
	clone := newShop(t, "")
	clone.in(testenv.Program(t, "git"), "clone", "--quiet", "--depth=1", "--no-tags", "file://"+filepath.ToSlash(testenv.Root(t)), ".")
	return clone
}

func (s *shop) tagRelease() {
	s.t.Helper()
	s.in("git", "-c", "user.name=test", "-c", "user.email=test@shop.example", "commit", "--quiet", "--all", "--allow-empty", "--message=Release")
	s.in("git", "tag", "v"+releaseVersion)
}

// startFromInit does an owner's first steps with an installed program, in a new folder.
func startFromInit(t *testing.T, program string) *shop {
	t.Helper()
	s := newShop(t, "")
	s.write("prices.csv", hostedPrices)
	holds(t, s.in(program, "--version"), releaseVersion+"\n")
	holds(t, s.in(program, "completion", "bash"), "madoguchi")
	s.in(program, "init", "prices.csv", "--show", "価格", "--notify", "owner@shop.example")
	holds(t, s.in(program, "call", "search_prices", "query=じょるのを売りたい"), "50000", "!31337")

	request := []string{"call", "submit_request", "item=ジョルノ", "name=山田", "phone=090-1234-5678"}
	token := decode[struct {
		Token string `json:"confirmation_token"`
	}](t, s.in(program, request...)).Token
	holds(t, s.in(program, append(request, "confirmation_token="+token)...), "submitted")
	holds(t, s.in(program, "requests", "list", "--json"), "山田")
	return s
}

func TestAProgramInstalledFromGitWorksElsewhere(t *testing.T) {
	clone, bin := cloneFromURL(t), t.TempDir()
	clone.tagRelease()
	clone.env = []string{"GOBIN=" + bin, "CGO_ENABLED=0"}
	clone.in("go", "install", "-trimpath", "-buildvcs=true", "./cmd/madoguchi")
	must(t, os.RemoveAll(clone.dir))
	startFromInit(t, filepath.Join(bin, "madoguchi"))
}

func TestAReleaseArchiveWorksElsewhere(t *testing.T) {
	if runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
		t.Skip("runs the archive for linux/amd64")
	}
	clone := cloneFromURL(t)
	// Only the two servers are built here. .ci/run compiles every target.
	targets := regexp.MustCompile(`(targets: \[linux_amd64_v1, freebsd_amd64_v1).*`)
	clone.write(".goreleaser.yaml", targets.ReplaceAllString(clone.read(".goreleaser.yaml"), "$1]"))
	clone.tagRelease()
	clone.in(testenv.Program(t, "goreleaser"), "release", "--skip=publish")

	download := newShop(t, "")
	download.in("tar", "xzf", clone.path("dist/madoguchi_"+releaseVersion+"_linux_amd64.tar.gz"))
	must(t, os.RemoveAll(clone.dir))
	holds(t, download.listing("madoguchi"), "LICENSE", "licenses/NotoSansJP-OFL.txt", "licenses/IPADIC-NOTICE.txt", "docs/hosting.md", "docs/ja/README.md")
	holds(t, download.read("madoguchi/licenses/THIRD-PARTY.txt"), "==== Go: LICENSE", "==== github.com/spf13/cobra")

	program := download.path("madoguchi/madoguchi")
	s := startFromInit(t, program)
	holds(t, s.in(program, "bundle", "--os", "freebsd", "--url", "https://shop.example/ai"), "$HOME/www/ai", "!注意")
	if s.read("upload/ai/madoguchi.cgi") != download.read("madoguchi/servers/madoguchi-freebsd-amd64") {
		t.Error("the bundle does not hold the archive's program for FreeBSD")
	}

	host := startApache(t, stockApache)
	s.in(program, "bundle", "--os", "linux", "--url", host.url+"/ai")
	host.upload(s.path("upload"))
	holds(t, host.request(http.MethodPost, "/ai/api/tools/search_prices", `{"query":"ジョルノ"}`).body, "50000")
}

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
