package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (p *program) stdioCommand() *cobra.Command {
	protocol := os.Stdout
	return &cobra.Command{
		Use:   "stdio",
		Short: "Serve MCP on standard input and output",
		Long: `Serve MCP on standard input and output, for an assistant on this machine.
"madoguchi connect" prints the settings with which it starts this command.`,
		Args: cobra.NoArgs,
		// Whatever a library prints must not pass for a message.
		PreRun: func(*cobra.Command, []string) { os.Stdout = os.Stderr },
		RunE: p.withApp(site.Stdio, func(cmd *cobra.Command, _ []string, a *app.App) error {
			ctx, stop := untilStopped(cmd)
			defer stop()
			return a.ServeStream(ctx, os.Stdin, protocol)
		}),
	}
}
