// Madoguchi puts a small business in front of AI assistants over MCP.
package main

import (
	_ "github.com/madoguchi-mcp/madoguchi/cmd/madoguchi/internal/headroom" // saves each start a garbage collection
	"github.com/madoguchi-mcp/madoguchi/host"
)

func main() { host.Main(host.Options{}) }
