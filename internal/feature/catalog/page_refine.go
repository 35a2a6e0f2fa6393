package catalog

import (
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// A refinement is the form that filters and sorts a list. Its boxes are named
// is.COLUMN, min.COLUMN and max.COLUMN, and order holds a column after + or -.
type refinement struct {
	To, Query string
	Filters   []filterBox
	Orders    []option
}

// A filterBox has Options for a column of text, or else takes a range.
type filterBox struct {
	Column, Unit string
	Options      []option
	Min, Max     string
}

type option struct {
	Value, Label string
	Chosen       bool
}

// searchArgumentsOf returns the tool's arguments for an address, which holds either
// those or the boxes of a refinement. It fails on a bound that is no number.
func (p *catalogPages) searchArgumentsOf(values url.Values) (arguments url.Values, ok bool) {
	arguments, ok = url.Values{}, true
	for _, name := range []string{"query", "filters", "sort_by", "descending", "offset"} {
		if value := values.Get(name); strings.TrimSpace(value) != "" {
			arguments.Set(name, value)
		}
	}
	var filters []columnFilter
	for _, column := range p.entry.Show {
		bound := func(name string) *float64 {
			text := strings.TrimSpace(values.Get(name + column))
			number, isNumber := quantity.Number(text)
			if ok = ok && (isNumber || text == ""); !isNumber {
				return nil
			}
			size, _ := strconv.ParseFloat(number, 64) // it is a plain decimal
			return &size
		}
		if f := (columnFilter{Column: column, Min: bound("min."), Max: bound("max.")}); f.Min != nil || f.Max != nil {
			filters = append(filters, f)
		}
		if value := values.Get("is." + column); value != "" {
			filters = append(filters, columnFilter{Column: column, Is: []string{value}})
		}
	}
	if filters != nil {
		text, _ := json.Marshal(filters) // text that is not UTF-8 gives what the tool refuses
		arguments.Set("filters", string(text))
	}
	if order := values.Get("order"); order != "" {
		arguments.Set("sort_by", order[1:])
		arguments.Set("descending", strconv.FormatBool(order[0] == '-'))
	}
	if len(arguments) == 0 && values.Has("order") { // every box was emptied
		arguments.Set("offset", "0")
	}
	return arguments, ok
}

// refinementOf returns the form with the arguments filled in, or nil if no column serves.
func (p *catalogPages) refinementOf(v *pages.Visit, arguments url.Values, units map[string]string) *refinement {
	var given []columnFilter
	_ = json.Unmarshal([]byte(arguments.Get("filters")), &given) // there may be none
	r := &refinement{To: pages.Link(p.entry.SearchTool(), nil), Query: arguments.Get("query")}
	order := "+" + arguments.Get("sort_by")
	if arguments.Get("descending") == "true" {
		order = "-" + arguments.Get("sort_by")
	}
	for _, column := range p.columns(v) {
		var f columnFilter
		if i := slices.IndexFunc(given, func(f columnFilter) bool { return f.Column == column.Name }); i >= 0 {
			f = given[i]
		}
		box := filterBox{Column: column.Name, Unit: units[column.Name], Min: boundText(f.Min), Max: boundText(f.Max)}
		hasRange := column.Kind != filter.Text && column.Min < column.Max
		switch {
		case isCategory(&column):
			for _, choice := range column.Choices {
				box.Options = append(box.Options, option{choice.Text, choice.Text, slices.Contains(f.Is, choice.Text)})
			}
		case hasRange:
			rising, falling := v.Language.Pick(", least first", "の小さい順"), v.Language.Pick(", greatest first", "の大きい順")
			if column.Kind != filter.Numbers {
				rising, falling = v.Language.Pick(", earliest first", "の早い順"), v.Language.Pick(", latest first", "の遅い順")
			}
			r.Orders = append(r.Orders,
				option{"+" + column.Name, column.Name + rising, order == "+"+column.Name},
				option{"-" + column.Name, column.Name + falling, order == "-"+column.Name})
		}
		if box.Options != nil || hasRange && column.Kind != filter.Dates {
			r.Filters = append(r.Filters, box)
		}
	}
	if r.Filters == nil && r.Orders == nil {
		return nil
	}
	return r
}

// columns are what the search tool's description lists, so the visitor must be allowed to search.
func (p *catalogPages) columns(v *pages.Visit) []filter.Column {
	s, err := p.catalog.current(v.R.Context())
	if err != nil {
		return nil
	}
	return s.index.Columns()
}

func boundText(bound *float64) string {
	if bound == nil {
		return ""
	}
	return strconv.FormatFloat(*bound, 'f', -1, 64)
}

// A Match is one item of the search tool's result.
type Match = match

// ListOf lays out the matches that a visitor got for some arguments, as the search page does.
func (s *Set) ListOf(v *pages.Visit, catalog string, arguments url.Values, matches []Match, units map[string]string) template.HTML {
	p := s.pages[catalog]
	list := resultList{Refine: p.refinementOf(v, arguments, p.catalog.unitsWith(units))}
	for _, m := range matches {
		list.Matches = append(list.Matches, p.listed(v, m, units))
	}
	web.AllowPictures(v.W, p.catalog.pictureOrigins(v.R.Context()))
	return v.Templates(templateFiles, "footnotes").Part(v.R, "results", "list", list)
}
