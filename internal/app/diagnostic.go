package app

import (
	"context"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/diagnostic"
)

func (s *Site) addDiagnostic(context.Context) error {
	if !slices.Contains(s.Config.Toolsets, "diagnostic") {
		return nil
	}
	return diagnostic.Add(s.server, diagnostic.Options{
		Language: s.Config.Language,
		Examine:  s.Health,
		StateDir: func() (string, error) { return s.Config.MakeStateDir() },
		Listing:  func() *madoguchi.Listing { return s.app.live.Listing() },
	})
}
