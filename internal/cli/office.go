package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// An office is what a command needs to look after stored requests. It builds no
// tools, and so works while a table is broken.
type office struct {
	*cobra.Command
	cfg   *config.Config
	store *store.Store
	desk  *form.Desk
	owner store.Actor
}

// withOffice makes the body of such a command.
func (p *program) withOffice(run func(o *office, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := p.loadConfig()
		if err != nil {
			return err
		}
		o := &office{
			Command: cmd, cfg: cfg, store: app.NewStore(cfg, app.NewLogger(cmd.ErrOrStderr())),
			owner: store.Actor{Name: "owner", Via: "cli"},
		}
		// In the wrong folder, "no requests" would be believed.
		if cfg.File == "" && !o.store.Exists() {
			return fmt.Errorf("there is no %s here; go to its folder, or name it with --config", config.FileName)
		}
		if o.desk, err = form.NewDesk(cfg, o.store); err != nil {
			return err
		}
		return errors.Join(run(o, args), o.store.Close())
	}
}

func (o *office) say(en, ja string, args ...any) {
	fmt.Fprintf(o.OutOrStdout(), o.cfg.Language.Pick(en, ja)+"\n", args...)
}

func (o *office) errorf(en, ja string, args ...any) error {
	return fmt.Errorf(o.cfg.Language.Pick(en, ja), args...)
}
