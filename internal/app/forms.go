package app

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Desk returns the site's forms, with the places that they notify.
func (s *Site) Desk() *form.Desk { return s.desk }

func (s *Site) addForms(context.Context) (err error) {
	if s.desk, err = form.NewDesk(s.Config, s.store); err != nil {
		return err
	}
	// The store outlives this Site, which may yet prove faulty and never be served.
	a := s.app
	s.store.HandleNotifications(func(ctx context.Context, d *store.Delivery) error { return a.Site().desk.Deliver(ctx, d) })

	for _, entry := range s.Config.Forms {
		if err := s.desk.AddTool(s.server, entry, form.Sources{Calendars: s.calendars, Quote: s.quoteItem}); err != nil {
			return err
		}
		if err := s.adjust(entry.Place, entry.ToolOptions, entry.Key); err != nil {
			return err
		}
		if len(entry.Notify) == 0 && !entry.Off() {
			s.say("The form %s notifies no one. Its requests are stored, and `madoguchi requests list` shows them; add `notify:` to hear of each.",
				"フォーム %s には通知先がありません。依頼は保存され、`madoguchi requests list` で確認できます。通知を受け取るには `notify:` を追加してください。", entry.Key)
		}
	}
	if len(s.Config.Forms) > 0 && s.desk.PausedByFile() {
		s.say("Forms take no requests while %s is beside the config.", "設定ファイルの隣に %s がある間、フォームは受付を停止します。", form.PauseFile)
	}
	return nil
}

// quoteItem leaves out the date of the data, so that saving the table again with
// the same rows does not make a customer confirm twice.
func (s *Site) quoteItem(ctx context.Context, catalog, item string) (form.Quote, error) {
	quote, err := s.catalogs[catalog].Quote(ctx, item)
	rows := make([]jsontext.Value, len(quote.Rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		rows[i], err = json.Marshal(quote.Rows[i])
	}
	return form.Quote{ID: quote.ID, Name: quote.Name, Rows: rows, Note: quote.Note}, err
}
