package e2e

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// waitLimit is how long a test waits for what should happen soon, on a busy machine.
const waitLimit = 60 * time.Second

// shop is a folder with a config, in which the binary runs.
type shop struct {
	t       *testing.T
	dir     string
	env     []string // added to every process's environment
	program string   // runs in place of binary, if it is set
}

// newShop makes a folder that holds the given config, or none for "".
func newShop(t *testing.T, config string) *shop {
	t.Helper()
	s := &shop{t: t, dir: t.TempDir()}
	t.Cleanup(func() { // a CGI request's worker may still be writing, and TempDir tries only once
		for try := 0; try < 50 && os.RemoveAll(s.dir) != nil; try++ {
			time.Sleep(100 * time.Millisecond)
		}
	})
	if config != "" {
		s.write("madoguchi.yaml", config)
	}
	return s
}

// exampleShop copies a folder of examples/, without any state left in it.
func exampleShop(t *testing.T, name string) *shop {
	t.Helper()
	s := newShop(t, "")
	must(t, os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(t), "examples", name))))
	must(t, os.RemoveAll(s.path(".madoguchi")))
	return s
}

func (s *shop) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *shop) write(name, text string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(s.t, os.WriteFile(s.path(name), []byte(text), 0o644))
}

func (s *shop) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.path(name))
	must(s.t, err)
	return string(text)
}

// command prepares the binary to run in the shop. It is killed when the test ends.
func (s *shop) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), cmp.Or(s.program, binary), args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return cmd
}

// outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// try runs a command that may fail.
func (s *shop) try(args ...string) outcome {
	s.t.Helper()
	return finish(s.t, s.command(args...))
}

// run runs a command that must succeed, and returns its standard output.
func (s *shop) run(args ...string) string {
	s.t.Helper()
	return succeed(s.t, s.command(args...))
}

func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	got := finish(t, cmd)
	if got.code != 0 {
		t.Fatalf("%v: exit %d\n%s%s", cmd.Args, got.code, got.stdout, got.stderr)
	}
	return got.stdout
}

// endpoint is a running server, of either kind.
type endpoint struct {
	t   *testing.T
	url string     // what stands before /mcp
	log *sharedLog // standard error so far
}

// server is a `madoguchi serve` process.
type server struct {
	endpoint
	cmd    *exec.Cmd
	exited chan struct{}
}

// serve starts `madoguchi serve` on a free port, unless args name one.
func (s *shop) serve(args ...string) *server {
	s.t.Helper()
	srv := &server{
		endpoint: endpoint{t: s.t, log: &sharedLog{}},
		cmd:      s.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...),
		exited:   make(chan struct{}),
	}
	srv.cmd.Stderr = srv.log
	must(s.t, srv.cmd.Start())
	go func() {
		_ = srv.cmd.Wait() // stop reports the exit code
		close(srv.exited)
	}()
	s.t.Cleanup(func() { <-srv.exited })

	address := regexp.MustCompile(`(https?://127\.0\.0\.1:\d+)/mcp\s`)
	eventually(s.t, "the server's address", func() bool {
		select {
		case <-srv.exited:
			s.t.Fatalf("the server ended:\n%s", srv.log)
		default:
		}
		return address.MatchString(srv.log.String())
	})
	srv.url = address.FindStringSubmatch(srv.log.String())[1]
	return srv
}

// stop sends SIGTERM and returns the exit code.
func (srv *server) stop() int {
	srv.t.Helper()
	must(srv.t, srv.cmd.Process.Signal(syscall.SIGTERM))
	<-srv.exited
	return srv.cmd.ProcessState.ExitCode()
}

// kill ends the process with no warning.
func (srv *server) kill() {
	srv.t.Helper()
	must(srv.t, srv.cmd.Process.Kill())
	<-srv.exited
}

// cgi starts a web server that runs the binary for each request, under a sub-path.
func (s *shop) cgi() *endpoint {
	const root = "/cgi-bin/madoguchi.cgi"
	log := &sharedLog{}
	host := httptest.NewServer(&cgi.Handler{
		Path: cmp.Or(s.program, binary), Root: root, Stderr: log, InheritEnv: []string{"GORACE"},
		Env: append([]string{"MADOGUCHI_CONFIG=" + s.path("madoguchi.yaml")}, s.env...),
	})
	s.t.Cleanup(host.Close)
	return &endpoint{t: s.t, url: host.URL + root, log: log}
}

// reply is an HTTP response, read whole.
type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request. A body is JSON unless headers, given as "Name: value", say otherwise.
func (e *endpoint) send(method, path, body string, headers ...string) (reply, error) {
	request, err := http.NewRequestWithContext(e.t.Context(), method, e.url+path, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}, err
}

// request is send for a request that must be answered.
func (e *endpoint) request(method, path, body string, headers ...string) reply {
	e.t.Helper()
	got, err := e.send(method, path, body, headers...)
	must(e.t, err)
	return got
}

// rpc posts one MCP request.
func (e *endpoint) rpc(method, params string, headers ...string) reply {
	e.t.Helper()
	return e.request(http.MethodPost, "/mcp", rpcBody(method, params), headers...)
}

// call posts one tools/call.
func (e *endpoint) call(tool, arguments string, headers ...string) reply {
	e.t.Helper()
	return e.request(http.MethodPost, "/mcp", callBody(tool, arguments), headers...)
}

func rpcBody(method, params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`
}

func callBody(tool, arguments string) string {
	return rpcBody("tools/call", `{"name":"`+tool+`","arguments":`+arguments+`}`)
}

// structured returns the result of a tools/call that must have succeeded.
func structured[T any](t *testing.T, r reply) T {
	t.Helper()
	result := decode[struct {
		Result struct {
			Content *T   `json:"structuredContent"`
			IsError bool `json:"isError"`
		} `json:"result"`
	}](t, r.body).Result
	if result.IsError || result.Content == nil {
		t.Fatalf("the call failed: %d %s", r.status, r.body)
	}
	return *result.Content
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

// sharedLog can be read while a process writes to it.
type sharedLog struct{ testenv.Buffer }

func (l *sharedLog) await(t *testing.T, text string) {
	t.Helper()
	eventually(t, text+" in the log", func() bool { return strings.Contains(l.String(), text) })
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(waitLimit); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holds checks that text contains each part, and lacks each that starts with !.
func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "!"); absent && strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		} else if !absent && !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
