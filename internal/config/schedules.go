package config

import (
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
)

// The arguments that a form with a slot takes besides its fields. A form may also
// declare them itself, to give them a label or limits.
const (
	StaffField = "staff"
	PartyField = "party"
)

// Schedule is something whose time customers book.
type Schedule struct {
	Place
	ToolOptions
	Description string  `yaml:"description" doc:"What is booked."`
	Staff       []Staff `yaml:"staff" doc:"People or rooms that each take one booking at a time."`
	Seats       int     `yaml:"seats" doc:"In place of staff: how many people there is room for at once."`
	Hours       Hours   `yaml:"hours" doc:"Its own hours, in place of shop.hours. It is still closed when the shop is."`

	Length  Minutes  `yaml:"length" default:"60m" doc:"How long a booking lasts, unless its items have minutes."`
	Step    Minutes  `yaml:"step" doc:"The time between starts. By default 30m, or length if that is shorter."`
	Buffer  Minutes  `yaml:"buffer" doc:"Time kept free after each booking."`
	Notice  Minutes  `yaml:"notice" doc:"How long before its start a booking must be made."`
	Horizon Duration `yaml:"horizon" default:"60d" doc:"How many days ahead customers may book."`

	Deadline      Minutes `yaml:"deadline" doc:"How long before its start a customer may still move or cancel a booking."`
	Remind        Minutes `yaml:"remind" default:"24h" doc:"How long before its start the customer is mailed a reminder. 0 for none."`
	PerCustomer   int     `yaml:"per_customer" default:"5" doc:"Bookings to come per phone number or mail address. 0 for no limit."`
	Approve       bool    `yaml:"approve" doc:"A booking holds its time, but is not confirmed until the owner approves it."`
	ApproveWithin Minutes `yaml:"approve_within" default:"48h" doc:"A booking that is not approved in this time is cancelled."`

	Busy         []string `yaml:"busy" doc:"iCalendar addresses whose events block the whole schedule."`
	Refresh      Duration `yaml:"refresh" default:"2m" doc:"How old a copy of a busy calendar may be."`
	SkipFreeDays bool     `yaml:"skip_free_days" doc:"Ignore all-day events that are marked as free, as Google marks them by default."`
}

// FindTool returns the name of the tool that lists free times.
func (s *Schedule) FindTool() string { return "find_" + s.Key + "_times" }

// StaffNames lists the staff's names.
func (s *Schedule) StaffNames() (names []string) {
	for _, staff := range s.Staff {
		names = append(names, staff.Name)
	}
	return names
}

func (s *Schedule) validate(c *Config) error {
	const day = 24 * time.Hour
	if !s.Has("step") {
		s.Step = min(s.Length, 30)
	}
	for _, bound := range []struct {
		key         string
		value       Minutes
		least, most booking.Minutes
	}{
		{"length", s.Length, 1, booking.MaxLength},
		{"step", s.Step, 1, booking.MaxLength},
		{"buffer", s.Buffer, 0, booking.MaxLength},
		{"approve_within", s.ApproveWithin, 1, booking.MaxHorizon * booking.MaxLength},
	} {
		if bound.value.Count() < bound.least || bound.value.Count() > bound.most {
			return s.At(bound.key).Errorf("write a time from %dm to %dh", "%dm から %dh までの時間を書いてください", bound.least, bound.most/60)
		}
	}
	switch names := s.StaffNames(); {
	case s.Has("seats") && len(s.Staff) > 0:
		return s.At("seats").Errorf("give staff or seats, not both", "staff と seats は同時に指定できません")
	case s.Has("seats") && s.Seats < 1:
		return s.needsPositive("seats", s.Seats)
	case len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names):
		return s.At("staff").Errorf("a name appears twice", "同じ名前が 2 回あります")
	case s.Horizon.Duration%day != 0 || s.Horizon.Duration > booking.MaxHorizon*day:
		return s.At("horizon").Errorf("write whole days, up to %dd", "%dd までの日数で書いてください", booking.MaxHorizon)
	case len(s.Hours) == 0 && (c.Shop == nil || len(c.Shop.Hours) == 0):
		return s.Errorf("a schedule needs hours; write `hours` here or under `shop:`", "予約を受ける時間が必要です。ここか `shop:` に `hours` を書いてください")
	}
	if _, err := s.Hours.Week(s.At("hours")); err != nil {
		return err
	}
	if err := checkCalendarAddresses(s.At("busy"), s.Busy); err != nil {
		return err
	}
	return s.notNegative("per_customer", s.PerCustomer)
}

// checkCalendarAddresses turns webcal into https. It quotes no address, since each is a secret.
func checkCalendarAddresses(at Place, addresses []string) error {
	for i := range addresses {
		if rest, ok := strings.CutPrefix(addresses[i], "webcal://"); ok {
			addresses[i] = "https://" + rest
		}
		if !strings.HasPrefix(addresses[i], "https://") && !strings.HasPrefix(addresses[i], "http://") {
			return at.Errorf("write the calendar's address in iCal format, which starts with https://",
				"https:// で始まる、カレンダーの iCal 形式のアドレスを書いてください")
		}
	}
	return nil
}

// Staff is a person or a room of a schedule.
type Staff struct {
	Place
	Name           string   `yaml:"name,short,required" doc:"The name that customers choose by."`
	Hours          Hours    `yaml:"hours" doc:"When they work, within the schedule's hours. Days that are left out are days off."`
	ClosedWeekdays []string `yaml:"closed_weekdays" doc:"Their days off, written as in a calendar."`
	ClosedDates    []string `yaml:"closed_dates" doc:"Their dates off, written as in a calendar."`
	Busy           []string `yaml:"busy" doc:"iCalendar addresses whose events block their time."`
}

// Days returns the days on which they work, with their hours if they have their own.
func (s *Staff) Days(holidays calendar.Holidays) (*calendar.Calendar, error) {
	days, err := calendar.New(calendar.Definition{ClosedWeekdays: s.ClosedWeekdays, ClosedDates: s.ClosedDates, OpenOnHolidays: true}, holidays)
	if err != nil {
		return nil, s.Explain(err)
	}
	week, err := s.Hours.Week(s.At("hours"))
	if week != nil {
		days = days.WithWeek(week)
	}
	return days, err
}

func (s *Staff) validate(*Config) error {
	if strings.TrimSpace(s.Name) == "" {
		return s.Errorf("a name is needed", "名前が必要です")
	}
	if _, err := s.Days(calendar.Holidays{}); err != nil {
		return err
	}
	return checkCalendarAddresses(s.At("busy"), s.Busy)
}

// Minutes is a length of time in whole minutes. It is written like a [Duration],
// and may be zero.
type Minutes int64

// Count returns the number of minutes.
func (m Minutes) Count() booking.Minutes { return booking.Minutes(m) }

// Duration returns the same length of time.
func (m Minutes) Duration() time.Duration { return time.Duration(m) * time.Minute }

func (m *Minutes) decodeFrom(at Place) error {
	word, err := at.word()
	if err != nil {
		return err
	}
	word = strings.NewReplacer("時間", "h", "分", "m").Replace(word)
	d, ok := parseDuration(word)
	if isZero := strings.TrimRight(word, "dhms") == "0"; !isZero && (!ok || d%time.Minute != 0) {
		return at.expected("whole minutes, such as 0, 90m, 2h or 1d", "0、90m、2h、1d のような分単位の時間")
	}
	*m = Minutes(d / time.Minute)
	return nil
}

// Slot returns the form's field of type slot, or nil.
func (f *Form) Slot() *FormField {
	if i := slices.IndexFunc(f.Fields, func(field FormField) bool { return field.Type == "slot" }); i >= 0 {
		return &f.Fields[i]
	}
	return nil
}

// HasSelfService reports whether customers may see and cancel what they sent.
func (f *Form) HasSelfService() bool {
	if f.SelfService != nil {
		return *f.SelfService
	}
	return f.Slot() != nil
}

// validateSlot runs after the form's fields have been checked.
func (f *Form) validateSlot(c *Config) error {
	slot := f.Slot()
	if slot == nil {
		return nil
	}
	for _, other := range f.Fields {
		if other.Type == "slot" && other.Key != slot.Key {
			return other.Errorf("a form can have only one slot", "slot の項目は、フォームにひとつだけです")
		}
	}
	if slot.Schedule == "" && len(c.Schedules) == 1 {
		slot.Schedule = c.Schedules[0].Key
	}
	schedule := c.Schedules.Get(slot.Schedule)
	switch {
	case slot.Schedule == "":
		return slot.Errorf("name one of `schedules:` under schedule", "schedule に `schedules:` の名前を書いてください")
	case schedule == nil:
		return slot.At("schedule").Unknown("schedule", "スケジュール", slot.Schedule, c.Schedules.Names())
	}
	if party := f.Fields.Get(PartyField); party != nil && schedule.Seats > 0 && party.Type != "integer" {
		return party.Errorf("this is the number of seats that are booked, so its type must be integer", "予約する人数の項目なので、type は integer にしてください")
	}
	staff, names := f.Fields.Get(StaffField), schedule.StaffNames()
	isStranger := func(name string) bool { return !slices.Contains(names, name) }
	if staff != nil && names != nil && (staff.Choices == nil || slices.ContainsFunc(staff.Choices, isStranger)) {
		return staff.Errorf("this chooses who is booked; give it choices from %s, or remove it",
			"予約の担当を選ぶ項目です。choices を %s の中から書くか、この項目を削除してください", strings.Join(names, ", "))
	}
	return nil
}
