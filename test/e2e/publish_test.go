package e2e

import (
	"archive/zip"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// mockRegistry signs in whoever proves shop.example, which for it is at site.
type mockRegistry struct {
	url string

	mu      sync.Mutex
	site    string
	calls   []string
	entries map[string]string
	latest  string
}

// startRegistry also makes it the only host that the shop's commands can reach by name.
func startRegistry(s *shop) *mockRegistry {
	m := &mockRegistry{entries: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v0.1/auth/http", m.signIn)
	mux.HandleFunc("POST /v0.1/publish", m.publish)
	mux.HandleFunc("POST /v0.1/validate", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"valid":true,"issues":[]}`) })
	mux.HandleFunc("GET /v0.1/servers/{name}/versions/{version}", func(w http.ResponseWriter, r *http.Request) {
		version := strings.Replace(r.PathValue("version"), "latest", m.latest, 1)
		if entry, ok := m.entries[r.PathValue("name")+" "+version]; ok {
			fmt.Fprintf(w, `{"server":%s,"_meta":{"io.modelcontextprotocol.registry/official":{"isLatest":%t}}}`, entry, version == m.latest)
		} else {
			refuseWith(w, http.StatusNotFound, "Server not found")
		}
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if r.Method == http.MethodConnect || r.URL.IsAbs() {
			s.t.Errorf("%s was asked for", r.Host)
		}
		m.calls = append(m.calls, r.URL.Path)
		mux.ServeHTTP(w, r)
	}))
	s.t.Cleanup(server.Close)
	m.url = server.URL
	s.env = append(s.env, "MADOGUCHI_REGISTRY="+m.url, "HTTPS_PROXY="+m.url, "HTTP_PROXY="+m.url, "NO_PROXY=", "no_proxy=")
	return m
}

func (m *mockRegistry) trust(site string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.site = site
}

func (m *mockRegistry) asked() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.calls, " ")
}

func refuseWith(w http.ResponseWriter, status int, detail string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"status":%d,"detail":%q}`, status, detail)
}

func (m *mockRegistry) signIn(w http.ResponseWriter, r *http.Request) {
	var in struct {
		Domain    string `json:"domain"`
		Timestamp string `json:"timestamp"`
		Signature string `json:"signed_timestamp"`
	}
	_ = json.UnmarshalRead(r.Body, &in)
	signed, _ := time.Parse(time.RFC3339, in.Timestamp)
	signature, _ := hex.DecodeString(in.Signature)
	response, err := http.Get(m.site + "/.well-known/mcp-registry-auth") //nolint:noctx // a loopback server of the test's
	if err != nil {
		refuseWith(w, http.StatusUnauthorized, err.Error())
		return
	}
	defer response.Body.Close()
	proof, _ := io.ReadAll(response.Body)
	for _, record := range regexp.MustCompile(`v=MCPv1; k=ed25519; p=(\S+)`).FindAllSubmatch(proof, -1) {
		key, _ := base64.StdEncoding.DecodeString(string(record[1]))
		if in.Domain == "shop.example" && time.Since(signed).Abs() < 15*time.Second &&
			len(key) == ed25519.PublicKeySize && ed25519.Verify(key, []byte(in.Timestamp), signature) {
			fmt.Fprint(w, `{"registry_token":"token-for-example.shop","expires_at":0}`)
			return
		}
	}
	refuseWith(w, http.StatusUnauthorized, "signature verification failed")
}

func (m *mockRegistry) publish(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var entry struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	_ = json.Unmarshal(body, &entry)
	namespace, _, _ := strings.Cut(entry.Name, "/")
	switch id := entry.Name + " " + entry.Version; {
	case r.Header.Get("Authorization") != "Bearer token-for-"+namespace:
		refuseWith(w, http.StatusForbidden, "no permission")
	case m.entries[id] != "":
		refuseWith(w, http.StatusBadRequest, "cannot publish duplicate version")
	default:
		m.entries[id] = string(body)
		m.latest = max(m.latest, entry.Version) // the versions here sort as text
		fmt.Fprintf(w, `{"server":%s,"_meta":{}}`, body)
	}
}

func TestPublishProvesTheDomainAndListsTheServer(t *testing.T) {
	t.Parallel()
	const config = "name: tea\ndescription: お茶の値段\nurl: https://Shop.example/ai\nversion: 1.0.0\ntoolsets: [japan]\n"
	s := newShop(t, config)
	registry := startRegistry(s)
	unproved := s.serve().url
	out := s.fails("publish", "--proof-from", unproved)
	proof := regexp.MustCompile(`registry_proof: (".*")`).FindStringSubmatch(out)
	if proof == nil || registry.asked() != "" {
		t.Fatalf("the registry was asked for %q, after:\n%s", registry.asked(), out)
	}
	holds(t, out+s.read("server.json"), "!"+strings.TrimSpace(s.read(".madoguchi/registry.key")))
	if info, err := os.Stat(s.path(".madoguchi/registry.key")); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the key file: %v, %v", info, err)
	}

	proved := config + `publish: {registry_proof: ["v=MCPv1; k=ed25519; p=older", ` + proof[1] + "]}\n"
	s.write("madoguchi.yaml", proved)
	site := newShop(t, proved).serve().url
	holds(t, s.run("publish", "--dry-run", "--proof-from", site), "names the key", "nothing was published")
	if registry.asked() != "/v0.1/validate" {
		t.Errorf("a dry run asked for %s", registry.asked())
	}

	registry.trust(unproved)
	holds(t, s.fails("publish", "--proof-from", site), "signature verification failed", "clock")
	registry.trust(site)
	holds(t, s.run("publish", "--proof-from", site), "example.shop/tea 1.0.0", "reads back as it was sent")
	holds(t, s.read("server.json"), `"url": "https://shop.example/ai/mcp"`)
	holds(t, s.run("publish", "--proof-from", site), "already listed")

	s.write("madoguchi.yaml", proved+"title: Tea\n")
	holds(t, s.fails("publish", "--proof-from", site), "Raise `version:`")
	s.write("madoguchi.yaml", strings.Replace(proved, "version: 1.0.0\n", "", 1))
	holds(t, s.run("publish", "--proof-from", site), "reads back as it was sent")

	s.write("madoguchi.yaml", strings.Replace(proved, "1.0.0", "1.0.1", 1))
	for range 2 { // when it is published, and when it is already listed
		holds(t, s.fails("publish", "--proof-from", site), "1.0.1 is listed, but clients are given a higher one: 20")
	}
}

func TestPublishWritesAValidServerJSON(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(testenv.Shared(t, "mcp/server.schema.json"))
	must(t, err)
	var schema jsonschema.Schema
	must(t, schema.UnmarshalJSON(text))
	resolved, err := schema.Resolve(nil)
	must(t, err)

	s := newShop(t, "name: tea\ntitle: 茶\ndescription: "+strings.Repeat("茶", 100)+"\ntoolsets: [japan]\nprivate: true\n"+
		"auth: {keys: [{name: staff, key: 0123456789abcdef0123456789abcdef}]}\n")
	registry := startRegistry(s)
	s.run("publish", "--dry-run", "--url", "https://日本語.example/mcp", "--proof-from", registry.url)
	must(t, resolved.Validate(decode[any](t, s.read("server.json"))))
	holds(t, s.read("server.json"), schema.ID, `"example.xn--wgv71a119e/tea"`, `"isSecret": true`, "!0123456789abcdef")
}

func TestPublishRefusesWhatTheRegistryWould(t *testing.T) {
	t.Parallel()
	s := newShop(t, "name: お茶\nversion: ^1.2\nurl: http://shop.example\ntoolsets: [japan]\n")
	registry := startRegistry(s)
	holds(t, s.fails("publish"), "needs 1 to 100", "is not accepted", "not one exact version", "public https address")
	if _, err := os.Stat(s.path("server.json")); err == nil || registry.asked() != "" {
		t.Errorf("server.json was written, or the registry asked for %q", registry.asked())
	}
}

func TestPublishWritesThePluginPackage(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "bike-shop")
	registry := startRegistry(s)
	s.run("publish", "--chatgpt", "--url", "https://shop.example/ai")
	if registry.asked() != "" {
		t.Errorf("the registry was asked for %s", registry.asked())
	}
	archive, err := zip.OpenReader(s.path("chatgpt-plugin.zip"))
	must(t, err)
	defer archive.Close()
	read := func(name string) string {
		text, err := fs.ReadFile(archive, name)
		must(t, err)
		return string(text)
	}
	holds(t, read("mcp.json"), `"type": "streamable-http"`, `"url": "https://shop.example/ai/mcp"`)
	holds(t, read("plugin.json"), `"name": "bike-shop"`, `"displayName": "バイク買取のまどぐち"`, `"category": "Business & Operations"`,
		`"supportURL": "https://shop.example/ai"`, `"privacyPolicyURL": "https://shop.example/ai/privacy"`, `"logo": "./assets/logo.png"`,
		`"demo_recording_url"`, `"release_notes"`, `"tools_triggered": "submit_kaitori_request"`, `"tools_triggered": "get_price"`)
	if size, err := png.DecodeConfig(strings.NewReader(read("assets/logo.png"))); err != nil || size.Width != size.Height {
		t.Errorf("the logo: %v, %v", size, err)
	}
	cases := decode[struct {
		Extensions map[string]struct {
			Review struct {
				Cases map[string][]map[string]string `json:"test_cases"`
			} `json:"review"`
		} `json:"extensions"`
	}](t, read("plugin.json")).Extensions["com.openai"].Review.Cases
	if len(cases["positive"]) != 5 || len(cases["negative"]) != 3 || len(cases["positive"][0]) != 4 || len(cases["negative"][0]) != 2 {
		t.Errorf("the cases are %v", cases)
	}
	holds(t, s.read("chatgpt-plugin-justifications.txt"), "submit_kaitori_request\nreadOnlyHint: false", "only returns a preview")

	s.write("logo.png", read("assets/logo.png"))
	s.write("madoguchi.yaml", strings.Replace(s.read("madoguchi.yaml"), "publish: {", "publish: {logo: logo.png, ", 1))
	holds(t, s.run("publish", "--chatgpt", "--url", "https://shop.example", "--json"), `!"warning"`)
}
