package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

func (p *program) passwordCommand() *cobra.Command {
	var link bool
	cmd := &cobra.Command{
		Use:   "password",
		Short: "Set the console's password",
		Long: `Set the password of the owner's console at /admin, and sign the owner's
browsers and assistants out.

At a terminal it is asked for twice. Otherwise it is the first line of standard
input. It is never an argument, which other users of the machine could see.`,
		Example: "  madoguchi password\n  madoguchi password < secret.txt\n  madoguchi password --link",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // cobra.NoArgs would print it
				return errors.New("the password is not an argument; run `madoguchi password` alone, and type it when asked")
			}
			return nil
		},
		RunE: p.withStore(func(o *ownerCommand, _ []string) error {
			if link {
				return o.printSetupLink()
			}
			return o.setPassword(account.Owner)
		}),
	}
	cmd.Flags().BoolVar(&link, "link", false, "print a one-time link at which the owner chooses it")
	return cmd
}

// address is where the owner's browser reaches the server, or likely does.
func (o *ownerCommand) address() string { return cmp.Or(o.cfg.URL, "http://127.0.0.1:8080") }

func (o *ownerCommand) printSetupLink() error {
	link := console.NewLink(console.LinkLifetime)
	if err := account.In(o.store).Invite(o.Context(), link.Invitation); err != nil {
		return err
	}
	o.Println(o.language.Sprintf("This link sets the console's password. It works once, within 24 hours:\n  %s",
		"次のリンクで管理画面のパスワードを設定できます（24 時間以内に 1 回だけ有効）:\n  %s", link.At(o.address())))
	return nil
}

// askPassword returns the hash of a new password.
func (o *ownerCommand) askPassword() (string, error) {
	password, err := o.readPassword()
	if err != nil {
		return "", err
	}
	return account.HashPassword(password, o.language)
}

func (o *ownerCommand) setPassword(name string) error {
	hash, err := o.askPassword()
	if err != nil {
		return err
	}
	if err := account.In(o.store).SetPassword(o.Context(), o.owner, name, hash); err != nil {
		return err
	}
	o.Println(o.language.Sprintf("The password is set. Sign in at %s/admin", "パスワードを設定しました。%s/admin からログインできます", o.address()))
	return nil
}

func (o *ownerCommand) readPassword() (string, error) {
	stdin, ok := o.InOrStdin().(*os.File)
	if !ok || !term.IsTerminal(int(stdin.Fd())) {
		line, err := bufio.NewReader(io.LimitReader(o.InOrStdin(), 4096)).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimPrefix(line, "\ufeff"), err
	}
	var typed [2][]byte
	for i, prompt := range []string{o.language.Pick("New password: ", "新しいパスワード: "), o.language.Pick("Again: ", "もう一度: ")} {
		fmt.Fprint(o.ErrOrStderr(), prompt)
		var err error
		typed[i], err = term.ReadPassword(int(stdin.Fd()))
		if fmt.Fprintln(o.ErrOrStderr()); err != nil {
			return "", err
		}
	}
	if string(typed[0]) != string(typed[1]) {
		return "", errors.New(o.language.Sprintf("the two passwords differ, so nothing was changed", "2 つのパスワードが一致しないため、変更していません"))
	}
	return string(typed[0]), nil
}
