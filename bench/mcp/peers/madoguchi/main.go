// Command madoguchi serves the workload with this library, with its audit log
// and rate limiter on.
package main

import (
	"context"
	"flag"
	"log"
	"math"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/bench/mcp/workload"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

func main() {
	watched := flag.Bool("watched", false, "do not declare the tools Inline")
	listen, tools := workload.Flags()
	limits := madoguchi.Limits{Rate: madoguchi.Rate{Calls: math.MaxInt32 / 100, Per: time.Second}}
	s := madoguchi.NewServer(madoguchi.Options{Name: "bench", Version: "1", Limits: limits})
	for _, name := range tools {
		err := madoguchi.AddTool(s, madoguchi.Tool{Name: name, Description: workload.Description, Inline: !*watched},
			func(_ context.Context, o workload.Order) (workload.Quote, error) { return workload.Price(o), nil })
		if err != nil {
			log.Fatal(err)
		}
	}
	if listen != "" {
		log.Fatal(mcp.ListenAndServe(context.Background(), s, listen, mcp.Options{PageSize: len(tools)}))
	}
	if err := mcp.ServeStdio(context.Background(), s); err != nil {
		log.Fatal(err)
	}
}
