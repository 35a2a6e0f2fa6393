package icalendar

import (
	"slices"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const (
	dateLayout = "20060102"
	timeLayout = "20060102T150405"
	day        = 24 * time.Hour
)

func errBadTime() error {
	return bilingual.Error("a time is not valid", "日時が正しくありません")
}

// timeOf reads one value of a property. The library's own getters would read a
// date, or a time without a zone, in the zone of the host.
func (r *reader) timeOf(property *ics.IANAProperty, text string) (t time.Time, isDate bool, err error) {
	text, isUTC := strings.CutSuffix(strings.ToUpper(strings.TrimSpace(text)), "Z")
	layout, zone := timeLayout, r.Zone
	switch names := property.ICalParameters["TZID"]; {
	case len(text) == len(dateLayout):
		layout = dateLayout
	case isUTC:
		zone = time.UTC
	case len(names) > 0:
		if zone = r.zoneNamed(strings.Join(names, ",")); zone == nil {
			return t, false, bilingual.Error("its time zone %.60q is unknown", "タイムゾーン %.60q が不明です", names[0])
		}
	}
	if t, err = time.ParseInLocation(layout, text, zone); err != nil {
		return t, false, errBadTime()
	}
	return t, layout == dateLayout, nil
}

// zoneNamed returns a zone by its IANA name, by its name in Windows, or as the
// file defines it. It returns nil for any other.
func (r *reader) zoneNamed(name string) *time.Location {
	zone, known := r.zones[name]
	if known {
		return zone
	}
	if zone = ics.WindowsTimezoneToIANA(name); zone == nil && name != "Local" {
		zone, _ = time.LoadLocation(name)
	}
	if zone == nil {
		zone = r.fixedZone(name)
	}
	r.zones[name] = zone
	return zone
}

// fixedZone returns a zone that the file defines with one offset all year, or nil.
func (r *reader) fixedZone(name string) *time.Location {
	var offsets []string
	for _, definition := range r.calendar.Timezones() {
		if id := definition.GetProperty(ics.ComponentPropertyTzid); id == nil || id.Value != name {
			continue
		}
		for _, season := range definition.Components {
			for _, property := range season.UnknownPropertiesIANAProperties() {
				if property.IANAToken == string(ics.PropertyTzoffsetto) {
					offsets = append(offsets, property.Value)
				}
			}
		}
	}
	if offsets = slices.Compact(offsets); len(offsets) != 1 {
		return nil
	}
	t, err := time.Parse("-0700", offsets[0])
	if err != nil {
		return nil
	}
	_, offset := t.Zone()
	return time.FixedZone(name, offset)
}

// lengthOf returns how long an event lasts. One with no end takes its day, or its minute.
func (r *reader) lengthOf(event *ics.VEvent, start time.Time, allDay bool) (length time.Duration, err error) {
	for _, name := range []ics.ComponentProperty{ics.ComponentPropertyDuration, ics.ComponentPropertyDtEnd} {
		if property := event.GetProperty(name); property != nil {
			length, err = r.lengthUntil(property, start, property.Value)
		}
	}
	if allDay {
		return max(length, day), err
	}
	return max(length, time.Minute), err
}

// lengthUntil reads an end, or a duration such as P1W or P1DT2H30M.
func (r *reader) lengthUntil(property *ics.IANAProperty, start time.Time, text string) (time.Duration, error) {
	duration, isDuration := strings.CutPrefix(strings.ToUpper(strings.TrimLeft(text, "+ ")), "P")
	if !isDuration {
		end, _, err := r.timeOf(property, text)
		return end.Sub(start), err
	}
	days, clock, _ := strings.Cut(duration, "T")
	length, err := time.ParseDuration("0s" + strings.ToLower(clock))
	if err == nil && days != "" {
		unit := map[byte]time.Duration{'D': day, 'W': 7 * day}[days[len(days)-1]]
		count, countErr := strconv.ParseUint(days[:len(days)-1], 10, 13)
		if countErr != nil || unit == 0 {
			return 0, errBadTime()
		}
		length += time.Duration(count) * unit //nolint:gosec // it has 13 bits
	}
	if err != nil {
		return 0, errBadTime()
	}
	return length, nil
}
