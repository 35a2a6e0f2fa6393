package cli

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

func (p *program) checkCommand() *cobra.Command {
	return p.reporting(&cobra.Command{
		Use:   "check",
		Short: "Try the config here, before deploying",
		Long: `Load everything, try each database and notification target, run the config's
checks and examples, and apply the rules of assistants and directories. No tool
that writes is called, and nothing is sent. The exit status is 1 on any error.`,
		Args: cobra.NoArgs,
	}, func(cmd *cobra.Command, _ []string, a *app.App) (*check.Report, error) {
		return a.Site().Check(cmd.Context()), nil
	})
}

// reporting gives cmd a body that prints a report, and fails if the report does.
func (p *program) reporting(cmd *cobra.Command, examine func(*cobra.Command, []string, *app.App) (*check.Report, error)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print the findings as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// The report holds all that the log would say.
		a, err := p.open(cmd.Context(), app.Options{Config: p.configPath, Stderr: io.Discard, ReadOnly: true})
		if err != nil {
			return err
		}
		defer a.Close()
		report, err := examine(cmd, args, a)
		if err != nil {
			return err
		}
		if err := printReport(cmd, report, *asJSON); err != nil || !report.Failed() {
			return err
		}
		return errReported
	}
	return cmd
}

func printReport(cmd *cobra.Command, report *check.Report, asJSON bool) error {
	if !asJSON {
		report.Print(cmd.OutOrStdout())
		return nil
	}
	text, err := json.Marshal(struct {
		Status   check.Status     `json:"status"`
		Findings []*check.Finding `json:"findings"`
	}{report.Status(), report.Findings}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return printJSON(cmd, text)
}
