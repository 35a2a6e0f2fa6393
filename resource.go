package madoguchi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/yosida95/uritemplate/v3"
)

const maxURILength = 4096

// Resource declares something that a client can read.
type Resource struct {
	URI         string // or an RFC 6570 template, such as shop://items/{id}
	Name        string // default URI
	Title       string
	Description string
	MIMEType    string
	Access      Access
	// Fields describe a template's variables, to check or complete them. By
	// default each is any string.
	Fields []Field
}

// ResourceInfo is a resource as it is offered. It is read-only.
type ResourceInfo struct {
	Resource

	template *uritemplate.Template
	read     func(context.Context, Args) (ResourceContents, error)
}

// IsTemplate reports whether URI stands for many resources.
func (r *ResourceInfo) IsTemplate() bool { return r.template != nil }

// AddResource adds a resource or a template, whose variables read gets as
// arguments. The contents' URI and MIMEType default to the resource's.
func (s *Server) AddResource(resource Resource, read func(context.Context, Args) (ResourceContents, error)) error {
	info := &ResourceInfo{Resource: resource, read: read}
	if err := info.compile(); err != nil {
		return fmt.Errorf("resource %q: %w", resource.URI, err)
	}
	return s.change(Change{Resources: true}, func(d *declarations) error {
		if slices.ContainsFunc(d.resources, func(r *ResourceInfo) bool { return r.URI == resource.URI }) {
			return fmt.Errorf("there is already a resource %q", resource.URI)
		}
		d.resources = append(d.resources, info)
		return nil
	})
}

// ResourceChanged tells subscribed clients to read a resource again, or every
// resource if uri is empty.
func (s *Server) ResourceChanged(uri string) { s.announce(Change{URI: uri, Reloaded: uri == ""}) }

// Touches reports whether the resource at uri may have new contents.
func (c Change) Touches(uri string) bool {
	return c.Reloaded || c.URI != "" && escapeBeyondASCII(c.URI) == escapeBeyondASCII(uri)
}

// Resource returns the resource or template that serves uri, or nil.
func (l *Listing) Resource(uri string) *ResourceInfo {
	resource, _ := l.findResource(uri)
	return resource
}

func (r *ResourceInfo) compile() (err error) {
	if scheme, _, ok := strings.Cut(r.URI, ":"); !ok || !madeOf(scheme, "+.-") {
		return fmt.Errorf("a URI starts with a scheme, as in shop://%s", r.URI)
	}
	r.Name = cmp.Or(r.Name, r.URI)
	if strings.Contains(r.URI, "{") {
		if r.template, err = uritemplate.New(escapeBeyondASCII(r.URI)); err != nil {
			return err
		}
		for _, name := range r.template.Varnames() {
			if indexOfField(r.Fields, name) < 0 {
				r.Fields = append(slices.Clip(r.Fields), Field{Name: name, Optional: true})
			}
		}
	}
	r.Fields, err = compileFields(r.Fields)
	return err
}

// escapeBeyondASCII gives one spelling to a URI that a client may send with
// its Japanese escaped or not.
func escapeBeyondASCII(uri string) string {
	var escaped strings.Builder
	for _, b := range []byte(uri) {
		if b >= utf8.RuneSelf || b == ' ' {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// findResource prefers an exact URI to a template, and that to a tool's view. It
// returns a template's variables as a JSON object.
func (l *Listing) findResource(uri string) (*ResourceInfo, []byte) {
	if len(uri) > maxURILength {
		return nil, nil
	}
	uri = escapeBeyondASCII(uri)
	for _, r := range l.Resources {
		if !r.IsTemplate() && escapeBeyondASCII(r.URI) == uri {
			return r, nil
		}
	}
	for _, r := range l.Resources {
		if !r.IsTemplate() {
			continue
		}
		if values := r.template.Match(uri); values != nil {
			variables := map[string]string{}
			for name, value := range values {
				variables[name] = strings.Join(value.V, ",")
			}
			if arguments, err := json.Marshal(variables); err == nil {
				return r, arguments
			}
		}
	}
	return l.findView(uri), nil
}

func (c *call) readResource(ctx context.Context) error {
	resource, variables := c.listing.findResource(c.request.Name)
	if resource == nil {
		return c.missing(ctx, NotFound, "There is no resource %q.", "リソース %q はありません。")
	}
	return c.runHandler(ctx, resource.Access, resource.Fields, variables, func(ctx context.Context, c *call) error {
		contents, err := resource.read(ctx, c.args)
		contents.URI = cmp.Or(contents.URI, c.request.Name)
		contents.MIMEType = cmp.Or(contents.MIMEType, resource.MIMEType)
		c.result.Resource = &contents
		return err
	})
}

// runHandler does for a resource or a prompt what callTool does for a tool.
func (c *call) runHandler(ctx context.Context, access Access, fields []Field, arguments []byte, handle stage) error {
	c.logging = LogNames
	if err := c.admit(ctx, access); err != nil {
		return err
	}
	if err := c.decode(ctx, fields, arguments); err != nil {
		return err
	}
	return c.watch(ctx, func(ctx context.Context, c *call) error {
		if err := c.openInput(ctx); err != nil {
			return err
		}
		if err := c.validate(ctx, nil); err != nil {
			return err
		}
		return handle(ctx, c)
	})
}
