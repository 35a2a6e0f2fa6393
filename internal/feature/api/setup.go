package api

import (
	"errors"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// Setup adds a tool for each of `apis:`.
func Setup(b *site.Builder, calendars calendar.Set) error {
	env := field.Env{Language: b.Config.Language, Calendars: calendars}
	var problems []error
	for i := range b.Config.APIs {
		entry := &b.Config.APIs[i]
		add := func(s *madoguchi.Server) error { return AddTool(s, entry, env) }
		problems = append(problems, b.Tool(entry.Place, entry.ToolOptions, add))
	}
	return errors.Join(problems...)
}
