package schedule

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

// isShownApart reports whether the owner's pages show an answer from the booking itself.
func isShownApart(a form.Answer) bool {
	return isSlot(a) || a.Name == config.StaffField || a.Name == config.PartyField ||
		a.Derived && (strings.HasSuffix(a.Name, spanAnswer) || strings.HasSuffix(a.Name, stateAnswer))
}

type bookingPage struct {
	*Booking
	Heading, When, Date string
	AskedFor            string
	Version             int
	Started, ShowParty  bool
	Answers             []form.Answer
	Contacts            []string
	AllStaff            []string
	Typed               url.Values // the form for moving it
	Problem             string
}

func (v *visit) showBooking() error {
	b := v.booking
	return v.renderBooking(url.Values{
		"date": {b.Start.Date().String()}, "time": {b.Start.Clock(b.Start.Date()).String()},
		"minutes": {strconv.Itoa(int(b.End - b.Start))}, "staff": {b.askedFor},
	}, "")
}

func (v *visit) renderBooking(typed url.Values, problem string) error {
	s, b := v.schedule, v.booking
	if isBlock := b.Party == 0; isBlock {
		return console.ErrNotFound
	}
	request, err := s.forms.Request(v.Ctx, b.ID)
	if err != nil {
		return err
	}
	page := bookingPage{
		Booking: b, When: b.When().In(s.lang), Date: s.rules.BusinessDay(b.Start).String(), AskedFor: b.askedFor, Version: b.version,
		Started: s.now() >= b.Start, ShowParty: s.entry.Seats > 0, AllStaff: s.entry.StaffNames(), Typed: typed, Problem: problem,
	}
	page.Heading, _ = s.forms.Summary(request)
	page.Contacts = (&form.Submission{Answers: request.Answers}).Contacts()
	page.Answers = slices.DeleteFunc(request.Answers, isShownApart)
	return v.Render(bookingsRoute, "booking", web.Page{Status: statusOf(problem), Title: b.ID, Data: page})
}

func statusOf(problem string) int {
	if problem != "" {
		return http.StatusConflict
	}
	return http.StatusOK
}

// checkVersion refuses a form that was opened before the booking last changed.
func (v *visit) checkVersion() error {
	switch {
	case v.booking.Party == 0:
		return console.ErrNotFound
	case v.booking.State == Cancelled:
		return form.ErrCancelled
	case v.Value("version") != strconv.Itoa(v.booking.version):
		return errChanged
	}
	return nil
}

func (v *visit) markBooking() (err error) {
	if err := v.checkVersion(); err != nil {
		return err
	}
	state := State(v.Value("state"))
	switch state {
	case Cancelled:
		err = v.schedule.Cancel(v.Ctx, v.Actor, v.booking)
	case Booked, NoShow:
		err = v.schedule.mark(v.Ctx, v.Actor, v.booking, state)
	default:
		return v.Refuse(http.StatusBadRequest, "There is no such state.", "そのような状態はありません。")
	}
	if err != nil {
		return err
	}
	return v.Done(bookingRoute(v.booking.ID), "saved")
}

// number reads a whole number of the form, from 1 to most.
func (v *visit) number(member, label string, most int) (int, error) {
	n, err := strconv.Atoi(fold.Plain(v.Value(member)))
	if err != nil || n < 1 || n > most {
		return 0, v.Language.Errorf(madoguchi.Invalid, "%s: give a number from 1 to %d.", "%s: 1 から %d までの数を入力してください。", label, most)
	}
	return n, nil
}

// wish reads the time, the length and the staff. The owner can book while a
// calendar cannot be read, by its last copy; the agenda warns of that.
func (v *visit) wish() (booking.Wish, booking.Minutes, busyTimes, error) {
	start, startErr := v.instant("time")
	minutes, minutesErr := v.number("minutes", v.Language.Pick("Minutes", "所要時間"), int(booking.MaxLength))
	staff, staffErr := v.staff()
	busy, _ := v.schedule.readBusy(v.Ctx)
	wish := booking.Wish{Length: booking.Minutes(minutes), Party: 1, Staff: staff, ByOwner: true}
	return wish, start, busy, cmp.Or(startErr, minutesErr, staffErr)
}

func (v *visit) moveBooking() error {
	if err := v.checkVersion(); err != nil {
		return err
	}
	b := v.booking
	wish, start, busy, err := v.wish()
	wish.Party, wish.Prefer = b.Party, b.Staff
	if err == nil {
		_, err = (&Move{schedule: v.schedule, booking: *b, start: start, wish: wish, busy: busy}).Do(v.Ctx, v.Actor)
	}
	if problem := v.problem(err); problem != "" {
		return v.renderBooking(v.R.Form, problem)
	} else if err != nil {
		return err
	}
	return v.Done(bookingRoute(b.ID), "saved")
}

type newPage struct {
	Schedule  string
	AllStaff  []string
	ShowParty bool
	Typed     url.Values
	Problem   string
}

func (v *visit) newBooking() error {
	return v.renderNew(url.Values{
		"date": {v.Value("date")}, "time": {v.Value("time")}, "party": {"1"}, "minutes": {strconv.Itoa(int(v.schedule.entry.Length))},
	}, "")
}

func (v *visit) renderNew(typed url.Values, problem string) error {
	entry := v.schedule.entry
	return v.Render(bookingsRoute, "new", web.Page{
		Status: statusOf(problem), Title: v.Language.Pick("Add a booking", "予約を追加"),
		Data: newPage{entry.Key, entry.StaffNames(), entry.Seats > 0, typed, problem},
	})
}

// addBooking stores a booking that came by telephone, as a request of the schedule's first form.
func (v *visit) addBooking() error {
	s := v.schedule
	if len(s.takers) == 0 {
		return console.ErrNotFound
	}
	sub := &form.Submission{Form: s.takers[0], By: v.Actor, ByOwner: true}
	wish, start, busy, err := v.wish()
	if s.entry.Seats > 0 && err == nil {
		wish.Party, err = v.number("party", s.partyLabel(), s.entry.Seats)
	}
	if err == nil {
		sub.Answers, err = v.typedAnswers(sub.Form, start)
	}
	if err == nil {
		s.addClaim(sub, wish, start, busy)
		_, err = s.forms.Submit(v.Ctx, sub)
	}
	if problem := v.problem(err); problem != "" {
		return v.renderNew(v.R.Form, problem)
	} else if err != nil {
		return err
	}
	return v.backTo(s.rules.BusinessDay(start), "added")
}

// maxTyped bounds the name and the details of a booking that the owner types in.
const maxTyped = 500

// typedAnswers uses the form's own names and labels where it has such fields, so
// that the export has one column for each.
func (v *visit) typedAnswers(entry *config.Form, start booking.Minutes) ([]form.Answer, error) {
	slot := entry.Slot()
	answers := []form.Answer{{Name: slot.Key, Label: cmp.Or(slot.Label, slot.Key), Type: "slot", Value: start.String(), Personal: slot.Personal}}
	for _, a := range []form.Answer{
		{Name: "name", Label: v.Language.Pick("Name", "お名前"), Type: "text"},
		{Name: "phone", Label: v.Language.Pick("Phone", "電話番号"), Type: "phone"},
		{Name: "details", Label: v.Language.Pick("Details", "内容"), Type: "text"},
	} {
		a.Value, a.Personal = strings.TrimSpace(v.Value(a.Name)), true
		valid := utf8.RuneCountInString(a.Value) <= maxTyped && (a.Value != "" || a.Name != "name")
		if a.Type == "phone" && a.Value != "" {
			a.Value, valid = field.ContactKey(a.Value)
			valid = valid && !strings.Contains(a.Value, "@")
		}
		if !valid {
			return nil, v.Language.Errorf(madoguchi.Invalid, "Please check this: %s.", "%sを確認してください。", a.Label)
		}
		for _, declared := range entry.Fields {
			if declared.Key == a.Name || a.Type == "phone" && declared.Type == "phone" {
				a.Name, a.Label = declared.Key, cmp.Or(declared.Label, a.Label)
				break
			}
		}
		if a.Value != "" {
			answers = append(answers, a)
		}
	}
	return answers, nil
}
