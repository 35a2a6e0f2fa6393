package content

import (
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// shop writes files into a new folder, and returns it.
func shop(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"secret.csv": "cost", "terms.md": "\x8b\x4b\x96\xf1", "ask.txt": "From a file: {{ a }}", "big.txt": strings.Repeat("x", maxFileSize+1),
		"docs/案内 1.txt": "guide", "docs/more/logo.png": "\x89PNG", "docs/.hidden": "no", "docs/.git/config": "no",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func build(t *testing.T, dir, text string) (*madoguchi.Server, error) {
	t.Helper()
	c, err := config.Parse(filepath.Join(dir, config.FileName), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	s := madoguchi.NewServer(madoguchi.Options{Audit: io.Discard, Logger: slog.New(slog.DiscardHandler)})
	options := Options{Private: []string{filepath.Join(dir, "secret.csv")}, Guarded: c.GuardedPaths(), Watch: func(...string) {}}
	for i := range c.Resources {
		if err := AddResource(s, &c.Resources[i], options); err != nil {
			return nil, err
		}
	}
	for i := range c.Prompts {
		if err := AddPrompt(s, &c.Prompts[i], options); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func read(s *madoguchi.Server, uri string) (string, error) {
	result, err := s.Call(context.Background(), &madoguchi.Request{Kind: madoguchi.ReadResource, Name: uri})
	if err != nil {
		return "", err
	}
	return result.Resource.MIMEType + " " + result.Resource.Text + string(result.Resource.Blob), nil
}

func TestResources(t *testing.T) {
	s, err := build(t, shop(t), `
resources:
  hours: {text: 9 to 5, uri: "shop://hours"}
  terms: {file: terms.md}
  docs: {folder: docs, uri: "shop://docs"}
  staff: {text: rota, scope: staff}
`)
	if err != nil {
		t.Fatal(err)
	}
	for uri, want := range map[string]string{
		"shop://hours":                "text/plain 9 to 5",
		"madoguchi://resources/terms": "text/markdown 規約",
		"shop://docs/案内 1.txt":        "text/plain guide",
		"shop://docs/more/logo.png":   "image/png \x89PNG",
	} {
		if got, err := read(s, uri); got != want {
			t.Errorf("%s: got %q, %v; want %q", uri, got, err, want)
		}
	}
	for _, uri := range []string{
		"shop://docs/../secret.csv", "shop://docs/%2e%2e/secret.csv", "shop://docs/.hidden", "shop://docs/.git/config", "madoguchi://resources/staff",
	} {
		if got, err := read(s, uri); err == nil {
			t.Errorf("%s gave %q", uri, got)
		}
	}
}

func TestNoLinkLeavesTheFolder(t *testing.T) {
	dir := shop(t)
	if err := os.Symlink("../secret.csv", filepath.Join(dir, "docs", "early.txt")); err != nil {
		t.Skip("cannot make links:", err)
	}
	s, err := build(t, dir, `resources: {docs: {folder: docs, uri: "shop://docs"}}`)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(dir, "docs", "early.txt"), filepath.Join(dir, "docs", "案内 1.txt")); err != nil {
		t.Fatal(err)
	}
	for _, uri := range []string{"shop://docs/early.txt", "shop://docs/案内 1.txt"} {
		if got, err := read(s, uri); err == nil || strings.Contains(err.Error(), dir) {
			t.Errorf("%s: got %q, %v", uri, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	dir := shop(t)
	for text, want := range map[string]string{
		"resources: {a: {folder: .}}":                                     "would give away secret.csv",
		"resources: {a: {file: docs/../secret.csv}}":                      "would give away secret.csv",
		"resources: {a: {folder: docs}, b: {folder: docs, scope: staff}}": "would give away docs",
		"prompts: {a: {file: secret.csv}}":                                "would give away secret.csv",
		"resources:\n  a:\n    file: gone.md":                             ":3: resources.a.file: cannot find it",
		"resources: {a: {file: big.txt}}":                                 "larger than 4 MB",
		"resources: {a: {text: x, uri: hours}}":                           "starts with a scheme",
		"resources: {a: {text: x, public: true, scope: staff}}":           "needs no scope",
		`prompts: {a: {text: "{{modle}}", arguments: {model: A model}}}`:  `did you mean "model"`,
	} {
		if _, err := build(t, dir, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestPrompts(t *testing.T) {
	s, err := build(t, shop(t), `
prompts:
  quote:
    text: "Quote {{model}} in {{grade}} condition. {{"
    arguments: {model: A model, grade: {choices: [good, poor], optional: true}}
  filed: {file: ask.txt, arguments: {a: Anything}}
`)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ name, arguments, want string }{
		{"quote", `{"model":"{{grade}}","grade":"GOOD"}`, "Quote {{grade}} in good condition. {{"},
		{"quote", `{"model":"PCX"}`, "Quote PCX in  condition. {{"},
		{"filed", `{"a":"b"}`, "From a file: b"},
	} {
		result, err := s.Call(t.Context(), &madoguchi.Request{Kind: madoguchi.GetPrompt, Name: test.name, Arguments: []byte(test.arguments)})
		if err != nil || result.Messages[0].Content.Text != test.want {
			t.Errorf("%+v: got %+v, %v", test, result, err)
		}
	}
	result, err := s.Call(t.Context(), &madoguchi.Request{Kind: madoguchi.CompletePrompt, Name: "quote", Completing: "grade", Prefix: "p"})
	if err != nil || !slices.Equal(result.Completions, []string{"poor"}) {
		t.Errorf("completion: got %+v, %v", result, err)
	}
}
