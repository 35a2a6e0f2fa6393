package form

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (d *Desk) examineForms(ctx context.Context, r *check.Report, mode site.Mode) {
	for _, entry := range d.cfg.Forms {
		if !entry.Off() && len(entry.Notify) == 0 {
			r.Warn("form "+entry.Key, "notifies no one; its requests are only stored", "通知先がありません。依頼は保存されるだけです").Fix("Add `notify:`.", "`notify:` を追加してください。")
		}
		if !entry.Off() && (entry.Paused || d.PausedByFile()) {
			r.Warn("form "+entry.Key, "is paused", "受付を停止しています").Fix("To take requests, remove `paused:` or %s.", "受け付けるには `paused:` か %s を削除してください。", PauseFile)
		}
	}
	for _, trial := range d.CheckTargets(ctx) {
		subject := "form " + trial.Form
		switch {
		case trial.Err == nil:
			r.Pass(subject, "its notification target can be reached", "通知先に接続できます").With(trial.Target)
		case d.lacksUsualSendmail(trial.Err, mode):
			r.Warn(subject, "this machine has no sendmail, so mail cannot be tried or sent here", "このマシンには sendmail がないため、メールの確認も送信もできません").With(trial.Target).
				Fix("Shared hosting has one. To send from this machine, set `mail.smtp`.", "レンタルサーバーでは通常そのまま送れます。このマシンから送るには `mail.smtp` を設定してください。")
		default:
			r.Fail(subject, "its notification target cannot be reached", "通知先に接続できません").With(trial.Target+": "+trial.Err.Error()).
				Fix("Check `notify:` and `mail:`.", "`notify:` と `mail:` を確認してください。")
		}
	}
}

// lacksUsualSendmail is true of the owner's own computer, before a bundle is uploaded.
func (d *Desk) lacksUsualSendmail(err error, mode site.Mode) bool {
	_, notFound := errors.AsType[*exec.Error](err)
	return notFound && mode == site.Command && !d.cfg.Bundled() && d.cfg.Mail.Sendmail == ""
}

func (d *Desk) examineDeliveries(ctx context.Context, r *check.Report) {
	if !d.store.Exists() || d.store.Ping(ctx) != nil { // the store has a check of its own
		return
	}
	waiting, err := d.store.Notifications(ctx)
	if err != nil {
		r.Fail("notifications", "cannot be read from the store", "ストアから読み込めません").Because(err)
	}
	var failed []string
	for _, n := range waiting {
		if n.LastError != "" {
			failed = append(failed, n.Target+": "+n.LastError)
		}
	}
	if count := len(failed); count > 0 {
		slices.Sort(failed)
		r.Warn("notifications", "%d could not be delivered; their requests are stored", "%d 件を届けられていません（依頼は保存されています）", count).
			With(slices.Compact(failed)...).
			Fix("Read them with `madoguchi requests list`, fix `notify:`, and run `madoguchi requests retry`.",
				"`madoguchi requests list` で内容を確認し、`notify:` を直して `madoguchi requests retry` を実行してください。")
	}
}
