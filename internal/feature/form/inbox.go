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
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

const (
	requestsPerPage = 30
	maxNoteLength   = 4000
)

type inboxPage struct {
	Status   store.Status
	Tabs     []statusTab
	Total    int
	Requests []requestView
	Pager    console.Pager

	Failed        []store.Notification
	Paused        bool
	PauseFile     string   // set while it is in place
	PausedForms   []string // by the config
	SilentForms   []string // that notify no one
	HasForms      bool
	ConfigProblem error
}

type statusTab struct {
	Status store.Status
	Count  int
}

// A requestView is a request with what a list shows of it.
type requestView struct {
	store.Request
	Heading, Summary string
	Phone, Mail      string
	Undelivered      []store.Notification
}

// Failed reports whether a notification of it has failed.
func (r requestView) Failed() bool { return slices.ContainsFunc(r.Undelivered, hasFailed) }

func hasFailed(n store.Notification) bool { return n.LastError != "" }

// viewOf takes the first personal text for the customer's name.
func (d *Desk) viewOf(r store.Request, undelivered store.Undelivered) requestView {
	view := requestView{Request: r, Undelivered: undelivered.Of(r)}
	var rest []string
	for _, a := range r.Answers {
		switch {
		case a.Type == "phone" && view.Phone == "":
			view.Phone = a.Value
		case a.Type == "email" && view.Mail == "":
			view.Mail = a.Value
		case a.Type == "text" && a.Personal && view.Heading == "" && utf8.RuneCountInString(a.Value) <= 40:
			view.Heading = a.Value
		default:
			rest = append(rest, a.Value)
		}
	}
	view.Heading, view.Summary = cmp.Or(view.Heading, d.formTitle(r.Form)), strings.Join(rest, " · ")
	return view
}

func (d *Desk) formTitle(name string) string {
	if entry := d.cfg.Forms.Get(name); entry != nil {
		return cmp.Or(entry.Title, name)
	}
	return name
}

func (v *visit) inbox() error {
	page := inboxPage{Status: store.Status(v.Value("status")), ConfigProblem: v.ConfigProblem()}
	if !slices.Contains(store.Statuses(), page.Status) {
		page.Status = store.StatusNew
	}
	counts, err := v.Store.CountRequests(v.Ctx)
	if err != nil {
		return err
	}
	for _, status := range store.Statuses() {
		page.Tabs, page.Total = append(page.Tabs, statusTab{status, counts[status]}), page.Total+counts[status]
	}
	filter := store.Filter{Status: page.Status, Limit: requestsPerPage}
	filter.Offset, page.Pager = v.Page(counts[page.Status], requestsPerPage)
	requests, err := v.Store.Requests(v.Ctx, filter)
	if err != nil {
		return err
	}
	undelivered, err := v.Store.Undelivered(v.Ctx)
	if err != nil {
		return err
	}
	for _, r := range requests {
		page.Requests = append(page.Requests, v.Desk.viewOf(r, undelivered))
	}
	for _, waiting := range undelivered {
		page.Failed = append(page.Failed, slices.DeleteFunc(slices.Clone(waiting), func(n store.Notification) bool { return !hasFailed(n) })...)
	}
	slices.SortFunc(page.Failed, func(a, b store.Notification) int { return b.Created.Compare(a.Created) })
	if err := v.describeForms(&page); err != nil {
		return err
	}
	return v.Render(inboxRoute, "inbox", web.Page{Title: v.Language.Pick("Inbox", "受信箱"), Data: page})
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
		if len(entry.Notify) == 0 {
			page.SilentForms = append(page.SilentForms, entry.Key)
		}
	}
	if v.Desk.PausedByFile() {
		page.PauseFile = PauseFile
	}
	page.Paused, err = v.Store.Paused(v.Ctx)
	return err
}

func (v *visit) receipt() string { return v.R.PathValue("receipt") }

func requestRoute(receipt string) string { return "/admin/requests/" + receipt }

func (v *visit) request() error {
	request, err := v.Store.Request(v.Ctx, v.receipt())
	if err != nil {
		return err
	}
	undelivered, err := v.Store.Undelivered(v.Ctx)
	if err != nil {
		return err
	}
	// The title, which browsers keep in their history, names no customer.
	return v.Render(inboxRoute, "request", web.Page{Title: request.Receipt, Data: struct {
		requestView
		Statuses []store.Status
		MaxNote  int
	}{v.Desk.viewOf(request, undelivered), store.Statuses(), maxNoteLength}})
}

func (v *visit) mark() error {
	status := store.Status(v.Value("status"))
	if !slices.Contains(store.Statuses(), status) {
		return v.Refuse(http.StatusBadRequest, "There is no such status.", "そのような状態はありません。")
	}
	if v.R.PostForm.Has("note") { // one that was still being written
		if err := v.saveNote(); err != nil {
			return err
		}
	}
	if err := v.Store.Mark(v.Ctx, v.Actor, v.receipt(), status); err != nil {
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
	err := v.Store.SetNote(v.Ctx, v.Actor, v.receipt(), note)
	if errors.Is(err, store.ErrErased) {
		return v.Refuse(http.StatusConflict, "This request has been erased, and takes no note.", "個人情報を消去した依頼には、メモを残せません。")
	}
	return err
}

func (v *visit) eraseRequest() error {
	request, err := v.Store.Request(v.Ctx, v.receipt())
	if err == nil {
		_, err = v.Store.Erase(v.Ctx, v.Actor, request.Receipt)
	}
	if err != nil {
		return err
	}
	return v.Done(requestRoute(request.Receipt), "erased")
}

func (v *visit) eraseCustomer() error {
	erased, err := v.Desk.Erase(v.Ctx, v.Actor, v.Value("who"))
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
	requests, err := v.Store.Requests(v.Ctx, store.Filter{})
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
	if _, err := v.Store.RetryNotifications(v.Ctx, v.Actor, ""); err != nil {
		return err
	}
	return v.Done(inboxRoute, "retried")
}

// testTimeout keeps a test within the time that web servers give a page.
const testTimeout = 25 * time.Second

func (v *visit) sendTest() error {
	ctx, cancel := context.WithTimeout(v.Ctx, testTimeout)
	defer cancel()
	return v.Render(inboxRoute, "trials", web.Page{Title: v.Language.Pick("Test notification", "テスト通知"), Data: v.Desk.SendTest(ctx)})
}

func (v *visit) pause() error {
	paused := v.Value("paused") == "yes"
	if err := v.Store.SetPaused(v.Ctx, v.Actor, paused); err != nil {
		return err
	}
	if paused {
		return v.Done(inboxRoute, "") // the page says so for as long as it lasts
	}
	return v.Done(inboxRoute, "resumed")
}
