// Package cli is the command line, with one file per command.
//
// A command only reads its flags, calls the package that does the work, and prints.
// One that needs tools opens the same site as the server does, through package
// app, so that both give the same answers. [Main] also answers as a CGI program,
// where there is no command line to read.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/cgi"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// errReported ends a command with status 1 when it has already said why.
var errReported = errors.New("failed")

// Main runs the program and returns its exit status. extend may be nil.
func Main(extend app.Extension) int {
	var err error
	if cgi.Active() { // Apache makes arguments of a query string, so they are not looked at
		err = app.AnswerCGI(extend)
	} else {
		err = (&program{extend: extend}).rootCommand().Execute()
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, err)
	}
	return 1
}

// program holds what all commands share.
type program struct {
	configPath string // "" unless given
	extend     app.Extension
}

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "madoguchi",
		Short:         "Put a small business in front of AI assistants, over MCP",
		Version:       app.Version(),
		SilenceErrors: true,
		// Usage helps with a wrong command line, but not with a failure after it.
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { cmd.SilenceUsage = true },
	}
	root.PersistentFlags().StringVarP(&p.configPath, "config", "c", os.Getenv("MADOGUCHI_CONFIG"), "the config `FILE` (default ./madoguchi.yaml)")
	_ = root.MarkPersistentFlagFilename("config", "yaml", "yml") // fails only for an unknown flag
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Set up:", []*cobra.Command{p.initCommand(), p.callCommand(), p.connectCommand(), p.checkCommand(), p.schemaCommand()}},
		{"Serve:", []*cobra.Command{p.serveCommand(), p.stdioCommand(), p.workCommand()}},
		{"Go live:", []*cobra.Command{p.bundleCommand(), p.smokeCommand(), p.publishCommand()}},
		{"Look after:", []*cobra.Command{p.requestsCommand(), p.refreshCommand(), p.acceptCommand(), p.userCommand(), p.keyCommand(), p.passwordCommand(), p.backupCommand(), p.restoreCommand(), p.storeCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(workerCommands()...)
	return root
}

// loadConfig is for commands that need no tools, and so work while a table is broken.
func (p *program) loadConfig() (*config.Config, error) { return app.LoadConfig(p.configPath) }

// open is how every command opens the app, so that none lacks the program's own tools.
func (p *program) open(ctx context.Context, options app.Options) (*app.App, error) {
	options.Extend = p.extend
	return app.Open(ctx, options)
}

// withApp makes the body of a command that needs everything that the config declares.
func (p *program) withApp(mode site.Mode, run func(*cobra.Command, []string, *app.App) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := p.open(cmd.Context(), app.Options{Mode: mode, Config: p.configPath, Stderr: cmd.ErrOrStderr()})
		if err != nil {
			return err
		}
		defer a.Close()
		return run(cmd, args, a)
	}
}

// untilStopped returns a context that SIGTERM or Ctrl-C ends, for a command that
// winds down by itself. A second signal ends the process at once.
func untilStopped(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// showHelp makes a group of commands runnable, without which a mistyped command
// would print the help and count as a success.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }
