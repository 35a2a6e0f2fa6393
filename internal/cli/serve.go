package cli

import (
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (p *program) serveCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve MCP, REST, gRPC and the pages on one port",
		Long: `Serve MCP at /mcp, and REST, gRPC and the pages on the same port.

Saving the config or a file that it names takes effect without a restart.
SIGTERM or Ctrl-C lets the calls in flight finish.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := strconv.Atoi(address); err == nil {
				address = "127.0.0.1:" + address
			}
			a, err := p.open(cmd.Context(), app.Options{Mode: site.Serve, Config: p.configPath, Listen: address, Stderr: cmd.ErrOrStderr()})
			if err != nil {
				return err
			}
			defer a.Close()
			ctx, stop := untilStopped(cmd)
			defer stop()
			listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
			if err != nil {
				return fmt.Errorf(a.Site().Config.Language.Pick(
					"%w; choose another address with --listen HOST:PORT",
					"%w。--listen ホスト:ポート で別のアドレスを指定してください"), err)
			}
			return a.Serve(ctx, listener)
		},
	}
	cmd.Flags().StringVar(&address, "listen", app.DefaultAddress, "listen on `HOST:PORT`")
	return cmd
}
