package form

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

const (
	requestsPerPage = 30
	maxNoteLength   = 4000
	maxHeading      = 40
)

type inboxPage struct {
	Status   Status
	Tabs     []statusTab
	Total    int
	Requests []requestView
	Search   search
	Found    int   // by the search, in this tab
	Newest   int64 // when the newest of those came, in microseconds
	// Newer and Older are the query strings of the neighbouring pages, if any.
	Newer, Older string

	Failed        []outbox.Pending // one for each target
	FailedCount   int
	Paused        bool
	PauseFile     string   // set while it is in place
	PausedForms   []string // by the config
	SilentForms   []string // that notify no one
	HasForms      bool
	ConfigProblem error
}

type statusTab struct {
	Status Status
	Count  int
}

// A requestView is a request with what a list shows of it.
type requestView struct {
	Request
	Heading, Summary string
	Phone, Mail      *Answer
	Erasable         bool
	Undelivered      []outbox.Pending
}

// Failed reports whether a notification of it has failed.
func (r requestView) Failed() bool { return slices.ContainsFunc(r.Undelivered, outbox.Pending.Failed) }

// headingOf returns the index of the answer that is most likely the customer's name, or -1.
func headingOf(answers []Answer) int {
	if i := slices.IndexFunc(answers, func(a Answer) bool { return a.Name == nameField }); i >= 0 {
		return i
	}
	return slices.IndexFunc(answers, func(a Answer) bool { return a.Type == "text" && a.Personal })
}

func (f *Forms) viewOf(r Request, undelivered Undelivered) requestView {
	view := requestView{Request: r, Undelivered: undelivered.Of(r), Heading: f.formTitle(r.Form), Erasable: r.Erased.IsZero()}
	var rest []string
	heading := headingOf(r.Answers)
	for i, a := range r.Answers {
		view.Erasable = view.Erasable || f.personalToday(r.Form, a)
		switch {
		case a.Type == "phone" && view.Phone == nil:
			view.Phone = &a
		case a.Type == "email" && view.Mail == nil:
			view.Mail = &a
		case i == heading && utf8.RuneCountInString(a.Value) <= maxHeading:
			view.Heading = a.Value
		default:
			rest = append(rest, a.Text())
		}
	}
	view.Summary = strings.Join(rest, " · ")
	return view
}

// Summary returns the customer's name, or else the form's title, and a line of the other answers.
func (f *Forms) Summary(r Request) (heading, rest string) {
	view := f.viewOf(r, nil)
	return view.Heading, view.Summary
}

func (f *Forms) formTitle(name string) string {
	if entry := f.cfg.Forms.Get(name); entry != nil {
		return cmp.Or(entry.Title, name)
	}
	return name
}

func (v *visit) inbox() error {
	typed, filter, err := v.search()
	if err != nil {
		return err
	}
	counts, err := v.forms.countRequests(v.Ctx)
	if err != nil {
		return err
	}
	page := inboxPage{Status: filter.Status, Search: typed, Found: counts[filter.Status], ConfigProblem: v.ConfigProblem()}
	for _, status := range Statuses() {
		page.Tabs, page.Total = append(page.Tabs, statusTab{status, counts[status]}), page.Total+counts[status]
	}
	if cancelled := counts[StatusCancelled]; cancelled > 0 {
		page.Tabs, page.Total = append(page.Tabs, statusTab{StatusCancelled, cancelled}), page.Total+cancelled
	}
	if err := v.listRequests(&page, filter); err != nil {
		return err
	}
	failed, err := v.forms.Failed(v.Ctx, Request{})
	if err != nil {
		return err
	}
	page.FailedCount = len(failed)
	for _, p := range slices.Backward(failed) {
		if !slices.ContainsFunc(page.Failed, func(shown outbox.Pending) bool { return shown.Target == p.Target }) {
			page.Failed = append(page.Failed, p)
		}
	}
	if err := v.describeForms(&page); err != nil {
		return err
	}
	return v.Render(inboxRoute, "inbox", web.Page{Title: v.Language.Pick("Inbox", "受信箱"), Data: page})
}

// listRequests adds the page that was asked for, of the requests that pass the filter.
func (v *visit) listRequests(page *inboxPage, filter Filter) error {
	if !page.Search.Active() {
		filter.Limit = 1 // their number is known
	}
	found, err := v.forms.Requests(v.Ctx, filter)
	if page.Search.Active() {
		page.Found = len(found)
	}
	if len(found) == 0 || err != nil {
		return err
	}
	page.Newest = found[0].Created.UnixMicro()
	offset, pager := v.Page(page.Found, requestsPerPage)
	if pager.Previous > 0 {
		page.Newer = inboxQuery(page.Status, page.Search, pager.Previous)
	}
	if pager.Next > 0 {
		page.Older = inboxQuery(page.Status, page.Search, pager.Next)
	}
	filter.Offset, filter.Limit = offset, requestsPerPage
	requests, err := v.forms.Requests(v.Ctx, filter)
	if err != nil {
		return err
	}
	undelivered, err := v.forms.Undelivered(v.Ctx)
	for _, r := range requests {
		page.Requests = append(page.Requests, v.forms.viewOf(r, undelivered))
	}
	return err
}

// describeForms says what keeps requests from coming, or from being heard of.
func (v *visit) describeForms(page *inboxPage) (err error) {
	for _, entry := range v.Config.Forms {
		if entry.Off() {
			continue
		}
		page.HasForms = true
		if entry.Paused {
			page.PausedForms = append(page.PausedForms, entry.Key)
		}
		if !v.forms.notifies(entry.Key) {
			page.SilentForms = append(page.SilentForms, entry.Key)
		}
	}
	if v.forms.PausedByFile() {
		page.PauseFile = PauseFile
	}
	page.Paused, err = v.forms.pausedByOwner(v.Ctx)
	return err
}

func (v *visit) receipt() string { return v.R.PathValue("receipt") }

func requestRoute(receipt string) string { return "/admin/requests/" + receipt }

func (v *visit) request() error {
	request, err := v.forms.Request(v.Ctx, v.receipt())
	if err != nil {
		return err
	}
	undelivered, err := v.forms.Undelivered(v.Ctx)
	if err != nil {
		return err
	}
	// The title, which browsers keep in their history, names no customer.
	return v.Render(inboxRoute, "request", web.Page{Title: request.Receipt, Data: struct {
		requestView
		Statuses []Status
		MaxNote  int
	}{v.forms.viewOf(request, undelivered), Statuses(), maxNoteLength}})
}

// status returns the status that a member of the form names.
func (v *visit) status(member string) (Status, error) {
	status := Status(v.Value(member))
	if !slices.Contains(Statuses(), status) {
		return "", v.Refuse(http.StatusBadRequest, "There is no such status.", "そのような状態はありません。")
	}
	return status, nil
}

func (v *visit) mark() error {
	status, err := v.status("status")
	if err != nil {
		return err
	}
	if v.R.PostForm.Has("note") { // one that was still being written
		if err := v.saveNote(); err != nil {
			return err
		}
	}
	if err := v.forms.Mark(v.Ctx, v.Actor, status, Request{Receipt: v.receipt()}); err != nil {
		return err
	}
	return v.Done(requestRoute(v.receipt()), "marked")
}

func (v *visit) note() error {
	if err := v.saveNote(); err != nil {
		return err
	}
	return v.Done(requestRoute(v.receipt()), "noted")
}

func (v *visit) saveNote() error {
	note := strings.TrimSpace(strings.ReplaceAll(v.Value("note"), "\r\n", "\n"))
	if utf8.RuneCountInString(note) > maxNoteLength {
		return v.Refuse(http.StatusUnprocessableEntity, "A note can have %d characters. Go back and shorten it.",
			"メモは %d 文字までです。前の画面に戻って短くしてください。", maxNoteLength)
	}
	err := v.forms.SetNote(v.Ctx, v.Actor, v.receipt(), note)
	if errors.Is(err, ErrErased) {
		return v.Refuse(http.StatusConflict, "This request has been erased, and takes no note.", "個人情報を消去した依頼には、メモを残せません。")
	}
	return err
}

func (v *visit) eraseRequest() error {
	request, err := v.forms.Request(v.Ctx, v.receipt())
	if err == nil {
		_, err = v.forms.Erase(v.Ctx, v.Actor, request.Receipt)
	}
	if err != nil {
		return err
	}
	return v.Done(requestRoute(request.Receipt), "erased")
}

func (v *visit) eraseCustomer() error {
	erased, err := v.forms.Erase(v.Ctx, v.Actor, v.Value("who"))
	if _, failed := errors.AsType[*store.Error](err); failed {
		return err
	}
	if len(erased) == 0 {
		return v.Refuse(http.StatusUnprocessableEntity,
			"No request holds personal data under that phone number, mail address or receipt, so nothing was erased.",
			"その電話番号、メールアドレス、受付番号の個人情報は保存されていないため、何も消去していません。")
	}
	return v.Done(inboxRoute, "erased")
}

func (v *visit) export() error {
	requests, err := v.forms.Requests(v.Ctx, Filter{})
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := Export(&file, requests, v.Config.Language); err != nil {
		return err
	}
	v.W.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.W.Header().Set("Content-Disposition", `attachment; filename="requests-`+date.Today(time.Now()).String()+`.csv"`)
	_, _ = file.WriteTo(v.W) // a client that has gone needs no answer
	return nil
}

func (v *visit) retry() error {
	if _, err := v.forms.Retry(v.Ctx, v.Actor, Request{}); err != nil {
		return err
	}
	return v.Done(inboxRoute, "retried")
}

// testTimeout keeps a test within the time that web servers give a page.
const testTimeout = 25 * time.Second

func (v *visit) sendTest() error {
	ctx, cancel := context.WithTimeout(v.Ctx, testTimeout)
	defer cancel()
	return v.Render(inboxRoute, "trials", web.Page{Title: v.Language.Pick("Test notification", "テスト通知"), Data: v.forms.SendTest(ctx)})
}

func (v *visit) pause() error {
	paused := v.Value("paused") == "yes"
	if err := v.forms.SetPaused(v.Ctx, v.Actor, paused); err != nil {
		return err
	}
	if paused {
		return v.Done(inboxRoute, "") // the page says so for as long as it lasts
	}
	return v.Done(inboxRoute, "resumed")
}
