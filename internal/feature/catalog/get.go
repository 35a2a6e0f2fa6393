package catalog

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
)

type getArguments struct {
	ID     string `json:"id" min:"1" jsonschema:"An item's id, or its name."`
	Offset int    `json:"offset,omitzero" min:"0" jsonschema:"Rows to skip, to read on after a result that was cut."`
}

type getResult struct {
	itemName
	Rows     []Row `json:"rows"`
	MoreRows int   `json:"more_rows,omitzero" jsonschema:"How many further rows were left out."`
	footer
}

func (c *Catalog) get(ctx context.Context, in getArguments) (getResult, error) {
	quote, err := c.Quote(ctx, in.ID)
	if err != nil {
		return getResult{}, err
	}
	if in.Offset > 0 && in.Offset >= len(quote.Rows) {
		return getResult{}, c.options.Language.Errorf(madoguchi.Invalid,
			"offset must be less than the item's %d rows.", "offset は行数（%d）より小さくしてください。", len(quote.Rows))
	}
	result := getResult{itemName: itemName{quote.ID, quote.Name}}
	result.footer = footer{Note: quote.Note, Units: quote.Units, Date: quote.Date, Warning: quote.Warning}
	if result.Rows, result.MoreRows = fit(quote.Rows[in.Offset:], maxResultBytes); result.MoreRows > 0 {
		result.Hint = c.options.Language.Sprintf("The rows are cut. offset %d gives the next ones.",
			"行が多いので途中までです。offset に %d を指定すると続きを返します。", in.Offset+len(result.Rows))
	}
	return result, nil
}

// fit returns the first rows that fit a size, at least one, and how many are left.
func fit(rows []Row, bytes int) (fitting []Row, left int) {
	for i, row := range rows {
		if bytes -= row.size(); bytes < 0 && i > 0 {
			return rows[:i], len(rows) - i
		}
	}
	return rows, 0
}

// AddResource offers each item as catalog://NAME/ID. It must be as hard to reach
// as the get tool, whose access the caller passes.
func (c *Catalog) AddResource(s *madoguchi.Server, access madoguchi.Access) error {
	return s.AddResource(madoguchi.Resource{
		URI: "catalog://" + c.config.Key + "/{id}", Name: c.config.Key, Title: c.config.Title, MIMEType: "application/json", Access: access,
		Description: strings.TrimSpace(c.config.Description + " One item, by its id or name."),
		Fields: []madoguchi.Field{{
			Name: "id", MaxLength: maxIDLength,
			Complete: func(ctx context.Context, typed string) ([]string, error) {
				return c.complete(ctx, typed, func(item Item) string { return item.ID })
			},
		}},
	}, func(ctx context.Context, args madoguchi.Args) (madoguchi.ResourceContents, error) {
		result, err := c.get(ctx, getArguments{ID: args.String("id")})
		if err != nil {
			return madoguchi.ResourceContents{}, err
		}
		text, err := json.Marshal(result)
		return madoguchi.ResourceContents{Text: string(text)}, err
	})
}
