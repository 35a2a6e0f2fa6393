package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
)

// The japan toolset has seven tools, and these make them twenty.
const (
	queries = 13
	config  = `
toolsets: [japan]
limits: {rate: 20000000/1s}
databases: {shop: "sqlite:shop.db"}
queries:`
	query = `
  find_order_%d:
    description: Look up one order by its number.
    public: true
    params: {number: {type: integer}}
    sql: SELECT :number AS number`
)

// binaryRows puts the full binary beside the peers. They serve its own listing,
// so they check the same schemas, and they give the same replies. The floors do less.
func binaryRows(b *harness.Bench, inGo, inNode, floors []server) ([]row, error) {
	binary, listing, err := setUpBinary(b)
	if err != nil {
		return nil, err
	}
	with := func(peers ...server) []server {
		servers := []server{binary}
		for _, peer := range peers {
			servers = append(servers, program(peer.name, slices.Concat(peer.command, []string{"--listing", listing})...))
		}
		return servers
	}
	call := harness.Request{Tool: "consumption_tax", Arguments: `{"amount":1980,"rate":10}`, Want: `"including_tax":2178`}
	list := harness.Request{Method: "tools/list", Want: fmt.Sprintf(`"find_order_%d"`, queries-1)}
	return []row{
		{"the binary: tools/call, HTTP, 16 connections", call, 0, 16, 10000, with(slices.Concat(inGo, floors)...)},
		{"the binary: tools/call, HTTP, 16 connections, 2026-07-28", modern(call), 0, 16, 10000, with(slices.Concat(inGo, floors)...)},
		{"the binary: tools/call, stdio, one at a time", call, 0, oneAtATime, 10000, with(slices.Concat(inGo, inNode)...)},
		{"the binary: tools/list, HTTP, 20 tools", list, 0, 16, 2000, with(inGo...)},
	}, nil
}

// setUpBinary returns the binary as a server, and a file that holds its tools.
func setUpBinary(b *harness.Bench) (binary server, listing string, err error) {
	text := []byte(config)
	for i := range queries {
		text = fmt.Appendf(text, query, i)
	}
	path, err := b.Build("cmd/madoguchi")
	configPath, listing := filepath.Join(b.Temp, "madoguchi.yaml"), filepath.Join(b.Temp, "tools.json")
	if err = errors.Join(err, os.WriteFile(configPath, text, 0o600), os.WriteFile(filepath.Join(b.Temp, "shop.db"), nil, 0o600)); err != nil {
		return binary, "", err
	}
	binary = server{name: "madoguchi", cmd: func(_ int, addr string) *exec.Cmd {
		if addr == "" {
			return exec.Command(path, "stdio", "--config", configPath)
		}
		return exec.Command(path, "serve", "--config", configPath, "--listen", addr)
	}}
	ask := binary.cmd(0, "")
	ask.Stdin = bytes.NewReader(harness.Request{Method: "tools/list"}.Body(1))
	var reply struct {
		Result struct{ Tools json.RawMessage }
	}
	if text, err = ask.Output(); err == nil {
		err = json.Unmarshal(text, &reply)
	}
	return binary, listing, errors.Join(err, os.WriteFile(listing, reply.Result.Tools, 0o600))
}
