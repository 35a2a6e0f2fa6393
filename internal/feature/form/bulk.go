package form

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// SetPeriod sets Since and Until from days or minutes in Japan, as the owner
// types them. Both are included, and either may be empty.
func (f *Filter) SetPeriod(first, last string) (err error) {
	if f.Since, _, err = parseSpan(first); err != nil {
		return err
	}
	_, f.Until, err = parseSpan(last)
	return err
}

func parseSpan(typed string) (start, end time.Time, err error) {
	text := strings.NewReplacer("T", " ", "/", "-").Replace(fold.Plain(typed))
	if text == "" {
		return start, end, nil
	}
	if start, err = time.ParseInLocation("2006-1-2 15:04", text, date.Zone()); err == nil {
		return start, start.Add(time.Minute), nil
	}
	if start, err = time.ParseInLocation("2006-1-2", text, date.Zone()); err == nil {
		return start, start.AddDate(0, 0, 1), nil
	}
	return start, end, bilingual.Error("%q is not a time such as 2027-01-04 or \"2027-01-04 09:30\"",
		"%q は 2027-01-04 や \"2027-01-04 09:30\" の形の日時ではありません", typed)
}

// A search is what the owner has typed to narrow the inbox.
type search struct {
	Containing, Since, Until string
}

// Active reports whether anything has been typed.
func (s search) Active() bool { return s != search{} }

// inboxQuery returns the query string of a page of what a search finds.
func inboxQuery(status Status, s search, page int) string {
	query := url.Values{"status": {string(status)}, "page": {strconv.Itoa(page)}}
	for name, value := range map[string]string{"containing": s.Containing, "since": s.Since, "until": s.Until} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query.Encode()
}

// search returns the inbox's tab and search, as typed and as a filter.
func (v *visit) search() (search, Filter, error) {
	s := search{strings.TrimSpace(v.Value("containing")), v.Value("since"), v.Value("until")}
	filter := Filter{Status: Status(v.Value("status")), Containing: s.Containing}
	if !slices.Contains(Statuses(), filter.Status) && filter.Status != StatusCancelled {
		filter.Status = StatusNew
	}
	if err := filter.SetPeriod(s.Since, s.Until); err != nil {
		return s, filter, v.Refuse(http.StatusBadRequest, "%v.", "%v。", err)
	}
	return s, filter, nil
}

// markMany marks the requests that are ticked, or all that the search found.
func (v *visit) markMany() error {
	status, err := v.status("to")
	if err != nil {
		return err
	}
	_, filter, err := v.search()
	if err != nil {
		return err
	}
	// A request that came after the page was shown has not been seen.
	shown, err := strconv.ParseInt(v.Value("newest"), 10, 64)
	if err != nil {
		return v.Refuse(http.StatusBadRequest, "The form could not be read. Go back and try again.",
			"入力を読み取れませんでした。前の画面に戻ってやり直してください。")
	}
	filter.Until = time.UnixMicro(shown + 1)
	requests, err := v.forms.Requests(v.Ctx, filter)
	if err != nil {
		return err
	}
	if v.Value("which") != "all" {
		requests = slices.DeleteFunc(requests, func(r Request) bool { return !slices.Contains(v.R.PostForm["receipt"], r.Receipt) })
	}
	if len(requests) == 0 {
		return v.Refuse(http.StatusUnprocessableEntity, "No request was chosen. Go back and tick some.",
			"依頼が選ばれていません。前の画面に戻って選んでください。")
	}
	if err := v.forms.Mark(v.Ctx, v.Actor, status, requests...); err != nil {
		return err
	}
	return v.Done(inboxRoute, "marked")
}
