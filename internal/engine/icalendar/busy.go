package icalendar

import (
	"bytes"
	"errors"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/teambition/rrule-go"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// maxOccurrences bounds the work and the memory of reading one calendar.
const maxOccurrences = 1_000_000

// Busy is one occurrence of an event. It holds nothing else of it.
type Busy struct {
	From   time.Time `json:"from"`
	To     time.Time `json:"to"`
	AllDay bool      `json:"all_day,omitzero"`
}

// Options say which events count.
type Options struct {
	From, To time.Time      // only occurrences that overlap this count
	Zone     *time.Location // of dates, and of times that name no zone
	// SkipFreeDays leaves out all-day events that are marked as free. Google marks
	// them so by default, even one that says the shop is closed.
	SkipFreeDays bool
	// OwnSuffix ends the UIDs of events that were written here, which are left out.
	OwnSuffix string
}

type reader struct {
	Options
	calendar *ics.Calendar
	zones    map[string]*time.Location
	replaced map[occurrence]bool
	steps    int
	busy     []Busy
}

type occurrence struct {
	uid   string
	start int64
}

// ReadBusy returns when a calendar is busy. An event that cannot be read is an
// error, since leaving it out would call its time free, unless it lies wholly outside
// the span. Errors quote no title.
func ReadBusy(data []byte, options Options) ([]Busy, error) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	calendar, err := ics.ParseCalendarWithOptions(bytes.NewReader(data), ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
	// The library takes a file that stops between two events for a whole one.
	if err != nil || !bytes.HasSuffix(data, []byte("END:VCALENDAR")) {
		return nil, bilingual.Error("this is not a whole iCalendar file; give the calendar's address in iCal format",
			"iCalendar 形式のファイルとして読み取れません。カレンダーの iCal 形式のアドレスを指定してください")
	}
	r := &reader{Options: options, calendar: calendar, zones: map[string]*time.Location{}, replaced: map[occurrence]bool{}}
	series := map[string][]*ics.VEvent{}
	for _, event := range calendar.Events() {
		series[event.Id()] = append(series[event.Id()], event)
	}
	for _, pass := range []func(*ics.VEvent) error{r.noteReplacement, r.addEvent} {
		for _, event := range calendar.Events() {
			if err := pass(event); err != nil && r.mayReach(event, series[event.Id()]) {
				return nil, bilingual.Error("the event that starts %.16q cannot be read (%w); change or delete it in the calendar",
					"%.16q に始まる予定を読み取れません（%w）。カレンダーで変更するか削除してください", valueOf(event, ics.ComponentPropertyDtStart), err)
			}
		}
	}
	return r.busy, nil
}

func valueOf(event *ics.VEvent, name ics.ComponentProperty) string {
	if property := event.GetProperty(name); property != nil {
		return strings.ToUpper(strings.TrimSpace(property.Value))
	}
	return ""
}

// noteReplacement records the occurrence that an event stands in for, even if the
// event is cancelled.
func (r *reader) noteReplacement(event *ics.VEvent) error {
	id := event.GetProperty(ics.ComponentPropertyRecurrenceId)
	if id == nil {
		return nil
	}
	if len(id.ICalParameters["RANGE"]) > 0 {
		return bilingual.Error("it changes all later occurrences", "以降すべての予定を変更する指定があります")
	}
	start, _, err := r.timeOf(id, id.Value)
	r.replaced[occurrence{event.Id(), start.Unix()}] = true
	return err
}

func (r *reader) addEvent(event *ics.VEvent) error {
	isOwn := r.OwnSuffix != "" && strings.HasSuffix(event.Id(), r.OwnSuffix)
	first := event.GetProperty(ics.ComponentPropertyDtStart)
	if isOwn || first == nil || valueOf(event, ics.ComponentPropertyStatus) == "CANCELLED" {
		return nil
	}
	start, allDay, err := r.timeOf(first, first.Value)
	if valueOf(event, ics.ComponentPropertyTransp) == "TRANSPARENT" && (!allDay || r.SkipFreeDays) {
		return nil
	}
	if err != nil {
		return err
	}
	length, err := r.lengthOf(event, start, allDay)
	if err != nil {
		return err
	}
	skipped, err := r.exceptionsOf(event)
	if err != nil {
		return err
	}
	isReplacement := event.HasProperty(ics.ComponentPropertyRecurrenceId)
	add := func(from time.Time, length time.Duration) {
		gone := skipped.has(from) || !isReplacement && r.replaced[occurrence{event.Id(), from.Unix()}]
		if to := from.Add(length); !gone && to.After(r.From) && from.Before(r.To) {
			r.busy = append(r.busy, Busy{from, to, allDay})
		}
	}
	add(start, length)
	for _, rule := range event.GetProperties(ics.ComponentPropertyRrule) {
		if err := r.expand(rule.Value, start, func(from time.Time) { add(from, length) }); err != nil {
			return err
		}
	}
	return r.addDates(event, length, add)
}

// addDates adds the occurrences that RDATE lists. One may have its own end or length.
func (r *reader) addDates(event *ics.VEvent, usual time.Duration, add func(time.Time, time.Duration)) error {
	for _, property := range event.GetProperties(ics.ComponentPropertyRdate) {
		for text := range strings.SplitSeq(property.Value, ",") {
			fromText, toText, isPeriod := strings.Cut(text, "/")
			from, _, err := r.timeOf(property, fromText)
			length := usual
			if isPeriod && err == nil {
				length, err = r.lengthUntil(property, from, toText)
			}
			if err != nil {
				return err
			}
			add(from, length)
		}
	}
	return nil
}

func errBadRule() error {
	return bilingual.Error("its rule for repeating is not understood", "繰り返しの規則を解釈できません")
}

// expand calls add with each later start of a rule, in the zone of the first.
func (r *reader) expand(text string, first time.Time, add func(time.Time)) (err error) {
	defer func() {
		if recover() != nil { // the library panics at such rules as the 53rd Monday of a month
			err = errBadRule()
		}
	}()
	text = strings.Trim(strings.ToUpper(text), "; ")
	option, err := rrule.StrToROptionInLocation(text, first.Location())
	var rule *rrule.RRule
	if err == nil {
		option.Dtstart = first
		_, until, _ := strings.Cut(text, "UNTIL=")
		if until, _, _ = strings.Cut(until, ";"); len(until) == len(dateLayout) { // that day is included
			option.Until = option.Until.AddDate(0, 0, 1).Add(-time.Second)
		}
		// The library may search without end for what such rules pick.
		if finerThanDays := option.Freq > rrule.DAILY; finerThanDays && strings.Contains(text, "BY") || len(option.Bysecond) > 1 {
			err = errors.ErrUnsupported
		} else {
			rule, err = rrule.NewRRule(*option)
		}
	}
	if err != nil {
		return errBadRule()
	}
	next := rule.Iterator()
	for start, ok := next(); ok && start.Before(r.To); start, ok = next() {
		if r.steps++; r.steps > maxOccurrences {
			return bilingual.Error("events repeat more than %d times", "予定の繰り返しが %d 回を超えています", maxOccurrences)
		}
		if !start.Equal(first) {
			add(start)
		}
	}
	return nil
}

// exceptions are the starts that EXDATE takes out: instants, and whole days.
type exceptions struct {
	instants map[int64]bool
	days     map[string]bool
}

func (e exceptions) has(start time.Time) bool {
	return e.instants[start.Unix()] || len(e.days) > 0 && e.days[start.Format(dateLayout)]
}

func (r *reader) exceptionsOf(event *ics.VEvent) (exceptions, error) {
	e := exceptions{map[int64]bool{}, map[string]bool{}}
	for _, property := range event.GetProperties(ics.ComponentPropertyExdate) {
		for text := range strings.SplitSeq(property.Value, ",") {
			start, isDate, err := r.timeOf(property, text)
			if err != nil {
				return e, err
			}
			if isDate {
				e.days[start.Format(dateLayout)] = true
			} else {
				e.instants[start.Unix()] = true
			}
		}
	}
	return e, nil
}
