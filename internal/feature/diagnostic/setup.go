package diagnostic

import "github.com/madoguchi-mcp/madoguchi/internal/site"

// Setup adds the toolset if the config asks for it.
func Setup(b *site.Builder) error {
	if !b.HasToolset("diagnostic") {
		return nil
	}
	return Add(b.Server, Options{
		Language: b.Config.Language,
		Examine:  b.Examine,
		StateDir: func() (string, error) { return b.Config.MakeStateDir() },
		Listing:  b.Live.Listing,
	})
}
