//go:build !race

package mcp_test

import (
	"bytes"
	"context"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

// lastReply is a ResponseWriter that allocates nothing once it has been used.
type lastReply struct {
	header http.Header
	bytes.Buffer
}

func (r *lastReply) Header() http.Header { return r.header }
func (*lastReply) WriteHeader(int)       {}

// Allocations are most of what a call costs beyond net/http, and unlike time
// they can be counted on a busy machine. The race detector would add its own.
func TestACallAllocatesLittle(t *testing.T) {
	for inline, most := range map[bool]float64{true: 17, false: 28} {
		limits := madoguchi.Limits{Rate: madoguchi.Rate{Calls: math.MaxInt16}}
		server := madoguchi.NewServer(madoguchi.Options{Audit: io.Discard, Limits: limits})
		echo := func(_ context.Context, in words) (words, error) { return in, nil }
		equal(t, "error", madoguchi.AddTool(server, madoguchi.Tool{Name: "echo", Inline: inline}, echo), nil)
		handler := mcp.NewHandler(server, mcp.Options{})

		message, body := request(1, "tools/call", hello), new(strings.Reader)
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/mcp", body)
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Accept", "application/json, text/event-stream")
		reply := &lastReply{header: http.Header{}}
		got := testing.AllocsPerRun(200, func() {
			body.Reset(message)
			reply.Reset()
			handler.ServeHTTP(reply, r)
		})
		holds(t, reply.String(), "こんにちは")
		if got > most {
			t.Errorf("with Inline %v a call allocates %v times, and %v were enough", inline, got, most)
		}
	}
}
