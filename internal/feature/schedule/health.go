package schedule

import (
	"context"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func (s *Schedule) examine(ctx context.Context, r *check.Report) {
	subject, cfg := "schedule "+s.entry.Key, s.site.Config
	if len(s.takers) == 0 {
		r.Warn(subject, "no form books it", "予約を受け付けるフォームがありません").
			Fix("Give a form a field of type slot.", "フォームに type が slot の項目を追加してください。")
	}
	asksForMail := func(form *config.Form) bool {
		return slices.ContainsFunc(form.Fields, func(f config.FormField) bool { return f.Type == "email" })
	}
	hasSender := cfg.Mail.From != "" || cfg.URL != "" || strings.Contains(cfg.Mail.Username, "@")
	if slices.ContainsFunc(s.takers, asksForMail) && !hasSender {
		r.Warn(subject, "mail to customers has no sender", "お客様へのメールの差出人がありません").
			Fix("Set `mail.from`.", "`mail.from` を設定してください。")
	}
	busy, err := s.readBusy(ctx)
	if err != nil {
		r.Fail(subject, "a busy calendar cannot be read, so nobody can book", "busy のカレンダーを読み込めないため、予約を受け付けられません").
			With(bilingual.Of(err).In(s.lang))
		return
	}
	v := s.exactView(busy, "")
	switch day, times, err := v.nextFree(ctx, booking.Wish{Length: s.entry.Length.Count(), Party: 1}, v.firstDay()); {
	case err != nil: // the store has a check of its own
	case len(times) == 0:
		r.Warn(subject, "has no free time within its horizon", "予約を受け付ける期間内に、空いている時間がありません").
			Fix("Check its hours, length and notice.", "営業時間と length、notice を確認してください。")
	default:
		r.Pass(subject, "its next free time is %s", "次の空き: %s", booking.On(day, times[0]))
	}
}

// examineBookings finds bookings to come whose schedule or staff has left the config.
func (set *Set) examineBookings(ctx context.Context, r *check.Report) {
	if !set.store.Exists() {
		return
	}
	found, _ := store.Collect(ctx, set.store, // the store has a check of its own
		`SELECT DISTINCT schedule, staff FROM bookings WHERE starts > $1 AND state IN ('booked', 'pending')`,
		store.Args{int64(set.now())}, func(b *Booking) []any { return []any{&b.Schedule, &b.Staff} })
	for _, b := range found {
		subject := "schedule " + b.Schedule
		if s := set.Of(&b); s == nil {
			r.Warn(subject, "has bookings to come, but is not in the config, so their times count as free", "今後の予約がありますが設定にないため、その時間も空きとして扱われます").
				Fix("If it was renamed, give it its old name.", "名前を変えた場合は、元の名前に戻してください。")
		} else if s.entry.Staff != nil && !slices.Contains(s.entry.StaffNames(), b.Staff) {
			r.Warn(subject, "has bookings with %q, who is not among its staff, and they block everyone", "staff にない %q の予約があり、その時間は全員が予約不可になります", b.Staff).
				Fix("Give them to other staff in the console.", "管理画面で担当を変更してください。")
		}
	}
}
