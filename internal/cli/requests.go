package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
)

func (p *program) requestsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "requests", Short: "List and manage stored requests", Args: cobra.NoArgs,
		RunE: showHelp,
	}
	cmd.AddCommand(p.listRequestsCommand(), p.markRequestsCommand(), p.exportRequestsCommand())
	for _, c := range []struct {
		use, short string
		args       cobra.PositionalArgs
		run        func(*ownerCommand, []string) error
	}{
		{"note RECEIPT TEXT", "Set your own note on a request", cobra.ExactArgs(2), (*ownerCommand).note},
		{"erase RECEIPT|PHONE|MAIL", "Erase the personal data of a request, or of all of a customer's", cobra.ExactArgs(1), (*ownerCommand).erase},
		{"retry [RECEIPT]", "Send failed notifications again now", cobra.MaximumNArgs(1), (*ownerCommand).retry},
		{"test", "Send a test notification to every target", cobra.NoArgs, (*ownerCommand).test},
		{"pause", "Stop taking requests", cobra.NoArgs, (*ownerCommand).pause},
		{"resume", "Take requests again", cobra.NoArgs, (*ownerCommand).resume},
		{"secret", "Print the secret that signs JSON webhooks", cobra.NoArgs, (*ownerCommand).secret},
	} {
		cmd.AddCommand(&cobra.Command{Use: c.use, Short: c.short, Args: c.args, RunE: p.withStore(c.run)})
	}
	return cmd
}

// status reads a status in either language: one that the owner can give, or one of others.
func (o *ownerCommand) status(word string, others ...form.Status) (form.Status, error) {
	for _, status := range append(form.Statuses(), others...) {
		if strings.EqualFold(word, string(status)) || word == form.StatusName(status, madoguchi.Japanese) {
			return status, nil
		}
	}
	return "", errors.New(o.language.Sprintf("%q is not a status; use new, contacted, done or spam", "%q という状態はありません。new、contacted、done、spam のどれかを指定してください", word))
}

// request returns the request whose receipt the owner typed.
func (o *ownerCommand) request(typed string) (form.Request, error) {
	request, err := o.forms.Request(o.Context(), typed)
	if errors.Is(err, form.ErrNoRequest) {
		return request, errors.New(o.language.Sprintf("no request has the receipt %q; `madoguchi requests list` shows them",
			"受付番号 %q の依頼はありません。`madoguchi requests list` で確認できます", typed))
	}
	return request, err
}

func (o *ownerCommand) note(args []string) error {
	request, err := o.request(args[0])
	if err != nil {
		return err
	}
	return o.forms.SetNote(o.Context(), o.owner, request.Receipt, args[1])
}

func (o *ownerCommand) erase(args []string) error {
	erased, err := o.forms.Erase(o.Context(), o.owner, args[0])
	if err != nil {
		return err
	}
	if len(erased) == 0 {
		return errors.New(o.language.Sprintf("no request holds personal data under that, so nothing was erased", "該当する個人情報は保存されていないため、何も消去していません"))
	}
	o.Println(o.language.Sprintf("Erased the personal data of %s", "%s の個人情報を消去しました", strings.Join(erased, ", ")))
	if backups := o.store.BackupNotice().In(o.language); backups != "" {
		o.Println(backups)
	}
	return nil
}

func (o *ownerCommand) retry(args []string) (err error) {
	var request form.Request
	if len(args) > 0 {
		if request, err = o.request(args[0]); err != nil {
			return err
		}
	}
	retried, err := o.forms.Retry(o.Context(), o.owner, request)
	if err != nil {
		return err
	}
	o.outbox.Serve()
	if err := o.store.Drain(o.Context()); err != nil {
		return err
	}
	failed, err := o.forms.Failed(o.Context(), request)
	if err == nil {
		o.Println(o.language.Sprintf("Retried: %d. Still undelivered: %d.", "再送 %d 件、未達 %d 件です。", retried, len(failed)))
	}
	return err
}

func (o *ownerCommand) test([]string) (err error) {
	trials := o.forms.SendTest(o.Context())
	if len(trials) == 0 {
		return errors.New(o.language.Sprintf("no form notifies anyone; add `notify:` to one", "通知先のあるフォームがありません。フォームに `notify:` を追加してください"))
	}
	for _, trial := range trials {
		if trial.Problem == "" {
			o.Println(o.language.Sprintf("%s: sent to %s", "%s: %s に送信しました", trial.Form, trial.Target))
		} else {
			err = errors.Join(err, errors.New(o.language.Sprintf("%s: not sent to %s: %s", "%s: %s に送信できません: %s",
				trial.Form, trial.Target, trial.Problem)))
		}
	}
	return err
}

func (o *ownerCommand) pause([]string) error {
	if err := o.forms.SetPaused(o.Context(), o.owner, true); err != nil {
		return err
	}
	o.Println(o.language.Sprintf("Paused. `madoguchi requests resume` takes requests again.", "受付を停止しました。`madoguchi requests resume` で再開できます。"))
	return nil
}

func (o *ownerCommand) resume([]string) error {
	if err := o.forms.SetPaused(o.Context(), o.owner, false); err != nil {
		return err
	}
	if o.forms.PausedByFile() {
		return errors.New(o.language.Sprintf("still paused until %s, beside the config, is deleted", "設定ファイルの隣の %s を削除するまで、受付は停止したままです", form.PauseFile))
	}
	o.Println(o.language.Sprintf("Resumed.", "受付を再開しました。"))
	for _, f := range o.cfg.Forms {
		if f.Paused {
			o.Println(o.language.Sprintf("%s stays paused by `paused: true` in the config.", "%s は、設定の `paused: true` により停止したままです。", f.Key))
		}
	}
	return nil
}

func (o *ownerCommand) secret([]string) error {
	secret, err := o.outbox.WebhookSecret(o.Context())
	if err == nil {
		fmt.Fprintln(o.OutOrStdout(), secret)
	}
	return err
}
