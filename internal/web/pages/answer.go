package pages

import (
	"cmp"
	"encoding/base64"
	"html/template"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	maxHeadlines      = 3
	maxHeadlineLength = 20
)

// answer is a tool's result, laid out for a person.
type answer struct {
	Headlines, Facts []Fact
	Texts            []string
	Files            []download
	Cut, Nothing     bool

	Receipt, Message, Link string // of a request that was stored
}

// Links returns the web addresses in the shop's message, such as one at which to pay.
func (a *answer) Links() (links []string) {
	isOutsideAddress := func(r rune) bool { return r <= ' ' || r > '~' }
	for word := range strings.FieldsFuncSeq(a.Message, isOutsideAddress) {
		if start := strings.Index(word, "https://"); start >= 0 {
			links = append(links, strings.TrimRight(word[start:], ".,)"))
		}
	}
	return links
}

// A Fact is one member of a result. One of the last four is set.
type Fact struct {
	Label string
	Text  string
	List  []string
	Table *Table
	Facts []Fact
}

// A Table is rows with their columns' labels.
type Table struct {
	Columns []cell
	Rows    [][]cell
}

type cell struct {
	Text   string
	Number bool
}

type download struct {
	Name string
	To   any // a string, or a template.URL that holds the file
}

// answerOf lays out a result. The first few values that do not merely repeat an
// argument are its headlines.
func (p *pages) answerOf(tool *madoguchi.ToolInfo, result *madoguchi.Result, arguments node) *answer {
	root, a, view := nodeOf(result.Structured), &answer{}, p.Views.of(tool)
	for _, content := range result.Content {
		a.attach(content, cmp.Or(root.member("name").text, tool.Name))
	}
	if view.Receipt != nil {
		a.Receipt, a.Message = view.Receipt(result.Structured)
		if view.Link != nil {
			a.Link = view.Link(result.Structured)
		}
		return a
	}
	a.Cut = root.member("truncated").kind == 't'
	candidates := maxHeadlines
	if len(result.Content) > 0 { // the file is the answer
		candidates = 0
	}
	root = p.forReading(root, view, p.labelled(tool, tool.Fields))
	output := p.labelled(tool, tool.Output)
	for _, member := range root.members {
		if member.empty() || p.unread(root, member.name) {
			continue
		}
		field := fieldNamed(output, member.name)
		f := p.factOf(member, field)
		if slices.Contains(view.Measures, member.name) {
			f = Fact{Label: f.Label, Text: p.measure(member, field)}
		}
		if candidates > 0 && !member.nested() && member.text != arguments.member(member.name).text {
			if candidates--; !member.isBoolean() && utf8.RuneCountInString(f.Text) <= maxHeadlineLength {
				a.Headlines = append(a.Headlines, f)
				continue
			}
		}
		a.Facts = append(a.Facts, f)
	}
	a.Nothing = tool.Risk == madoguchi.Read && len(a.Headlines)+len(a.Facts)+len(result.Content) == 0
	return a
}

// forReading drops what a view omits, at any depth, and words its sentences and times.
// A file's id is of use only to go on with, so it comes last.
func (p *pages) forReading(n node, view View, arguments []madoguchi.Field) node {
	if view.Labels == nil && view.Prose == nil { // the result may be the owner's data, which stays as it is
		return n
	}
	var members, last []node
	for _, member := range n.members {
		if slices.Contains(view.Prose, cmp.Or(member.name, n.name)) {
			member.text = p.inWords(member.text, arguments)
		}
		member.text = p.inJapanTime(member.text)
		switch member = p.forReading(member, view, arguments); {
		case slices.Contains(view.Omitted, member.name):
		case member.name == "id":
			last = append(last, member)
		default:
			members = append(members, member)
		}
	}
	n.members = slices.Concat(members, last)
	return n
}

// unread reports whether a result's member is for programs, or is the other
// language's twin of a member, as weekday and weekday_ja are.
func (p *pages) unread(result node, name string) bool {
	twin, japanese := strings.CutSuffix(name, "_ja")
	if !japanese {
		twin = name + "_ja"
	}
	return slices.Contains([]string{"hint", "truncated", "base64", "http_status"}, name) ||
		japanese != (p.Site.Language == madoguchi.Japanese) && !result.member(twin).empty()
}

func (p *pages) factOf(n node, field *madoguchi.Field) Fact {
	f := Fact{Label: labelOf(field)}
	switch {
	case !n.nested():
		f.Text = p.say(n)
	case n.kind == '{':
		for _, member := range n.members {
			if !member.empty() {
				f.Facts = append(f.Facts, p.factOf(member, fieldNamed(field.Fields, member.name)))
			}
		}
	case slices.ContainsFunc(n.members, func(element node) bool { return element.kind != '{' }):
		for _, element := range n.members {
			f.List = append(f.List, p.say(element))
		}
	case field.Items != nil:
		f.Table = p.tableOf(n.members, field.Items.Fields)
	default:
		f.Table = p.tableOf(n.members, nil)
	}
	return f
}

// measure writes one amount in several units, as in "3 years 2 months".
func (p *pages) measure(n node, field *madoguchi.Field) (text string) {
	for _, part := range n.members {
		text += p.say(part) + p.Language.Pick(" ", "") + strings.ToLower(labelOf(fieldNamed(field.Fields, part.name))) + " "
	}
	return text
}

// tableOf gives a column to each member that any of the rows has.
func (p *pages) tableOf(rows []node, fields []madoguchi.Field) *Table {
	t, columnOf := &Table{}, map[string]int{}
	for _, row := range rows {
		for _, member := range row.members {
			at, known := columnOf[member.name]
			if !known {
				at, columnOf[member.name] = len(t.Columns), len(t.Columns)
				t.Columns = append(t.Columns, cell{Text: labelOf(fieldNamed(fields, member.name))})
			}
			t.Columns[at].Number = t.Columns[at].Number || member.isNumber()
		}
	}
	for _, row := range rows {
		cells := make([]cell, len(t.Columns))
		for _, member := range row.members {
			at := columnOf[member.name]
			cells[at] = cell{p.say(member), t.Columns[at].Number}
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func (a *answer) attach(content madoguchi.Content, name string) {
	data, mimeType := content.Data, content.MIMEType
	if file := content.Resource; file != nil {
		data, mimeType, content.Text = file.Blob, file.MIMEType, file.Text
	}
	switch {
	case data != nil:
		// As bytes of no type, which a browser saves and never runs.
		address := template.URL("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)) //nolint:gosec // see above
		extension := "." + path.Base(mimeType)
		a.Files = append(a.Files, download{strings.TrimSuffix(name, extension) + extension, address})
	case content.URI != "":
		a.Files = append(a.Files, download{content.Name, content.URI})
	default:
		a.Texts = append(a.Texts, content.Text)
	}
}
