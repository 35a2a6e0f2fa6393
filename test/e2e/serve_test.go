package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

const eraArguments = `{"date":"2019-05-01"}`

func wantStatus(t *testing.T, got reply, want int) {
	t.Helper()
	if got.status != want {
		t.Errorf("status %d, want %d: %s", got.status, want, got.body)
	}
}

func TestServeWithNoConfig(t *testing.T) {
	t.Parallel()
	s := newShop(t, "")
	srv := s.serve()
	wantStatus(t, srv.request(http.MethodGet, "/healthz", ""), http.StatusOK)
	holds(t, srv.call("convert_japanese_era", eraArguments).body, "令和元年5月1日")

	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	client := http.Client{Transport: &http.Transport{Protocols: &protocols}}
	response, err := client.Post(srv.url+"/mcp/", "application/json", strings.NewReader(rpcBody("ping", "{}")))
	must(t, err)
	response.Body.Close()
	client.CloseIdleConnections()
	if response.ProtoMajor != 2 || response.StatusCode != http.StatusOK {
		t.Errorf("cleartext HTTP/2 got %s %s", response.Proto, response.Status)
	}

	busy := s.try("serve", "--listen", strings.TrimPrefix(srv.url, "http://"))
	holds(t, busy.stderr, "--listen")

	if code := srv.stop(); code != 0 {
		t.Errorf("exit %d", code)
	}
	holds(t, srv.log.String(), `"tool":"convert_japanese_era"`, "!2019")
	if left, _ := os.ReadDir(s.dir); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}
}

func TestSIGTERMLetsACallFinish(t *testing.T) {
	t.Parallel()
	srv := newShop(t, "").serve()
	address := strings.TrimPrefix(srv.url, "http://")
	conn, err := net.Dial("tcp", address)
	must(t, err)
	defer conn.Close()
	body := callBody("convert_japanese_era", eraArguments)
	fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", address, len(body))
	_, err = conn.Read(make([]byte, 1)) // the server is now waiting for the body
	must(t, err)

	must(t, srv.cmd.Process.Signal(syscall.SIGTERM))
	eventually(t, "the port to close", func() bool {
		_, err := srv.send(http.MethodGet, "/healthz", "")
		return err != nil
	})
	fmt.Fprint(conn, body)
	answer, err := io.ReadAll(conn)
	must(t, err)
	holds(t, string(answer), "令和元年5月1日")
	<-srv.exited
	holds(t, srv.log.String(), `"outcome":"ok"`)
}

func TestStdioWritesOnlyProtocol(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "bike-shop")
	cmd := s.command("stdio")
	cmd.Stdin = strings.NewReader(callBody("get_price", `{"id":"B001"}`) + "\nnot JSON\n")
	lines := 0
	for line := range strings.Lines(succeed(t, cmd)) {
		if lines++; !jsontext.Value(line).IsValid() || !strings.Contains(line, `"jsonrpc":"2.0"`) {
			t.Errorf("standard output holds %q", line)
		}
	}
	if lines != 2 {
		t.Errorf("%d replies, want 2", lines)
	}

	s.write("madoguchi.yaml", "nmae: a")
	if got := s.try("stdio"); got.code != 1 || got.stdout != "" {
		t.Errorf("with a broken config: %+v", got)
	}
}

func TestReloadFailsNoCall(t *testing.T) {
	t.Parallel()
	const config = "limits: off\ntoolsets: [japan]\ninstructions: ${GREETING}\n"
	s := newShop(t, config)
	s.write(".env", "GREETING=first")
	srv := s.serve()

	var done atomic.Bool
	var callers sync.WaitGroup
	defer callers.Wait()
	defer done.Store(true)
	callers.Go(func() {
		for !done.Load() {
			if got, err := srv.send(http.MethodPost, "/mcp", callBody("convert_japanese_era", eraArguments)); !strings.Contains(got.body, "令和元年") {
				t.Errorf("a call failed: %+v, %v", got, err)
				return
			}
		}
	})
	instructions := func() string {
		return srv.rpc("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"e2e","version":"1"}}`).body
	}

	s.write(".env", "GREETING=second")
	eventually(t, "the new .env", func() bool { return strings.Contains(instructions(), "second") })

	s.write("madoguchi.yaml", config+"resources: {terms: {file: terms.md}}\n")
	srv.log.await(t, "last good version")
	srv.log.await(t, "madoguchi.yaml:4: resources.terms.file")

	s.write("terms.md", "Cash only.") // fixing another file fixes the reload
	eventually(t, "the new resource", func() bool { return strings.Contains(srv.rpc("resources/list", "{}").body, "terms") })

	must(t, os.Remove(s.path("madoguchi.yaml")))
	srv.log.await(t, "there is no config")
	holds(t, instructions(), "second")
}

func TestNetworkSettings(t *testing.T) {
	t.Parallel()
	srv := newShop(t, `
url: https://shop.example/ai
toolsets: [japan]
origins: [https://app.example]
limits:
  rate: 2/10m
  ranges:
    office: {addresses: [198.51.100.0/24], rate: off}
    claude: {rate: 3/10m}
`).serve()
	for address, allowed := range map[string]int{"192.0.2.1": 2, "192.0.2.2": 2, "198.51.100.7": 5, "160.79.104.9": 3} {
		answered := 0
		for range 5 {
			if got := srv.call("convert_japanese_era", eraArguments, "X-Forwarded-For: "+address); got.status == http.StatusOK {
				answered++
			} else if got.status != http.StatusTooManyRequests || got.header.Get("Retry-After") == "" {
				t.Errorf("the refusal is %+v", got)
			}
		}
		if answered != allowed {
			t.Errorf("%s made %d calls, want %d", address, answered, allowed)
		}
	}
	for header, want := range map[string]int{
		"Host: shop.example": 200, "Host: other.example": 403,
		"Origin: https://app.example": 200, "Origin: https://shop.example": 200, "Origin: https://other.example": 403,
	} {
		wantStatus(t, srv.request(http.MethodPost, "/ai/mcp", rpcBody("ping", "{}"), header), want)
	}
}

func TestAnUntrustedProxyIsNotBelieved(t *testing.T) {
	t.Parallel()
	srv := newShop(t, "toolsets: [japan]\ntrusted_proxies: []\nlimits: {rate: 1/h}").serve()
	wantStatus(t, srv.call("convert_japanese_era", eraArguments, "X-Forwarded-For: 192.0.2.1"), http.StatusOK)
	wantStatus(t, srv.call("convert_japanese_era", eraArguments, "X-Forwarded-For: 192.0.2.2"), http.StatusTooManyRequests)
}

func TestStartUpSaysWhatIsHidden(t *testing.T) {
	t.Parallel()
	s := newShop(t, `
toolsets: [japan]
catalogs:
  models: {file: models.csv, name: name, scope: staff}
tools:
  add_days: {public: false}
prompts:
  quote: {text: "{{model}}", arguments: {model: {catalog: models}}}
`)
	s.write("models.csv", "name,price\nPCX125,100\n")
	srv := s.serve()
	srv.log.await(t, "without the scope: search_models (staff)")
	holds(t, srv.log.String(), "without credentials: add_days.", "`public: true`")
	holds(t, srv.rpc("tools/list", "{}").body, "days_between", `!"name":"add_days"`, "!search_models")

	const completing = `{"ref":{"type":"ref/prompt","name":"quote"},"argument":{"name":"model","value":"PC"}}`
	holds(t, srv.rpc("completion/complete", completing).body, `"completion"`, "!PCX125")
	owner := s.command("stdio")
	owner.Stdin = strings.NewReader(rpcBody("completion/complete", completing) + "\n")
	holds(t, succeed(t, owner), "PCX125")
}
