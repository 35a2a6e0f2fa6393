package form

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// view says how the public pages show a form.
func (f *Forms) view(entry config.Form, catalogs *catalog.Set) pages.View {
	t := &tool{Forms: f, form: entry}
	view := pages.View{
		Icon: "mail", Featured: true, ForAssistants: true,
		Boxes: map[string]func(*pages.Visit, *pages.Control){}, Preview: t.showPreview, Receipt: t.showReceipt, Link: linkOf,
	}
	for _, field := range entry.Fields {
		if field.Type == "item" {
			view.Boxes[field.Key] = catalogs.LinkForm(field.Catalogs[0], entry.Key, field.Key)
		}
	}
	for _, step := range f.steps[entry.Key] {
		if step.View != nil {
			step.View(&view)
		}
	}
	return view
}

// showPreview says all that previewText does, with an item's rows as a table.
func (t *tool) showPreview(v *pages.Visit, preview madoguchi.Preview) []pages.Passage {
	sub := preview.Data.(*Submission)
	passages := []pages.Passage{{Text: t.previewHeading()}}
	for _, a := range sub.Answers {
		passage := pages.Passage{Label: a.Label, Text: a.Text()}
		var quote Quote
		if json.Unmarshal(a.Quote, &quote) == nil && len(quote.Rows) > 0 {
			passage.Sheet = new(v.SheetOf(pages.RowsOf(quote.Rows)))
		}
		passages = append(passages, passage)
	}
	for _, note := range t.previewNotes(sub) {
		passages = append(passages, pages.Passage{Text: note})
	}
	return passages
}

func linkOf(result jsontext.Value) string {
	var r receipt
	_ = json.Unmarshal(result, &r) // submit encoded it
	return r.Link
}

func (t *tool) showReceipt(result jsontext.Value) (number, message string) {
	var r receipt
	_ = json.Unmarshal(result, &r) // submit encoded it
	message = t.form.Reply
	if r.Repeated || r.RequestKey != "" { // it says more than the number
		message = r.Message
	}
	return r.Receipt, strings.TrimSpace(r.Breakdown + "\n\n" + message)
}
