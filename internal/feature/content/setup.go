package content

import (
	"context"
	"errors"

	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// Setup adds `resources:` and `prompts:`. It comes after every feature that has
// private files. complete returns what completes a name from the named catalog.
func Setup(b *site.Builder, complete func(catalog string) func(context.Context, string) ([]string, error)) error {
	options := Options{
		Language: b.Config.Language,
		Private:  b.Added.PrivatePaths,
		Guarded:  b.Config.GuardedPaths(),
		Watch:    b.Watch,
		Lazy:     b.Mode == site.CGI,
		Complete: complete,
	}
	var problems []error
	for i := range b.Config.Resources {
		problems = append(problems, AddResource(b.Server, &b.Config.Resources[i], options))
	}
	for i := range b.Config.Prompts {
		problems = append(problems, AddPrompt(b.Server, &b.Config.Prompts[i], options))
	}
	return errors.Join(problems...)
}
