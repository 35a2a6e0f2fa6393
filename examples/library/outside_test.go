// Package library_test builds the examples as a user of the library would.
package library_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// The steps are those of docs/library.md.
func TestAModuleOutsideTheCheckoutBuildsAndLinksLittle(t *testing.T) {
	dir, goTool := t.TempDir(), testenv.Program(t, "go")
	if err := os.CopyFS(dir, os.DirFS("hello")); err != nil {
		t.Fatal(err)
	}
	run := func(input, program string, args ...string) string {
		t.Helper()
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &stderr
		cmd.Env = append(cmd.Environ(), "GOWORK=", "CGO_ENABLED=0", "GOFLAGS=-buildvcs=false")
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		return string(out)
	}
	binary := filepath.Join(dir, "hello.exe")
	run("", goTool, "mod", "init", "example.com/hello")
	run("", goTool, "work", "init", ".", testenv.Root(t))
	run("", goTool, "build", "-o", binary)

	reply := run(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"greet","arguments":{"name":"山田"}}}`, binary)
	if !strings.Contains(reply, "Hello, 山田!") {
		t.Errorf("the server answered %s", reply)
	}

	allowed := []string{
		"example.com/hello", "github.com/madoguchi-mcp/madoguchi", "github.com/go-json-experiment/json",
		"github.com/google/jsonschema-go", "github.com/yosida95/uritemplate/v3", "golang.org/x/text",
	}
	for line := range strings.Lines(run("", goTool, "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{$.ImportPath}}{{end}}")) {
		module, pkg, _ := strings.Cut(strings.TrimSpace(line), " ")
		engine := strings.Contains(pkg, "madoguchi/internal/") && !strings.Contains(pkg, "/internal/base/")
		if engine || !slices.Contains(allowed, module) {
			t.Errorf("the library links %s", pkg)
		}
	}
}
