package field

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
)

func itemType() Type {
	return Type{
		Name: "item", JSON: madoguchi.String, Keys: []string{"catalog"}, FormOnly: true, Varies: true,
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.MinLength, arg.MaxLength = 1, 200
			arg.Normalize, arg.Check = infallible(cleanText), f.checkItem
			return "The id or name of one item in the " + f.Catalog + " catalog."
		},
		resolve: func(ctx context.Context, f *Field, argument any) (Value, error) {
			return f.env.Item(ctx, f.Catalog, textOf(argument))
		},
	}
}

func (f *Field) checkItem(ctx context.Context, item string) error {
	if _, err := f.env.Item(ctx, f.Catalog, item); err != nil {
		return madoguchi.AsError(err) // the core would show any other error's text
	}
	return nil
}
