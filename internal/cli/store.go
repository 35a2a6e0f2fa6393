package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func (p *program) storeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "store", Short: "Move the store to PostgreSQL", Args: cobra.NoArgs, RunE: showHelp}
	cmd.AddCommand(&cobra.Command{
		Use:   "move",
		Short: "Move the SQLite store, whole, to the config's PostgreSQL",
		Long: `Move requests, tokens, keys, jobs and all else in the state folder's SQLite store
to the PostgreSQL database that the config's store: names.

Stop the server, add store: to the config, run this, and start the server again.
The old file stays in the state folder as a backup.`,
		Args: cobra.NoArgs,
		RunE: p.withStore(func(o *ownerCommand, _ []string) error { return o.moveStore() }),
	})
	return cmd
}

func (o *ownerCommand) moveStore() error {
	switch {
	case o.cfg.Store == "":
		return errors.New(o.language.Sprintf(
			"there is nowhere to move to; stop the server, add `store: postgres://…` to the config, and run this again",
			"移動先がありません。サーバーを止め、設定に `store: postgres://…` を加えてから、もう一度実行してください"))
	case !o.store.LeftBehind():
		return errors.New(o.language.Sprintf("there is no SQLite store in %s, so nothing to move",
			"%s に SQLite のデータがないため、移すものはありません", o.cfg.State))
	}
	keptAs, err := o.store.MoveIn(o.Context(), o.owner)
	switch {
	case errors.Is(err, store.ErrInUse):
		return errors.New(o.language.Sprintf(
			"another process is using the SQLite store, so nothing was moved; stop the server and any `madoguchi work` first",
			"ほかのプロセスが SQLite のデータを使用中のため、何も移していません。先にサーバーと `madoguchi work` を止めてください"))
	case errors.Is(err, store.ErrNotEmpty):
		return errors.New(o.language.Sprintf(
			"the PostgreSQL store already holds data, so nothing was moved; name an empty database in `store:`",
			"PostgreSQL にすでにデータがあるため、何も移していません。`store:` に空のデータベースを指定してください"))
	case err == nil:
		o.Println(o.language.Sprintf(
			"Moved to PostgreSQL. The old file is now %s; it holds personal data, so delete it once all is well.",
			"PostgreSQL に移しました。元のファイルは %s です。個人情報を含むため、動作を確かめたら削除してください。", keptAs))
	}
	return err
}
