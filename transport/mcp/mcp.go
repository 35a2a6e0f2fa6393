// Package mcp serves a [madoguchi.Server] over the Model Context Protocol: all
// revisions from 2024-11-05 to 2026-07-28, on stdio and on stateless Streamable HTTP.
//
// Start with [ServeStdio] or [ListenAndServe]. [NewHandler] fits into a mux of
// your own, and the package mcptest calls a server from a test.
//
// Inside, both transports turn each message into an exchange. It is parsed in
// place, in one pass; its revision is worked out; and its reply is appended to a
// reused buffer. Lists are encoded once for each [madoguchi.Listing]. HTTP keeps
// nothing between requests. A stream keeps what initialize agreed, and the
// calls that are running, so that they can be cancelled.
package mcp

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// RiskModelVersion names, in the capabilities, the meaning of the risks read, write and confirm.
const RiskModelVersion = 1

// Options configure a transport. The zero value works.
type Options struct {
	// Policy says whom the HTTP handler talks to. Nil allows this machine's
	// hosts and origins.
	Policy *edge.Policy

	// JSONOnly is for CGI, where a reply cannot stream. Progress and log
	// messages are dropped, and change notifications are not offered.
	JSONOnly bool

	// StrictVersionHeader refuses a 2026-07-28 request whose
	// MCP-Protocol-Version header names an earlier revision. By default the body
	// wins, since hosts have been seen to send that pair.
	StrictVersionHeader bool

	// PageSize is how many entries one page of a list holds; default 1,000.
	PageSize int

	// AnswerTimeout is how long a call on stdio waits for a person to answer a
	// client from before 2026-07-28; default 5 minutes.
	AnswerTimeout time.Duration
}

func (o Options) withDefaults() Options {
	o.Policy = cmp.Or(o.Policy, new(edge.Policy))
	o.PageSize = cmp.Or(max(o.PageSize, 0), 1000)
	o.AnswerTimeout = cmp.Or(o.AnswerTimeout, 5*time.Minute)
	return o
}

// ServeStdio is [ServeStream] on standard input and output.
func ServeStdio(ctx context.Context, server *madoguchi.Server) error {
	return ServeStream(ctx, server, os.Stdin, os.Stdout, Options{})
}

// ListenAndServe serves /mcp at a TCP address, such as "127.0.0.1:8080". When
// ctx ends, it lets the calls in flight finish and returns nil.
func ListenAndServe(ctx context.Context, server *madoguchi.Server, addr string, options Options) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	defer server.Flush()
	endpoint := NewHandler(server, options)
	return edge.Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp" || r.URL.Path == "/mcp/" {
			endpoint.ServeHTTP(w, r)
		} else {
			http.NotFound(w, r)
		}
	}), nil)
}
