package madoguchi

import (
	"context"
	"strings"
)

const maxPrefixLength = 1000

// complete offers values for one argument of a prompt or resource template:
// what its Complete returns, or else the choices that start with the prefix.
func (c *call) complete(ctx context.Context) error {
	fields, access, found := c.completable()
	if !found {
		return c.missing(ctx, UnknownName, "There is no prompt or resource template %q.", "プロンプトまたはリソーステンプレート %q はありません。")
	}
	if err := c.admit(ctx, access); err != nil {
		return err
	}
	i := indexOfField(fields, c.request.Completing)
	if i < 0 || len(c.request.Prefix) > maxPrefixLength {
		return nil
	}
	if fields[i].Complete != nil {
		return c.watch(ctx, func(ctx context.Context, c *call) (err error) {
			c.result.Completions, err = fields[i].Complete(ctx, c.request.Prefix)
			return err
		})
	}
	for _, choice := range fields[i].Enum {
		if strings.HasPrefix(foldChoice(choice), foldChoice(c.request.Prefix)) {
			c.result.Completions = append(c.result.Completions, choice)
		}
	}
	return nil
}

func (c *call) completable() (fields []Field, access Access, found bool) {
	if c.request.Kind == CompleteResource {
		for _, resource := range c.listing.Resources {
			if resource.URI == c.request.Name {
				return resource.Fields, resource.Access, true
			}
		}
	} else if prompt := findPrompt(c.listing.Prompts, c.request.Name); prompt != nil {
		return prompt.Fields, prompt.Access, true
	}
	return nil, Access{}, false
}
