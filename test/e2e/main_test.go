// Package e2e drives the built binary as its users do.
//
// A test makes a folder with newShop, and there runs commands (run), servers
// (serve) and CGI requests (cgi). Tests of commands alone are scripts in
// testdata/script.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// binary is the program under test, built once for the run.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "madoguchi-e2e")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot build the binary:", err)
		return 1
	}
	// The developer's own settings must not reach the program.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "MADOGUCHI_") {
			os.Unsetenv(name)
		}
	}
	return m.Run()
}

func build(dir string) error {
	binary = filepath.Join(dir, "madoguchi")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "../../cmd/madoguchi")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755) // some tests run it as another user
}

// TestScripts runs each script with madoguchi on PATH and the checkout at $ROOT.
func TestScripts(t *testing.T) {
	root := testenv.Root(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("ROOT", root)
			return nil
		},
	})
}
