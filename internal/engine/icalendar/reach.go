package icalendar

import (
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
)

// slack covers any time zone and time of day, since reach is judged by dates alone.
const slack = 3 * day

// mayReach reports whether an event that cannot be read might take time within the
// span. series is all events of its UID. What is in doubt does reach.
func (r *reader) mayReach(event *ics.VEvent, series []*ics.VEvent) bool {
	id := event.GetProperty(ics.ComponentPropertyRecurrenceId)
	if id == nil || len(id.ICalParameters["RANGE"]) == 0 {
		return r.mayOverlap(event, 0) // an occurrence that it fails to replace only stays busy
	}
	// It shifts and stretches all later occurrences of its series.
	was, isDated := dateOf(id.Value)
	start, length, ok := r.roughly(event)
	if !isDated || !ok {
		return true
	}
	margin := start.Sub(was).Abs() + length
	return slices.ContainsFunc(series, func(other *ics.VEvent) bool { return r.mayOverlap(other, margin) })
}

// mayOverlap reports whether an event's first and last dates come within margin of the span.
func (r *reader) mayOverlap(event *ics.VEvent, margin time.Duration) bool {
	first, length, ok := r.roughly(event)
	if !ok || event.HasProperty(ics.ComponentPropertyRdate) {
		return true
	}
	if first.After(r.To.Add(margin + slack)) {
		return false
	}
	last := first
	extend := func(start time.Time) {
		if start.After(last) {
			last = start
		}
	}
	for _, rule := range event.GetProperties(ics.ComponentPropertyRrule) {
		_, untilText, _ := strings.Cut(strings.ToUpper(rule.Value), "UNTIL=")
		wider := reader{Options: Options{To: r.To.Add(margin + slack)}, steps: r.steps}
		if until, ok := dateOf(untilText); ok {
			extend(until)
		} else if wider.expand(rule.Value, first, extend) != nil {
			return true
		}
		r.steps = wider.steps
	}
	return last.Add(length + margin + slack).After(r.From)
}

// roughly returns the date on which an event starts, and its length to within a day.
func (r *reader) roughly(event *ics.VEvent) (start time.Time, length time.Duration, ok bool) {
	start, ok = dateOf(valueOf(event, ics.ComponentPropertyDtStart))
	if text := valueOf(event, ics.ComponentPropertyDtEnd); text != "" {
		end, isDated := dateOf(text)
		return start, max(end.Sub(start), 0), ok && isDated
	}
	length, err := r.lengthOf(event, start, false)
	return start, max(length, 0), ok && err == nil
}

// dateOf reads the date with which a value starts.
func dateOf(text string) (time.Time, bool) {
	date, err := time.Parse(dateLayout, text[:min(len(text), len(dateLayout))])
	return date, err == nil
}
