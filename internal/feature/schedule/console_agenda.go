package schedule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// agendaPage is a day or a week of one schedule.
type agendaPage struct {
	Schedule  string
	Schedules []string
	Staff     []string
	CanAdd    bool

	Week                        bool
	Date, Earlier, Later, Today string
	Days                        []agendaDay
	Free                        []string // the starts that are free, in a day's view
	Pending                     []agendaEntry

	BusyProblem string
	Feed        string
	Blocked     []string
}

type agendaDay struct {
	Date, Heading, Hours string
	Entries              []agendaEntry
}

// An agendaEntry is a booking, a block, or without an ID, time that a calendar takes.
type agendaEntry struct {
	Booking
	Day, From, To    string
	Heading, Summary string
	ShowParty        bool
}

func (v *visit) agenda() error {
	s := v.schedule
	day, err := v.day()
	if err != nil {
		return err
	}
	page := agendaPage{
		Schedule: s.entry.Key, Schedules: v.Config.Schedules.Names(), Staff: s.entry.StaffNames(), CanAdd: len(s.takers) > 0,
		Week: v.Value("view") == "week", Date: day.String(), Today: s.rules.BusinessDay(s.now()).String(),
	}
	length := date.Date(1)
	if page.Week {
		length = daysInWeek
	}
	page.Earlier, page.Later = (day - length).String(), (day + length).String()

	busy, err := s.readBusy(v.Ctx)
	if err != nil {
		page.BusyProblem = bilingual.Of(err).In(s.lang)
	}
	for d := day; d < day+length; d++ {
		shown, err := v.agendaDay(d, busy)
		if err != nil {
			return err
		}
		page.Days = append(page.Days, shown)
	}
	if err := cmp.Or(v.addFree(&page, day, busy), v.addPending(&page), v.addSettings(&page)); err != nil {
		return err
	}
	return v.Render(bookingsRoute, "agenda", web.Page{Title: v.Language.Pick("Bookings", "予約"), Data: page})
}

func (v *visit) agendaDay(day date.Date, busy busyTimes) (agendaDay, error) {
	s := v.schedule
	var hours []string
	for _, span := range s.rules.Hours(day) {
		hours = append(hours, span.String())
	}
	shown := agendaDay{Date: day.String(), Heading: dayText(day).In(s.lang), Hours: strings.Join(hours, ", ")}
	window := booking.Interval{From: s.rules.DayStart(day), To: s.rules.DayStart(day + 1)}
	bookings, err := s.holding(v.Ctx, window)
	if err != nil {
		return shown, err
	}
	for _, hold := range busy.within(window) {
		bookings = append(bookings, Booking{Start: max(hold.From, window.From), End: min(hold.To, window.To), Staff: hold.Staff, State: blocked})
	}
	slices.SortStableFunc(bookings, func(a, b Booking) int { return cmp.Compare(a.Start, b.Start) })
	for _, b := range bookings {
		if b.Start < window.From {
			continue // the day before shows it
		}
		entry, err := v.entryOf(b, day)
		if err != nil {
			return shown, err
		}
		shown.Entries = append(shown.Entries, entry)
	}
	return shown, nil
}

func (v *visit) entryOf(b Booking, day date.Date) (agendaEntry, error) {
	entry := agendaEntry{Booking: b, Day: shortDate(day), From: b.Start.Clock(day).String(), To: b.End.Clock(day).String()}
	if b.State == blocked {
		return entry, nil
	}
	request, err := v.schedule.forms.Request(v.Ctx, b.ID)
	request.Answers = slices.DeleteFunc(request.Answers, func(a form.Answer) bool { return a.Derived || isShownApart(a) })
	entry.Heading, entry.Summary = v.schedule.forms.Summary(request)
	entry.ShowParty = v.schedule.entry.Seats > 0
	return entry, err
}

func (v *visit) addFree(page *agendaPage, day date.Date, busy busyTimes) error {
	if page.Week || !page.CanAdd {
		return nil
	}
	view := v.schedule.exactView(busy, "")
	times, err := view.times(v.Ctx, booking.Wish{Length: view.entry.Length.Count(), Party: 1, ByOwner: true}, day)
	for _, clock := range times {
		if booking.On(day, clock) >= view.now {
			page.Free = append(page.Free, clock.String())
		}
	}
	return err
}

func (v *visit) addPending(page *agendaPage) error {
	pending, err := v.schedule.pending(v.Ctx)
	for i := 0; i < len(pending) && err == nil; i++ {
		var entry agendaEntry
		entry, err = v.entryOf(pending[i], pending[i].Start.Date())
		page.Pending = append(page.Pending, entry)
	}
	return err
}

func (v *visit) addSettings(page *agendaPage) error {
	s := v.schedule
	secret, err := s.feedSecret(v.Ctx)
	if err != nil {
		return err
	}
	if secret != "" {
		page.Feed = s.site.Address(v.Ctx) + feedPath + s.entry.Key + "/" + secret + ".ics"
	}
	page.Blocked, err = blockedContacts(v.Ctx, v.Store)
	return err
}
