package cli

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func (p *program) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Save the store as one file",
		Long: `Save requests, tokens, keys and waiting jobs as one file, also while the server
runs. Without FILE, it goes into the state folder under today's date and time.
The file holds personal data and signing keys: keep it private.`,
		Args: cobra.MaximumNArgs(1),
		RunE: p.withStore(func(o *ownerCommand, args []string) error {
			if !o.store.Exists() {
				return errors.New(o.language.Sprintf("there is no store in %s yet, so nothing to back up",
					"%s にはまだ保存データがないため、バックアップするものはありません", o.cfg.State))
			}
			if len(args) == 0 {
				return o.backUpInStateFolder()
			}
			return o.backUp(args[0])
		}),
	}
}

func (o *ownerCommand) backUpInStateFolder() error {
	dir, err := o.cfg.MakeStateDir(store.BackupFolder)
	if err != nil {
		return err
	}
	return o.backUp(filepath.Join(dir, time.Now().Format("20060102-150405.000")+".db"))
}

func (o *ownerCommand) backUp(path string) error {
	if err := o.store.Backup(o.Context(), path); err != nil {
		return err
	}
	o.Println(o.language.Sprintf("Backed up to %s", "%s にバックアップしました", path))
	return nil
}

func (p *program) restoreCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill the store from a backup",
		Args:  cobra.ExactArgs(1),
		RunE: p.withStore(func(o *ownerCommand, args []string) error {
			err := o.store.Restore(o.Context(), o.owner, args[0], false)
			if errors.Is(err, store.ErrNotEmpty) {
				if !replace {
					return errors.New(o.language.Sprintf(
						"the store already holds requests, so nothing was changed; --replace backs them up and then replaces them",
						"すでに依頼が保存されているため、何も変更していません。--replace を付けると、今の内容をバックアップしてから置き換えます"))
				}
				if err = o.backUpInStateFolder(); err == nil {
					err = o.store.Restore(o.Context(), o.owner, args[0], true)
				}
			}
			if err == nil {
				o.Println(o.language.Sprintf("Restored from %s. Restart the server if it is running.",
					"%s から復元しました。サーバーが動いている場合は再起動してください。", args[0]))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "replace the requests that the store holds, after backing them up")
	return cmd
}
