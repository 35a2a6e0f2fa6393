package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (s *Site) examineConfig(_ context.Context, r *check.Report) {
	if err := s.app.ReloadError(); err != nil {
		r.Fail("config", "the newest config cannot be loaded; the last good one is being served", "最新の設定を読み込めず、直前の設定で動いています").
			Because(err).Fix("`madoguchi check` names the line to fix.", "直す行は `madoguchi check` で確認できます。")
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
		err = site.TryWriting(dir)
	}
	switch {
	case err != nil:
		r.Fail(subject, "cannot be written", "書き込めません").Because(err).
			Fix("Fix its permissions, free some disk space, or name another with `state:`.", "権限とディスクの空きを確認するか、`state:` で別のフォルダを指定してください。")
	case dir == state && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		r.Warn(subject, "other users of this machine can look into it", "このマシンのほかのユーザーから中が見えます").With(state).
			Fix("Set its permissions to 700.", "パーミッションを 700 にしてください。")
	default:
		r.Pass(subject, "can be written", "書き込めます")
	}
}

func (s *Site) examineStore(ctx context.Context, r *check.Report) {
	if !s.Store.Exists() {
		r.Pass("store", "will be made on first need", "必要になったときに作られます")
		return
	}
	if err := s.Store.Ping(ctx); err != nil {
		r.Fail("store", "does not answer, so no request can be taken", "応答しないため、依頼を受け付けられません").Because(err).
			Fix("Check `store:` and its server. If the file is damaged, `madoguchi restore` a backup.", "`store:` とそのサーバーを確認してください。ファイルが壊れていれば `madoguchi restore` で復元します。")
		return
	}
	r.Pass("store", "answers", "応答しています")
}

func (s *Site) examineDocuments(_ context.Context, r *check.Report) {
	for _, file := range []string{s.Config.Pages.Privacy.File, s.Config.Pages.Terms.File} {
		if _, err := os.Stat(file); file != "" && err != nil {
			r.Fail("pages", "the privacy policy or the terms cannot be read", "プライバシーポリシーか利用規約を読み込めません").Because(err).
				Fix("Check the file that `pages:` names.", "`pages:` に指定したファイルを確認してください。")
		}
	}
}
