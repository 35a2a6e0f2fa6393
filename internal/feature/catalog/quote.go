package catalog

import (
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// Quote is an item as it stands at one moment.
type Quote struct {
	Item
	Note  string            // the config's, and what else the sheet says
	Units map[string]string // of the numbers in a column, where its title does not say
	Date  string            // of the data, as 2024-04-01
	// Warning is set when the newest table could not be read.
	Warning string
}

// maxCandidates bounds the items that an error lists.
const maxCandidates = 25

// Quote returns the one item that an id, or a name in any spelling, fits.
// Otherwise its error lists the candidates for the caller, and never quotes text.
func (c *Catalog) Quote(ctx context.Context, text string) (Quote, error) {
	return retryOnDamage(c.quote)(ctx, text)
}

func (c *Catalog) quote(ctx context.Context, text string) (Quote, error) {
	s, err := c.current(ctx)
	if err != nil {
		return Quote{}, err
	}
	found, err := s.index.Lookup(text) // an id may be longer than a query
	var candidates []int
	if err == nil && found < 0 {
		found, candidates, err = s.index.Resolve(text, maxCandidates+1)
	}
	switch {
	case errors.Is(err, search.ErrQueryTooLong):
		return Quote{}, c.noSingleItem(ctx, nil)
	case err != nil:
		return Quote{}, c.damaged(s, err)
	case found >= 0:
		candidates = []int{found}
	}
	items, err := c.items(s, candidates)
	if err != nil {
		return Quote{}, err
	}
	if found < 0 {
		return Quote{}, c.noSingleItem(ctx, items)
	}
	return Quote{Item: items[0], Note: c.note(s), Units: s.Units, Date: s.date(), Warning: c.warning(s)}, nil
}

func (c *Catalog) noSingleItem(ctx context.Context, candidates []Item) error {
	language := c.options.Language
	code := madoguchi.Invalid
	if len(candidates) == 0 {
		code = madoguchi.NotFound
	}
	if callmode.Of(ctx).InPerson { // the customer reads this, and has no tools to call
		return language.Errorf(code, "No single item has this name. Search for it, and choose one.",
			"この名前では品目をひとつに絞れません。検索して選んでください。")
	}
	if len(candidates) == 0 {
		return language.Errorf(code,
			"No item has this id or name. Search with %s, and use the id of a match.",
			"この ID や名前の品目はありません。%s で検索し、見つかった品目の id を指定してください。", c.config.SearchTool())
	}
	var list strings.Builder
	for _, item := range candidates[:min(len(candidates), maxCandidates)] {
		// As JSON, so that a cell's text cannot pass for part of the message.
		line, _ := json.Marshal(itemName{item.ID, item.Name})
		list.WriteString("\n" + string(line))
	}
	if len(candidates) > maxCandidates {
		list.WriteString(language.Pick("\nThere are more; find them with ", "\nほかにもあります。検索するには: ") + c.config.SearchTool())
	}
	return language.Errorf(code,
		"This does not name exactly one item. Ask the customer which of these is meant, if any, and give its id:%s",
		"品目をひとつに絞れません。次の候補に該当するものがあるかお客様に確認し、その id を指定してください:%s", list.String())
}
