package cli

import (
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (p *program) workCommand() *cobra.Command {
	var once, afterRequest bool
	cmd := &cobra.Command{
		Use:   "work",
		Short: "Send notifications and run other background jobs",
		Long: `Send notifications, run other background jobs, erase personal data that has
expired, and make the daily backup. serve and stdio do this by themselves;
use work where neither runs.

A notification that fails is reported on standard error and tried again later.
Saving the config takes effect without a restart.`,
		Example: "  */5 * * * * /home/shop/madoguchi work --once --config /home/shop/madoguchi.yaml",
		Args:    cobra.NoArgs,
		RunE: p.withApp(site.Work, func(cmd *cobra.Command, _ []string, a *app.App) error {
			ctx, stop := untilStopped(cmd)
			defer stop()
			if once {
				return a.WorkOnce(ctx, afterRequest)
			}
			return a.Work(ctx)
		}),
	}
	cmd.Flags().BoolVar(&once, "once", false, "do what is due and exit, as from cron")
	cmd.Flags().BoolVar(&afterRequest, app.AfterRequestFlag, false, "a CGI request started this")
	cmd.Flags().Lookup(app.AfterRequestFlag).Hidden = true
	return cmd
}
