package app

import (
	"context"
	"io"
	"net"
	"runtime"

	"github.com/madoguchi-mcp/madoguchi/transport/edge"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

// Serve answers HTTP on listener. When ctx ends, it lets the calls in flight finish.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	s, tlsConfig := a.Site(), a.tlsConfig()
	a.address = "http://" + listener.Addr().String()
	if tlsConfig != nil {
		a.address = "https://" + listener.Addr().String()
	}
	a.printNotices()
	a.print(s.Config.Language.Sprintf("%s serves %d tools at %s/mcp", "%s は %d 個のツールを %s/mcp で提供しています",
		s.Config.Name, len(a.live.Listing().Tools), a.address))
	runtime.GC() // ends the heap's head start, which only short-lived processes gain from
	return a.whileReloading(ctx, func() error { return edge.Serve(ctx, listener, a, tlsConfig) })
}

// ServeStream speaks MCP on in and out, until in or ctx ends.
func (a *App) ServeStream(ctx context.Context, in io.Reader, out io.Writer) error {
	a.printNotices()
	return a.whileReloading(ctx, func() error { return mcp.ServeStream(ctx, a.live, in, out, mcp.Options{}) })
}
