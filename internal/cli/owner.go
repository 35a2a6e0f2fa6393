package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/schedule"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// An ownerCommand is a running command with which the owner looks after the store.
// It builds no tools, and so works while a table is broken.
type ownerCommand struct {
	*cobra.Command
	cfg      *config.Config
	store    *store.Store
	outbox   *outbox.Outbox
	forms    *form.Forms
	owner    store.Actor
	language madoguchi.Language
}

// withStore makes the body of such a command.
func (p *program) withStore(run func(o *ownerCommand, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := p.loadConfig()
		if err != nil {
			return err
		}
		cmd.SetOut(cmd.OutOrStdout()) // without this, Println writes to standard error
		o := &ownerCommand{
			Command: cmd, cfg: cfg, store: app.NewStore(cfg, app.NewLogger(cmd.ErrOrStderr())),
			owner: store.Actor{Name: "owner", Via: "cli"}, language: cfg.Language,
		}
		// In the wrong folder, "no requests" would be believed.
		if cfg.File == "" && !o.store.Exists() {
			return fmt.Errorf("there is no %s here; go to its folder, or name it with --config", config.FileName)
		}
		if o.outbox, err = outbox.New(cfg, o.store); err != nil {
			return err
		}
		if o.forms, err = form.New(cfg, o.store, o.outbox); err != nil {
			return err
		}
		o.forms.OnRelease(schedule.Release)
		return errors.Join(run(o, args), o.store.Close())
	}
}
