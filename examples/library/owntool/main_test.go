package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestItsToolIsServedWithTheConfigs(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	program := filepath.Join(dir, "owntool.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-s", "-o", program)
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run := func(env []string, input string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
		cmd.Env = append(cmd.Environ(), env...)
		out, _ := cmd.CombinedOutput() // the text is what is checked
		return string(out)
	}
	const body = `{"model":"PCX"}`
	post := func() string {
		return run([]string{
			"GATEWAY_INTERFACE=CGI/1.1", "SERVER_PROTOCOL=HTTP/1.1", "REQUEST_METHOD=POST", "HTTP_HOST=localhost", "REMOTE_ADDR=127.0.0.1",
			"REQUEST_URI=/api/tools/get_maker", "PATH_INFO=/api/tools/get_maker", "CONTENT_TYPE=application/json", "CONTENT_LENGTH=15",
			"MADOGUCHI_CONFIG=" + filepath.Join(dir, "madoguchi.yaml"),
		}, body)
	}

	write("prices.csv", "車種,メーカー\nPCX,ホンダ\n")
	write("madoguchi.yaml", "catalogs: {models: {file: prices.csv, name: 車種, show: [メーカー]}}\n")
	if out := run(nil, "", "call", "get_maker", "model=ｐｃｘ"); !strings.Contains(out, "ホンダ") {
		t.Errorf("call printed %s", out)
	}
	if out := post(); !strings.Contains(out, "ホンダ") {
		t.Errorf("CGI answered %s", out)
	}

	write("madoguchi.yaml", "catalogs: {models: {file: prices.csv, name: 車種, show: [メーカー], scope: staff}}\n")
	if out := post(); strings.Contains(out, "ホンダ") || !strings.Contains(out, "Status: 40") {
		t.Errorf("a stranger asked of a guarded catalog, and got %s", out)
	}
}
