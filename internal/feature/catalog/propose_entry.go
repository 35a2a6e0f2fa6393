package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Entry proposes a catalog with these names and public columns. id is -1 to propose that too.
func (s *Survey) Entry(name, id int, public []int) *config.Catalog {
	public = slices.DeleteFunc(slices.Clone(public), func(column int) bool { return column == name })
	if id < 0 {
		id = s.ID(name, public)
	}
	entry := &config.Catalog{
		Name: s.title(name), ID: s.title(id), Reading: s.title(s.Reading(name)),
		Show: s.titles(public), Search: s.titles(s.Search(name, public)),
		Price: s.title(s.price(public)), Minutes: s.title(s.minutes(public)), Where: s.where(),
	}
	for _, column := range public {
		switch {
		case !s.holdsAddresses(column):
		case s.holdsPictures(column):
			entry.Image = cmp.Or(entry.Image, s.title(column))
		default:
			entry.Link = cmp.Or(entry.Link, s.title(column))
		}
	}
	return entry
}

func (s *Survey) title(column int) string {
	if column < 0 {
		return ""
	}
	return s.table.Columns[column]
}

func (s *Survey) titles(columns []int) []string {
	var titles []string
	for _, column := range columns {
		titles = append(titles, s.title(column))
	}
	return titles
}

// Public returns the columns that seem meant for customers. The owner must still choose them.
func (s *Survey) Public(name int) []int {
	var public []int
	where := s.where()
	for column, p := range s.profiles {
		title := s.title(column)
		_, decides := where[title]
		if column != name && p.filled > 0 && !decides && !table.IsPrivateTitle(title) && !p.titledInternal() && !p.titledReading() {
			public = append(public, column)
		}
	}
	return public
}

// holdsQuantities reports whether most of a column's values are numbers, ranges such as 6,600～ included.
func (s *Survey) holdsQuantities(column int) bool {
	samples, quantities := s.Samples(column, 50), 0
	for _, value := range samples {
		if _, ok := quantity.Parse(value); ok {
			quantities++
		}
	}
	return quantities > 0 && 2*quantities >= len(samples)
}

// price returns the one column that a customer pays, or -1 if there is none or it is not clear which.
func (s *Survey) price(public []int) int {
	prices := slices.DeleteFunc(slices.Clone(public), func(column int) bool {
		title := s.title(column)
		isExtra := table.Says(title, "送料 管理費 共益費 手数料 延長 追加 shipping extra compare")
		return !table.IsPriceTitle(title) || table.IsPrivateTitle(title) || isExtra || !s.holdsQuantities(column)
	})
	// While some items are on sale, neither column holds every item's price.
	onSale := slices.ContainsFunc(s.profiles, func(p profile) bool { return p.filled > 0 && p.titled("セール価格", "saleprice") })
	if onSale {
		return -1
	}
	if len(prices) > 1 {
		prices = slices.DeleteFunc(prices, func(column int) bool {
			return !s.profiles[column].titled("税込", "総額", "販売価格", "売価", "incl")
		})
	}
	if len(prices) != 1 {
		return -1
	}
	return prices[0]
}

// minutes returns the column that says how long an item takes, or -1.
func (s *Survey) minutes(public []int) int {
	for _, column := range public {
		title := s.title(column)
		saysLength := table.Says(title, "所要 施術時間 作業時間 目安時間 duration") && s.profiles[column].filled > 0
		isInMinutes := s.table.Units[column] == "分" && table.Says(title, "時間 time length minute") && !table.Says(title, "徒歩 駅 walk")
		if saysLength || isInMinutes {
			return column
		}
	}
	return -1
}

// addresses returns the web addresses in a column's first filled cells, and how many such cells there are.
func (s *Survey) addresses(column int) (addresses []string, filled int) {
	const enough = 50
	for _, row := range s.table.Rows {
		text := cmp.Or(row.Link(column), row.Cells[column])
		if text != "" {
			filled++
		}
		if address := webAddress(text); address != "" {
			addresses = append(addresses, address)
		}
		if filled == enough {
			break
		}
	}
	return addresses, filled
}

// holdsAddresses reports whether a column is there for its addresses. One of prices
// or of names that happen to be links is not, since its text would be lost.
func (s *Survey) holdsAddresses(column int) bool {
	addresses, filled := s.addresses(column)
	if 2*len(addresses) <= filled {
		return false
	}
	p := s.profiles[column]
	isOneLabel := len(p.values) <= 1 && p.kind == table.Text
	return isOneLabel || webAddress(p.values[0]) != "" || p.titled("url", "link", "リンク", "詳細", "ページ", "画像", "写真", "image", "photo")
}

func (s *Survey) holdsPictures(column int) bool {
	addresses, _ := s.addresses(column)
	address, _, _ := strings.Cut(strings.ToLower(addresses[0]), "?")
	return s.profiles[column].titled("画像", "写真", "image", "photo", "picture") ||
		slices.Contains([]string{".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif"}, path.Ext(address))
}

// where leaves out what a shop system's export marks as not published.
func (s *Survey) where() map[string][]string {
	find := func(titles ...string) string {
		return s.title(slices.IndexFunc(s.profiles, func(p profile) bool { return slices.Contains(titles, p.title) }))
	}
	where := map[string][]string{}
	switch {
	case find("regularprice", "標準価格") != "": // WooCommerce
		where[find("published", "公開済み")] = []string{"1"}
		where[s.title(slices.IndexFunc(s.table.Columns, table.IsVisibilityTitle))] = []string{"visible", "catalog", "search"}
	case find("handle", "urlhandle") != "" && find("title") != "": // Shopify
		where[find("status")] = []string{"active"}
		where[find("published", "publishedononlinestore")] = []string{"TRUE"}
	}
	delete(where, "")
	return where
}
