package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func (p *program) refreshCommand() *cobra.Command {
	var due bool
	cmd := &cobra.Command{
		Use:   "refresh [NAME...]",
		Short: "Fetch and read the catalogs' tables and the documents now",
		Long: `Fetch the named catalogs or documents, or all, before their next turn, and index
what has changed. A server that shares the state folder then serves the result.
The exit status is 1 if a table cannot be read or is held back.`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if !due {
				return p.withApp(site.Command, refreshNow)(cmd, names)
			}
			return p.withApp(site.Work, func(cmd *cobra.Command, names []string, a *app.App) error {
				if err := a.Site().Refresh(cmd.Context(), false, names...); err != nil {
					a.Site().Log.Warn("not refreshed", "error", err)
					return sendNotices(cmd, a)
				}
				return nil
			})(cmd, names)
		},
	}
	cmd.Flags().BoolVar(&due, "due", false, "a CGI request started this")
	cmd.Flags().Lookup("due").Hidden = true
	return cmd
}

func refreshNow(cmd *cobra.Command, names []string, a *app.App) error {
	var known []string
	for _, r := range a.Site().Added.Refreshers {
		known = append(known, r.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return a.Site().Config.At("catalogs").Unknown("name", "名前", name, known)
		}
	}
	if err := a.Site().Refresh(cmd.Context(), true, names...); err != nil {
		return errors.Join(err, sendNotices(cmd, a))
	}
	fmt.Fprintln(cmd.OutOrStdout(), a.Site().Config.Language.Pick("Up to date.", "最新の状態です。"))
	return nil
}

// sendNotices delivers word of a table that is held back, since no request may come for long.
func sendNotices(cmd *cobra.Command, a *app.App) error {
	if !a.Site().Store.Exists() {
		return nil
	}
	return a.Site().Store.DrainAlone(cmd.Context())
}

func (p *program) acceptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "accept CATALOG",
		Short: "Serve a table that is held back",
		Long: `Serve a catalog's newest table although it looks half saved, or changes prices or
items by far. ` + "`madoguchi check`" + ` says why a table is held back.`,
		Args: cobra.ExactArgs(1),
		RunE: p.withApp(site.Command, func(cmd *cobra.Command, args []string, a *app.App) error {
			report, err := a.Site().Catalogs.Accept(cmd.Context(), store.Actor{Name: "owner", Via: "cli"}, args[0])
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), report)
			}
			return err
		}),
	}
}
