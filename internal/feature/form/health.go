package form

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (f *Forms) examineForms(ctx context.Context, r *check.Report, mode site.Mode) {
	for _, entry := range f.cfg.Forms {
		r.About(site.GuardOf(entry.Key))
		if !entry.Off() && !f.notifies(entry.Key) {
			r.Warn("form "+entry.Key, "notifies no one; its requests are only stored", "通知先がありません。依頼は保存されるだけです").
				Fix("Add `notify:`.", "`notify:` を追加してください。")
		}
		if !entry.Off() && (entry.Paused || f.PausedByFile()) {
			r.Warn("form "+entry.Key, "is paused", "受付を停止しています").
				Fix("To take requests, remove `paused:` or %s.", "受け付けるには `paused:` か %s を削除してください。", PauseFile)
		}
	}
	checkTarget := func(ctx context.Context, _ string, target notify.Target) error { return target.Check(ctx) }
	for _, trial := range f.tryTargets(ctx, checkTarget) {
		r.About(site.GuardOf(trial.Form))
		subject := "form " + trial.Form
		if f.cfg.Forms.Get(trial.Form) == nil {
			subject = ownList
		}
		switch {
		case trial.err == nil:
			r.Pass(subject, "its notification target can be reached", "通知先に接続できます").With(trial.Target)
		case f.lacksUsualSendmail(trial.err, mode):
			r.Warn(subject, "this machine has no sendmail, so mail cannot be tried or sent here", "このマシンには sendmail がないため、メールの確認も送信もできません").
				With(trial.Target).
				Fix("Shared hosting has one. To send from this machine, set `mail.smtp`.", "レンタルサーバーでは通常そのまま送れます。このマシンから送るには `mail.smtp` を設定してください。")
		default:
			r.Fail(subject, "its notification target cannot be reached", "通知先に接続できません").With(trial.Target+": "+trial.Problem).
				Fix("Check `notify:` and `mail:`.", "`notify:` と `mail:` を確認してください。")
		}
	}
}

// lacksUsualSendmail is true of the owner's own computer, before a bundle is uploaded.
func (f *Forms) lacksUsualSendmail(err error, mode site.Mode) bool {
	_, notFound := errors.AsType[*exec.Error](err)
	return notFound && mode == site.Command && !f.cfg.Bundled() && f.cfg.Mail.Sendmail == ""
}

func (f *Forms) examineDeliveries(ctx context.Context, r *check.Report) {
	if !f.store.Exists() || f.store.Ping(ctx) != nil { // the store has a check of its own
		return
	}
	notices, err := f.Failed(ctx, Request{})
	if err != nil {
		r.Fail("notifications", "cannot be read from the store", "ストアから読み込めません").Because(err)
	}
	var failed []string
	for _, n := range notices {
		line := n.Target + ": " + n.LastError
		if n.Parked() {
			line += f.lang.Pick(" (the target is parked)", "（この通知先への送信は保留中です）")
		}
		failed = append(failed, line)
	}
	if count := len(failed); count > 0 {
		slices.Sort(failed)
		r.Warn("notifications", "%d could not be delivered; their requests are stored", "%d 件を届けられていません（依頼は保存されています）", count).
			With(slices.Compact(failed)...).
			Fix("Read them with `madoguchi requests list`, fix `notify:`, and run `madoguchi requests retry`.",
				"`madoguchi requests list` で内容を確認し、`notify:` を直して `madoguchi requests retry` を実行してください。")
	}
}
