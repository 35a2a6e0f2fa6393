// Package e2e drives the built binary as its users do.
//
// A test makes a folder with newShop, and there runs commands (run), servers
// (serve) and CGI requests (cgi). Tests of commands alone are scripts in
// testdata/script.
//
// Under CI=true the binary has the race detector, and a race in any of its
// processes fails the run.
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// The programs under test, built once for the run.
var (
	binary string
	// staticBinary never has the race detector, so it suits a test that limits memory.
	// It lies where a release archive keeps a server's program, so bundle takes it.
	staticBinary string
)

// testsPerCore is more than go test's one, because these tests mostly wait.
const testsPerCore = 3

func TestMain(m *testing.M) {
	status, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func buildAndRun(m *testing.M) (status int, err error) {
	dir, err := os.MkdirTemp("", "madoguchi-e2e")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	// The developer's own settings must not reach the program.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "MADOGUCHI_") {
			os.Unsetenv(name)
		}
	}
	races := filepath.Join(dir, "races")
	err = errors.Join(
		build(dir),
		os.Mkdir(races, 0o777),
		os.Chmod(dir, 0o755), os.Chmod(races, 0o777), // some tests run the program as another user
		// A report goes to a file, since many processes are killed and their output is dropped.
		os.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(races, "pid")),
		flag.Set("test.parallel", strconv.Itoa(testsPerCore*runtime.GOMAXPROCS(0))), // -parallel overrides this
	)
	if err != nil {
		return 0, fmt.Errorf("cannot prepare the binary: %w", err)
	}
	status = m.Run()
	return status, raceReports(races)
}

func build(dir string) error {
	binary = filepath.Join(dir, "madoguchi")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	staticBinary = binary
	if os.Getenv("CI") != "true" {
		return goBuild(binary, "CGO_ENABLED=0")
	}
	staticBinary = filepath.Join(dir, "servers", "madoguchi-"+runtime.GOOS+"-amd64")
	plainWorkers := "-ldflags=-s -X github.com/madoguchi-mcp/madoguchi/internal/base/child.program=" + staticBinary
	return errors.Join(goBuild(staticBinary, "CGO_ENABLED=0"), goBuild(binary, "CGO_ENABLED=1", "-race", plainWorkers))
}

func goBuild(target, cgo string, flags ...string) error {
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", target)
	cmd.Args = append(append(cmd.Args, flags...), "../../cmd/madoguchi")
	cmd.Env, cmd.Stderr = append(os.Environ(), cgo), os.Stderr
	return cmd.Run()
}

// raceReports returns the reports in a folder as one error, or nil if there is none.
func raceReports(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		report, unread := os.ReadFile(filepath.Join(dir, entry.Name()))
		err = errors.Join(err, unread, fmt.Errorf("FAIL: the binary has a data race (%s):\n%s", entry.Name(), report))
	}
	return err
}

// TestScripts runs each script with madoguchi on PATH, the checkout at $ROOT, and
// staticBinary at $STATIC.
func TestScripts(t *testing.T) {
	t.Parallel()
	root := testenv.Root(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("GORACE", os.Getenv("GORACE"))
			env.Setenv("ROOT", root)
			env.Setenv("STATIC", staticBinary)
			return nil
		},
	})
}
