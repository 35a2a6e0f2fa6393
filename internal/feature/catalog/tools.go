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
		Description: c.describeSearch(), Category: "catalog", Fields: c.searchFields(),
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
	text := fmt.Sprintf("%s Searches by name, in any spelling or script, also inside a whole sentence. "+
		"other_wordings takes further ways to say the same thing, such as the formal name, and searches them in the same call. "+
		"Up to %d matches come with their rows%s; more come as id and name only.", c.config.Description, maxDetailed, c.describeColumns())
	if len(c.config.Examples) > 0 {
		text += ` Example queries: "` + strings.Join(c.config.Examples, `", "`) + `".`
	}
	return strings.TrimSpace(text)
}

func (c *Catalog) describeGet() string {
	return strings.TrimSpace(fmt.Sprintf("%s Returns one item's rows%s and the date of the data. "+
		"Takes an id from %s, or a name in any spelling; a name that fits several items gives the candidates.",
		c.config.Description, c.describeColumns(), c.config.SearchTool()))
}

func (c *Catalog) describeColumns() string {
	if len(c.config.Show) == 0 {
		return ""
	}
	return " (" + strings.Join(c.config.Show, ", ") + ")"
}
