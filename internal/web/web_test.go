package web

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

func TestAssetsAreCachedByVersion(t *testing.T) {
	site, mux := &Site{Policy: new(edge.Policy), Base: func(*http.Request) string { return "" }}, http.NewServeMux()
	site.MountAssets(mux)
	get := func(path, etag string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost"+path, nil)
		r.Header.Set("If-None-Match", etag)
		mux.ServeHTTP(w, r)
		return w
	}
	address := regexp.MustCompile(`/assets/site\.css\?v=\w+`).FindString(get("/assets/missing.css", "").Body.String())
	current := get(address, "").Header()
	if !strings.Contains(current.Get("Cache-Control"), "immutable") || get(address, current.Get("ETag")).Code != http.StatusNotModified {
		t.Errorf("%s has %v", address, current)
	}
	if got := get("/assets/site.css?v=old", "").Header().Get("Cache-Control"); got != "no-cache" {
		t.Errorf("another version's address has Cache-Control: %s", got)
	}
}

// A pair that lacks a half would show nothing in one language.
func TestTemplatesHaveBothLanguages(t *testing.T) {
	own, _ := filepath.Glob("templates/*.html")
	others, _ := filepath.Glob("*/templates/*.html")
	pair := regexp.MustCompile(`(?s)\[\[(.*?)\]\]`)
	for _, name := range append(own, others...) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pairs := pair.FindAllStringSubmatch(string(text), -1)
		for _, p := range pairs {
			if strings.Count(p[1], "||") != 1 {
				t.Errorf("%s: %s", name, p[0])
			}
		}
		if strings.Count(string(text), "[[") != len(pairs) {
			t.Errorf("%s: a [[ is not closed", name)
		}
	}
}

func TestScriptsAreWellTyped(t *testing.T) {
	scripts, _ := filepath.Glob(filepath.Join(testenv.Root(t), "internal", "web", "assets", "*.js"))
	cards, _ := filepath.Glob(filepath.Join(testenv.Root(t), "internal", "web", "cards", "*.js"))
	scripts = append(scripts, cards...)
	tsc := []string{"node_modules/typescript/bin/tsc", "--checkJs", "--allowJs", "--noEmit", "--strict", "--target", "es2022", "--types", ""}
	if out, err := testenv.Node(t, append(tsc, scripts...)...).CombinedOutput(); err != nil || len(scripts) == 0 {
		t.Errorf("%v\n%s", err, out)
	}
}
