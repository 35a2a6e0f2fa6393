package main

import (
	"io"
	"log/slog"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

func quietServer(t *testing.T) *madoguchi.Server {
	s, err := newServer(madoguchi.Options{Audit: io.Discard, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The suite's exit code leaves out the scenarios that it does not score, so the summary is read instead.
func TestOneEndpointPassesTheOfficialSuite(t *testing.T) {
	endpoint := httptest.NewServer(mcp.NewHandler(quietServer(t), mcp.Options{}))
	defer endpoint.Close()
	for _, run := range []struct {
		revision  string
		scenarios int
		failing   []string
	}{
		{"2026-07-28", 37 + 13, nil}, // the 13 unscored ones include tasks and header validation
		// These need a request from the server to the client, and so a session.
		{"2025-11-25", 30 + 3, []string{"tools-call-sampling", "tools-call-elicitation", "elicitation-sep1034-defaults", "elicitation-sep1330-enums"}},
	} {
		t.Run(run.revision, func(t *testing.T) {
			out, err := testenv.Node(t, "node_modules/@modelcontextprotocol/conformance/dist/index.js",
				"server", "--url", endpoint.URL+"/mcp", "--requirements", run.revision).CombinedOutput()
			_, summary, _ := strings.Cut(string(out), "=== SUMMARY ===")
			scenarios := regexp.MustCompile(`(?m)^\S+ (\S+): \d+ passed, (\d+) failed`).FindAllStringSubmatch(summary, -1)
			var failing []string
			for _, scenario := range scenarios {
				if scenario[2] != "0" {
					failing = append(failing, scenario[1])
				}
			}
			if len(scenarios) != run.scenarios || !slices.Equal(failing, run.failing) || err != nil && failing == nil {
				t.Errorf("of %d scenarios, %v failed (%v); want %d and %v\n%s", len(scenarios), failing, err, run.scenarios, run.failing, out)
			}
		})
	}
}
