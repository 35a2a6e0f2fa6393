package selfservice

import (
	"embed"
	"html/template"
	"maps"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/schedule"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

//go:embed templates
var templateFiles embed.FS

const maxForm = 4 << 10

// A visit is one request to a request's page.
type visit struct {
	*service
	frame *web.Site
	w     http.ResponseWriter
	r     *http.Request
	key   string
}

type page struct {
	details
	Problem string
	Picker  template.HTML
	Moving  bool // the picker is open

	CanCancel bool
	// While a change waits to be confirmed, these say which.
	Preview, Token, Action, NewStart string
}

// mountPage serves the link of a receipt. A GET only reads. A POST previews a
// change, and makes it only if it also has that preview's token.
func (s *service) mountPage(mux *http.ServeMux, frame *web.Site) {
	handler := frame.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		(&visit{service: s, frame: frame, w: w, r: r}).serve()
	}))
	for _, method := range []string{"GET ", "POST "} {
		mux.Handle(method+form.PagePath+"{receipt}/{secret}", handler)
	}
}

func (v *visit) serve() {
	if err := v.findKey(); err != nil {
		v.fail(madoguchi.AsError(v.schedules.Explain(err)))
		return
	}
	p := page{Action: v.r.PostFormValue("action"), NewStart: v.r.PostFormValue("start")}
	status := http.StatusOK
	if p.Action != "" {
		switch confirmation, failure := v.change(p); {
		case failure != nil:
			p.Problem, status = failure.Message, v.frame.Policy.Challenge(v.w.Header(), v.r, failure)
		case confirmation != nil:
			p.Preview, p.Token = strings.TrimSpace(confirmation.Warning+"\n"+confirmation.Preview.Text), confirmation.Token
		default:
			v.frame.Redirect(v.w, v.r, form.PagePath+v.r.PathValue("receipt")+"/"+v.r.PathValue("secret"))
			return
		}
	}
	var failure *madoguchi.Error
	if p.details, failure = v.read(nil); failure != nil {
		v.fail(failure)
		return
	}
	p.CanCancel = p.CanChange && v.offers(cancelTool)
	if p.CanChange && p.Start != "" && p.Token == "" && v.offers(moveTool) {
		shown := v.r.PostFormValue(pages.ShowButton)
		p.Moving = shown != "" || p.Action == "move"
		p.Picker = v.schedules.Render(v.frame, v.r, schedule.Picker{
			Name: "start", Label: v.lang.Pick("New time", "変更後の日時"), Value: p.NewStart, Required: true, Shown: shown, Find: v.find,
		})
	}
	v.frame.Templates(templateFiles, nil).Render(v.w, v.r, "request", web.Page{Status: status, Title: v.lang.Pick("Your request", "ご依頼の内容"), Data: p})
}

// findKey leaves a wrong key for a wrong link, which the tool then counts and refuses.
func (v *visit) findKey() error {
	if v.key = "wrong"; !v.site.Store.Exists() {
		return nil
	}
	ctx, receipt := v.r.Context(), v.r.PathValue("receipt")
	secret, err := v.forms.PageSecret(ctx, receipt)
	if err == nil && equal(secret, v.r.PathValue("secret")) {
		v.key, err = v.forms.RequestKey(ctx, receipt)
	}
	return err
}

func (v *visit) fail(failure *madoguchi.Error) {
	if failure.Code == madoguchi.Unavailable || failure.Code == madoguchi.RateLimited {
		v.frame.Fail(v.w, v.r, v.frame.Policy.Challenge(v.w.Header(), v.r, failure), failure.Message)
	} else {
		v.frame.NotFound(v.w, v.r)
	}
}

func (v *visit) offers(name string) bool {
	listing := v.site.Live.Listing()
	tool := listing.Tool(name)
	return tool != nil && listing.Allows(&madoguchi.Caller{}, tool.Access)
}

func (v *visit) call(tool string, more map[string]string) (*madoguchi.Result, *madoguchi.Error) {
	arguments := map[string]string{"receipt": v.r.PathValue("receipt"), "request_key": v.key}
	maps.Copy(arguments, more)
	maps.DeleteFunc(arguments, func(_, value string) bool { return value == "" })
	text, err := json.Marshal(arguments)
	if err != nil {
		return nil, v.lang.Errorf(madoguchi.Invalid, "The form could not be read.", "入力を読み取れませんでした。")
	}
	result, err := v.site.Live.Call(callmode.With(v.r.Context(), callmode.Mode{InPerson: true}), &madoguchi.Request{
		Name: tool, Arguments: text, Caller: madoguchi.Caller{Address: v.frame.Policy.Address(v.r)}, Transport: "web",
	})
	if err != nil {
		return nil, madoguchi.AsError(err)
	}
	return result, nil
}

func (v *visit) read(more map[string]string) (d details, failure *madoguchi.Error) {
	result, failure := v.call(form.GetTool, more)
	if failure != nil {
		return d, failure
	}
	if err := json.Unmarshal(result.Structured, &d); err != nil {
		return d, madoguchi.AsError(err)
	}
	return d, nil
}

func (v *visit) find(first date.Date) (schedule.Times, error) {
	d, failure := v.read(map[string]string{"date": first.String()})
	if failure != nil {
		return schedule.Times{}, failure
	}
	if d.FreeTimes == nil { // it was cancelled a moment ago
		return schedule.Times{}, v.schedules.Explain(form.ErrCancelled)
	}
	return *d.FreeTimes, nil
}

// change returns what the customer has yet to confirm, or nil once the change is made.
func (v *visit) change(p page) (*madoguchi.Confirmation, *madoguchi.Error) {
	tool, arguments := cancelTool, map[string]string{"confirmation_token": v.r.PostFormValue("token")}
	if p.Action != "cancel" {
		tool, arguments["start"] = moveTool, p.NewStart
	}
	result, failure := v.call(tool, arguments)
	if failure != nil {
		return nil, failure
	}
	return result.Confirmation, nil
}
