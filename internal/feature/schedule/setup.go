// Package schedule books time. A booking is a request of a form that has a slot,
// so the form package confirms, stores, reports and erases it. This package keeps
// only what is needed to know what is taken, and none of that is personal.
//
// Package engine/booking has the rule. Listing (find.go) applies it to days that
// are kept in memory until any process changes the schedule (days.go). Booking
// (step.go) and moving (change.go) apply it again to rows that they read under the
// schedule's lock, in the transaction that writes (place.go). So a stale list can
// offer a time, but nothing can take it twice.
//
// The owner's calendars block time (busy.go), and a feed shows the bookings in
// them (feed.go). Customers get mail (mail.go).
package schedule

import (
	"embed"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

//go:embed templates
var templateFiles embed.FS

// Set is one config's schedules, with all stored bookings.
type Set struct {
	site  *site.Builder
	lang  madoguchi.Language
	store *store.Store
	forms *form.Forms
	all   []*Schedule
}

// A Schedule is one entry of `schedules:`.
type Schedule struct {
	*Set
	entry     *config.Schedule
	rules     booking.Rules
	guard     madoguchi.Guard // its free times are for those who may use its tool
	takers    []*config.Form  // the forms that book it
	calendars []*busyCalendar
	kept      keptDays
}

// Setup adds a tool for each of `schedules:`, a step to each form that has a slot,
// and the owner's pages. shopDays may be nil.
func Setup(b *site.Builder, calendars calendar.Set, shopDays *calendar.Calendar, forms *form.Forms) (*Set, error) {
	set := &Set{site: b, lang: b.Config.Language, store: b.Store, forms: forms}
	forms.OnRelease(Release)
	b.Outbox.Handle(mailNotice, set.composeMail)
	b.Outbox.Handle(reminderNotice, set.composeMail)
	if len(b.Config.Schedules) == 0 {
		return set, nil
	}
	for i := range b.Config.Schedules {
		s := &Schedule{Set: set, entry: &b.Config.Schedules[i]}
		if err := s.setUp(calendars[calendar.Standard].Holidays(), shopDays); err != nil {
			return nil, err
		}
		set.all = append(set.all, s)
	}
	b.OnServe(func() { b.Store.Handle(expiryJob, store.JobHandler{Work: set.expire, Workers: 1}) })
	b.Health(set.examineBookings)
	b.Routes(set.mountFeeds)
	b.Console(set.section)
	return set, nil
}

func (s *Schedule) setUp(holidays calendar.Holidays, shopDays *calendar.Calendar) (err error) {
	if s.rules, err = rulesOf(s.entry, holidays, shopDays); err != nil {
		return err
	}
	s.guard.Tools = []string{s.entry.FindTool()}
	if s.guard.Access, err = s.entry.Over(s.entry.Place, madoguchi.Access{}); err != nil {
		return err
	}
	s.addCalendars("", s.entry.Busy)
	for _, staff := range s.entry.Staff {
		s.addCalendars(staff.Name, staff.Busy)
	}
	for i := range s.site.Config.Forms {
		entry := &s.site.Config.Forms[i]
		if slot := entry.Slot(); slot != nil && slot.Schedule == s.entry.Key && !entry.Off() {
			s.takers = append(s.takers, entry)
			s.forms.AddStep(entry.Key, s.step(entry))
		}
	}
	s.site.Health(s.examine)
	if err := s.addFindTool(); err != nil {
		return s.entry.Wrap(err)
	}
	s.site.Card(s.entry.FindTool(), nil)
	return s.site.Adjust(s.entry.Place, s.entry.ToolOptions, s.entry.FindTool())
}

func rulesOf(entry *config.Schedule, holidays calendar.Holidays, shopDays *calendar.Calendar) (booking.Rules, error) {
	rules := booking.Rules{
		Seats: max(entry.Seats, 1), Step: entry.Step.Count(), Buffer: entry.Buffer.Count(), Notice: entry.Notice.Count(),
		Horizon: int(entry.Horizon.Hours() / 24),
	}
	week, err := entry.Hours.Week(entry.At("hours"))
	if err != nil {
		return rules, err
	}
	if week != nil {
		rules.Hours = ownHours(calendar.AlwaysOpen(holidays).WithWeek(week), shopDays)
	} else {
		rules.Hours = shopDays.Hours // the config's checks have made sure that the shop has some
	}
	for _, staff := range entry.Staff {
		days, err := staff.Days(holidays)
		if err != nil {
			return rules, err
		}
		hours := days.Hours
		if days.Week() == nil {
			hours = onlyOn(days, rules.Hours)
		}
		rules.Staff = append(rules.Staff, booking.Staff{Name: staff.Name, Hours: hours})
	}
	return rules, nil
}

func onlyOn(days *calendar.Calendar, hours booking.Hours) booking.Hours {
	return func(day date.Date) []calendar.Span {
		if !days.IsOpen(day) {
			return nil
		}
		return hours(day)
	}
}

// ownHours holds a schedule's own hours to the shop's closed days and special hours.
func ownHours(own, shopDays *calendar.Calendar) booking.Hours {
	if shopDays == nil {
		return own.Hours
	}
	return onlyOn(shopDays, func(day date.Date) (spans []calendar.Span) {
		if !shopDays.HasSpecialHours(day) {
			return own.Hours(day)
		}
		for _, a := range own.Hours(day) {
			for _, b := range shopDays.Hours(day) {
				if both := (calendar.Span{From: max(a.From, b.From), To: min(a.To, b.To)}); both.From < both.To {
					spans = append(spans, both)
				}
			}
		}
		return spans
	})
}

// Of returns the schedule of a booking, or nil if it has left the config.
func (set *Set) Of(b *Booking) *Schedule { return set.named(b.Schedule) }

// BusinessDay returns the day whose hours a slot's answer lies in, which after
// midnight may be the day before. It is false if start is no day with a time.
func (set *Set) BusinessDay(schedule, start string) (date.Date, bool) {
	s := set.named(schedule)
	instant, err := booking.ParseStart(start, set.now().Date())
	if s == nil || err != nil {
		return 0, false
	}
	return s.rules.BusinessDay(instant), true
}

func (set *Set) named(name string) *Schedule {
	if i := slices.IndexFunc(set.all, func(s *Schedule) bool { return s.entry.Key == name }); i >= 0 {
		return set.all[i]
	}
	return nil
}

func (set *Set) now() booking.Minutes { return booking.At(set.store.Now()) }
