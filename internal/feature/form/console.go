package form

import (
	"context"
	"embed"
	"errors"
	"html/template"
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

//go:embed templates
var templateFiles embed.FS

const inboxRoute = console.HomeRoute

// A visit is one request to the inbox.
type visit struct {
	*console.Visit
	Desk *Desk
}

func (d *Desk) inboxSection() console.Section {
	on := func(page func(*visit) error) console.Handler {
		return func(v *console.Visit) error {
			err := page(&visit{v, d})
			if errors.Is(err, store.ErrNoRequest) {
				return console.ErrNotFound
			}
			return err
		}
	}
	return console.Section{
		Tabs:      []console.Tab{{Title: bilingual.Text{EN: "Inbox", JA: "受信箱"}, Route: inboxRoute, Icon: "inbox", Count: d.countNew}},
		Templates: templateFiles,
		Funcs: template.FuncMap{
			"status": func(s store.Status) string { return StatusName(s, d.lang) },
			"form":   d.formTitle,
			"quoted": QuoteLines,
			"dial":   dial,
			"mailto": mailto,
		},
		Routes: map[string]console.Handler{
			"GET /admin":                            on((*visit).inbox),
			"GET /admin/{$}":                        on((*visit).inbox),
			"GET /admin/requests.csv":               on((*visit).export),
			"GET /admin/requests/{receipt}":         on((*visit).request),
			"POST /admin/requests/{receipt}/status": on((*visit).mark),
			"POST /admin/requests/{receipt}/note":   on((*visit).note),
			"POST /admin/requests/{receipt}/erase":  on((*visit).eraseRequest),
			"POST /admin/erase":                     on((*visit).eraseCustomer),
			"POST /admin/retry":                     on((*visit).retry),
			"POST /admin/test":                      on((*visit).sendTest),
			"POST /admin/pause":                     on((*visit).pause),
		},
		Actions: d.actionNames(),
	}
}

func (d *Desk) countNew(ctx context.Context) (int, error) {
	counts, err := d.store.CountRequests(ctx)
	return counts[store.StatusNew], err
}

// actionNames are the owner's words for what forms write to the audit trail.
func (d *Desk) actionNames() map[string]bilingual.Text {
	names := map[string]bilingual.Text{
		"note":   {EN: "Note saved", JA: "メモを保存"},
		"erase":  {EN: "Personal data erased", JA: "個人情報を消去"},
		"expire": {EN: "Personal data expired", JA: "保存期限により個人情報を消去"},
		"retry":  {EN: "Notifications retried", JA: "通知を再送"},
		"pause":  {EN: "Requests paused", JA: "受付を停止"},
		"resume": {EN: "Requests resumed", JA: "受付を再開"},
	}
	for _, status := range store.Statuses() {
		names["mark "+string(status)] = bilingual.Sprintf("Marked %s", "「%s」に変更", StatusName(status, d.lang))
	}
	for _, entry := range d.cfg.Forms {
		names[entry.Key] = bilingual.Sprintf("%s", "%s", d.formTitle(entry.Key))
	}
	return names
}

// dial returns a link that calls a number. Only its digits go into it.
func dial(phone string) template.URL {
	return template.URL("tel:" + strings.Map(func(r rune) rune {
		if r == '+' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, phone))
}

// mailto escapes an address, so that it can add no header to the mail.
func mailto(address string) string {
	return "mailto:" + strings.ReplaceAll(url.QueryEscape(address), "%40", "@")
}
