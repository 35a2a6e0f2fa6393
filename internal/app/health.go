package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
)

// Health tries all that the site depends on, and sends nothing. Only
// a finding's Detail may hold a path, an address or a cell.
func (s *Site) Health(ctx context.Context) *check.Report {
	parts := []func(context.Context, *check.Report){
		s.examineConfig, s.examineState, s.examineStore, s.examineDatabases, s.examineCatalogs,
		s.examineForms, s.examineDocuments, s.examineFont, s.examinePDFFolder, s.examineHolidays,
	}
	reports := make([]check.Report, len(parts))
	var wg sync.WaitGroup
	for i, examine := range parts { // side by side, so that one dead server does not use up the others' time
		reports[i].Language = s.Config.Language
		wg.Go(func() { examine(ctx, &reports[i]) })
	}
	wg.Wait()
	whole := &check.Report{Language: s.Config.Language}
	for _, r := range reports {
		whole.Findings = append(whole.Findings, r.Findings...)
	}
	whole.Redact(s.Config.Redact)
	return whole
}

func (s *Site) examineConfig(_ context.Context, r *check.Report) {
	if err := s.app.ReloadError(); err != nil {
		r.Fail("config", "the newest config cannot be loaded; the last good one is being served", "最新の設定を読み込めず、直前の設定で動いています").
			Because(err).Fix("`madoguchi check` names the line to mend.", "直す行は `madoguchi check` で確認できます。")
	} else if s.Config.File == "" {
		r.Warn("config", "there is none, so only the japan toolset is served", "設定ファイルがないため、japan ツールだけを提供します").
			Fix("`madoguchi init TABLE` writes one.", "`madoguchi init 表のファイル` で作成できます。")
	} else {
		r.Pass("config", "loads", "読み込めました")
	}
}

func (s *Site) examineState(_ context.Context, r *check.Report) {
	const subject = "state folder"
	state := string(s.Config.State)
	dir := state
	info, err := os.Stat(dir)
	for errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) { // it is made on first need
		dir = filepath.Dir(dir)
		info, err = os.Stat(dir)
	}
	if err == nil {
		err = tryWriting(dir)
	}
	switch {
	case err != nil:
		r.Fail(subject, "cannot be written", "書き込めません").Because(err).
			Fix("Mend its permissions, free some disk space, or name another with `state:`.", "権限とディスクの空きを確認するか、`state:` で別のフォルダを指定してください。")
	case dir == state && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		r.Warn(subject, "other users of this machine can look into it", "このマシンのほかのユーザーから中が見えます").With(state).
			Fix("Set its permissions to 700.", "パーミッションを 700 にしてください。")
	default:
		r.Pass(subject, "can be written", "書き込めます")
	}
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".madoguchi-probe-*")
	if err != nil {
		return err
	}
	_, err = file.WriteString("probe") // an empty file fits on a full disk
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func (s *Site) examineStore(ctx context.Context, r *check.Report) {
	if !s.store.Exists() {
		r.Pass("store", "will be made on first need", "必要になったときに作られます")
		return
	}
	if err := s.store.Ping(ctx); err != nil {
		r.Fail("store", "does not answer, so no request can be taken", "応答しないため、依頼を受け付けられません").Because(err).
			Fix("Check `store:` and its server. If the file is damaged, `madoguchi restore` a backup.", "`store:` とそのサーバーを確認してください。ファイルが壊れていれば `madoguchi restore` で復元します。")
		return
	}
	r.Pass("store", "answers", "応答しています")
	s.examineDeliveries(ctx, r)
}

func (s *Site) examineDeliveries(ctx context.Context, r *check.Report) {
	waiting, err := s.store.Notifications(ctx)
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
			Fix("Read them with `madoguchi requests list`, mend `notify:`, and run `madoguchi requests retry`.",
				"`madoguchi requests list` で内容を確認し、`notify:` を直して `madoguchi requests retry` を実行してください。")
	}
}

// examineDatabases has each database prepare its queries, which writes nothing.
func (s *Site) examineDatabases(ctx context.Context, r *check.Report) {
	for _, entry := range s.Config.Databases {
		if err := s.databases[entry.Key].Ping(ctx); err != nil {
			r.Fail("database "+entry.Key, "cannot be reached", "接続できません").Because(entry.Wrap(err)).
				Fix("Check its `url`, and that its server is running.", "`url` が正しいか、データベースが動いているかを確認してください。")
			continue
		}
		r.Pass("database "+entry.Key, "works", "使えます")
		for _, user := range s.Config.Queries {
			q := s.queries[user.Key]
			if q == nil || user.Database != entry.Key && user.Database != "" {
				continue
			}
			if err := q.Check(ctx); err != nil {
				r.Fail("query "+user.Key, "the database does not accept the statement", "データベースがこの文を受け付けません").Because(err).
					Fix("Mend its `sql`.", "`sql` を直してください。")
			} else {
				r.Pass("query "+user.Key, "works", "使えます")
			}
		}
	}
}

// catalogStatus waits for a file that was only just saved, unless a server is asked.
func (s *Site) catalogStatus(ctx context.Context, name string) (catalog.Status, error) {
	if s.mode == Command {
		return s.catalogs[name].Refresh(ctx)
	}
	return s.catalogs[name].Status(ctx)
}

func (s *Site) examineCatalogs(ctx context.Context, r *check.Report) {
	for _, entry := range s.Config.Catalogs {
		if entry.Off() && !s.formUses(entry.Key) {
			continue
		}
		subject := "catalog " + entry.Key
		status, err := s.catalogStatus(ctx, entry.Key)
		const en, ja = "Mend the table, or its entry in the config.", "表か、その設定を直してください。"
		switch {
		case err != nil:
			r.Fail(subject, "cannot be read", "読み込めません").Because(errors.Join(err, errors.Unwrap(err))).Fix(en, ja)
		case status.Problem != nil:
			r.Fail(subject, "the newest table cannot be read; the last good one is being served", "最新の表を読み込めず、直前の表を使っています").Because(status.Problem).Fix(en, ja)
		case len(status.Notes) > 0:
			r.Warn(subject, "%d items in %d rows, with something skipped or assumed", "%d 品目、%d 行。読み飛ばした行や、推測した箇所があります", status.Items, status.Rows).
				With(status.Notes...).Fix("See that each such place is meant, and else mend the table.", "意図どおりか確認し、違っていれば表を直してください。")
		default:
			r.Pass(subject, "%d items in %d rows", "%d 品目、%d 行", status.Items, status.Rows)
		}
	}
}

func (s *Site) formUses(catalogName string) bool {
	return slices.ContainsFunc(s.Config.Forms, func(f config.Form) bool {
		return !f.Off() && slices.ContainsFunc(f.Fields, func(field config.FormField) bool { return field.Catalog == catalogName })
	})
}

func (s *Site) examineForms(ctx context.Context, r *check.Report) {
	for _, entry := range s.Config.Forms {
		if !entry.Off() && len(entry.Notify) == 0 {
			r.Warn("form "+entry.Key, "notifies no one; its requests are only stored", "通知先がありません。依頼は保存されるだけです").Fix("Add `notify:`.", "`notify:` を追加してください。")
		}
		if !entry.Off() && (entry.Paused || s.desk.PausedByFile()) {
			r.Warn("form "+entry.Key, "is paused", "受付を停止しています").Fix("To take requests, remove `paused:` or %s.", "受け付けるには `paused:` か %s を削除してください。", form.PauseFile)
		}
	}
	for _, trial := range s.desk.CheckTargets(ctx) {
		subject := "form " + trial.Form
		switch {
		case trial.Err == nil:
			r.Pass(subject, "its notification target can be reached", "通知先に接続できます").With(trial.Target)
		case s.lacksUsualSendmail(trial.Err):
			r.Warn(subject, "this machine has no sendmail, so mail cannot be tried or sent here", "このマシンには sendmail がないため、メールの確認も送信もできません").With(trial.Target).
				Fix("Shared hosting has one. To send from this machine, set `mail.smtp`.", "レンタルサーバーでは通常そのまま送れます。このマシンから送るには `mail.smtp` を設定してください。")
		default:
			r.Fail(subject, "its notification target cannot be reached", "通知先に接続できません").With(trial.Target+": "+trial.Err.Error()).
				Fix("Check `notify:` and `mail:`.", "`notify:` と `mail:` を確認してください。")
		}
	}
}

// lacksUsualSendmail is true of the owner's own computer, before a bundle is uploaded.
func (s *Site) lacksUsualSendmail(err error) bool {
	_, notFound := errors.AsType[*exec.Error](err)
	return notFound && s.mode == Command && !s.Config.Bundled() && s.Config.Mail.Sendmail == ""
}

func (s *Site) examineDocuments(_ context.Context, r *check.Report) {
	for _, file := range []string{s.Config.Pages.Privacy.File, s.Config.Pages.Terms.File} {
		if _, err := os.Stat(file); file != "" && err != nil {
			r.Fail("pages", "the privacy policy or the terms cannot be read", "プライバシーポリシーか利用規約を読み込めません").Because(err).
				Fix("Check the file that `pages:` names.", "`pages:` に指定したファイルを確認してください。")
		}
	}
}

func (s *Site) examineFont(ctx context.Context, r *check.Report) {
	if s.pdf == nil {
		return
	}
	if name, err := s.pdf.CheckFont(ctx); err != nil {
		r.Fail("font", "cannot be used", "使えません").Because(err).
			Fix("Name a TrueType or OpenType file in `pdf.font`, or remove that key.", "`pdf.font` に TrueType か OpenType のファイルを指定するか、この設定を削除してください。")
	} else {
		r.Pass("font", "can set Japanese", "日本語を表示できます").With(name)
	}
}

func (s *Site) examineHolidays(_ context.Context, r *check.Report) {
	if slices.Contains(s.Config.Toolsets, "japan") || len(s.Config.Forms) > 0 || slices.Contains(s.Config.Toolsets, "diagnostic") {
		r.Holidays(s.holidays.AnnouncedThrough(), time.Now())
	}
}
