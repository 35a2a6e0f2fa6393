package diagnostic

import (
	"cmp"
	"context"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

type capabilities struct {
	Name      string    `json:"name"`
	Version   string    `json:"version"`
	Language  string    `json:"language" jsonschema:"Of messages."`
	ToolCount int       `json:"tool_count"`
	Toolsets  []toolset `json:"toolsets"`
	Resources int       `json:"resource_count"`
	Prompts   int       `json:"prompt_count"`
	RiskModel int       `json:"risk_model_version"`
	Timeout   int       `json:"timeout_seconds" jsonschema:"How long a call may usually take."`
	Rate      *rate     `json:"rate_limit,omitzero" jsonschema:"This caller's. Left out if there is none."`
}

type toolset struct {
	Name  string `json:"name"`
	Tools []tool `json:"tools"`
}

type tool struct {
	Name string         `json:"name"`
	Risk madoguchi.Risk `json:"risk" enum:"read,write,confirm"`
	Job  bool           `json:"may_be_job,omitzero"`
}

type rate struct {
	Calls   int `json:"calls"`
	Seconds int `json:"per_seconds"`
}

// capabilities tells only of what the caller could list.
func (o Options) capabilities(ctx context.Context, _ struct{}) (capabilities, error) {
	listing, caller := o.Listing(), madoguchi.CallerOf(ctx)
	options := listing.Options()
	c := capabilities{
		Name: options.Name, Version: options.Version, Language: string(cmp.Or(options.Language, madoguchi.English)),
		RiskModel: mcp.RiskModelVersion, Timeout: int(options.Timeout.Seconds()),
	}
	if !options.Limits.Off && !caller.Local {
		_, allowance := options.Limits.Allowance(&caller)
		c.Rate = &rate{allowance.Calls, int(allowance.Per.Seconds())}
	}
	for _, t := range listing.Tools {
		if listing.Allows(&caller, t.Access) {
			c.add(t)
		}
	}
	for _, resource := range listing.Resources {
		if listing.Allows(&caller, resource.Access) {
			c.Resources++
		}
	}
	for _, prompt := range listing.Prompts {
		if listing.Allows(&caller, prompt.Access) {
			c.Prompts++
		}
	}
	return c, nil
}

func (c *capabilities) add(t *madoguchi.ToolInfo) {
	i := slices.IndexFunc(c.Toolsets, func(set toolset) bool { return set.Name == t.Toolset })
	if i < 0 {
		i, c.Toolsets = len(c.Toolsets), append(c.Toolsets, toolset{Name: t.Toolset})
	}
	c.Toolsets[i].Tools = append(c.Toolsets[i].Tools, tool{t.Name, t.Risk, t.Long || t.SometimesLong})
	c.ToolCount++
}
