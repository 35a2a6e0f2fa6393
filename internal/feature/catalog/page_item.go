package catalog

import (
	"cmp"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

type itemPage struct {
	Name          string
	Quote         pages.Sheet
	Picture, Link string
	Notes         footer
	More          string // the address of the rows that were cut
	Back          web.Link
	Forms         []pages.Card
	Add           []addButton
}

func (p *catalogPages) showItem(v *pages.Visit, values url.Values) {
	id, offset := values.Get("id"), values.Get("offset")
	if id == "" {
		p.showResults(v, "", nil)
		return
	}
	item, failure := pages.Read[getResult](v, p.entry.GetTool(), url.Values{"id": {id}, "offset": {offset}}, true)
	if failure != nil {
		p.showResults(v, id, p.insteadOfItem(v, id, failure))
		return
	}
	box := p.box(v)
	page := itemPage{
		Name: item.Name, Quote: v.SheetOf(p.forPeople(v, item.Rows, item.Units, math.MaxInt)), Notes: item.footer,
		Picture: p.pictureOf(v, item.Rows), Link: p.addressIn(item.Rows, p.entry.Link),
		Back: web.Link{Text: box.Title, To: p.wayBack(v, box)}, Add: p.addButtons(v, item.itemName),
	}
	if item.MoreRows > 0 {
		skipped, _ := strconv.Atoi(offset) // none, on the first page
		page.More = p.itemLink(item.ID) + "&offset=" + strconv.Itoa(skipped+len(item.Rows))
	}
	for _, form := range p.forms {
		if tool := v.Tool(form.tool); tool != nil {
			next := v.CardOf(tool)
			next.To = pages.Link(form.tool, url.Values{form.field: {item.ID}})
			page.Forms = append(page.Forms, next)
		}
	}
	shown := ShownItem{Item{ID: item.ID, Name: item.Name, Rows: item.Rows}, p.entry, offset == "" && item.MoreRows == 0}
	v.Templates(templateFiles, "footnotes").Render(v.W, v.R, "item", web.Page{Title: item.Name, Indexable: true, Subject: shown, Data: page})
}

// wayBack returns the route of the list that the visitor came from, or else of the search box.
func (p *catalogPages) wayBack(v *pages.Visit, box searchBox) string {
	from, err := url.Parse(v.R.Referer())
	if err != nil || from.Path != v.Site.Base(v.R)+box.To || box.Argument != "query" || from.RawQuery == "" {
		return box.To
	}
	return box.To + "?" + from.RawQuery
}

// insteadOfItem searches for a name that did not fit exactly one item.
func (p *catalogPages) insteadOfItem(v *pages.Visit, name string, failure *madoguchi.Error) *resultList {
	results := &resultList{}
	switch {
	case failure.Code != madoguchi.Invalid && failure.Code != madoguchi.NotFound:
		results.Problem = v.Explain(failure)
	case offers(v, p.entry.SearchTool()):
		results = cmp.Or(p.search(v, name, false), results)
	}
	results.status = v.Status(failure)
	return results
}

// LinkForm leads from each item's page to a form whose field takes such an item.
// It returns what helps a visitor to fill in that field. Call it during Setup.
func (s *Set) LinkForm(catalog, tool, field string, takesUnlisted bool) func(*pages.Visit, *pages.Control) {
	p := s.pages[catalog]
	p.forms = append(p.forms, formField{tool, field, takesUnlisted})
	return func(v *pages.Visit, box *pages.Control) {
		words, isUnlisted := strings.CutPrefix(box.Value, Unlisted)
		if takesUnlisted && isUnlisted && box.Problem == "" {
			box.Kind, box.Chosen = "chosen", MarkUnlisted(words, v.Language)
			return
		}
		p.helpToChoose(v, box)
		if takesUnlisted && box.Problem != "" && words != "" {
			if box.Candidates == nil {
				box.Problem = v.Language.Pick("That is not in our list. Type another name, or tick the line below to ask anyway.",
					"一覧に見つかりませんでした。別の名前を入力するか、下の項目を選んでそのままお申し込みください。")
			}
			box.Candidates = append(box.Candidates, pages.Choice{Value: Unlisted + words, Label: MarkUnlisted(words, v.Language)})
		}
	}
}

// maxChoices is how many items a form offers for a name that fits no single one.
const maxChoices = 8

// helpToChoose makes a form's box for an item show the item that was chosen, or
// offer those that may be meant.
func (p *catalogPages) helpToChoose(v *pages.Visit, box *pages.Control) {
	search, get := p.entry.SearchTool(), p.entry.GetTool()
	if offers(v, search) {
		box.Live = pages.Link(search, nil)
	}
	if box.Value == "" {
		return
	}
	if box.Problem == "" {
		if !offers(v, get) {
			return
		}
		if item, _ := pages.Read[getResult](v, get, url.Values{"id": {box.Value}}, false); item.ID == box.Value {
			box.Kind, box.Chosen = "chosen", item.Name
		}
		return
	}
	box.Problem = v.Language.Pick("No single item has that name. Please try its full name.", "ひとつに絞れませんでした。正式な名前で入力してください。")
	if box.Live == "" {
		return
	}
	near, _ := pages.Read[searchResult](v, search, url.Values{"query": {box.Value}}, false) // without it, the message is enough
	var candidates []itemName
	for _, m := range near.Matches {
		candidates = append(candidates, m.itemName)
	}
	for _, s := range near.Suggestions {
		candidates = append(candidates, s.itemName)
	}
	for _, candidate := range candidates[:min(len(candidates), maxChoices)] {
		box.Candidates = append(box.Candidates, pages.Choice{Value: candidate.ID, Label: candidate.Name})
		box.Problem = v.Language.Pick("Please choose one of these, or type a fuller name.", "次の候補から選ぶか、もう少し詳しく入力してください。")
	}
}
