package catalog

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/web/cards"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// addCards has a catalog's results shown as cards in the chat.
func (s *Set) addCards(c *Catalog) {
	search, get := c.config.SearchTool(), c.config.GetTool()
	describe := func(ctx context.Context) cards.Catalog {
		card := cards.Catalog{
			Image: c.shownAs(c.config.Image), Link: c.shownAs(c.config.Link), Price: c.shownAs(c.config.Price),
			Units: c.impliedUnits(), Origins: c.pictureOrigins(ctx),
			Codes: slices.DeleteFunc(slices.Clone(c.config.Show), func(title string) bool { return !pages.NamesACode(title) }),
		}
		listing := s.site.Live.Listing()
		if from, to := listing.Tool(search), listing.Tool(get); from != nil && hasOwnPage(to) && from.Access == to.Access {
			card.Get = get
		}
		return card
	}
	s.site.Card(search, describe)
	s.site.Card(get, describe)
}

// shownAs returns a column's title as results spell it, or "" if it is not shown.
func (c *Catalog) shownAs(column string) string {
	for _, title := range c.config.Show {
		if column != "" && table.SameName(title, column) {
			return title
		}
	}
	return ""
}

// WithoutAddresses returns a row as a person reads it, without its picture and its link.
func (c *Catalog) WithoutAddresses(row Row) Row {
	return slices.DeleteFunc(slices.Clone(row), func(cell Cell) bool { return c.config.IsAddress(cell.Column) })
}

// Units returns those of the shown columns' numbers, for a caller who has just got some rows.
func (c *Catalog) Units() map[string]string { return c.unitsWith(c.live.Load().Units) }

// unitsWith returns the units that the table states, over those that the config implies.
func (c *Catalog) unitsWith(stated map[string]string) map[string]string {
	units := c.impliedUnits()
	maps.Copy(units, stated)
	return units
}

// impliedUnits returns the units that the config gives to columns whose titles state
// none. What the table itself says goes before them.
func (c *Catalog) impliedUnits() map[string]string {
	units := map[string]string{}
	said := fold.Width(c.config.Note + c.config.Description)
	for _, title := range c.config.Show {
		isTotalled := title == c.shownAs(c.config.Price) // totals take its bare numbers as yen
		isPrice := table.IsPriceTitle(title) && strings.Contains(said, "円")
		hasUnit := strings.ContainsAny(fold.Width(title), "円¥%万千") || namesOtherMoney(fold.Width(title)+said)
		if c.options.Language == madoguchi.Japanese && (isTotalled || isPrice) && !hasUnit {
			units[title] = "円"
		}
	}
	for _, number := range c.config.Numbers {
		title := c.shownAs(number.Key)
		if title != "" && len(number.Units) > 0 && !strings.ContainsAny(fold.Width(title), "([") {
			units[title] = number.Units[0]
		}
	}
	return units
}

func namesOtherMoney(text string) bool {
	others := []string{"万円", "千円", "ドル", "ユーロ", "USD", "$", "€", "£"}
	return slices.ContainsFunc(others, func(money string) bool { return strings.Contains(text, money) })
}

// pictureOrigins returns the origins that pages and cards may load pictures from.
func (c *Catalog) pictureOrigins(ctx context.Context) []string {
	if c.config.Image == "" {
		return nil
	}
	s, err := c.current(ctx)
	if err != nil { // then there are no results either
		return nil
	}
	return s.Origins
}

// maxOrigins keeps a content security policy within the size of a header.
const maxOrigins = 30

// originsOf returns the commonest origins of the image column, in alphabetical order.
func (c *Catalog) originsOf(rows []table.Row, cols columns) []string {
	at := slices.Index(c.config.Show, c.shownAs(c.config.Image))
	if at < 0 {
		return nil
	}
	counts := map[string]int{}
	for _, row := range rows {
		if origin := originOf(row.Cells[cols.show[at]]); origin != "" {
			counts[origin]++
		}
	}
	origins := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(origins, func(a, b string) int { return counts[b] - counts[a] })
	return slices.Sorted(slices.Values(origins[:min(len(origins), maxOrigins)]))
}

// originOf returns "" unless the host is a plain name, since * or ; in one would widen a policy.
func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	host := strings.ToLower(u.Host)
	if strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-:") != "" {
		return ""
	}
	return u.Scheme + "://" + host
}
