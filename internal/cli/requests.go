package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func (p *program) requestsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "requests", Short: "List and manage stored requests", Args: cobra.NoArgs,
		RunE: showHelp,
	}
	cmd.AddCommand(p.listRequestsCommand(), p.exportRequestsCommand())
	for _, c := range []struct {
		use, short string
		args       cobra.PositionalArgs
		run        func(*office, []string) error
	}{
		{"mark RECEIPT... STATUS", "Mark requests as new, contacted, done or spam", cobra.MinimumNArgs(2), (*office).mark},
		{"note RECEIPT TEXT", "Set your own note on a request", cobra.ExactArgs(2), (*office).note},
		{"erase RECEIPT|PHONE|MAIL", "Erase the personal data of a request, or of all of a customer's", cobra.ExactArgs(1), (*office).erase},
		{"retry [RECEIPT]", "Send failed notifications again now", cobra.MaximumNArgs(1), (*office).retry},
		{"test", "Send a test notification to every target", cobra.NoArgs, (*office).test},
		{"pause", "Stop taking requests", cobra.NoArgs, (*office).pause},
		{"resume", "Take requests again", cobra.NoArgs, (*office).resume},
		{"secret", "Print the secret that signs JSON webhooks", cobra.NoArgs, (*office).secret},
	} {
		cmd.AddCommand(&cobra.Command{Use: c.use, Short: c.short, Args: c.args, RunE: p.withOffice(c.run)})
	}
	return cmd
}

// status reads a status in either language.
func (o *office) status(word string) (store.Status, error) {
	for _, status := range store.Statuses() {
		if strings.EqualFold(word, string(status)) || word == form.StatusName(status, madoguchi.Japanese) {
			return status, nil
		}
	}
	return "", o.errorf("%q is not a status; use new, contacted, done or spam", "%q という状態はありません。new、contacted、done、spam のどれかを指定してください", word)
}

// request returns the request whose receipt the owner typed.
func (o *office) request(typed string) (store.Request, error) {
	request, err := o.store.Request(o.Context(), form.CleanReceipt(typed))
	if errors.Is(err, store.ErrNoRequest) {
		return request, o.errorf("no request has the receipt %q; `madoguchi requests list` shows them",
			"受付番号 %q の依頼はありません。`madoguchi requests list` で確認できます", typed)
	}
	return request, err
}

func (o *office) mark(args []string) error {
	receipts := args[:len(args)-1]
	status, err := o.status(args[len(receipts)])
	for i := 0; i < len(receipts) && err == nil; i++ {
		var request store.Request
		request, err = o.request(receipts[i])
		receipts[i] = request.Receipt
	}
	if err != nil {
		return err
	}
	for _, receipt := range receipts {
		if err := o.store.Mark(o.Context(), o.owner, receipt, status); err != nil {
			return err
		}
		fmt.Fprintln(o.OutOrStdout(), receipt, form.StatusName(status, o.cfg.Language))
	}
	return nil
}

func (o *office) note(args []string) error {
	request, err := o.request(args[0])
	if err != nil {
		return err
	}
	return o.store.SetNote(o.Context(), o.owner, request.Receipt, args[1])
}

func (o *office) erase(args []string) error {
	erased, err := o.desk.Erase(o.Context(), o.owner, args[0])
	if err != nil {
		return err
	}
	if len(erased) == 0 {
		return o.errorf("no request holds personal data under that, so nothing was erased", "該当する個人情報は保存されていないため、何も消去していません")
	}
	o.say("Erased the personal data of %s", "%s の個人情報を消去しました", strings.Join(erased, ", "))
	return nil
}

func (o *office) retry(args []string) (err error) {
	var request store.Request
	if len(args) > 0 {
		if request, err = o.request(args[0]); err != nil {
			return err
		}
	}
	retried, err := o.store.RetryNotifications(o.Context(), o.owner, request.Receipt)
	if err != nil {
		return err
	}
	o.store.HandleNotifications(o.desk.Deliver)
	if err := o.store.Drain(o.Context()); err != nil {
		return err
	}
	waiting, err := o.store.Notifications(o.Context())
	failed := 0
	for _, n := range waiting {
		if n.LastError != "" && (len(args) == 0 || n.Covers(request)) {
			failed++
		}
	}
	if err == nil {
		o.say("Retried: %d. Still undelivered: %d.", "再送 %d 件、未達 %d 件です。", retried, failed)
	}
	return err
}

func (o *office) test([]string) (err error) {
	trials := o.desk.SendTest(o.Context())
	if len(trials) == 0 {
		return o.errorf("no form notifies anyone; add `notify:` to one", "通知先のあるフォームがありません。フォームに `notify:` を追加してください")
	}
	for _, trial := range trials {
		if trial.Err == nil {
			o.say("%s: sent to %s", "%s: %s に送信しました", trial.Form, trial.Target)
		} else {
			err = errors.Join(err, o.errorf("%s: not sent to %s: %w", "%s: %s に送信できません: %w", trial.Form, trial.Target, trial.Err))
		}
	}
	return err
}

func (o *office) pause([]string) error {
	if err := o.store.SetPaused(o.Context(), o.owner, true); err != nil {
		return err
	}
	o.say("Paused. `madoguchi requests resume` takes requests again.", "受付を停止しました。`madoguchi requests resume` で再開できます。")
	return nil
}

func (o *office) resume([]string) error {
	if err := o.store.SetPaused(o.Context(), o.owner, false); err != nil {
		return err
	}
	if o.desk.PausedByFile() {
		return o.errorf("still paused until %s, beside the config, is deleted", "設定ファイルの隣の %s を削除するまで、受付は停止したままです", form.PauseFile)
	}
	o.say("Resumed.", "受付を再開しました。")
	for _, f := range o.cfg.Forms {
		if f.Paused {
			o.say("%s stays paused by `paused: true` in the config.", "%s は、設定の `paused: true` により停止したままです。", f.Key)
		}
	}
	return nil
}

func (o *office) secret([]string) error {
	secret, err := o.desk.WebhookSecret(o.Context())
	if err == nil {
		fmt.Fprintln(o.OutOrStdout(), secret)
	}
	return err
}
