package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/connect"
)

func (p *program) connectCommand() *cobra.Command {
	var address string
	var remote, withKey bool
	cmd := &cobra.Command{
		Use:   "connect HOST",
		Short: "Print the settings that connect an assistant",
		Long: `Print the settings that connect an assistant: one of
` + strings.Join(connect.Hosts(), ", ") + `.

The settings go to standard output, and notes on where they belong to standard
error. A host on this machine starts the server itself, unless --remote or --url
is given. ChatGPT cannot send an API key, and nor can claude.ai and Claude
Desktop, unless your account has request headers.`,
		Example:   "  madoguchi connect claude-desktop\n  madoguchi connect cursor --url https://shop.example --key",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: connect.Hosts(),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := p.loadConfig()
			if err != nil {
				return err
			}
			server, err := describeServer(c, address)
			if err != nil {
				return err
			}
			server.Remote = remote || address != ""
			if cmd.Flags().Changed("key") {
				server.WithKey = withKey
			}
			settings, err := connect.For(strings.Join(args, " "), server)
			if err != nil {
				return err
			}
			if c.Auth.SignIn && strings.HasSuffix(server.Endpoint, auth.EndpointPath) {
				staff := config.TrimEndpoint(server.Endpoint) + auth.StaffPath
				settings.Notes = append(settings.Notes, c.Language.Sprintf(
					"Staff sign in at another address. For their settings, add --url %s",
					"スタッフは別のアドレスでサインインします。その設定を表示するには --url %s を付けてください。", staff))
			}
			fmt.Fprintln(cmd.OutOrStdout(), settings.Text)
			fmt.Fprintln(cmd.ErrOrStderr(), "\n"+strings.Join(settings.Notes, "\n"))
			return nil
		},
	}
	cmd.Flags().BoolVar(&remote, "remote", false, "connect to the config's url")
	cmd.Flags().StringVar(&address, "url", "", "connect to the server at this `ADDRESS`")
	cmd.Flags().BoolVar(&withKey, "key", false, "send an API key (default: if the config has keys, or is private without OAuth)")
	return cmd
}

func describeServer(c *config.Config, address string) (connect.Server, error) {
	program, err := os.Executable()
	if err != nil {
		return connect.Server{}, err
	}
	onlyKeysOpenIt := c.Private && !c.Auth.HasOAuth()
	server := connect.Server{
		Name: c.Name, Language: c.Language, Command: program, Args: []string{"stdio"},
		Needs: c.FromEnvironment(), WithKey: onlyKeysOpenIt || len(c.Auth.Keys) > 0,
	}
	if c.File != "" {
		server.Args = append(server.Args, "--config", c.File)
	}
	if os.Getenv(config.StateVariable) != "" {
		server.Env = map[string]string{config.StateVariable: string(c.State)}
	}
	if address == "" {
		address = c.URL
	}
	if strings.HasSuffix(address, auth.SignInPath) || strings.HasSuffix(address, auth.StaffPath) { // these always ask for sign-in
		server.Endpoint = address
		server.WithKey = server.WithKey && !strings.HasSuffix(address, auth.StaffPath) // a key would skip the sign-in
	} else if address != "" {
		server.Endpoint = config.TrimEndpoint(address) + "/mcp"
	}
	return server, nil
}
