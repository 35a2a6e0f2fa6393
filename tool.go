package madoguchi

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Risk says what a tool may do. Its annotations follow from that.
type Risk string

// The risks, in rising order.
const (
	Read    Risk = "read"    // changes nothing
	Write   Risk = "write"   // changes something at once
	Confirm Risk = "confirm" // shows a preview first, then acts once
)

// Tool declares a tool. Only Name is required.
type Tool struct {
	Name        string // ASCII letters, digits, _ and -
	Title       string // default: the name, in words
	Description string // tells a model when to use the tool
	Category    string // filters tools/list; default "general"
	Toolset     string // groups the server's tool counts; default Category

	Risk        Risk // default Read
	Creates     bool // a Read tool that leaves a result behind, such as a file; it is not called read-only
	Destructive bool // may overwrite or delete
	Idempotent  bool // a repeat changes nothing more; implied by Read
	OpenWorld   bool // reaches systems outside this server

	Access  Access        // default public
	Log     Logging       // default LogValues
	Timeout time.Duration // default Options.Timeout, or 15 minutes as a job

	// Inline promises that the handler only computes, in a short and bounded
	// time: it waits for no file, network, lock or person. It then runs on the
	// goroutine that read the request, which is faster. Nothing can cut it short,
	// and on stdio no other request is read meanwhile. Inline has no effect on a
	// tool that writes or may become a job.
	Inline bool

	// Details returns what follows Description in a list of tools, such as the
	// columns of a table that changes. It runs at each listing for a caller who
	// may use the tool, never for a call, and must return when its context ends.
	Details func(context.Context) string
	// View returns the page that hosts with MCP Apps show beside a result. It runs
	// when Details would, and when a host fetches the page.
	View func(context.Context) View

	// Fields are the arguments of a dynamic tool. For a typed tool they are
	// derived, unless set to an edited result of FieldsOf.
	Fields []Field
	// Output replaces the result's members as derived from its Go type.
	Output []Field
	// InputSchema replaces Fields by a JSON Schema from elsewhere. It is slower,
	// takes no loose spellings, and cannot go with Confirm.
	InputSchema jsontext.Value

	// Preview runs before the handler, whatever the risk, and must change
	// nothing. The handler gets its result from [PreviewOf]. Without it, a
	// Confirm tool's preview lists the arguments.
	Preview func(context.Context, Args) (Preview, error)
	// ConfirmByLink gives an assistant only a link, on which a person confirms.
	ConfirmByLink bool
	// Transactional says that the handler writes only through the transaction
	// that the Ledger puts in its context. See [Use].
	Transactional bool

	// Long makes every call a [Job]: the caller gets an id at once, and fetches
	// the result later. SometimesLong leaves the choice to [Background].
	Long, SometimesLong bool
}

// AddTool adds a tool. It is the way that most tools should be added; see
// [AddDynamicTool] for one whose arguments are known only at run time.
//
// In is a struct or a pointer to one, and gives the input schema; see [FieldsOf].
// Before the handler runs, the caller has been authorised and counted, the
// arguments have been checked and their defaults filled in, and the person has
// agreed if the risk is [Confirm]. The handler may run for many calls at once.
//
// Out is a struct or map, which gives the output schema and is sent both as
// structured content and as text. Or it is a string, [Content] or []Content,
// which is sent as it is.
//
// A handler has two ways to fail. An error from [Errorf] is shown, so that the
// model can correct its call. Any other error, or a panic, is logged, and the
// caller gets only a reference to it.
//
// AddTool fails if the name is taken or the declaration is wrong. It may be
// called while s is being served.
func AddTool[In, Out any](s *Server, tool Tool, handler func(context.Context, In) (Out, error)) error {
	if tool.Fields == nil && tool.InputSchema == nil {
		var err error
		if tool.Fields, err = FieldsOf[In](); err != nil {
			return fmt.Errorf("tool %q: %w", tool.Name, err)
		}
	}
	for _, f := range tool.Fields {
		if f.owner != pointee(reflect.TypeFor[In]()) {
			return fmt.Errorf("tool %q: argument %q does not come from FieldsOf[%s]",
				tool.Name, f.Name, reflect.TypeFor[In]())
		}
	}
	return AddDynamicTool(s, tool, func(ctx context.Context, args Args) (out Out, err error) {
		var in In
		if err := args.Bind(&in); err != nil {
			return out, err
		}
		return handler(ctx, in)
	})
}

// AddDynamicTool adds a tool whose arguments are known only at run time. They
// are declared in tool.Fields or tool.InputSchema, and the handler reads them
// from [Args]. All else is as for [AddTool].
func AddDynamicTool[Out any](s *Server, tool Tool, handler func(context.Context, Args) (Out, error)) error {
	info, err := newTool(tool, handler)
	if err != nil {
		return err
	}
	return s.change(Change{Tools: true}, func(d *declarations) error {
		if d.indexOfTool(tool.Name) >= 0 || tool.Name == getJobTool || tool.Name == cancelJobTool {
			return fmt.Errorf("there is already a tool named %q", tool.Name)
		}
		d.tools = append(d.tools, info)
		return nil
	})
}

func newTool[Out any](tool Tool, handler func(context.Context, Args) (Out, error)) (*ToolInfo, error) {
	output, err := outputOf[Out]()
	if err != nil {
		return nil, fmt.Errorf("tool %q: %w", tool.Name, err)
	}
	if tool.Output == nil {
		tool.Output = output
	}
	return compileTool(tool, func(ctx context.Context, args Args, result *Result) error {
		out, err := handler(ctx, args)
		if err != nil {
			return err
		}
		return result.set(&out)
	})
}

// outputOf returns the members of a structured result, and nil for plain content.
func outputOf[Out any]() ([]Field, error) {
	switch any(new(Out)).(type) {
	case *string, *Content, *[]Content:
		return nil, nil
	}
	f, err := (&deriver{result: true}).describe(reflect.TypeFor[Out]())
	if err == nil && f.Type != Object && f.Type != Any {
		err = fmt.Errorf("a result must be a struct, map, string, Content or []Content, not %s; "+
			"make that a member of a struct", reflect.TypeFor[Out]())
	}
	return append([]Field{}, f.Fields...), err
}

// set stores a handler's result ahead of what it has attached. out is a pointer.
func (r *Result) set(out any) (err error) {
	switch out := out.(type) {
	case *string:
		r.Content = slices.Insert(r.Content, 0, Text(*out))
	case *Content:
		r.Content = slices.Insert(r.Content, 0, *out)
	case *[]Content:
		r.Content = slices.Concat(*out, r.Content)
	default:
		// Stray bytes in one cell must not fail a whole result.
		r.Structured, err = json.Marshal(out, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
		if err == nil && r.Structured.Kind() != '{' {
			err = errors.New("the handler's result is nil, or not a JSON object; return a struct or a map")
		}
	}
	return err
}

// UpdateTool changes the declaration of a tool, such as its risk or access.
// Its name stays.
func (s *Server) UpdateTool(name string, edit func(*Tool)) error {
	return s.changeTool(name, func(d *declarations, i int) error {
		tool := d.tools[i].declared
		edit(&tool)
		tool.Name = name
		info, err := compileTool(tool, d.tools[i].run)
		if err == nil {
			d.tools[i] = info
		}
		return err
	})
}

// RemoveTool takes a tool away. Calls in flight finish.
func (s *Server) RemoveTool(name string) error {
	return s.changeTool(name, func(d *declarations, i int) error {
		d.tools = slices.Delete(d.tools, i, i+1)
		return nil
	})
}

func (s *Server) changeTool(name string, edit func(*declarations, int) error) error {
	return s.change(Change{Tools: true}, func(d *declarations) error {
		i := d.indexOfTool(name)
		if i < 0 {
			return fmt.Errorf("there is no tool named %q", name)
		}
		return edit(d, i)
	})
}

func (d *declarations) indexOfTool(name string) int {
	return slices.IndexFunc(d.tools, func(t *ToolInfo) bool { return t.Name == name })
}
