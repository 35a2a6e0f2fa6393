package param

import (
	"cmp"
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
)

const queueTimeout = 5 * time.Second

// NotifyOfWrites takes the `notify:` of the entry at a place, if it has one.
func (s *Set) NotifyOfWrites(entry config.Place, targets []config.Notify, writes bool) error {
	switch {
	case !entry.Has("notify"):
		return nil
	case !writes:
		return entry.At("notify").Errorf("only a write can notify", "通知できるのは書き込みだけです")
	case len(targets)+len(s.env.Config.Notify) == 0:
		return entry.At("notify").Errorf("name someone, here or in the config's own `notify:`", "ここか、設定全体の `notify:` に通知先を書いてください")
	}
	s.notifies = entry.Key
	return s.env.Outbox.AddList(s.list(), targets)
}

// list cannot be the name of a form's.
func (s *Set) list() string { return "tool " + s.notifies }

// Notify queues the notice of a write that has been made. That cannot be undone, so
// a failure is only a sentence for the caller. Otherwise it returns "".
func (s *Set) Notify(ctx context.Context, values Values) string {
	if s.notifies == "" {
		return ""
	}
	who := cmp.Or(madoguchi.CallerOf(ctx).ID, s.language.Pick("someone who had not signed in", "サインインしていない利用者"))
	if madoguchi.CallerOf(ctx).Local {
		who = s.language.Pick("a user of the server", "サーバーの利用者")
	}
	subject := s.language.Sprintf("%s was run by %s", "%s を %s が実行しました", s.notifies, who)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queueTimeout)
	defer cancel()
	err := s.env.Outbox.Announce(ctx, s.list(), outbox.Announcement{
		Type: "tool.wrote", About: s.notifies, Subject: subject, Text: subject + "\n\n" + s.describe(values),
	})
	if err == nil {
		return ""
	}
	s.env.Log.Error("the notice of a write was not queued", "tool", s.notifies, "error", err)
	return s.language.Pick("This was done, but its notice could not be sent. Tell the owner, and do not repeat it.",
		"処理は完了しましたが、通知を送れませんでした。やり直さずに、管理者にお知らせください。")
}
