package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/bundle"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

func (p *program) bundleCommand() *cobra.Command {
	options := bundle.Options{Invite: console.Invite}
	cmd := &cobra.Command{
		Use:   "bundle --os freebsd|linux --url URL",
		Short: "Make a folder to upload to shared hosting",
		Long: `Make a folder to upload into the web root of a shared host, and say what to do next.

It holds the program, the config, the files that it names, a ready index and rules
for Apache. It holds no requests and no signing key, so a later bundle can be
uploaded over a live site.`,
		Example: `  madoguchi bundle --os freebsd --url https://shop.example/ai    # Sakura
  madoguchi bundle --os linux --url https://shop.example/ai      # Xserver`,
		Args: cobra.NoArgs,
		RunE: p.withApp(site.Command, func(cmd *cobra.Command, _ []string, a *app.App) error {
			cfg := a.Site().Config
			if cfg.File == "" {
				return fmt.Errorf("there is no %s here; go to its folder, or write one with `madoguchi init TABLE` (設定ファイルがありません)", config.FileName)
			}
			options.Config, options.URL = cfg, cmp.Or(options.URL, cfg.URL)
			options.Index = func(path, state string) ([]string, error) {
				behind := a.Site().Catalogs.UnbundledChanges(cmd.Context())
				notes, err := p.indexBundle(cmd.Context(), path, state)
				return append(notes, behind...), err
			}
			made, err := bundle.Make(options)
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), made.Steps())
			return err
		}),
	}
	cmd.Flags().StringVar(&options.OS, "os", "", "the host's `SYSTEM`: freebsd (Sakura) or linux (Xserver and most others)")
	cmd.Flags().StringVar(&options.URL, "url", "", "the public `ADDRESS`, such as https://shop.example/ai (default the config's url)")
	cmd.Flags().StringVarP(&options.Out, "out", "o", "upload", "the `FOLDER` to make")
	cmd.Flags().StringVar(&options.Program, "binary", "", "the server's `PROGRAM` (default the one that came with this)")
	cmd.Flags().BoolVar(&options.NoOptions, "no-options", false, "for a host that forbids Options in .htaccess")
	_ = cmd.RegisterFlagCompletionFunc("os", cobra.FixedCompletions([]string{"freebsd", "linux"}, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
	return cmd
}

// indexBundle reads every table of a bundle, which leaves the indexes in a state folder.
func (p *program) indexBundle(ctx context.Context, path, state string) (notes []string, err error) {
	if err := os.Setenv(config.StateVariable, state); err != nil {
		return nil, err
	}
	a, err := p.open(ctx, app.Options{Mode: site.Command, Config: path, Stderr: io.Discard})
	if err != nil {
		return nil, err
	}
	defer a.Close()
	bundled := a.Site()
	if notes, err = bundled.Documents.Index(ctx); err != nil {
		return nil, err
	}
	for _, entry := range bundled.Config.Catalogs {
		c := bundled.Catalogs.Get(entry.Key)
		status, err := c.Refresh(ctx)
		if err == nil && c.Source().Web { // the host keeps its own, with which it compares each change
			if err := c.RemoveCache(); err != nil {
				return nil, err
			}
		}
		switch {
		case err == nil:
			notes = append(notes, status.Notes...)
		case !c.Source().Remote():
			return nil, err
		default: // a host's database or shop often answers only the host
			notes = append(notes, fmt.Sprintf(bundled.Config.Language.Pick(
				"The catalog %s could not be read from here, so the host will index it on first use: %v",
				"カタログ %s をここからは読めなかったため、サーバーが最初の利用時に索引を作ります: %v"), entry.Key, err))
		}
	}
	return notes, nil
}
