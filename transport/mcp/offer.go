package mcp

import (
	"context"
	"encoding/base64"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// offer is a listing in MCP's words. Each list is encoded once, on first use.
type offer struct {
	*madoguchi.Listing

	options    *madoguchi.Options
	policy     *edge.Policy
	serverInfo []byte

	tools, resources, templates, prompts func() []entry
}

// entry is one element of a list.
type entry struct {
	key, category string
	access        madoguchi.Access // of seeing it listed
	encoded       []byte
	// tool is set for a tool, whose details and view are added anew for each list.
	// encoded ends with its _meta, and has no description if it has details.
	tool *madoguchi.ToolInfo
}

func (e *endpoint) currentOffer() *offer {
	listing := e.server.Listing()
	if o := e.latest.Load(); o != nil && o.Listing == listing {
		return o
	}
	o := &offer{Listing: listing, options: listing.Options(), policy: e.options.Policy}
	o.serverInfo = wire.AppendString([]byte(`{"name":`), o.options.Name)
	if o.options.Title != "" {
		o.serverInfo = wire.AppendString(append(o.serverInfo, `,"title":`...), o.options.Title)
	}
	o.serverInfo = append(wire.AppendString(append(o.serverInfo, `,"version":`...), o.options.Version), '}')
	o.tools, o.prompts = sync.OnceValue(o.encodeTools), sync.OnceValue(o.encodePrompts)
	o.resources = sync.OnceValue(func() []entry { return o.encodeResources(false) })
	o.templates = sync.OnceValue(func() []entry { return o.encodeResources(true) })
	e.latest.Store(o)
	return o
}

type described struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitzero"`
	Description string `json:"description,omitzero"`
}

type toolEntry struct {
	described

	InputSchema  jsontext.Value   `json:"inputSchema"`
	OutputSchema jsontext.Value   `json:"outputSchema,omitzero"`
	Security     []securityScheme `json:"securitySchemes,omitempty"`
	Annotations  struct {
		Title string `json:"title"`
		madoguchi.Hints
	} `json:"annotations"`
	Meta struct {
		Category string           `json:"io.github.madoguchi-mcp/category"`
		Risk     madoguchi.Risk   `json:"io.github.madoguchi-mcp/risk"`
		Security []securityScheme `json:"securitySchemes,omitempty"` // for clients that drop unknown members
	} `json:"_meta"`
}

func (o *offer) encodeTools() (entries []entry) {
	for _, tool := range o.Tools {
		t := toolEntry{described: described{tool.Name, tool.Title, tool.Description}}
		t.InputSchema, t.OutputSchema = tool.Schemas()
		t.Annotations.Title, t.Annotations.Hints = tool.Title, tool.Hints()
		t.Meta.Category, t.Meta.Risk = tool.Category, tool.Risk
		t.Security = o.securitySchemes(tool.Access)
		t.Meta.Security = t.Security
		access := tool.Access
		if slices.Contains(o.policy.ListedTools, tool.Name) {
			access = madoguchi.Access{OwnRecords: true} // anybody whom the server admits
		}
		e := entry{key: tool.Name, category: tool.Category, access: access, tool: tool}
		if tool.Details != nil {
			t.Description = ""
		}
		e.encoded = appendJSON(nil, &t)
		entries = append(entries, e)
	}
	return entries
}

type resourceEntry struct {
	described

	URI      string `json:"uri,omitzero"`
	Template string `json:"uriTemplate,omitzero"`
	MIMEType string `json:"mimeType,omitzero"`
}

func (o *offer) encodeResources(templates bool) (entries []entry) {
	for _, resource := range o.Resources {
		if resource.IsTemplate() != templates {
			continue
		}
		r := resourceEntry{described{resource.Name, resource.Title, resource.Description}, resource.URI, "", resource.MIMEType}
		if templates {
			r.URI, r.Template = "", r.URI
		}
		entries = append(entries, entry{key: resource.URI, access: resource.Access, encoded: appendJSON(nil, &r)})
	}
	return entries
}

type promptEntry struct {
	described

	Arguments []promptArgument `json:"arguments,omitempty"`
}

type promptArgument struct {
	described

	Required bool `json:"required"`
}

func (o *offer) encodePrompts() (entries []entry) {
	for _, prompt := range o.Prompts {
		p := promptEntry{described: described{prompt.Name, prompt.Title, prompt.Description}}
		for _, f := range prompt.Fields {
			p.Arguments = append(p.Arguments, promptArgument{described{f.Name, f.Title, f.Description}, !f.Optional})
		}
		entries = append(entries, entry{key: prompt.Name, access: prompt.Access, encoded: appendJSON(nil, &p)})
	}
	return entries
}

// list writes one page of the entries that the caller may see.
func (x *exchange) list(ctx context.Context, name string, entries []entry) *rpcError {
	var params struct {
		Cursor   string `json:"cursor"`
		Category string `json:"category"`
	}
	if e := x.decodeParams(&params); e != nil {
		return e
	}
	if name != "tools" {
		params.Category = ""
	}
	listed := func(e *entry) bool {
		return (params.Category == "" || e.category == params.Category) && x.offer.Allows(&x.caller, e.access)
	}
	// A cursor names the next entry, so that it holds across reloads and replicas.
	prefix := name + "\n" + params.Category + "\n"
	if params.Cursor != "" {
		wanted, err := base64.RawURLEncoding.DecodeString(params.Cursor)
		i := slices.IndexFunc(entries, func(e entry) bool { return prefix+e.key == string(wanted) && listed(&e) })
		if err != nil || i < 0 {
			return invalidParams("the cursor is unknown or belongs to another list; start again without it")
		}
		entries = entries[i:]
	}
	x.setCacheable()
	x.member(name)
	if next := x.page(ctx, entries, listed); next != nil {
		x.setString("nextCursor", base64.RawURLEncoding.EncodeToString([]byte(prefix+next.key)))
	}
	return nil
}

// page writes an array, and returns the first entry that did not fit.
func (x *exchange) page(ctx context.Context, entries []entry, listed func(*entry) bool) (next *entry) {
	x.out = append(x.out, '[')
	for i, room := 0, x.options.PageSize; i < len(entries) && next == nil; i++ {
		if e := &entries[i]; listed(e) && room > 0 {
			x.appendEntry(ctx, e)
			room--
		} else if listed(e) {
			next = e
		}
	}
	x.out = append(x.out, ']')
	return next
}

func (x *exchange) appendEntry(ctx context.Context, e *entry) {
	x.out = append(wire.AppendComma(x.out), e.encoded...)
	if e.tool == nil {
		return
	}
	if uri := x.offer.ViewURI(ctx, &x.caller, e.tool); uri != "" {
		x.out = x.out[:len(x.out)-2] // opens _meta again
		x.member("ui")
		x.out = append(wire.AppendString(append(x.out, `{"resourceUri":`...), uri), '}')
		x.setString("ui/resourceUri", uri) // the keys that older hosts read
		x.setString("openai/outputTemplate", uri)
		x.out = append(x.out, "}}"...)
	}
	if e.tool.Details != nil {
		x.out = x.out[:len(x.out)-1] // opens the object again
		x.setString("description", x.offer.Describe(ctx, &x.caller, e.tool))
		x.out = append(x.out, '}')
	}
}
