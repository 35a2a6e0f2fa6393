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
		Icon: "mail", Featured: true, ForAssistants: true, Closed: t.showClosed, Summary: t.showSummary,
		Boxes: map[string]func(*pages.Visit, *pages.Control){}, Preview: t.showPreview, Receipt: t.showReceipt, Link: linkOf,
	}
	for _, field := range entry.Fields {
		if field.Type == "item" {
			view.Boxes[field.Key] = catalogs.LinkForm(field.Catalogs[0], entry.Key, field.Key, takesUnlisted(entry, field))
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
			rows := pages.RowsOf(quote.Rows)
			if declared := t.form.Fields.Get(a.Name); declared != nil && len(declared.Catalogs) == 1 {
				rows = v.WithUnits(rows, t.catalogs.Get(declared.Catalogs[0]).Units())
			}
			passage.Sheet = new(v.SheetOf(rows))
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

// showClosed leaves a store that cannot be read for the sending to report.
func (t *tool) showClosed(v *pages.Visit) string {
	if paused, _ := t.pausedByOwner(v.R.Context()); !paused && !t.form.Paused && !t.PausedByFile() {
		return ""
	}
	return t.lang.Pick("Sorry, we are not taking requests just now. Please try another day, or contact the shop directly.",
		"申し訳ありませんが、現在は受付を停止しています。日を改めるか、お店に直接ご連絡ください。")
}

// showSummary repeats what was stored. Like the receipt, it holds nothing personal, since
// a link may be passed on once it is used.
func (t *tool) showSummary(v *pages.Visit, result jsontext.Value) (passages []pages.Passage) {
	var r receipt
	_ = json.Unmarshal(result, &r)                    // submit encoded it
	request, _ := t.Request(v.R.Context(), r.Receipt) // the receipt stands without it
	for _, a := range request.Answers {
		if text := a.Text(); text != "" && !a.Derived && !a.Personal {
			passages = append(passages, pages.Passage{Label: a.Label, Text: text})
		}
	}
	return passages
}
