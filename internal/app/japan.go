package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/holidayfile"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/japan"
)

func (s *Site) addJapan(context.Context) (err error) {
	if s.Config.Holidays != "" {
		if s.holidays, err = s.readHolidays(string(s.Config.Holidays)); err != nil {
			return s.Config.At("holidays").Explain(err)
		}
	}
	s.calendars = calendar.BuiltIn(s.holidays)
	for _, entry := range s.Config.Calendars {
		if s.calendars[entry.Key], err = entry.Build(s.holidays); err != nil {
			return err
		}
	}
	if !slices.Contains(s.Config.Toolsets, "japan") {
		return nil
	}
	return japan.Add(s.server, japan.Options{Language: s.Config.Language, Calendars: s.calendars, Now: time.Now})
}

func (s *Site) readHolidays(path string) (calendar.Holidays, error) {
	s.watch(path)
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
