// Package icalendar reads when a calendar's owner is busy, and writes events.
//
// Libraries parse and write the format and expand recurrence rules. This package
// decides what counts as busy, and holds each time to the right zone.
package icalendar

import (
	"io"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
)

// MediaType is that of what Write writes.
const MediaType = "text/calendar; charset=utf-8"

// An Event is one entry of a calendar.
type Event struct {
	UID      string // the same for as long as the event exists
	Sequence int    // rises with each change
	Changed  time.Time
	From, To time.Time

	Summary, Description, Location string
	Tentative, Cancelled           bool
}

// Write writes a calendar. Its times are in UTC, so it needs no zone.
func Write(w io.Writer, name string, events []Event) error {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace // the library escapes only \n
	calendar := ics.NewCalendarFor("madoguchi")
	calendar.SetMethod(ics.MethodPublish)
	if name != "" {
		calendar.SetXWRCalName(text(name))
	}
	for _, e := range events {
		event := calendar.AddEvent(e.UID)
		event.SetSequence(e.Sequence)
		event.SetDtStampTime(e.Changed)
		event.SetStartAt(e.From)
		event.SetEndAt(e.To)
		event.SetSummary(text(e.Summary))
		event.SetDescription(text(e.Description))
		if e.Location != "" {
			event.SetLocation(text(e.Location))
		}
		switch {
		case e.Cancelled:
			event.SetStatus(ics.ObjectStatusCancelled)
		case e.Tentative:
			event.SetStatus(ics.ObjectStatusTentative)
		default:
			event.SetStatus(ics.ObjectStatusConfirmed)
		}
	}
	return calendar.SerializeTo(w, ics.WithNewLineWindows)
}
