// Package testenv finds what tests need from outside the module. A test that
// lacks something skips with the reason, and fails under CI=true.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing ends a test that cannot run here.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("cannot run under CI: %s", reason)
	}
	t.Skip(reason)
}

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "test", "testenv")); err == nil {
			return dir
		}
		if filepath.Dir(dir) == dir {
			t.Fatal("the test does not run inside a checkout")
		}
		dir = filepath.Dir(dir)
	}
}

// Shared returns the path of an outside data file, kept in ../shared.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs ../shared/"+name)
	}
	return path
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs "+name+" on PATH")
	}
	return path
}

// Node returns a command that runs Node in test/node, where the tests' scripts
// and npm packages live.
func Node(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	dir := filepath.Join(Root(t), "test", "node")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		Missing(t, "needs `npm ci` in test/node, with Node 22 or later")
	}
	cmd := exec.CommandContext(t.Context(), Program(t, "node"), args...)
	cmd.Dir = dir
	return cmd
}
