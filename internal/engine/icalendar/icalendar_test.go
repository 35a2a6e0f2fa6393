package icalendar

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
	"unicode/utf8"
)

func options() Options {
	zone := time.FixedZone("JST", 9*60*60)
	return Options{From: time.Date(2027, 3, 1, 0, 0, 0, 0, zone), To: time.Date(2027, 3, 20, 0, 0, 0, 0, zone), Zone: zone, OwnSuffix: "@own"}
}

const osaka = "BEGIN:VTIMEZONE|TZID:Osaka|BEGIN:STANDARD|DTSTART:16010101T000000|TZOFFSETFROM:+0900|TZOFFSETTO:+0900|END:STANDARD|END:VTIMEZONE|"

// file makes a calendar of events, whose lines are joined by |.
func file(events ...string) []byte {
	text := "BEGIN:VCALENDAR|VERSION:2.0|" + osaka
	for _, event := range events {
		if !strings.Contains(event, "UID:") {
			event += "|UID:one"
		}
		text += "BEGIN:VEVENT|SUMMARY:secret title|" + event + "|END:VEVENT|"
	}
	return []byte(strings.ReplaceAll(text+"END:VCALENDAR|", "|", "\r\n"))
}

func read(data []byte, o Options) string {
	busy, err := ReadBusy(data, o)
	if err != nil {
		return "error: " + err.Error()
	}
	var spans []string
	for _, b := range busy {
		spans = append(spans, b.From.In(o.Zone).Format("2 15:04-")+b.To.In(o.Zone).Format("2 15:04"))
	}
	slices.Sort(spans)
	return strings.Join(spans, ", ")
}

func TestWhatIsBusy(t *testing.T) {
	const (
		hour   = "DTSTART;TZID=Asia/Tokyo:20270302T100000|DTEND;TZID=Asia/Tokyo:20270302T110000"
		weekly = hour + "|RRULE:FREQ=WEEKLY"
		first  = "2 10:00-2 11:00"
	)
	for name, c := range map[string]struct{ events, want string }{
		"UTC":                    {"DTSTART:20270302T010000Z|DTEND:20270302T020000Z", first},
		"no zone is the shop's":  {"DTSTART:20270302T100000|DTEND:20270302T110000", first},
		"Outlook's zone":         {`DTSTART;TZID="Tokyo Standard Time":20270302T100000|DURATION:PT1H`, first},
		"the file's own zone":    {"DTSTART;TZID=Osaka:20270302T100000|DURATION:PT60M", first},
		"days and hours":         {"DTSTART:20270302T100000|DURATION:P1DT2H30M", "2 10:00-3 12:30"},
		"no end":                 {"DTSTART:20270302T100000", "2 10:00-2 10:01"},
		"a date excludes DTEND":  {"DTSTART;VALUE=DATE:20270302|DTEND;VALUE=DATE:20270304", "2 00:00-4 00:00"},
		"a free day blocks":      {"DTSTART;VALUE=DATE:20270302|TRANSP:TRANSPARENT", "2 00:00-3 00:00"},
		"a free hour does not":   {hour + "|TRANSP:TRANSPARENT", ""},
		"cancelled":              {weekly + "|STATUS:CANCELLED", ""},
		"our own":                {hour + "|UID:R-1@own", ""},
		"begun before the span":  {"DTSTART:20270201T100000|DTEND:20270302T110000", "1 10:00-2 11:00"},
		"a rule of years ago":    {"DTSTART:20100302T100000|DURATION:PT1H|RRULE:FREQ=YEARLY", first},
		"UNTIL includes its day": {weekly + ";UNTIL=20270309", first + ", 9 10:00-9 11:00"},
		"EXDATE is an instant":   {weekly + "|EXDATE:20270309T010000Z,20270316T010000Z", first},
		"EXDATE as a date":       {weekly + ";COUNT=2|EXDATE;VALUE=DATE:20270309", first},
		"RDATE":                  {hour + "|RDATE;VALUE=PERIOD:20270303T010000Z/PT2H", first + ", 3 10:00-3 12:00"},
		"a rule keeps its zone": {
			"DTSTART;TZID=America/New_York:20270308T090000|DURATION:PT1H|RRULE:FREQ=WEEKLY;BYDAY=MO", "15 22:00-15 23:00, 8 23:00-9 00:00",
		},
		"one is moved, one dropped": {
			"RECURRENCE-ID:20270309T010000Z|DTSTART:20270309T150000|DURATION:PT1H & " + weekly +
				" & RECURRENCE-ID:20270316T010000Z|DTSTART:20270316T010000Z|STATUS:CANCELLED", first + ", 9 15:00-9 16:00",
		},
	} {
		if got := read(file(strings.Split(c.events, " & ")...), options()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	skipping := options()
	skipping.SkipFreeDays = true
	if got := read(file("DTSTART;VALUE=DATE:20270302|TRANSP:TRANSPARENT"), skipping); got != "" {
		t.Errorf("a free day was not skipped: %s", got)
	}
}

func TestWhatCannotBeReadIsNotFree(t *testing.T) {
	const start = "DTSTART:20270302T100000|"
	for _, data := range [][]byte{
		nil, []byte("<html>"), bytes.TrimSuffix(file(start+"DURATION:PT1H"), []byte("END:VCALENDAR\r\n")),
		file(start + "RRULE:FREQ=SOMETIMES"), file(start + "RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=1"), file(start + "DURATION:P1Y"),
		file("DTSTART:20200302T100000|RRULE:FREQ=SECONDLY"), file("DTSTART;TZID=Nowhere:20270302T100000"), file("DTSTART:soon"),
		file("DTSTART:20261202T100000|RRULE:FREQ=MONTHLY;BYDAY=53MO"),
	} {
		if got := read(data, options()); !strings.HasPrefix(got, "error") || strings.Contains(got, "secret") {
			t.Errorf("%s\ngave %.200q", data, got)
		}
	}
}

func TestWhatCannotBeReadMattersOnlyWithinReach(t *testing.T) {
	const (
		old    = "DTSTART;TZID=Nowhere:20190302T100000|"
		series = "DTSTART:20190302T100000|RRULE:FREQ=WEEKLY"
		later  = " & RECURRENCE-ID;RANGE=THISANDFUTURE:20190309T100000|DTSTART:20190310T100000"
	)
	for events, matters := range map[string]bool{
		old + "DURATION:PT1H":                                      false,
		old + "RRULE:FREQ=WEEKLY;COUNT=10":                         false,
		old + "RRULE:FREQ=SOMETIMES;UNTIL=20200101T000000Z":        false,
		old + "RRULE:FREQ=WEEKLY|TRANSP:TRANSPARENT":               false,
		"DTSTART;TZID=Nowhere:20300302T100000|RRULE:FREQ=DAILY":    false,
		series + ";UNTIL=20200101" + later:                         false,
		series + later:                                             true,
		old + "RRULE:FREQ=WEEKLY":                                  true,
		old + "RRULE:FREQ=WEEKLY;COUNT=1000":                       true,
		old + "RRULE:FREQ=SOMETIMES":                               true,
		old + "DTEND;TZID=Nowhere:20280302T100000":                 true,
		old + "RDATE:20270303T010000Z":                             true,
		"DTSTART;TZID=Nowhere:20270228T230000|DURATION:PT1H|UID:x": true,
	} {
		got := read(file(append(strings.Split(events, " & "), "UID:good|DTSTART:20270302T100000|DURATION:PT1H")...), options())
		if strings.HasPrefix(got, "error") != matters || !matters && got != "2 10:00-2 11:00" {
			t.Errorf("%s: got %q", events, got)
		}
	}
}

func TestWrite(t *testing.T) {
	o := options()
	var out bytes.Buffer
	event := Event{UID: "R-1@other", Sequence: 2, Changed: o.From, From: o.From, To: o.From.Add(time.Hour),
		Summary: "a,b;c\\d\r\nEND:VEVENT", Description: strings.Repeat("予約", 60)}
	if err := Write(&out, "店", []Event{event}); err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(out.String(), "\r\n") {
		if len(line) > 75 || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
			t.Errorf("bad line %q", line)
		}
	}
	for _, want := range []string{`SUMMARY:a\,b\;c\\d\nEND:VEVENT`, "SEQUENCE:2", "DTSTAMP:20270228T150000Z", "UID:R-1@other"} {
		if !strings.Contains(out.String(), want+"\r\n") {
			t.Errorf("no %s in\n%s", want, &out)
		}
	}
	if got := read(out.Bytes(), o); got != "1 00:00-1 01:00" {
		t.Errorf("it reads back as %q", got)
	}
}

func FuzzReadBusy(f *testing.F) {
	f.Add(file("DTSTART;TZID=Osaka:20270302T100000|DURATION:P1DT2H|RRULE:FREQ=WEEKLY;BYDAY=MO,TU|EXDATE:20270309T010000Z|RDATE:20270303T010000Z"))
	f.Fuzz(func(t *testing.T, data []byte) {
		o := options()
		busy, _ := ReadBusy(data, o)
		for _, b := range busy {
			if !b.To.After(o.From) || !b.From.Before(o.To) {
				t.Errorf("%v is outside the span", b)
			}
		}
	})
}
