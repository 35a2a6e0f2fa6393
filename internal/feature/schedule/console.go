package schedule

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

const bookingsRoute = "/admin/bookings"

func bookingRoute(id string) string { return bookingsRoute + "/" + id }

// A visit is one request to the owner's pages of one schedule.
type visit struct {
	*console.Visit
	schedule *Schedule
	booking  *Booking // the one that the path names, if any
}

func (set *Set) section() console.Section {
	return console.Section{
		Scope: "console:bookings",
		Tabs: []console.Tab{{
			Title: bilingual.Text{EN: "Bookings", JA: "予約"}, Route: bookingsRoute, Icon: "calendar", Count: set.countPending,
		}},
		Templates: templateFiles,
		Funcs:     template.FuncMap{"state": func(s State) string { return s.Name().In(set.lang) }},
		Routes: map[string]console.Handler{
			"GET /admin/bookings":               set.handle((*visit).agenda),
			"GET /admin/bookings/new":           set.handle((*visit).newBooking),
			"POST /admin/bookings/new":          set.handle((*visit).addBooking),
			"POST /admin/bookings/block":        set.handle((*visit).blockTime),
			"POST /admin/bookings/contacts":     set.handle((*visit).blockContact),
			"POST /admin/bookings/feed":         set.handle((*visit).replaceFeed),
			"GET /admin/bookings/{id}":          set.handle((*visit).showBooking),
			"POST /admin/bookings/{id}/move":    set.handle((*visit).moveBooking),
			"POST /admin/bookings/{id}/state":   set.handle((*visit).markBooking),
			"POST /admin/bookings/{id}/unblock": set.handle((*visit).unblockTime),
		},
		Actions: map[string]bilingual.Text{
			"move":            {EN: "Booking moved", JA: "予約を変更"},
			"booking booked":  {EN: "Booking confirmed", JA: "予約を確定"},
			"booking no_show": {EN: "Marked as a no-show", JA: "「来店なし」に変更"},
			"block time":      {EN: "Time blocked", JA: "予約不可の時間を追加"},
			"unblock time":    {EN: "Time unblocked", JA: "予約不可の時間を解除"},
			"block contact":   {EN: "Contact blocked", JA: "連絡先をブロック"},
			"unblock contact": {EN: "Contact unblocked", JA: "連絡先のブロックを解除"},
			"change feed":     {EN: "Calendar address changed", JA: "カレンダーのアドレスを変更"},
		},
	}
}

// handle finds the schedule and the booking of a visit, and words its refusals.
func (set *Set) handle(page func(*visit) error) console.Handler {
	return func(cv *console.Visit) (err error) {
		v := &visit{Visit: cv, schedule: set.named(cmp.Or(cv.Value("schedule"), set.all[0].entry.Key))}
		if id := cv.R.PathValue("id"); id != "" {
			if v.booking, err = set.Booking(cv.Ctx, id); v.booking == nil {
				return cmp.Or(err, console.ErrNotFound)
			}
			v.schedule = set.Of(v.booking)
		}
		if v.schedule == nil {
			return console.ErrNotFound
		}
		err = page(v)
		if problem := v.problem(err); problem != "" {
			return cv.Refuse(http.StatusConflict, "%s", "%s", problem)
		}
		return err
	}
}

// problem returns the words for an error that the owner can put right, or "".
func (v *visit) problem(err error) string {
	if refusal, ok := errors.AsType[*madoguchi.Error](v.schedule.Explain(err)); ok && refusal.Cause == nil {
		return refusal.Message
	}
	return ""
}

func (set *Set) pending(ctx context.Context) ([]Booking, error) {
	return selectBookings(ctx, set.store, `state = 'pending' ORDER BY starts`)
}

func (set *Set) countPending(ctx context.Context) (int, error) {
	pending, err := set.pending(ctx)
	return len(pending), err
}

// backTo sends the browser to a day of the schedule, which then says what was done.
func (v *visit) backTo(day date.Date, done string) error {
	query := url.Values{"schedule": {v.schedule.entry.Key}, "date": {day.String()}, "done": {done}}
	return v.Done(bookingsRoute+"?"+query.Encode(), "")
}

// day returns the date of the form or the query, and by default the business day under way.
func (v *visit) day() (date.Date, error) {
	if v.Value("date") == "" {
		return v.schedule.rules.BusinessDay(v.schedule.now()), nil
	}
	return v.schedule.DateOf(v.Value("date"))
}

// instant reads the form's date with one of its clocks.
func (v *visit) instant(member string) (booking.Minutes, error) {
	day, err := v.day()
	clock, ok := calendar.ParseClock(v.Value(member))
	if err == nil && !ok {
		err = v.Language.Errorf(madoguchi.Invalid, "Give a time such as 14:00.", "14:00 のように時刻を入力してください。")
	}
	return booking.On(day, clock), err
}

// staff returns the form's choice of staff, which is empty for anyone or everyone.
func (v *visit) staff() (string, error) {
	staff := v.Value("staff")
	if staff != "" && !slices.Contains(v.schedule.entry.StaffNames(), staff) {
		return "", v.Language.Errorf(madoguchi.Invalid, "There is no such staff.", "そのような担当はありません。")
	}
	return staff, nil
}

// blockTime blocks the whole business day, from or until a time if the form gives one.
func (v *visit) blockTime() error {
	day, dayErr := v.day()
	staff, staffErr := v.staff()
	if err := cmp.Or(dayErr, staffErr); err != nil {
		return err
	}
	rules := &v.schedule.rules
	whole := booking.Interval{From: rules.DayStart(day), To: rules.DayStart(day + 1)}
	span := whole
	for member, end := range map[string]*booking.Minutes{"from": &span.From, "to": &span.To} {
		if v.Value(member) == "" {
			continue
		}
		at, err := v.instant(member)
		if err != nil {
			return err
		}
		if inTheNight := at+booking.MaxLength <= whole.To; inTheNight { // a phone's time picker has no 25:00
			at += booking.MaxLength
		}
		*end = at
	}
	if span.To <= span.From {
		return v.Language.Errorf(madoguchi.Invalid, "The end must be after the start.", "終了は開始より後の時刻にしてください。")
	}
	if err := v.schedule.block(v.Ctx, v.Actor, span, staff); err != nil {
		return err
	}
	return v.backTo(day, "blocked")
}

func (v *visit) unblockTime() error {
	if v.booking.Party > 0 {
		return console.ErrNotFound
	}
	if err := v.schedule.unblock(v.Ctx, v.Actor, v.booking); err != nil {
		return err
	}
	return v.backTo(v.schedule.rules.BusinessDay(v.booking.Start), "unblocked")
}

func (v *visit) blockContact() error {
	day, err := v.day()
	if err != nil {
		return err
	}
	for _, typed := range v.R.PostForm["contact"] {
		contact, ok := field.ContactKey(typed)
		if !ok {
			return v.Language.Errorf(madoguchi.Invalid, "That is not a phone number or a mail address.", "電話番号かメールアドレスを入力してください。")
		}
		if err := v.schedule.setBlocked(v.Ctx, v.Actor, contact, v.Value("unblock") == ""); err != nil {
			return err
		}
	}
	return v.backTo(day, "contacts")
}

func (v *visit) replaceFeed() error {
	day, err := v.day()
	if err != nil {
		return err
	}
	secret := rand.Text()
	if v.Value("stop") != "" {
		secret = ""
	}
	err = v.Store.Transact(v.Ctx, func(ctx context.Context) error {
		if err := setFeedSecret(ctx, v.Store, v.schedule.entry.Key, secret); err != nil {
			return err
		}
		return v.Store.Audit(ctx, v.Actor, "change feed", v.schedule.entry.Key)
	})
	if err != nil {
		return err
	}
	return v.backTo(day, "feed")
}
