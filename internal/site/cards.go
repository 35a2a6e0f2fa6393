package site

import (
	"context"
	"net/url"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/cards"
)

// Card has hosts with MCP Apps show a tool's results as a card, if the tool is
// there. The result must have a shape that the cards know. catalog is nil unless
// the tool is a catalog's. A tool that needs confirming gets a card without asking.
func (b *Builder) Card(tool string, catalog func(context.Context) cards.Catalog) {
	if b.Added.Cards == nil {
		b.Added.Cards = map[string]func(context.Context) cards.Catalog{}
	}
	b.Added.Cards[tool] = catalog
}

// AttachCards gives the tools their cards. The app package calls it once they are final.
func (b *Builder) AttachCards() error {
	settings := b.Config.Pages
	if settings.Cards != nil && !*settings.Cards {
		return nil
	}
	style := cards.Style{Language: b.Config.Language, Color: web.Color(settings.Color), Domain: settings.CardDomain}
	if address, err := url.Parse(b.Config.URL); err == nil && address.Scheme == "https" {
		style.ChatGPTDomain = "https://" + address.Host
	}
	for _, tool := range b.Server.Listing().Tools {
		describe, wanted := b.Added.Cards[tool.Name]
		if hasCard := wanted || tool.Risk == madoguchi.Confirm; !hasCard || tool.View != nil {
			continue
		}
		view := func(ctx context.Context) madoguchi.View {
			var catalog cards.Catalog
			if describe != nil {
				catalog = describe(ctx)
			}
			return style.View(&tool.Tool, catalog)
		}
		if err := b.Server.UpdateTool(tool.Name, func(t *madoguchi.Tool) { t.View = view }); err != nil {
			return err
		}
	}
	return nil
}
