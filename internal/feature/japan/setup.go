package japan

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/holidayfile"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// Setup adds the toolset if the config asks for it. It returns the calendars in
// any case, since other features count days by them.
func Setup(b *site.Builder) (_ calendar.Set, err error) {
	var holidays calendar.Holidays
	if b.Config.Holidays != "" {
		if holidays, err = readHolidays(b, string(b.Config.Holidays)); err != nil {
			return nil, b.Config.At("holidays").Explain(err)
		}
	}
	calendars := calendar.BuiltIn(holidays)
	for _, entry := range b.Config.Calendars {
		if calendars[entry.Key], err = entry.Build(holidays); err != nil {
			return nil, err
		}
	}
	if b.HasToolset("japan", "diagnostic") || len(b.Config.Forms) > 0 {
		b.Health(func(_ context.Context, r *check.Report) { r.Holidays(holidays.AnnouncedThrough(), time.Now()) })
	}
	if !b.HasToolset("japan") {
		return calendars, nil
	}
	b.Pages(func(views pages.Views) {
		views.Categories["japan"] = pages.View{
			Icon: "calculator", Measures: []string{"years_months_days", "weeks_and_days"},
			Prose: []string{"rule", "note", "notes"},
		}
	})
	return calendars, Add(b.Server, Options{Language: b.Config.Language, Calendars: calendars, Rates: b.Config.TaxSchedule(), Now: time.Now})
}

func readHolidays(b *site.Builder, path string) (calendar.Holidays, error) {
	b.Watch(path)
	data, err := os.ReadFile(path)
	if err != nil {
		return calendar.Holidays{}, err
	}
	file, err := table.Open(filepath.Base(path), data, table.Options{})
	if err != nil {
		return calendar.Holidays{}, err
	}
	return holidayfile.Read(file)
}
