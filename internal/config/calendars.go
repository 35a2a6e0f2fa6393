package config

import "github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"

// Calendar is the days on which a business is closed.
type Calendar struct {
	Place
	ClosedWeekdays []string `yaml:"closed_weekdays" doc:"Such as wed, 水曜, 2nd tue, 第2・第4火曜 or 月曜（祝日の場合は翌日休）. Weekends are open unless listed."`
	ClosedDates    []string `yaml:"closed_dates" doc:"Such as 2027-08-13, 12-31 for every year, or the range 12-29..01-03."`
	OpenDates      []string `yaml:"open_dates" doc:"Days that are open whatever else applies, written like closed_dates."`
	OpenOnHolidays bool     `yaml:"open_on_holidays" doc:"Count national holidays as business days."`
	SpecialHours   Hours    `yaml:"special_hours" doc:"Hours on some dates, such as 12-30: 10:00-15:00. They win over all else."`
}

// Build returns the calendar, working from the given holidays.
func (c *Calendar) Build(holidays calendar.Holidays) (*calendar.Calendar, error) {
	built, err := calendar.New(calendar.Definition{
		ClosedWeekdays: c.ClosedWeekdays,
		ClosedDates:    c.ClosedDates,
		OpenDates:      c.OpenDates,
		OpenOnHolidays: c.OpenOnHolidays,
		SpecialHours:   c.SpecialHours,
	}, holidays)
	return built, c.Explain(err)
}

func (c *Calendar) validate(*Config) error {
	if calendar.BuiltIn(calendar.Holidays{})[c.Key] != nil {
		return c.Errorf("%q is a built-in calendar; choose another name", "%q は組み込みのカレンダーです。別の名前を付けてください", c.Key)
	}
	_, err := c.Build(calendar.Holidays{})
	return err
}
