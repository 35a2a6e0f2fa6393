package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// cgiProcess prepares one POST, with no variable but those that it sets.
func cgiProcess(t *testing.T, program, body string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program)
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(body)
	cmd.Env = append([]string{
		"GATEWAY_INTERFACE=CGI/1.1", "SERVER_PROTOCOL=HTTP/1.1", "REQUEST_METHOD=POST", "HTTP_HOST=shop.example", "REMOTE_ADDR=192.0.2.1",
		"CONTENT_TYPE=application/json", "CONTENT_LENGTH=" + strconv.Itoa(len(body)), "GORACE=" + os.Getenv("GORACE"),
	}, env...)
	return cmd
}

func TestCGIFindsItsConfigAndIgnoresItsArguments(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("needs a symbolic link")
	}
	s := newShop(t, "toolsets: [japan]\ntools: {add_days: {title: '${HTTP_TITLE:-Beside}'}}")
	must(t, os.Symlink(binary, s.path("m.cgi")))
	cmd := cgiProcess(t, s.path("m.cgi"), rpcBody("tools/list", "{}"),
		"SCRIPT_FILENAME="+s.path("m.cgi"), "SCRIPT_NAME=/ai/m.cgi", "REQUEST_URI=/ai/mcp?requests+list", "HTTP_TITLE=Chosen by the caller")
	cmd.Args = append(cmd.Args, "requests", "list")
	holds(t, succeed(t, cmd), "Status: 200 OK\r\n", `"Beside"`, "!Chosen")
}

func TestCGIServesTheSamePaths(t *testing.T) {
	t.Parallel()
	site := newShop(t, "toolsets: [japan]").cgi()
	wantStatus(t, site.request(http.MethodGet, "/healthz", ""), http.StatusOK)
	wantStatus(t, site.request(http.MethodGet, "/mcp", ""), http.StatusMethodNotAllowed)
	wantStatus(t, site.request(http.MethodGet, "/madoguchi.yaml", ""), http.StatusNotFound)
	wantStatus(t, site.rpc("ping", "{}", "Origin: https://other.example"), http.StatusForbidden)
	holds(t, site.request(http.MethodPost, "", callBody("convert_japanese_era", eraArguments)).body, "令和元年5月1日")
	holds(t, site.rpc("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"e2e","version":"1"}}`).body,
		`"tools"`, `!"listChanged":true`)
}

func TestFiftyCGIProcessesShareOneLimitAndOneLog(t *testing.T) {
	s := newShop(t, "toolsets: [japan]\nlimits: {rate: 30/10m}")
	site := s.cgi()
	var answered atomic.Int32
	var callers sync.WaitGroup
	for range 50 {
		callers.Go(func() {
			got, err := site.send(http.MethodPost, "/mcp", callBody("convert_japanese_era", eraArguments))
			if got.status == http.StatusOK {
				answered.Add(1)
			} else if got.status != http.StatusTooManyRequests {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
	callers.Wait()

	outcomes := map[string]int{}
	for line := range strings.Lines(s.read(".madoguchi/audit.log")) {
		outcomes[decode[struct {
			Outcome string `json:"outcome"`
		}](t, line).Outcome]++
	}
	onlyOneHint := strings.Count(site.log.String(), "\n") == 1 && strings.Contains(site.log.String(), "trusted_proxies")
	if answered.Load() != 30 || outcomes["ok"] != 30 || outcomes["rate_limited"] != 20 || !onlyOneHint {
		t.Errorf("%d answered; audit log %v; error log %q", answered.Load(), outcomes, site.log)
	}
}

func TestCGIKeepsTheLastGoodConfig(t *testing.T) {
	t.Parallel()
	s := newShop(t, "nmae: secret-shop")
	site := s.cgi()
	got := site.rpc("tools/list", "{}")
	wantStatus(t, got, http.StatusInternalServerError)
	holds(t, got.body, "error log", "!nmae", "!"+s.dir)
	site.log.await(t, `madoguchi.yaml:1: unknown key "nmae"`)

	s.write("madoguchi.yaml", "toolsets: [japan]")
	holds(t, site.rpc("tools/list", "{}").body, "convert_units")
	s.write("madoguchi.yaml", "toolsets: [jap")
	holds(t, site.rpc("tools/list", "{}").body, "convert_units")
	site.log.await(t, "last good version")
	s.write("madoguchi.yaml", "toolsets: [japan]\ntools: {convert_units: {enabled: false}}")
	holds(t, site.rpc("tools/list", "{}").body, "add_days", "!convert_units")
}

func TestCGIKeepsTheLastGoodConfigInItsOwnStateFolder(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\nstate: elsewhere # not served\n")
	site := s.cgi()
	holds(t, site.rpc("tools/list", "{}").body, "convert_units")
	s.write("madoguchi.yaml", "toolsets: [japan\nstate: elsewhere # not served\n")
	holds(t, site.rpc("tools/list", "{}").body, "convert_units")
	site.log.await(t, "last good version")
}

func TestCGIHangsUpBeforeItsBackgroundWork(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer hook.Close()
	s := newShop(t, "forms: {ask: {description: Ask., risk: write, fields: {note: text}, notify: {webhook: '"+hook.URL+"'}}}")
	body := callBody("ask", `{"note":"Hello"}`)
	cmd := cgiProcess(t, binary, body, "MADOGUCHI_CONFIG="+s.path("madoguchi.yaml"))
	cmd.Stdin = nil
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())

	// Like Apache, send more than is read, and then read to the end.
	if _, err := io.WriteString(stdin, body+strings.Repeat(" ", 1<<20)); err == nil {
		t.Error("the surplus input was taken")
	}
	answer, err := io.ReadAll(stdout)
	must(t, err)
	holds(t, string(answer), "submitted")
	holds(t, s.run("requests", "list", "--json"), "Hello", `!"reached_owner_at": "`)

	close(release)
	must(t, cmd.Wait())
	holds(t, s.run("requests", "list", "--json"), `"reached_owner_at": "`)
}

func TestCGIAnswersWithoutAStateFolder(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\nstate: madoguchi.yaml/state")
	site := s.cgi()
	holds(t, site.call("convert_japanese_era", eraArguments).body, "令和元年5月1日")
	site.log.await(t, `"outcome":"ok"`)
}

func TestACGICalculationCollectsNoGarbage(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]")
	got := finish(t, cgiProcess(t, binary, callBody("convert_japanese_era", eraArguments), "MADOGUCHI_CONFIG="+s.path("madoguchi.yaml"), "GODEBUG=gctrace=1"))
	holds(t, got.stdout+got.stderr, "令和元年5月1日", "!gc 1 @")
}
