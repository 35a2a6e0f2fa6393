package form

import (
	"context"
	"embed"
	"errors"
	"html/template"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

//go:embed templates
var templateFiles embed.FS

const inboxRoute = console.HomeRoute

// A visit is one request to the inbox.
type visit struct {
	*console.Visit
	forms *Forms
}

func (f *Forms) inboxSection() console.Section {
	on := func(page func(*visit) error) console.Handler {
		return func(v *console.Visit) error {
			err := page(&visit{v, f})
			if errors.Is(err, ErrNoRequest) {
				return console.ErrNotFound
			}
			return err
		}
	}
	return console.Section{
		Scope:     "console:inbox",
		Tabs:      []console.Tab{{Title: bilingual.Text{EN: "Inbox", JA: "受信箱"}, Route: inboxRoute, Icon: "inbox", Count: f.countNew}},
		Templates: templateFiles,
		Funcs: template.FuncMap{
			"status":  func(s Status) string { return StatusName(s, f.lang) },
			"form":    f.formTitle,
			"quoted":  QuoteLines,
			"backups": func() string { return f.store.BackupNotice().In(f.lang) },
			"link":    link,
		},
		Routes: map[string]console.Handler{
			"GET /admin":                            on((*visit).inbox),
			"GET /admin/{$}":                        on((*visit).inbox),
			"GET /admin/requests.csv":               on((*visit).export),
			"GET /admin/requests/{receipt}":         on((*visit).request),
			"POST /admin/requests/{receipt}/status": on((*visit).mark),
			"POST /admin/requests/{receipt}/note":   on((*visit).note),
			"POST /admin/requests/{receipt}/erase":  on((*visit).eraseRequest),
			"POST /admin/mark":                      on((*visit).markMany),
			"POST /admin/erase":                     on((*visit).eraseCustomer),
			"POST /admin/retry":                     on((*visit).retry),
			"POST /admin/test":                      on((*visit).sendTest),
			"POST /admin/pause":                     on((*visit).pause),
		},
		Actions:       f.actionNames(),
		RequestsByDay: f.countByDay,
	}
}

func (f *Forms) countNew(ctx context.Context) (int, error) {
	counts, err := f.countRequests(ctx)
	return counts[StatusNew], err
}

func (f *Forms) countByDay(ctx context.Context, first date.Date) (map[date.Date]int64, error) {
	const dayLength = int64(24 * time.Hour / time.Microsecond)
	type row struct{ daysLater, count int64 }
	rows, err := store.Collect(ctx, f.store, `SELECT (created_at - $1) / $2, count(*) FROM requests WHERE created_at >= $1 GROUP BY 1`,
		store.Args{first.Start().UnixMicro(), dayLength}, func(r *row) []any { return []any{&r.daysLater, &r.count} })
	counts := map[date.Date]int64{}
	for _, r := range rows {
		counts[first+date.Date(r.daysLater)] = r.count
	}
	return counts, err
}

// actionNames are the owner's words for what forms write to the audit trail.
func (f *Forms) actionNames() map[string]bilingual.Text {
	names := map[string]bilingual.Text{
		"note":   {EN: "Note saved", JA: "メモを保存"},
		"erase":  {EN: "Personal data erased", JA: "個人情報を消去"},
		"expire": {EN: "Personal data expired", JA: "保存期限により個人情報を消去"},
		"cancel": {EN: "Request cancelled", JA: "依頼をキャンセル"},
		"retry":  {EN: "Notifications retried", JA: "通知を再送"},
		"pause":  {EN: "Requests paused", JA: "受付を停止"},
		"resume": {EN: "Requests resumed", JA: "受付を再開"},
	}
	for _, status := range Statuses() {
		names["mark "+string(status)] = bilingual.Sprintf("Marked %s", "「%s」に変更", StatusName(status, f.lang))
	}
	for _, entry := range f.cfg.Forms {
		names[entry.Key] = bilingual.Sprintf("%s", "%s", f.formTitle(entry.Key))
	}
	return names
}

// link returns the tel: or mailto: address of an answer, or "".
func link(a Answer) template.URL {
	return template.URL(field.TypeOf(a.Type).Link(a.Value)) //nolint:gosec // Link escapes it
}
