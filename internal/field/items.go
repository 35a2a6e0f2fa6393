package field

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
)

// Items is the name of the type whose Value has Lines.
const Items = "items"

func itemsType() Type {
	return Type{
		Name: Items, JSON: madoguchi.Array, Keys: []string{"catalog"}, FormOnly: true, Varies: true,
		declare: declareItems, resolve: resolveItems,
	}
}

func declareItems(f *Field, arg *madoguchi.Field) string {
	pick, clean := f.env.Language.Pick, infallible(oneLine)
	arg.MaxLength = order.MaxLines
	if !f.Optional {
		arg.MinLength = 1
	}
	arg.Items = &madoguchi.Field{Type: madoguchi.Object, Fields: []madoguchi.Field{
		{Name: "id", Title: pick("Item", "品目"), MaxLength: 1000},
		{Name: "variant", Title: pick("Variant", "種類"), Optional: true, MaxLength: 200, Normalize: clean},
		{
			Name: "quantity", Title: pick("Quantity", "数量"), Type: madoguchi.Integer, Optional: true,
			Min: new(1.0), Max: new(float64(order.MaxQuantity)),
		},
	}}
	return "Ids or names from " + strings.Join(f.Catalogs, ", ") + ". variant picks one of an item's rows by its values; quantity counts that row."
}

// Chosen is the Detail of an items field. It holds only what its catalogs show.
type Chosen struct {
	Lines []ChosenLine     `json:"lines"`
	Rows  []jsontext.Value `json:"rows,omitempty"` // one for each line
	Note  string           `json:"note,omitzero"`
}

// A ChosenLine is one line of [Chosen].
type ChosenLine struct {
	Catalog  string `json:"catalog"`
	ID       string `json:"id"`
	Name     string `json:"name"`
	Variant  string `json:"variant,omitzero"`
	Quantity int64  `json:"quantity"`
}

func resolveItems(ctx context.Context, f *Field, argument any) (value Value, err error) {
	elements, _ := argument.([]any)
	items := map[string]*order.Item{}
	var chosen Chosen
	texts := make([]string, len(elements))
	for i, element := range elements {
		if err := ctx.Err(); err != nil { // each line may be compared with every row of a large item
			return Value{}, err
		}
		args, _ := element.(madoguchi.Args)
		id, path := args.String("id"), f.Name+"["+strconv.Itoa(i)+"]"
		if items[id] == nil {
			if items[id], err = f.FindItem(ctx, id); err != nil {
				return Value{}, Blame(f.env.Language, path+".id", err)
			}
		}
		item := items[id]
		line, err := item.Choose(args.String("variant"), args.Int("quantity"))
		if err != nil {
			return Value{}, Blame(f.env.Language, path+".variant", madoguchi.Errorf(madoguchi.Invalid, "%s", f.translate(err)))
		}
		line.Path = path
		value.Lines, value.Minutes = append(value.Lines, line), value.Minutes+line.Row.Length()*int(line.Quantity)
		chosen.Lines = append(chosen.Lines, ChosenLine{item.Catalog, item.ID, item.Name, line.Variant, line.Quantity})
		chosen.Rows = append(chosen.Rows, line.Row.Shown)
		if texts[i] = strings.TrimSpace(NameAndID(item.Name, item.ID) + " " + line.Variant); line.Quantity > 1 {
			texts[i] += " × " + strconv.FormatInt(line.Quantity, 10)
		}
	}
	chosen.Note = strings.Join(NotesOf(value.Lines), "\n")
	value.Text = strings.Join(texts, "\n")
	value.Detail, err = json.Marshal(chosen)
	return value, err
}

// NameAndID names an item, on one line, so that no other reads the same.
func NameAndID(name, id string) string {
	name, id = strings.Join(strings.Fields(name), " "), strings.Join(strings.Fields(id), " ")
	if id == "" {
		return name
	}
	if strings.HasPrefix(id, name) {
		return id
	}
	return name + " [" + id + "]"
}

// NotesOf returns what the catalogs of some lines say of all their prices, each sentence once.
func NotesOf(lines []order.Line) (notes []string) {
	seen := map[string]bool{}
	for _, line := range lines {
		if seen[line.Item.Catalog] {
			continue
		}
		seen[line.Item.Catalog] = true
		for note := range strings.SplitSeq(line.Item.Note, "\n") {
			if note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// Blame makes a mistake of the caller's a problem of one argument, such as
// items[2].id. It returns any other error as it is.
func Blame(language madoguchi.Language, path string, err error) error {
	e := madoguchi.AsError(err)
	if !isMiss(e) {
		return err
	}
	blamed := language.Errorf(madoguchi.Invalid, "Correct %s and call again. %s", "%s を直してもう一度お試しください。%s", path, e.Message)
	blamed.Problems = []madoguchi.Problem{{Field: path, Message: e.Message}}
	return blamed
}

func isMiss(e *madoguchi.Error) bool {
	return e.Code == madoguchi.Invalid || e.Code == madoguchi.NotFound
}

// FindItem looks in each of the field's catalogs, or in the one that text starts
// with, as in "posters:A2". An id goes before a name.
func (f *Field) FindItem(ctx context.Context, text string) (*order.Item, error) {
	catalogs := f.Catalogs
	if catalog, id, found := strings.Cut(text, ":"); found && len(catalogs) > 1 && slices.Contains(catalogs, catalog) {
		catalogs, text = []string{catalog}, id
	}
	var byID, byName []*order.Item
	var misses []string
	var failure error
	isAmbiguous := false
	for _, catalog := range catalogs {
		item, err := f.env.Offer(ctx, catalog, text)
		switch {
		case err == nil && item.ID == text:
			byID = append(byID, item)
		case err == nil:
			byName = append(byName, item)
			misses = append(misses, strconv.Quote(item.ID))
		case isMiss(madoguchi.AsError(err)):
			misses = append(misses, madoguchi.AsError(err).Message)
			isAmbiguous = isAmbiguous || madoguchi.AsError(err).Code == madoguchi.Invalid
		default:
			failure = cmp.Or(failure, err)
		}
	}
	switch {
	case len(byID) == 1:
		return byID[0], nil
	case len(byID) > 1:
		return nil, f.inSeveral(byID)
	case failure != nil:
		return nil, failure
	case len(byName) > 1:
		return nil, f.inSeveral(byName)
	case len(byName) == 1 && !isAmbiguous:
		return byName[0], nil
	}
	return nil, madoguchi.Errorf(madoguchi.Invalid, "%s", strings.Join(slices.Compact(misses), "\n"))
}

func (f *Field) inSeveral(items []*order.Item) error {
	var ids []string
	for _, item := range items {
		ids = append(ids, strconv.Quote(item.Catalog+":"+item.ID))
	}
	text := bilingual.Sprintf("Several lists have such an item. Give one of these ids: %s",
		"同じ名前の品目が複数の表にあります。次のどれかを id に指定してください: %s", strings.Join(ids, ", "))
	return madoguchi.Errorf(madoguchi.Invalid, "%s", text.In(f.env.Language))
}
