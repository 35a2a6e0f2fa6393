package cli

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

func (p *program) userCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "user",
		Short: "Add and remove staff accounts",
		Long: `Add and remove the accounts with which staff sign in to the console and, if the
config says "auth: {signin: true}", from their assistants. A running server follows
each change with no restart.`,
		Args: cobra.NoArgs,
		RunE: showHelp,
	}
	cmd.AddCommand(p.userAddCommand(), p.userListCommand(), p.userScopesCommand(), p.userPasswordCommand(), &cobra.Command{
		Use:     "remove NAME",
		Aliases: []string{"revoke", "delete"},
		Short:   "End an account, with its sessions and its assistants' tokens",
		Args:    cobra.ExactArgs(1),
		RunE: p.withPerson(func(o *ownerCommand, name string) error {
			err := account.In(o.store).Remove(o.Context(), o.owner, name)
			if err == nil {
				o.Println(o.language.Sprintf("Removed %s.", "%s を削除しました。", name))
			}
			return err
		}),
	})
	return cmd
}

// withPerson makes the body of a command whose argument names an account.
func (p *program) withPerson(run func(o *ownerCommand, name string) error) func(*cobra.Command, []string) error {
	return p.withStore(func(o *ownerCommand, args []string) error {
		name := account.FoldName(args[0])
		err := run(o, name)
		if text, ok := account.Explain(err, name, o.language); ok {
			return errors.New(text)
		}
		return err
	})
}

const (
	scopeUsage = "a `SCOPE` that the person has, or '*' for all"
	linkUsage  = "print a one-time link at which the person chooses the password"
)

func (p *program) userAddCommand() *cobra.Command {
	var grants store.Grants
	var link bool
	cmd := &cobra.Command{
		Use:     "add NAME",
		Aliases: []string{"create", "new"},
		Short:   "Make an account",
		Long: `Make an account. At a terminal its password is asked for twice. Otherwise it is the
first line of standard input.`,
		Example: "  madoguchi user add tanaka --scope orders --link\n  madoguchi user add sato --scope console:inbox < secret.txt",
		Args:    cobra.ExactArgs(1),
	}
	cmd.RunE = p.withPerson(func(o *ownerCommand, name string) error {
		var hash string
		err := o.checkScopes(grants.Scopes)
		if err == nil && !link {
			hash, err = o.askPassword()
		}
		if err == nil {
			err = account.In(o.store).Add(o.Context(), o.owner, name, hash, grants)
		}
		if err != nil {
			return err
		}
		o.Println(o.language.Sprintf("Added %s. Scopes: %s.", "%s を追加しました。スコープ: %s", name, o.scopesOf(grants)))
		o.Println(o.whereStaffSignIn())
		if link {
			return o.printStaffLink(name)
		}
		return nil
	})
	cmd.Flags().StringSliceVar(&grants.Scopes, "scope", nil, scopeUsage)
	cmd.Flags().StringToStringVar(&grants.Claims, "claim", nil, "a fact about the person, as `NAME=VALUE`, for parameters with from:")
	cmd.Flags().BoolVar(&link, "link", false, linkUsage)
	return cmd
}

func (o *ownerCommand) whereStaffSignIn() string {
	if o.cfg.Auth.SignIn {
		return o.language.Sprintf("The address for their assistant is %s", "アシスタントに追加するアドレス: %s", o.address()+auth.StaffPath)
	}
	return o.language.Pick("The account opens only the console. For assistants too, add `auth: {signin: true}` to the config.",
		"このアカウントで使えるのは管理画面だけです。アシスタントからも使うには、設定に `auth: {signin: true}` を加えてください。")
}

func (o *ownerCommand) printStaffLink(name string) error {
	link, err := console.InviteStaff(o.Context(), o.store, o.owner, name)
	if err == nil {
		o.Println(o.language.Sprintf("This link sets the password of %s. It works once, within 24 hours:\n  %s",
			"次のリンクで %s のパスワードを設定できます（24 時間以内に 1 回だけ有効）:\n  %s", name, link.At(o.address())))
	}
	return err
}

func (p *program) userPasswordCommand() *cobra.Command {
	var link bool
	cmd := &cobra.Command{
		Use:   "password NAME",
		Short: "Set a password, and sign that person's browsers and assistants out",
		Args:  cobra.ExactArgs(1),
		RunE: p.withPerson(func(o *ownerCommand, name string) error {
			if link {
				return o.printStaffLink(name)
			}
			return o.setPassword(name)
		}),
	}
	cmd.Flags().BoolVar(&link, "link", false, linkUsage)
	return cmd
}

func (p *program) userScopesCommand() *cobra.Command {
	var grants store.Grants
	cmd := &cobra.Command{
		Use:     "set NAME --scope SCOPE",
		Short:   "Replace a person's scopes",
		Example: "  madoguchi user set tanaka --scope orders,console:inbox\n  madoguchi user set tanaka --scope ''",
		Args:    cobra.ExactArgs(1),
		RunE: p.withPerson(func(o *ownerCommand, name string) error {
			err := o.checkScopes(grants.Scopes)
			if err == nil {
				err = account.In(o.store).SetScopes(o.Context(), o.owner, name, grants.Scopes)
			}
			if err == nil {
				o.Println(o.language.Sprintf("The scopes of %s: %s.", "%s のスコープ: %s", name, o.scopesOf(grants)))
			}
			return err
		}),
	}
	cmd.Flags().StringSliceVar(&grants.Scopes, "scope", nil, scopeUsage)
	_ = cmd.MarkFlagRequired("scope") // fails only for an unknown flag
	return cmd
}

// A listedUser is an account, with the hosts of its assistants.
type listedUser struct {
	account.Account
	HasPassword bool     `json:"has_password"`
	Assistants  []string `json:"assistants"`
}

func (p *program) userListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the accounts, their scopes and their assistants",
		Args:  cobra.NoArgs,
		RunE: p.withStore(func(o *ownerCommand, _ []string) error {
			users, err := o.listUsers()
			if err != nil {
				return err
			}
			if !asJSON {
				return o.printUsers(users)
			}
			text, err := json.Marshal(users)
			if err != nil {
				return err
			}
			return printJSON(o.Command, text)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (o *ownerCommand) listUsers() (users []listedUser, err error) {
	all, err := account.In(o.store).All(o.Context())
	for _, a := range all {
		connections, err := account.In(o.store).Connections(o.Context(), a.Name)
		if err != nil {
			return nil, err
		}
		user := listedUser{Account: a, HasPassword: a.PasswordHash != ""}
		for _, connection := range connections {
			user.Assistants = append(user.Assistants, connection.Host())
		}
		users = append(users, user)
	}
	return users, err
}

func (o *ownerCommand) printUsers(users []listedUser) error {
	if len(users) == 0 {
		o.Println(o.language.Pick("There are no accounts. `madoguchi user add NAME` makes one.", "アカウントはありません。`madoguchi user add 名前` で作れます。"))
		return nil
	}
	table := tabwriter.NewWriter(o.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, user := range users {
		state := strings.Join(user.Assistants, ", ")
		if !user.HasPassword {
			state = o.language.Pick("no password yet", "パスワード未設定")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", user.Name, o.scopesOf(user.Grants), state)
	}
	return table.Flush()
}
