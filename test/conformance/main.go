// Command conformance serves the fixtures that the official MCP conformance
// suite calls. It uses only the library's public API.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

func main() {
	listen := flag.String("listen", "", "serve /mcp at `HOST:PORT` instead of stdio")
	flag.Parse()
	if err := run(*listen); err != nil {
		log.Fatal(err)
	}
}

func run(listen string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	s, err := newServer(madoguchi.Options{})
	if err != nil {
		return err
	}
	if listen == "" {
		return mcp.ServeStdio(ctx, s)
	}
	return mcp.ListenAndServe(ctx, s, listen, mcp.Options{})
}

func newServer(options madoguchi.Options) (*madoguchi.Server, error) {
	options.Name, options.Version = "madoguchi-conformance", "1.0.0"
	options.Limits.Off = true // the suite makes more calls than a person's assistant would
	s := madoguchi.NewServer(options)
	return s, errors.Join(addContentTools(s), addProtocolTools(s), addInputTools(s), addTaskTools(s), addResources(s), addPrompts(s))
}

// add declares a tool without arguments.
func add[Out any](s *madoguchi.Server, name, description string, handler func(context.Context) (Out, error)) error {
	return madoguchi.AddTool(s, madoguchi.Tool{Name: name, Description: description},
		func(ctx context.Context, _ struct{}) (Out, error) { return handler(ctx) })
}
