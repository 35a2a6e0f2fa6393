// Command mcp compares the CPU time, latency and memory of the library and of
// the binary with those of other MCP servers. Every server validates arguments;
// only ours write an audit log.
package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
)

// server is one program under test.
type server struct {
	name    string
	command []string                               // of one that takes the workload's flags
	cmd     func(tools int, addr string) *exec.Cmd // on stdio if addr is empty
}

func program(name string, command ...string) server {
	return server{name, command, func(tools int, addr string) *exec.Cmd {
		return exec.Command(command[0], slices.Concat(command[1:], []string{"--tools", strconv.Itoa(tools), "--listen", addr})...)
	}}
}

// In place of a number of connections, these choose stdio.
const (
	oneAtATime = -iota
	piped
)

// row is one comparison.
type row struct {
	title              string
	request            harness.Request
	tools, connections int
	calls              int
	servers            []server
}

func main() { harness.Main(run) }

func run(b *harness.Bench) error {
	built := map[string]server{}
	for folder, name := range map[string]string{"madoguchi": "madoguchi", "mcpgo": "mcp-go", "gosdk": "Go SDK", "bare": "fixed reply"} {
		path, err := b.Build("bench/mcp/peers/" + folder)
		if err != nil {
			return err
		}
		built[folder] = program(name, path)
	}
	node, err := b.NPM("bench/mcp/peers/typescript")
	if err != nil {
		return err
	}
	ts1 := program("TypeScript SDK 1", "node", filepath.Join(node, "v1.js"))
	ts2 := program("TypeScript SDK 2", "node", filepath.Join(node, "v2.js"))
	inGo := []server{built["madoguchi"], built["mcpgo"], built["gosdk"]}
	watched := program("madoguchi, watched", built["madoguchi"].command[0], "--watched")
	sumOnly := program("mcp-go, the sum only", built["mcpgo"].command[0], "--sum-only")
	with := func(more ...server) []server { return slices.Concat(inGo, more) }

	const megabyte = 1 << 20
	call := harness.Request{Tool: "quote_7", Arguments: `{"name":"山田","quantity":3}`, Want: `"total":360`}
	list := harness.Request{Method: "tools/list", Want: `"quote_19"`}
	longList := harness.Request{Method: "tools/list", Want: `"quote_1999"`}
	largeArguments := harness.Request{Tool: "quote_7", Want: fmt.Sprintf(`"total":%d`, 360+megabyte),
		Arguments: fmt.Sprintf(`{"name":"山田","quantity":3,"note":%q}`, strings.Repeat("a note. ", megabyte/8))}
	largeResult := harness.Request{Tool: "quote_7", Want: `Hello, 山田","total":360`,
		Arguments: fmt.Sprintf(`{"name":"山田","quantity":3,"repeat":%d}`, megabyte/len("Hello, 山田"))}

	ofBinary, err := binaryRows(b, inGo[1:], []server{ts1, ts2}, []server{sumOnly, built["bare"]})
	if err != nil {
		return err
	}
	for _, r := range append([]row{
		{"tools/call, HTTP, 16 connections", call, 20, 16, 10000, with(watched, ts2, built["bare"])},
		{"tools/call, HTTP, 16 connections, 2026-07-28", modern(call), 20, 16, 10000, with(ts2, built["bare"])},
		{"tools/call, stdio, one at a time", call, 20, oneAtATime, 10000, with(watched, ts1, ts2, built["bare"])},
		{"tools/list, HTTP, 20 tools", list, 20, 16, 4000, with(ts2)},
		{"tools/call, stdio, 100 at a time", call, 20, piped, 10000, with(watched, ts1, ts2)},
		{"tools/call, HTTP, 1 connection", call, 20, 1, 5000, with(built["bare"])},
		{"tools/call, HTTP, 256 connections", call, 20, 256, 10000, with(built["bare"])},
		{"tools/call, HTTP, 2,000 tools", call, 2000, 16, 10000, inGo},
		{"tools/list, HTTP, 2,000 tools", longList, 2000, 4, 100, inGo},
		{"tools/call, HTTP, 1 MB of arguments", largeArguments, 20, 4, 100, inGo},
		{"tools/call, HTTP, 1 MB of result", largeResult, 20, 4, 100, inGo},
		{"tools/call, stdio, 1 MB of arguments", largeArguments, 20, oneAtATime, 50, with(ts1, ts2)},
		{"tools/call, stdio, 1 MB of result", largeResult, 20, oneAtATime, 50, with(ts1, ts2)},
	}, ofBinary...) {
		if err := r.compare(b); err != nil {
			return err
		}
	}
	return compareStart(b, inGo)
}

func modern(r harness.Request) harness.Request {
	r.Revision = harness.Modern
	return r
}

// compare keeps each server running through all rounds, so that Node's compiler has warmed up.
func (r row) compare(b *harness.Bench) error {
	if !b.Wants(r.title) {
		return nil
	}
	var contenders []harness.Contender
	for _, s := range r.servers {
		p, measure, err := r.start(b, s)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		defer p.Stop()
		contenders = append(contenders, harness.Contender{Name: s.name, Measure: measure})
	}
	return b.Compare(r.title, contenders...)
}

func (r row) start(b *harness.Bench, s server) (*harness.Process, func() (harness.Sample, error), error) {
	calls := b.Calls(r.calls)
	if r.connections <= oneAtATime {
		pipe, err := b.StartStdio(s.cmd(r.tools, ""))
		if err != nil {
			return nil, nil, err
		}
		client := func() error { return pipe.Call(r.request) }
		if r.connections == piped {
			client = pipe.Pipeline(100, r.request)
		}
		return pipe.Process, func() (harness.Sample, error) { return pipe.Measure(calls, client) }, nil
	}
	if slices.Contains(s.command, "node") { // it builds a server for each request, which takes milliseconds
		calls = max(1, calls/10)
	}
	p, addr, err := b.StartServer(func(addr string) *exec.Cmd { return s.cmd(r.tools, addr) })
	return p, func() (harness.Sample, error) { return p.MeasureHTTP(addr, r.connections, calls, r.request) }, err
}

func compareStart(b *harness.Bench, servers []server) error {
	for _, tools := range []int{1, 20} {
		var contenders []harness.Contender
		for _, s := range servers {
			contenders = append(contenders, harness.Contender{Name: s.name, Measure: func() (harness.Sample, error) {
				return b.MeasureStart(b.Calls(50), func() *exec.Cmd { return s.cmd(tools, "") })
			}})
		}
		if err := b.Compare(fmt.Sprintf("start to first reply, stdio, tools: %d", tools), contenders...); err != nil {
			return err
		}
	}
	return nil
}
