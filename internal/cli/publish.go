package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/publish"
)

const officialRegistry = "https://registry.modelcontextprotocol.io"

func (p *program) publishCommand() *cobra.Command {
	var options publish.Options
	var chatGPT bool
	cmd := p.reporting(&cobra.Command{
		Use:   "publish",
		Short: "List the server in the MCP Registry, or prepare ChatGPT's review",
		Long: `List the server in the MCP Registry: make a key, write server.json, check that
the site proves the key, sign in, publish, and read the entry back. The first
run prints the proof to add to the config.

With --chatgpt, write the plugin package chatgpt-plugin.zip instead, with test
cases from the config's checks. Nothing is sent then.`,
		Example: "  madoguchi publish --dry-run\n  madoguchi publish --chatgpt",
		Args:    cobra.NoArgs,
	}, func(cmd *cobra.Command, _ []string, a *app.App) (*check.Report, error) {
		site, listing := a.Site(), a.Server().Listing()
		cfg := site.Config
		options.Config, options.URL = cfg, cmp.Or(options.URL, cfg.URL)
		if !chatGPT {
			options.Out = cmp.Or(options.Out, filepath.Join(cfg.Dir, "server.json"))
			return publish.ToRegistry(cmd.Context(), options), nil
		}
		report := &check.Report{Language: cfg.Language}
		report.Run(cmd.Context(), check.Cases(cfg, listing, nil), listing, site.CallHere) // a reviewer will try each
		report.Hosts(cfg, listing)
		options.Out = cmp.Or(options.Out, filepath.Join(cfg.Dir, "chatgpt-plugin.zip"))
		publish.ForChatGPT(report, options, listing)
		report.Redact(cfg.Redact)
		return report, nil
	})
	flags := cmd.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "have the entry validated, but neither sign in nor publish")
	flags.BoolVar(&chatGPT, "chatgpt", false, "write the package for ChatGPT's review")
	flags.StringVar(&options.URL, "url", "", "the server's public `ADDRESS` (default: the config's url)")
	flags.StringVar(&options.Registry, "registry", cmp.Or(os.Getenv("MADOGUCHI_REGISTRY"), officialRegistry), "the registry's `ADDRESS`, also MADOGUCHI_REGISTRY")
	flags.StringVar(&options.ProofFrom, "proof-from", "", "read the domain proof at this `ORIGIN` instead of the public one")
	flags.StringVarP(&options.Out, "output", "o", "", "the `FILE` to write (default: beside the config)")
	return cmd
}
