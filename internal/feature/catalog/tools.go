package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// maxIDLength bounds the get tool's argument. An id may be a long name.
const maxIDLength = 1000

// AddTools adds the search tool and the get tool.
func (c *Catalog) AddTools(s *madoguchi.Server) error {
	pick, name := c.options.Language.Pick, cmp.Or(c.config.Title, c.config.Key)
	searchErr := madoguchi.AddTool(s, madoguchi.Tool{
		Name: c.config.SearchTool(), Title: fmt.Sprintf(pick("Search %s", "%sを検索"), name),
		Description: c.describeSearch(), Details: c.describeColumns, Category: "catalog", Fields: c.searchFields(),
	}, retryOnDamage(c.search))
	getErr := madoguchi.AddTool(s, madoguchi.Tool{
		Name: c.config.GetTool(), Title: fmt.Sprintf(pick("Details from %s", "%sの詳細"), name),
		Description: c.describeGet(), Category: "catalog", Fields: c.getFields(),
	}, c.get)
	return cmp.Or(searchErr, getErr)
}

func (c *Catalog) searchFields() []madoguchi.Field {
	fields, _ := madoguchi.FieldsOf[searchArguments]()
	query, wordings := &fields[0], &fields[1]
	query.Title, query.MaxLength = c.options.Language.Pick("What are you looking for?", "お探しのもの"), search.MaxQueryLength
	wordings.Title = c.options.Language.Pick("Other wordings", "ほかの言い方")
	wordings.MaxLength, wordings.Items.MaxLength = search.MaxWordings, search.MaxQueryLength
	filters, sortBy := &fields[2], &fields[3]
	filters.MaxLength, sortBy.MaxLength = maxFilters, search.MaxQueryLength
	column, is, isNot := &filters.Items.Fields[0], &filters.Items.Fields[1], &filters.Items.Fields[2]
	column.MaxLength, is.MaxLength, isNot.MaxLength = search.MaxQueryLength, maxFilterValues, maxFilterValues
	is.Items.MaxLength, isNot.Items.MaxLength = search.MaxQueryLength, search.MaxQueryLength
	return fields
}

func (c *Catalog) getFields() []madoguchi.Field {
	fields, _ := madoguchi.FieldsOf[getArguments]()
	id, offset := &fields[0], &fields[1]
	id.Title, id.MaxLength = c.options.Language.Pick("Id or name", "ID または名前"), maxIDLength
	offset.Title = c.options.Language.Pick("Rows to skip", "読み飛ばす行数")
	return fields
}

func (c *Catalog) describeSearch() string {
	text := c.config.Description + " Finds items by name in any spelling, or from a customer's sentence. Without query, lists them. " +
		"All filters must hold of one row; min and max are inclusive, in the column's unit."
	if len(c.config.Examples) > 0 {
		text += ` Example queries: "` + strings.Join(c.config.Examples, `", "`) + `".`
	}
	return strings.TrimSpace(text)
}

func (c *Catalog) describeGet() string {
	return strings.TrimSpace(fmt.Sprintf("%s Returns one item's rows%s and the date of the data. "+
		"Takes an id from %s, or a name in any spelling; a name that fits several items gives the candidates.",
		c.config.Description, c.listColumns(), c.config.SearchTool()))
}

func (c *Catalog) listColumns() string {
	if len(c.config.Show) == 0 {
		return ""
	}
	return " (" + strings.Join(c.config.Show, ", ") + ")"
}
