package form

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// Setup adds the console's inbox. Other features may then add their steps, and
// [Forms.AddTools] ends the setup.
func Setup(b *site.Builder, calendars calendar.Set, shopDays *calendar.Calendar, catalogs *catalog.Set) (*Forms, error) {
	f, err := New(b.Config, b.Store, b.Outbox)
	if err != nil {
		return nil, err
	}
	b.Health(f.examineDeliveries)
	b.Health(func(ctx context.Context, r *check.Report) { f.examineForms(ctx, r, b.Mode) })
	b.Console(f.inboxSection)
	f.pageAddress = publicAddress(b)
	f.sources, f.catalogs = Sources{Calendars: calendars, ShopDays: shopDays, Quote: quoteFrom(catalogs), Offer: catalogs.Offer}, catalogs
	return f, nil
}

// AddTools adds a tool for each of `forms:`.
func (f *Forms) AddTools(b *site.Builder) error {
	for _, entry := range b.Config.Forms {
		if err := f.AddTool(b.Server, entry, f.sources); err != nil {
			return err
		}
		if err := b.Adjust(entry.Place, entry.ToolOptions, entry.Key); err != nil {
			return err
		}
		view := f.view(entry, f.catalogs)
		b.Pages(func(views pages.Views) { views.Tools[entry.Key] = view })
		if !f.notifies(entry.Key) && !entry.Off() {
			b.Notice("The form %s notifies no one. Its requests are stored, and `madoguchi requests list` shows them; add `notify:` to hear of each.",
				"フォーム %s には通知先がありません。依頼は保存され、`madoguchi requests list` で確認できます。通知を受け取るには `notify:` を追加してください。", entry.Key)
		}
	}
	if b.Mode == site.Serve {
		noteClosedCatalogs(b)
	}
	if len(b.Config.Forms) > 0 && f.PausedByFile() {
		b.Notice("Forms take no requests while %s is beside the config.", "設定ファイルの隣に %s がある間、フォームは受付を停止します。", PauseFile)
	}
	return nil
}

// noteClosedCatalogs names the public forms whose items a stranger may not see.
func noteClosedCatalogs(b *site.Builder) {
	for _, entry := range b.Config.Forms {
		for _, field := range entry.Fields {
			for _, name := range field.Catalogs {
				items := b.Config.Catalogs.Get(name)
				listing, stranger := b.Server.Listing(), &madoguchi.Caller{}
				tool := listing.Tool(entry.Key)
				if tool != nil && listing.Allows(stranger, tool.Access) && !listing.Opens(stranger, new(items.Guard())) {
					b.Notice("The form %s is public and the catalog %s is not, so callers without credentials cannot fill in %s.",
						"フォーム %s は公開されていますが、カタログ %s は非公開のため、認証のない相手は %s を入力できません。", entry.Key, items.Key, field.Key)
				}
			}
		}
	}
}

// quoteFrom leaves out the date of the data, so that saving the table again with
// the same rows does not make a customer confirm twice.
func quoteFrom(catalogs *catalog.Set) func(ctx context.Context, name, item string) (Quote, error) {
	return func(ctx context.Context, name, item string) (Quote, error) {
		quote, err := catalogs.Get(name).Quote(ctx, item)
		rows := make([]jsontext.Value, len(quote.Rows))
		for i := 0; i < len(rows) && err == nil; i++ {
			rows[i], err = json.Marshal(catalogs.Get(name).WithoutAddresses(quote.Rows[i]))
		}
		return Quote{ID: quote.ID, Name: quote.Name, Rows: rows, Note: quote.Note, Minutes: catalogs.Get(name).Minutes(quote.Item)}, err
	}
}
