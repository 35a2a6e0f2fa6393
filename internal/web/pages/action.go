package pages

import (
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

const tokenArgument = "confirmation_token"

// action is a call that a person makes, from a form or from a confirmation link.
type action struct {
	tool      *madoguchi.ToolInfo
	arguments jsontext.Value
	to        string // where its next step is posted
	form      *form  // nil for a link
	pendingID string // "" for a form
	stale     bool   // the preview that the person agreed to was too old
}

// stepPage is a preview, a job under way, or the end.
type stepPage struct {
	Title, To  string
	Kept       []*Control
	Editable   bool
	Session    string // the form token of a visitor who is signed in
	TakesFiles bool
	Steps      bool // it is one of filling in, checking and done

	Token   string
	Preview []Passage
	Stale   bool

	Job     *madoguchi.Job
	Answer  *answer
	Summary []Passage
	Contact web.Contact
}

// Step names the page for history.js.
func (s stepPage) Step() string {
	switch {
	case !s.Editable:
		return "link"
	case s.Answer != nil:
		return "done"
	}
	return "waiting"
}

// act calls the tool, with the token of a preview if the person has agreed to one.
func (p *pages) act(v *Visit, a action, token string) {
	request := madoguchi.Request{Name: a.tool.Name, Arguments: a.arguments}
	if token != "" && a.tool.Risk == madoguchi.Confirm {
		open := slices.Clone(a.arguments[:len(a.arguments)-1])
		request.Arguments = append(appendText(append(appendText(open, tokenArgument), ':'), token), '}')
	}
	result, failure := v.call(request, callmode.Mode{ConfirmationID: a.pendingID})
	aboutToken := func(problem madoguchi.Problem) bool { return problem.Field == tokenArgument }
	if failure != nil && token != "" && slices.ContainsFunc(failure.Problems, aboutToken) { // the remedy is a new preview
		a.stale = true
		p.act(v, a, "")
		return
	}
	p.report(v, a, result, failure)
}

// report shows how a call ended, or the step that it waits at.
func (p *pages) report(v *Visit, a action, result *madoguchi.Result, failure *madoguchi.Error) {
	if failure == nil && result.Job != nil {
		result, failure = p.outcomeOfJob(result)
	}
	switch {
	case failure != nil && a.form != nil:
		p.renderForm(v, a.form, failure)
		return
	case failure != nil:
		p.Site.Fail(v.W, v.R, v.Status(failure), p.Explain(failure))
		return
	}
	page, status := stepPage{Title: a.tool.Title, To: a.to, Kept: a.kept(), Editable: a.form != nil}, http.StatusOK
	page.Steps = page.Editable && a.form.Confirms
	page.Session, page.TakesFiles = v.formToken, page.Editable && a.form.TakesFiles
	switch {
	case result.Job != nil:
		page.Job, status = result.Job, http.StatusAccepted
	case result.Confirmation != nil:
		page.Token, page.Stale = result.Confirmation.Token, a.stale
		page.Preview = p.preview(v, a.tool, result.Confirmation)
	case a.form != nil && a.form.Reads:
		a.form.Answer = p.answerOf(a.tool, result, nodeOf(a.arguments))
		p.renderForm(v, a.form, nil)
		return
	default:
		page.Answer, page.Contact = p.answerOf(a.tool, result, nodeOf(a.arguments)), p.Site.Contact
		if summarise := p.Views.of(a.tool).Summary; summarise != nil {
			page.Summary = p.worded(a.tool, summarise(v, result.Structured))
		}
		if done := p.Views.of(a.tool).Done; done != nil {
			done(v)
		}
	}
	p.render(v, "step", web.Page{Status: status, Title: page.Title, Data: page}, "answer", "table")
}

// outcomeOfJob returns what a job came to, or result itself while it is working.
func (p *pages) outcomeOfJob(result *madoguchi.Result) (*madoguchi.Result, *madoguchi.Error) {
	switch job := result.Job; {
	case job.Result != nil:
		return job.Result, nil
	case job.Error != nil:
		return nil, job.Error
	case job.Status != madoguchi.JobWorking:
		return nil, madoguchi.Errorf(madoguchi.Cancelled, "%s", p.Language.Pick("The work did not finish.", "処理は完了しませんでした。"))
	}
	return result, nil
}

// kept returns what the next step must post again.
func (a action) kept() (values []*Control) {
	if a.form != nil {
		a.form.root.walk(func(c *Control) {
			if c.Members == nil && c.Name != "" {
				values = append(values, c)
			}
		})
	}
	return values
}
