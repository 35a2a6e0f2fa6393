package pages

import (
	"cmp"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// maxRows bounds a list of objects in a form.
const maxRows = 100

// A Control is the part of a form that stands for one argument.
type Control struct {
	Kind        string // a type of input, or textarea, select, chosen, file, group or rows
	Name        string // the argument's path, as the core's problems spell it: lines[2].amount
	Label, Help string
	Value       string
	Problem     string
	Required    bool
	Optional    bool // is marked so
	Choices     []Choice
	Blank       bool       // a select has an empty choice
	Members     []*Control // of a group; or the rows, each a group
	NewRow      *Control   // an empty row, for the script to copy

	IsDate                  bool
	InputMode, Autocomplete string
	Live                    string   // the search that completes it
	Candidates              []Choice // items that Value may mean
	Chosen                  string   // the name of the item whose id is Value

	Uploads []string // files from the device, in base64
	Several bool     // it takes a list of files

	HTML template.HTML // if not empty, it is shown in place of the control

	field *madoguchi.Field
}

// MaxRows is how many rows a list may have.
func (*Control) MaxRows() int { return maxRows }

// A Choice is one of the values that a Control offers.
type Choice struct{ Value, Label string }

// formReader makes controls, and fills them with what was posted.
type formReader struct {
	*pages
	values url.Values
	posted bool
	help   bool
}

// controls returns those of fields, whose posted names start with prefix.
func (r formReader) controls(fields []madoguchi.Field, prefix string, required bool) []*Control {
	var controls []*Control
	for i := range fields {
		if f := &fields[i]; prefix != "" || f.Name != tokenArgument {
			controls = append(controls, r.control(f, prefix+f.Name, required && !f.Optional))
		}
	}
	return controls
}

func (r formReader) control(f *madoguchi.Field, name string, required bool) *Control {
	c := &Control{Kind: "text", Name: name, Label: labelOf(f), Value: f.Default, Required: required, Blank: f.Default == "", field: f}
	if r.help && f.Labels == nil { // else the description explains values that nobody sees
		c.Help = f.Description
	}
	if given := r.values[name]; given != nil {
		c.Value = plainBreaks(given[len(given)-1]) // a ticked candidate follows the box
		if offeredFor := r.values[offeredForPrefix+name]; offeredFor != nil && offeredFor[0] != given[0] {
			c.Value = given[0] // something else has been typed since
		}
	}
	switch {
	case takesFiles(*f):
		r.offerFiles(c)
	case f.Type == madoguchi.Object && len(f.Fields) > 0:
		c.Kind, c.Value, c.Members = "group", "", r.controls(f.Fields, name+".", required)
	case f.Type == madoguchi.Array && len(f.Items.Fields) > 0:
		c.Kind, c.Value, c.Members = "rows", "", r.rows(f.Items, name)
		c.NewRow = r.emptyRow(f.Items, name+"[new]")
	case f.Type == madoguchi.Array:
		c.Kind, c.Help = "textarea", strings.TrimSpace(c.Help+" "+r.Language.Pick("One to a line.", "1 行にひとつずつ入力してください。"))
	case f.Type == madoguchi.Boolean && f.Default != "":
		if c.Kind = "checkbox"; r.posted && !r.values.Has(name) {
			c.Value = "false"
		}
	case f.Type == madoguchi.Boolean:
		c.Kind, c.Choices = "select", []Choice{{"true", r.Language.Pick("Yes", "はい")}, {"false", r.Language.Pick("No", "いいえ")}}
	case f.Enum != nil:
		c.Kind = "select"
		for _, value := range f.Enum {
			c.Choices = append(c.Choices, Choice{value, cmp.Or(f.Labels[value], value)})
		}
	default:
		c.chooseInput()
	}
	return c
}

// plainBreaks undoes what browsers do to every line break in a form.
func plainBreaks(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// chooseInput leaves all checking to the core: a browser's own would refuse
// full-width digits and letters, and cut pasted text short.
func (c *Control) chooseInput() {
	switch f := c.field; {
	case f.Format == "multiline", f.Type == madoguchi.Object:
		c.Kind = "textarea"
	case f.Format == "date": // a browser's date box takes no 明日 or 令和
		c.IsDate = true
	case f.Format == "tel":
		c.Kind, c.Autocomplete = "tel", "tel"
	case f.Format == "email":
		c.InputMode, c.Autocomplete = "email", "email"
	case f.Min != nil && *f.Min >= 0: // a phone's number pad has no minus
		c.InputMode = "decimal"
	case f.Personal && f.Name == "name":
		c.Autocomplete = "name"
	case f.Personal && f.Name == "address":
		c.Autocomplete = "street-address"
	}
}

// rows returns the rows that were filled in, numbered afresh, and an empty one.
func (r formReader) rows(item *madoguchi.Field, name string) []*Control {
	nameOf := func(i int) string { return name + "[" + strconv.Itoa(i) + "]" }
	var rows []*Control
	for i := 0; i < maxRows && r.hasAny(item.Fields, nameOf(i)+"."); i++ {
		if row := r.control(item, nameOf(i), false); row.touched() && row.Name != r.values.Get(removeButton) {
			row.walk(func(c *Control) { c.Name = nameOf(len(rows)) + strings.TrimPrefix(c.Name, nameOf(i)) })
			rows = append(rows, row)
		}
	}
	if len(rows) < maxRows {
		rows = append(rows, r.emptyRow(item, nameOf(len(rows))))
	}
	return rows
}

func (r formReader) emptyRow(item *madoguchi.Field, name string) *Control {
	return formReader{pages: r.pages, help: r.help}.control(item, name, false)
}

func (r formReader) hasAny(fields []madoguchi.Field, prefix string) bool {
	return slices.ContainsFunc(fields, func(f madoguchi.Field) bool {
		return r.values.Has(prefix+f.Name) || r.hasAny(f.Fields, prefix+f.Name+".")
	})
}

func (c *Control) walk(visit func(*Control)) {
	visit(c)
	for _, member := range c.Members {
		member.walk(visit)
	}
}

// touched reports whether c holds more than an empty form does.
func (c *Control) touched() bool {
	return c.Problem != "" || c.Uploads != nil ||
		c.Value != "" && c.Value != c.field.Default || slices.ContainsFunc(c.Members, (*Control).touched)
}

// appendArgument writes the control's value. Every scalar goes as text, which
// the core reads as the field's type.
func (c *Control) appendArgument(out []byte) []byte {
	switch {
	case c.Uploads != nil:
		return c.appendFiles(out)
	case c.Kind == "group":
		out = append(out, '{')
		for _, member := range c.Members {
			if member.Value != "" || member.touched() || member.Kind == "group" && member.Required {
				out = member.appendArgument(append(appendText(out, member.field.Name), ':'))
			}
		}
		return append(out, '}')
	case c.Kind == "rows":
		out = append(out, '[')
		for _, row := range c.Members {
			if row.touched() {
				out = row.appendArgument(wire.AppendComma(out))
			}
		}
		return append(out, ']')
	case c.field.Type == madoguchi.Array && c.Value != c.field.Default: // a default is JSON already
		out = append(out, '[')
		for line := range strings.FieldsFuncSeq(c.Value, func(r rune) bool { return r == '\n' }) {
			out = appendText(out, line)
		}
		return append(out, ']')
	}
	return appendText(out, c.Value)
}

func appendText(out []byte, text string) []byte {
	return wire.AppendString(wire.AppendComma(out), text)
}
