package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/bundle"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/smoke"
)

func (p *program) smokeCommand() *cobra.Command {
	return p.reporting(&cobra.Command{
		Use:   "smoke URL",
		Short: "Try a deployed server from outside",
		Long: `Try a deployed server: that it is alive, has this version and this data, speaks
both eras of MCP, passes the config's checks, gets the Authorization header, and
keeps private files private. No tool that writes is called, so no request is
submitted. The exit status is 1 on any error.

Private tools are tried if MADOGUCHI_KEY holds an API key.`,
		Example: "  madoguchi smoke https://shop.example",
		Args:    cobra.ExactArgs(1),
	}, func(cmd *cobra.Command, args []string, a *app.App) (*check.Report, error) {
		ctx, site, address := cmd.Context(), a.Site(), config.TrimEndpoint(args[0])
		cases, err := site.Cases(ctx)
		if err != nil {
			return nil, err
		}
		return smoke.Run(ctx, smoke.Options{
			URL: address, Key: os.Getenv("MADOGUCHI_KEY"),
			Config: site.Config, Listing: a.Server().Listing(), Cases: cases, CallHere: site.CallHere,
			Local:   site.Deployment(ctx, &madoguchi.Caller{Local: true}, cmp.Or(site.Config.BundleID(), bundle.ID(site.Config))),
			Private: bundle.PrivateURLs(site.Config, address),
		})
	})
}
