package pages

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// Names that a form posts besides the arguments, none of which can hold a colon.
const (
	editButton       = ":edit" // shows the form again; its value names a box to empty
	jobArgument      = ":job"
	removeButton     = ":remove"   // shows the form again, without the row that its value names
	noScriptArgument = ":noscript" // is posted by a browser that runs no scripts
	offeredForPrefix = ":for:"     // and a name hold what was in a box when candidates were offered
	// ShowButton shows the form again, and passes its value to the boxes as Visit.Shown.
	ShowButton = ":show"
)

// unfolded is how many of a calculator's arguments are shown before "More options".
const unfolded = 4

// form is the page of a tool.
type form struct {
	Title, Intro string
	To           string
	Reads        bool
	Confirms     bool
	Main, More   []*Control
	MoreOpen     bool
	Problem      string
	Closed       string // why it is not shown
	Posted       bool
	Contact      web.Contact
	Answer       *answer
	Privacy      web.Link
	Session      string // the form token of a visitor who is signed in
	TakesFiles   bool

	tool   *madoguchi.ToolInfo
	fields []madoguchi.Field // with their labels
	edited string            // the value of the button that showed it again
	root   *Control
}

func (p *pages) newForm(tool *madoguchi.ToolInfo, values url.Values, posted bool) *form {
	reader := formReader{p, values, posted, !p.Views.of(tool).ForAssistants}
	fields := slices.DeleteFunc(p.labelled(tool, tool.Fields), func(f madoguchi.Field) bool {
		return slices.Contains(p.Views.of(tool).Omitted, f.Name)
	})
	return &form{
		Posted: posted, fields: fields, edited: values.Get(editButton) + values.Get(removeButton),
		Title: tool.Title, Intro: p.intro(tool), To: toolsPath + tool.Name,
		Reads: tool.Risk == madoguchi.Read, Confirms: tool.Risk == madoguchi.Confirm,
		TakesFiles: slices.ContainsFunc(tool.Fields, takesFiles),
		tool:       tool, root: &Control{Kind: "group", Members: reader.controls(fields, "", true)},
	}
}

// show answers a GET. Only what a view allows is taken from an address, since
// addresses end up in access logs.
func (p *pages) show(v *Visit, tool *madoguchi.ToolInfo) {
	values, view := v.R.URL.Query(), p.Views.of(tool)
	if view.Page != nil {
		v.cacheable()
		view.Page(v, values)
		return
	}
	for name := range values {
		if view.Boxes[name] == nil {
			delete(values, name)
		}
	}
	if view.Prefill != nil {
		view.Prefill(v, values)
	}
	p.renderForm(v, p.newForm(tool, values, false), nil)
}

func (p *pages) submit(v *Visit, tool *madoguchi.ToolInfo) {
	values, ok := p.readForm(v)
	if !ok {
		return
	}
	if values.Has(noScriptArgument) && v.formToken == "" { // without history.js, Back needs the browser's own copy
		v.W.Header().Set("Cache-Control", "private, no-cache")
	}
	if page := p.Views.of(tool).Page; page != nil {
		page(v, values)
		return
	}
	if v.Shown = values.Get(ShowButton); values.Has(editButton) || values.Has(removeButton) || values.Has(ShowButton) {
		values.Del(values.Get(editButton))
		p.renderForm(v, p.newForm(tool, values, true), nil)
		return
	}
	f := p.newForm(tool, values, true)
	a := action{tool: tool, to: f.To, arguments: f.root.appendArgument(nil), form: f}
	if job := values.Get(jobArgument); job != "" {
		result, failure := v.call(madoguchi.Request{Kind: madoguchi.GetJob, Name: job}, callmode.Mode{})
		p.report(v, a, result, failure)
		return
	}
	p.act(v, a, values.Get(tokenArgument))
}

// readForm answers by itself if it returns false.
func (p *pages) readForm(v *Visit) (url.Values, bool) {
	if v.posted != nil {
		return v.posted, true
	}
	var values url.Values
	var body bytes.Buffer
	var err error
	status, limit, kind := 0, int64(edge.MaxBody), v.R.Header.Get("Content-Type")
	if strings.HasPrefix(kind, "multipart/form-data") {
		if values, err = v.readMultipart(); errors.As(err, new(*http.MaxBytesError)) {
			status, limit = http.StatusRequestEntityTooLarge, v.uploadLimit
		}
	} else if status = edge.ReadBody(v.R, &body); status == 0 {
		values, err = url.ParseQuery(body.String())
	}
	if status != 0 {
		p.Site.Fail(v.W, v.R, status, p.Language.Sprintf(
			"The form was too large (over %d MB) or did not arrive whole, so nothing was done.",
			"入力が大きすぎる（%d MB 超）か、途中までしか届かなかったため、何も行っていません。", limit>>20))
		return nil, false
	}
	for _, texts := range values {
		if slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) }) {
			err = errors.New("not UTF-8")
		}
	}
	if err != nil || body.Len() > 0 && !strings.HasPrefix(kind, "application/x-www-form-urlencoded") {
		p.Site.Fail(v.W, v.R, http.StatusBadRequest, p.Language.Pick(
			"The form could not be read, so nothing was done. It must be URL-encoded UTF-8.",
			"入力を読み取れなかったため、何も行っていません。UTF-8 のフォームとして送信してください。"))
		return nil, false
	}
	v.posted = values
	return values, true
}

func (p *pages) renderForm(v *Visit, f *form, failure *madoguchi.Error) {
	f.Session = v.formToken
	if closed := p.Views.of(f.tool).Closed; closed != nil && !f.Posted {
		f.Closed, f.Contact = closed(v), p.Site.Contact
	}
	if failure != nil {
		p.blame(f, failure)
	}
	if arrange := p.Views.of(f.tool).Arrange; arrange != nil {
		arrange(v, f.root.Members)
	}
	v.Filled = f.root.appendArgument(nil)
	for i, c := range f.root.Members {
		if help := p.Views.of(f.tool).Boxes[c.Name]; help != nil {
			help(v, c)
		}
		c.Optional = !f.Reads && c.field.Optional && c.field.Default == ""
		if f.Reads && i >= unfolded && !c.Required {
			f.More, f.MoreOpen = append(f.More, c), f.MoreOpen || c.touched() || strings.HasPrefix(f.edited, c.Name)
		} else {
			f.Main = append(f.Main, c)
		}
	}
	if i := slices.IndexFunc(p.Documents, func(d Document) bool { return d.Route == "/privacy" }); i >= 0 && !f.Reads {
		f.Privacy = web.Link{Text: p.Documents[i].Title, To: p.Documents[i].Route}
	}
	page := web.Page{Status: v.Status(failure), Title: f.Title, Description: f.Intro, Indexable: true, Data: f}
	p.render(v, "form", page, "control", "answer", "table")
}

// blame puts each problem beside the box that it is about.
func (p *pages) blame(f *form, failure *madoguchi.Error) {
	var placed int
	f.root.walk(func(c *Control) {
		for _, problem := range failure.Problems {
			if problem.Field == c.Name || c.Members == nil && strings.HasPrefix(problem.Field, c.Name+"[") {
				c.Problem = p.wordProblem(c, problem, f.fields)
				placed++
			}
		}
	})
	if f.Problem = p.inWords(p.Explain(failure), f.fields); placed > 0 && placed == len(failure.Problems) {
		f.Problem = p.Language.Pick("Please correct what is marked below.", "入力内容を確認してください。直すところを赤字で示しています。")
	}
}

// sentence completes a problem such as "is required".
func sentence(subject, message string) string {
	if message != "" && 'a' <= message[0] && message[0] <= 'z' {
		return subject + " " + strings.TrimSuffix(message, ".") + "."
	}
	return message
}

// Explain words a failure for a person.
func (p *pages) Explain(failure *madoguchi.Error) string {
	var problems []string
	for _, problem := range failure.Problems {
		problems = append(problems, sentence(labelOf(&madoguchi.Field{Name: problem.Field}), problem.Message))
	}
	return cmp.Or(strings.Join(problems, "\n"), failure.Message)
}
