// Command mcpgo serves the workload with mark3labs/mcp-go.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/madoguchi-mcp/madoguchi/bench/mcp/workload"
)

func main() {
	sumOnly := flag.Bool("sum-only", false, "give the listed tools two arguments and three figures as their result")
	listen, tools := workload.Flags()
	s := server.NewMCPServer("bench", "1", server.WithInputSchemaValidation(), server.WithRecovery())
	for _, name := range tools {
		tool := mcp.NewTool(name, mcp.WithDescription(workload.Description),
			mcp.WithInputSchema[workload.Order](), mcp.WithOutputSchema[workload.Quote]())
		s.AddTool(tool, mcp.NewStructuredToolHandler(func(_ context.Context, _ mcp.CallToolRequest, o workload.Order) (workload.Quote, error) {
			return workload.Price(o), nil
		}))
	}
	for _, tool := range workload.Listed[mcp.Tool]() {
		if *sumOnly {
			small := mcp.NewTool(tool.Name, mcp.WithInputSchema[workload.Sale](), mcp.WithOutputSchema[workload.Amounts]())
			s.AddTool(small, mcp.NewStructuredToolHandler(addUp))
			continue
		}
		s.AddTool(tool, mcp.NewStructuredToolHandler(func(_ context.Context, _ mcp.CallToolRequest, sale workload.Sale) (workload.Invoice, error) {
			return workload.AddTax(sale), nil
		}))
	}
	if listen != "" {
		log.Fatal(server.NewStreamableHTTPServer(s, server.WithStateLess(true)).Start(listen))
	}
	if err := server.ServeStdio(s); err != nil {
		log.Fatal(err)
	}
}

func addUp(_ context.Context, _ mcp.CallToolRequest, sale workload.Sale) (workload.Amounts, error) {
	return workload.AddTax(sale).Amounts, nil
}
