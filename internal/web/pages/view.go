package pages

import (
	"html/template"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
)

// A View is how a feature has a tool shown. With the zero value, the tool's page
// is a form made from its declaration, and the first page links to it.
type View struct {
	Icon     string // of its link; see web/icons.go
	Featured bool   // its link is at the top of the first page
	Unlisted bool   // the first page has no link to it
	// ForAssistants hides the descriptions of the tool and its arguments. They say
	// when to call it and what to ask, often in English on a Japanese site.
	ForAssistants bool
	// Intro is for people, unless the config has one.
	Intro string
	// Labels replace the titles of arguments and of a result's members. A key is a
	// name, or "parent.name", or "name=value" for a choice.
	Labels map[string]string
	// Omitted are the arguments and members that only programs need.
	Omitted []string
	// Prose are the members whose sentences may name arguments, to be shown by their labels.
	Prose []string
	// Measures are the members of its result that are one amount in several units,
	// such as years, months and days.
	Measures []string

	// Page replaces the form. It also gets the arguments of a GET, so it is only
	// for a tool that reads, and whose arguments may stand in an access log.
	Page func(*Visit, url.Values)
	// Home goes with Page, and replaces the link on the first page. It may be nil.
	Home  func(*Visit) template.HTML
	Below bool // Home comes after the featured links, not before
	// Live answers the page's script while the visitor types.
	Live func(*Visit)

	// Closed returns why the form cannot be sent just now, or "".
	Closed func(*Visit) string
	// Boxes help the visitor to fill in the arguments that they are named after.
	// Only these arguments may be filled in by a link, so none may be personal.
	Boxes map[string]func(*Visit, *Control)
	// Prefill adds to the values of a newly opened form.
	Prefill func(*Visit, url.Values)
	// Arrange sees all of a form's controls before Boxes do, and may change them.
	Arrange func(*Visit, []*Control)
	// Done is called when a form that writes has succeeded, before the page that says so.
	Done func(*Visit)
	// Preview lays out the Data of the tool's preview, in place of its Text.
	Preview func(*Visit, madoguchi.Preview) []Passage
	// Summary says what was done, under the result of a tool that writes.
	Summary func(v *Visit, result jsontext.Value) []Passage
	// Receipt replaces the layout of a result by a number and a message.
	Receipt func(result jsontext.Value) (number, message string)
	// Link returns where the visitor can come back to a result, or "". It goes with Receipt.
	Link func(result jsontext.Value) string
}

// Views are by the name of a tool, or for all other tools of a category.
type Views struct{ Tools, Categories map[string]View }

func (v Views) of(tool *madoguchi.ToolInfo) View {
	if view, ok := v.Tools[tool.Name]; ok {
		return view
	}
	return v.Categories[tool.Category]
}
