package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func (p *program) keyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "key",
		Short: "Make and revoke API keys",
		Long: `Make and revoke API keys, which callers send as "Authorization: Bearer KEY".
A running server follows each change with no restart.`,
		Args: cobra.NoArgs,
		RunE: showHelp,
	}
	cmd.AddCommand(p.keyCreateCommand(), p.keyListCommand(), &cobra.Command{
		Use:     "revoke NAME",
		Aliases: []string{"delete", "remove"},
		Short:   "End a key, on every machine that shares the store",
		Args:    cobra.ExactArgs(1),
		RunE:    p.withStore(func(o *ownerCommand, args []string) error { return o.revokeKey(args[0]) }),
	})
	return cmd
}

func (p *program) keyCreateCommand() *cobra.Command {
	var grants store.Grants
	cmd := &cobra.Command{
		Use:     "create NAME",
		Aliases: []string{"add", "new"},
		Short:   "Make a key and print it, this once",
		Example: "  madoguchi key create tanaka --scope staff\n  madoguchi key create sato --scope customer --claim email=sato@example.com",
		Args:    cobra.ExactArgs(1),
	}
	cmd.RunE = p.withStore(func(o *ownerCommand, args []string) error {
		if err := o.checkScopes(grants.Scopes); err != nil {
			return err
		}
		return o.createKey(args[0], grants)
	})
	cmd.Flags().StringSliceVar(&grants.Scopes, "scope", nil, "a `SCOPE` that the key has, or '*' for all")
	cmd.Flags().StringToStringVar(&grants.Claims, "claim", nil, "a fact about the holder, as `NAME=VALUE`, for parameters with from:")
	return cmd
}

func (o *ownerCommand) checkScopes(scopes []string) error {
	if slices.ContainsFunc(scopes, func(scope string) bool { return !config.IsScope(scope) }) {
		return errors.New(o.language.Pick("a scope is ASCII without spaces; give several as --scope a,b",
			"スコープは空白を含まない半角文字です。複数なら --scope a,b と書いてください"))
	}
	return nil
}

func (o *ownerCommand) createKey(name string, grants store.Grants) error {
	if !config.IsKeyName(name) {
		return errors.New(o.language.Sprintf("a key needs a short name on one line", "キーには 1 行の短い名前を付けてください"))
	}
	key, hash := auth.NewKey()
	err := store.ErrKeyExists
	if o.cfg.Auth.KeyNamed(name) == nil {
		err = o.store.AddAPIKey(o.Context(), o.owner, name, hash, grants)
	}
	if errors.Is(err, store.ErrKeyExists) {
		return errors.New(o.language.Sprintf("there is a key named %q already; choose another name, or revoke it first", "%q という名前のキーはすでにあります。別の名前にするか、先に失効させてください", name))
	} else if err != nil {
		return err
	}
	fmt.Fprintln(o.OutOrStdout(), key)
	o.PrintErrf(o.language.Pick("Copy this key now: only its hash is stored. Scopes: %s.\n",
		"このキーは今すぐ控えてください。保存されるのはハッシュだけです。スコープ: %s\n"), o.scopesOf(grants))
	return nil
}

func (o *ownerCommand) scopesOf(grants store.Grants) string {
	return cmp.Or(strings.Join(grants.Scopes, ","), o.language.Pick("none", "なし"))
}

func (o *ownerCommand) revokeKey(name string) error {
	err := o.store.RevokeAPIKey(o.Context(), o.owner, name)
	switch missing := errors.Is(err, store.ErrNoSuchKey); {
	case missing && o.cfg.Auth.KeyNamed(name) != nil:
		return errors.New(o.language.Sprintf("the key %q is in the config; remove it from auth.keys there", "キー %q は設定ファイルにあります。auth.keys から消してください", name))
	case missing:
		return errors.New(o.language.Sprintf("there is no key named %q; `madoguchi key list` shows the names", "%q という名前のキーはありません。`madoguchi key list` で名前を確かめてください", name))
	case err != nil:
		return err
	}
	time.Sleep(account.RevocationDelay) // so that the next line is true everywhere
	o.Println(o.language.Sprintf("Revoked %s.", "%s を失効させました。", name))
	return nil
}

func (p *program) keyListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the keys' names and scopes",
		Args:  cobra.NoArgs,
		RunE: p.withStore(func(o *ownerCommand, _ []string) error {
			keys, err := o.store.APIKeys(o.Context())
			if err != nil {
				return err
			}
			for _, key := range o.cfg.Auth.Keys {
				keys = append(keys, store.APIKey{Name: key.Name, Grants: store.Grants{Scopes: key.Scopes, Claims: key.Claims}})
			}
			if !asJSON {
				return o.printKeys(keys)
			}
			text, err := json.Marshal(keys)
			if err != nil {
				return err
			}
			return printJSON(o.Command, text)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (o *ownerCommand) printKeys(keys []store.APIKey) error {
	if len(keys) == 0 {
		o.Println(o.language.Sprintf("There are no keys. `madoguchi key create NAME` makes one.", "キーはありません。`madoguchi key create 名前` で作れます。"))
		return nil
	}
	table := tabwriter.NewWriter(o.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, key := range keys {
		made := o.language.Pick("in the config", "設定ファイル")
		if !key.Created.IsZero() {
			made = key.Created.Local().Format(time.DateOnly)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", key.Name, o.scopesOf(key.Grants), made)
	}
	return table.Flush()
}
