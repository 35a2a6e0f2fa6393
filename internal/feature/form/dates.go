package form

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// cleanDate leaves "tomorrow" and its like as they are, since a token is bound to
// the cleaned argument and must outlast midnight.
func cleanDate(text string) string {
	if day, err := date.Parse(text); err == nil {
		return day.String()
	}
	return fold(text)
}

func (f *field) dateHint() string {
	hint := "A date, as YYYY-MM-DD."
	if f.Future {
		hint += " It must be after today in Japan."
	}
	if f.calendar != nil && f.calendar.ClosedDays().EN != "" {
		hint += " Closed: " + f.calendar.ClosedDays().EN + "."
	}
	return hint
}

func (f *field) checkDate(_ context.Context, text string) error {
	_, err := f.day(text, date.Today(time.Now()))
	return f.translate(err)
}

// day reads a date, and holds it to the field's rules.
func (f *field) day(text string, today date.Date) (date.Date, error) {
	day, err := date.ParseOn(text, today)
	if err != nil && f.Future {
		if next, ok := nextOccurrence(text, today); ok {
			day, err = next, nil
		}
	}
	switch {
	case err != nil:
		return 0, err
	case f.Future && day <= today:
		first := today + 1
		if f.calendar != nil {
			if first, err = f.calendar.NextOpen(first); err != nil {
				return 0, err
			}
		}
		return 0, bilingual.Error("Please choose a later day. The earliest is %s.", "%s 以降の日付を選んでください。", first.Text())
	case f.calendar != nil && !f.calendar.IsOpen(day):
		return 0, f.closedOn(day)
	}
	return day, nil
}

func (f *field) closedOn(day date.Date) error {
	next, err := f.calendar.NextOpen(day)
	if err != nil {
		return err
	}
	if f.Personal { // the next open day would give the date away
		return bilingual.Error("Sorry, we are closed that day. Please choose another. Closed: %s.",
			"申し訳ありませんが、その日は休業日です。別の日を選んでください。休業日: %s", f.calendar.ClosedDays())
	}
	return bilingual.Error("Sorry, we are closed that day. The next open day is %s. Closed: %s.",
		"申し訳ありませんが、その日は休業日です。次の営業日は %s です。休業日: %s", next.Text(), f.calendar.ClosedDays())
}

// nextOccurrence reads a month and day, such as 1月15日 or 1/15, as the first such
// day from today on.
func nextOccurrence(text string, today date.Date) (date.Date, bool) {
	for _, year := range []int{today.Year(), today.Year() + 1} {
		dated := text + ", " + strconv.Itoa(year)
		if strings.Contains(text, "月") && !strings.Contains(text, "/") {
			dated = strconv.Itoa(year) + "年" + text
		} else if strings.Contains(text, "/") {
			dated = strconv.Itoa(year) + "/" + text
		}
		if day, err := date.Parse(dated); err == nil && day >= today {
			return day, true
		}
	}
	return 0, false
}
