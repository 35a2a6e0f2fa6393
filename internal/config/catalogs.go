package config

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// Catalog is one table.
type Catalog struct {
	Place
	ToolOptions
	Pricing
	Description string              `yaml:"description" doc:"What the table holds."`
	File        Path                `yaml:"file" doc:"A CSV, TSV or xlsx file."`
	URL         string              `yaml:"url" doc:"The address of a CSV file or a workbook, or a Google Sheets link, in place of file."`
	WooCommerce string              `yaml:"woocommerce" doc:"The address of a WooCommerce shop, whose published products are the table, in place of file."`
	Sheet       []string            `yaml:"sheet" doc:"The sheets of a workbook to read. By default, every visible one that has the columns."`
	Encoding    string              `yaml:"encoding" doc:"The encoding of a text file. By default it is detected."`
	Across      *Across             `yaml:"across" doc:"Turns a cross table into rows."`
	Database    string              `yaml:"database" doc:"An entry of databases, on which sql runs."`
	SQL         string              `yaml:"sql" doc:"A query whose rows are the table, in place of file."`
	Refresh     Duration            `yaml:"refresh" default:"5m" doc:"How often url, woocommerce or sql is read again."`
	ID          string              `yaml:"id" doc:"The column that identifies an item."`
	Name        string              `yaml:"name" doc:"The column of names. Required, except with woocommerce."`
	Reading     string              `yaml:"reading" doc:"The column of readings in kana."`
	Search      []string            `yaml:"search" doc:"Columns searched besides the name."`
	Show        []string            `yaml:"show" doc:"The only other columns that ever leave the server."`
	Image       string              `yaml:"image" doc:"A column of pictures' addresses, or of cells that link to them. It is shown."`
	Link        string              `yaml:"link" doc:"A column of pages' addresses, or of cells with hyperlinks. It is shown."`
	Price       string              `yaml:"price" doc:"The column of prices."`
	ForSale     *bool               `yaml:"for_sale" doc:"true tells search engines that customers can buy each item at its price, in yen. By default, only with woocommerce."`
	Minutes     string              `yaml:"minutes" doc:"The column that says how long an item takes."`
	Where       map[string][]string `yaml:"where" doc:"Only rows with one of these values in each of these columns are served. The columns may be private."`
	SheetNotes  *bool               `yaml:"sheet_notes" doc:"Whether the sheet's captions and footnotes go with results. If this is left out, results only say that there are some."`
	Aliases     Path                `yaml:"aliases" doc:"A table of other names for items."`
	TradeWords  []string            `yaml:"trade_words" doc:"Words that customers of this trade use in asking, and that name no item, such as 下取り."`
	Numbers     Named[NumberColumn] `yaml:"numbers" doc:"Columns by whose number a query can narrow."`
	Note        string              `yaml:"note" doc:"Goes with every result."`
	Examples    []string            `yaml:"examples" doc:"Queries shown in the description, and run by check."`
	Tools       CatalogTools        `yaml:"tools" doc:"Other names for the two tools."`
}

// SearchTool returns the name of the tool that searches the catalog.
func (c *Catalog) SearchTool() string { return cmp.Or(c.Tools.Search, "search_"+c.Key) }

// GetTool returns the name of the tool that gives one item.
func (c *Catalog) GetTool() string { return cmp.Or(c.Tools.Get, "get_"+c.Key) }

// IsForSale reports whether the prices are known to be what customers pay. A
// table may as well hold what the shop pays them, so only a web shop is assumed to sell.
func (c *Catalog) IsForSale() bool {
	if c.ForSale != nil {
		return *c.ForSale
	}
	return c.WooCommerce != ""
}

// IsAddress reports whether a column's cells are sent as web addresses.
func (c *Catalog) IsAddress(column string) bool {
	return column != "" && (fold.Key(column) == fold.Key(c.Image) || fold.Key(column) == fold.Key(c.Link))
}

// WhereColumns returns the columns that `where` names, in a fixed order.
func (c *Catalog) WhereColumns() []string { return slices.Sorted(maps.Keys(c.Where)) }

// ColumnUse is one mention of a column.
type ColumnUse struct {
	Place
	Column string
}

// ColumnUses lists where the entry names a column.
func (c *Catalog) ColumnUses() []ColumnUse {
	uses := []ColumnUse{{c.At("name"), c.Name}}
	for _, optional := range []ColumnUse{
		{c.At("id"), c.ID}, {c.At("reading"), c.Reading}, {c.At("image"), c.Image}, {c.At("link"), c.Link},
		{c.At("price"), c.Price}, {c.At("minutes"), c.Minutes},
		{c.At("tax_rate"), c.TaxRateColumn()}, {c.At("per"), c.PerColumn()},
	} {
		if optional.Column != "" {
			uses = append(uses, optional)
		}
	}
	for i, column := range c.Search {
		uses = append(uses, ColumnUse{c.At("search").Index(i), column})
	}
	for i, column := range c.Show {
		uses = append(uses, ColumnUse{c.At("show").Index(i), column})
	}
	for _, number := range c.Numbers {
		uses = append(uses, ColumnUse{number.Place, number.Key})
	}
	for _, column := range c.WhereColumns() {
		uses = append(uses, ColumnUse{c.At("where").At(column), column})
	}
	return uses
}

// complete fills in what other keys imply. Afterwards Show lists every column
// that is sent, so nothing else need know of image and link.
func (c *Catalog) complete() {
	if c.WooCommerce != "" { // a shop's columns are fixed, and all are public already
		c.Name, c.ID, c.Price = cmp.Or(c.Name, "name"), cmp.Or(c.ID, "id"), cmp.Or(c.Price, "price")
		if !c.Has("search") {
			c.Search = []string{"sku", "categories"}
		}
		if !c.Has("show") {
			c.Show = []string{"variation", "price", "regular_price", "currency", "stock", "categories", "description", "image", "link"}
		}
		if c.Image == "" && slices.Contains(c.Show, "image") {
			c.Image = "image"
		}
		if c.Link == "" && slices.Contains(c.Show, "link") {
			c.Link = "link"
		}
	}
	for _, column := range []string{c.Image, c.Link} {
		isShown := slices.ContainsFunc(c.Show, func(shown string) bool { return fold.Key(shown) == fold.Key(column) })
		if column != "" && !isShown {
			c.Show = append(c.Show, column)
		}
	}
}

// validateSource checks the keys that say where the table comes from. No message
// quotes an address, which may be all that guards a sheet.
func (c *Catalog) validateSource(config *Config) error {
	problems := []error{c.needsOneOf("file", "url", "woocommerce", "sql")}
	for _, key := range []struct{ name, value string }{{"url", c.URL}, {"woocommerce", c.WooCommerce}} {
		address, err := url.Parse(key.value)
		if c.Has(key.name) && (err != nil || address.Host == "" || !IsSafeAddress(address)) {
			problems = append(problems, c.At(key.name).Errorf("give an address that starts with https://",
				"https:// で始まるアドレスを書いてください"))
		}
	}
	if c.SQL != "" && config.Databases.Get(c.Database) == nil {
		problems = append(problems, c.At("database").Unknown("database", "データベース", c.Database, config.Databases.Names()))
	}
	if c.SQL == "" && c.Has("database") {
		problems = append(problems, c.At("database").Errorf("this goes with sql", "sql と一緒に使う設定です"))
	}
	if c.File != "" && c.Has("refresh") {
		problems = append(problems, c.At("refresh").Errorf(
			"this goes with sql, url or woocommerce; a file is read again whenever it changes",
			"sql、url、woocommerce と一緒に使う設定です。ファイルは変更されるたびに読み直します"))
	}
	return errors.Join(problems...)
}

func (c *Catalog) validate(config *Config) error {
	if c.complete(); c.Name == "" && !c.Has("name") {
		return c.Errorf("%q is missing", "%q が必要です", "name")
	}
	problems := []error{c.validateSource(config), c.validateAcross()}
	// The name goes into tool names, URIs and the names of cache files.
	if c.Key == "" || strings.Trim(strings.ToLower(c.Key), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		problems = append(problems, c.Errorf("name a catalog with ASCII letters, digits and _, and put other text in title",
			"カタログの名前には半角の英数字と _ を使い、日本語の名前は title に書いてください"))
	}
	for _, column := range c.WhereColumns() {
		if len(c.Where[column]) == 0 {
			problems = append(problems, c.At("where").At(column).Errorf(`give a value or a list of values; "" stands for an empty cell`,
				`値か、値のリストを書いてください。空欄は "" と書きます`))
		}
	}
	if c.IsForSale() && c.Price == "" {
		problems = append(problems, c.At("for_sale").Errorf("this needs price, the column of prices", "価格の列を price に指定してください"))
	}
	for _, use := range c.ColumnUses() {
		if strings.TrimSpace(use.Column) == "" {
			problems = append(problems, use.Errorf("give a column's name", "列の名前を書いてください"))
		}
	}
	for i, column := range c.Show {
		if slices.Contains(c.Show[:i], column) {
			problems = append(problems, c.At("show").Index(i).Errorf("%q is listed twice", "%q が 2 回書かれています", column))
		}
	}
	return errors.Join(problems...)
}

// CatalogTools rename a catalog's tools.
type CatalogTools struct {
	Search string `yaml:"search" doc:"By default, search_NAME."`
	Get    string `yaml:"get" doc:"By default, get_NAME."`
}

// NumberColumn is a column of sizes.
type NumberColumn struct {
	Place
	Units   []string      `yaml:"units" doc:"Units written after the number, such as cc."`
	Classes []NumberClass `yaml:"classes" doc:"Words that stand for a range."`
}

// NumberClass is a range of sizes with names.
type NumberClass struct {
	Place
	Words []string `yaml:"words,required" doc:"The names of the range."`
	Min   *float64 `yaml:"min" doc:"The least size in it."`
	Max   *float64 `yaml:"max" doc:"The greatest size in it."`
}

func (c *NumberClass) validate(*Config) error {
	switch {
	case c.Min == nil && c.Max == nil:
		return c.Errorf("give min, max or both", "min か max を書いてください")
	case c.Min != nil && c.Max != nil && *c.Min > *c.Max:
		return c.At("min").Errorf("min is greater than max", "min が max より大きくなっています")
	}
	return nil
}
