package api

import (
	"errors"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/param"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// Setup adds a tool for each of `apis:`.
func Setup(b *site.Builder, env param.Env) error {
	var problems []error
	for i := range b.Config.APIs {
		entry := &b.Config.APIs[i]
		add := func(s *madoguchi.Server) error { return AddTool(s, entry, env) }
		problems = append(problems, b.Tool(entry.Place, entry.ToolOptions, add))
	}
	return errors.Join(problems...)
}
