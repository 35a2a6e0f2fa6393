package field

import (
	"context"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

func itemType() Type {
	return Type{
		Name: "item", JSON: madoguchi.String, Keys: []string{"catalog", "listed_only"}, Varies: true,
		check: func(spec *Spec) (string, error) {
			if len(spec.Catalogs) > 1 {
				return "catalog", bilingual.Error("an item comes from one catalog; the type items takes several",
					"item のカタログはひとつです。複数のカタログから選ぶには type を items にしてください")
			}
			return "", nil
		},
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.MinLength, arg.MaxLength = 1, 200
			arg.Normalize, arg.Check = infallible(cleanText), f.checkItem
			return "The id or name of one item in the " + strings.Join(f.Catalogs, ", ") + " catalog."
		},
		resolve: func(ctx context.Context, f *Field, argument any) (Value, error) {
			return f.env.Item(ctx, f.Catalogs[0], textOf(argument))
		},
	}
}

func (f *Field) checkItem(ctx context.Context, item string) error {
	if _, err := f.env.Item(ctx, f.Catalogs[0], item); err != nil {
		return madoguchi.AsError(err) // the core would show any other error's text
	}
	return nil
}
