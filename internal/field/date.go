package field

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func dateType() Type {
	return Type{
		Name: "date", JSON: madoguchi.String, Keys: []string{"future", "calendar", "max"}, Varies: true,
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.MinLength, arg.MaxLength = 1, 60
			arg.Format, arg.Normalize, arg.Check = "date", infallible(cleanDate), f.checkDate
			return f.dateFormat()
		},
		resolve: func(_ context.Context, f *Field, argument any) (Value, error) {
			day, err := f.day(textOf(argument), today())
			if err != nil {
				return Value{}, madoguchi.Errorf(madoguchi.Invalid, "%s", f.translate(err))
			}
			return Value{Text: day.String()}, nil
		},
		cell: func(value string) (string, bool) { return value, true },
	}
}

// businessDays returns the field's calendar, or nil if any day will do.
func (f *Field) businessDays() *calendar.Calendar {
	if f.Calendar == "" && f.Future {
		return f.env.ShopDays
	}
	return f.env.Calendars[f.Calendar]
}

// cleanDate leaves "tomorrow" and its like as they are, since a token is bound to
// the cleaned argument and must outlast midnight.
func cleanDate(text string) string {
	if day, err := date.Parse(text); err == nil {
		return day.String()
	}
	return oneLine(text)
}

func (f *Field) dateFormat() string {
	days := f.businessDays()
	hint := "A date, as YYYY-MM-DD."
	if f.Future {
		hint += " It must be after today in Japan."
	}
	if days != nil && days.ClosedDays().EN != "" {
		hint += " Closed: " + days.ClosedDays().EN + "."
	}
	return hint
}

func (f *Field) checkDate(_ context.Context, text string) error {
	_, err := f.day(text, today())
	return f.translate(err)
}

// day reads a date, and holds it to the field's rules.
func (f *Field) day(text string, today date.Date) (date.Date, error) {
	days := f.businessDays()
	parse := date.ParseOn
	if f.Future {
		parse = date.ParseAhead
	}
	day, err := parse(text, today)
	switch {
	case err != nil:
		return 0, err
	case f.Future && day <= today:
		first := today + 1
		if days != nil {
			if first, err = days.NextOpen(first); err != nil {
				return 0, err
			}
		}
		return 0, bilingual.Error("Please choose a later day. The earliest is %s.", "%s 以降の日付を選んでください。", first.Text())
	case f.Max != nil && float64(day-today) > *f.Max:
		last := today + date.Date(*f.Max)
		return 0, bilingual.Error("Please choose an earlier day. The latest is %s.", "%s までの日付を選んでください。", last.Text())
	case days != nil && !days.IsOpen(day):
		return 0, f.closedOn(day)
	}
	return day, nil
}

func (f *Field) closedOn(day date.Date) error {
	days := f.businessDays()
	next, err := days.NextOpen(day)
	if err != nil {
		return err
	}
	if f.Personal { // the next open day would give the date away
		return bilingual.Error("Sorry, we are closed that day. Please choose another. Closed: %s.",
			"申し訳ありませんが、その日は休業日です。別の日を選んでください。休業日: %s", days.ClosedDays())
	}
	return bilingual.Error("Sorry, we are closed that day. The next open day is %s. Closed: %s.",
		"申し訳ありませんが、その日は休業日です。次の営業日は %s です。休業日: %s", next.Text(), days.ClosedDays())
}
