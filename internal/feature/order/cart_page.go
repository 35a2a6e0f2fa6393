package order

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	engine "github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// cartBox stands in the form for one items field.
type cartBox struct {
	Label, Problem string
	Rows           []cartRow
	Next           string // the path of a line that is typed in
	Searches       []web.Link
	Total          *cartTotal // only in the last box of a form
}

type cartRow struct {
	pick
	Path, Name, Problem string
	Variants            []string
	// IsOpen says that an amount may be typed which none of Variants has.
	IsOpen bool
	// IsOption says that an empty quantity need not mean 1.
	IsOption bool
}

type cartTotal struct {
	Figures        []Figure
	Text, Problem  string
	Notes          []string
	QuotationRoute string
}

// arrange shows each items field as a list of what was chosen, with the total under the last.
func (c *cart) arrange(v *pages.Visit, controls []*pages.Control) {
	all, arguments, isComplete := picks{}, url.Values{}, true
	boxes := map[*pages.Control]*cartBox{}
	var last *cartBox
	for _, control := range controls {
		if day := c.entry.DayField(); day != nil && day.Key == control.Name && control.Value != "" {
			arguments.Set(control.Name, control.Value)
		}
		at := slices.IndexFunc(c.fields, func(f *field.Field) bool { return f.Name == control.Name })
		if at < 0 {
			continue
		}
		last = c.box(v, c.fields[at], control)
		boxes[control] = last
		for _, row := range last.Rows {
			all[control.Name] = append(all[control.Name], row.pick)
			isComplete = isComplete && row.Problem == "" && (row.Variant != "" || row.Variants == nil)
		}
		if lines, _ := json.Marshal(all[control.Name]); len(last.Rows) > 0 {
			arguments.Set(control.Name, string(lines))
		} else {
			isComplete = isComplete && c.fields[at].Optional
		}
	}
	all.save(v.W, v.R, v.Site, c.entry.Key) // a cart that is too large lives on in the form alone
	if len(all) > 0 && c.entry.Total != nil && v.Tool(c.entry.QuoteTool()) != nil {
		last.Total = c.total(v, arguments, isComplete)
	}
	for control, box := range boxes {
		control.HTML = v.Templates(templateFiles).Part(v.R, "cart", "cart", box)
	}
}

func (c *cart) box(v *pages.Visit, items *field.Field, control *pages.Control) *cartBox {
	box := &cartBox{Label: control.Label}
	if control.Problem != "" {
		box.Problem = c.lang.Pick("Please choose at least one.", "ひとつ以上選んでください。")
	}
	isOpen := true
	for _, name := range items.Catalogs {
		entry := c.cfg.Catalogs.Get(name)
		isOpen = isOpen && (v.Tool(entry.SearchTool()) != nil || v.Tool(entry.GetTool()) != nil)
		if v.Tool(entry.SearchTool()) != nil {
			box.Searches = append(box.Searches, web.Link{Text: cmp.Or(entry.Title, name), To: pages.Link(entry.SearchTool(), url.Values{"offset": {"0"}})})
		}
	}
	path := func() string { return items.Name + "[" + strconv.Itoa(len(box.Rows)) + "]" }
	isRemoved := func(group *pages.Control) bool { return strings.TrimSpace(group.Members[0].Value) == "" }
	control.Members = slices.DeleteFunc(control.Members, isRemoved)
	for _, group := range control.Members {
		id, variant, quantity := group.Members[0], group.Members[1], group.Members[2]
		row := cartRow{pick: pick{id.Value, variant.Value, quantity.Value}, Path: path(), Name: id.Value, Problem: cmp.Or(id.Problem, quantity.Problem)}
		// This is no call of a tool, so it must itself keep to what the visitor may see, and to a bound.
		if isOpen && len(box.Rows) < maxCartLines {
			c.describe(v, items, &row)
		}
		if variant.Problem != "" && row.Variant == "" {
			row.Problem = c.lang.Pick("Please choose a variant.", "種類を選んでください。")
		}
		box.Rows = append(box.Rows, row)
	}
	box.Next = path()
	return box
}

// describe gives a row its item's name and variants, or a problem.
func (c *cart) describe(v *pages.Visit, items *field.Field, row *cartRow) {
	item, err := items.FindItem(v.R.Context(), row.ID)
	if err != nil {
		if row.Problem = v.Explain(madoguchi.AsError(err)); madoguchi.AsError(err).Code == madoguchi.Invalid {
			row.Problem = c.lang.Pick("No single item has this name. Remove it, and search for the item.",
				"この名前では品目をひとつに絞れません。削除して、検索から選んでください。")
		}
		return
	}
	row.Name, row.IsOpen = item.Name, item.Between == engine.Next || item.Between == engine.Prorate
	row.IsOption = item.Rows[0].Per != ""
	if variants := item.Variants(); len(variants) > 1 || row.IsOpen {
		row.Variants = variants
	}
	if row.Variant == "" && row.Variants != nil {
		return
	}
	quantity, err := strconv.ParseInt(row.Quantity, 10, 64)
	if err != nil && row.Quantity != "" {
		return // the core judges other spellings
	}
	if line, err := item.Choose(row.Variant, quantity); err != nil {
		row.Problem = bilingual.Of(err).In(c.lang)
	} else if row.Variants != nil {
		row.Variant = line.Variant
	}
}

func (c *cart) total(v *pages.Visit, arguments url.Values, isComplete bool) *cartTotal {
	if !isComplete {
		return &cartTotal{Notes: []string{c.lang.Pick("The total is shown once every choice is made.", "種類と数量が決まると、合計を表示します。")}}
	}
	q, failure := pages.Read[Quote](v, c.entry.QuoteTool(), arguments, false)
	if failure != nil {
		total := &cartTotal{Problem: failure.Message}
		if len(failure.Problems) > 0 {
			total.Problem = failure.Problems[0].Message
		}
		return total
	}
	total := &cartTotal{Figures: q.figures(c.lang), Text: q.totalText(c.lang), Notes: q.Notes}
	if q.Total != nil && v.Tool(c.entry.QuotationTool()) != nil && v.R.PathValue("name") == c.entry.Key {
		total.QuotationRoute = pages.Link(c.entry.QuotationTool(), nil)
	}
	return total
}
