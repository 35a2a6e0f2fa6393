package madoguchi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// call is one request, from its arrival to its audit line. It is also the
// context that handlers get, which saves an allocation for each of the two.
type call struct {
	lazyDeadline
	callState
	dispatching sync.Mutex
}

// callState is the part of a call that may be copied; see [call.watch].
type callState struct {
	server  *Server
	listing *Listing
	request *Request
	mode    callmode.Mode
	started time.Time

	tool    *ToolInfo // nil for other kinds
	args    Args
	logging Logging
	token   string // the confirmation token, taken out of args
	preview Preview
	input   inputState
	inJob   bool

	result  Result
	outcome string // of a success; default "ok"
	note    string // from AuditNote
}

// Call answers a request: it authorises, limits, decodes and validates, confirms,
// runs and audits it. Every error is an [*Error], which is safe to show.
//
// Call returns soon after the tool's time limit, or after ctx ends if that comes
// first. Only a write that is cancelled is still waited for, up to its limit.
func (s *Server) Call(ctx context.Context, request *Request) (*Result, error) {
	return s.newCall(ctx, request).finish(func(c *call) (*Result, error) { return c.listing.handler(c, request) })
}

func (s *Server) newCall(ctx context.Context, request *Request) *call {
	c := &call{callState: callState{server: s, listing: s.Listing(), request: request, started: time.Now()}}
	c.mode = callmode.Of(ctx)
	if c.mode != (callmode.Mode{}) && callOf(ctx) != nil {
		// A call that a handler makes is the program's, not that of the person behind the handler.
		c.mode = callmode.Mode{}
		ctx = callmode.With(ctx, c.mode)
	}
	timeout := c.listing.options.Timeout
	if tool := c.listing.tools[request.Name]; tool != nil && request.Kind == CallTool {
		timeout = cmp.Or(tool.Timeout, timeout)
	}
	c.parent, c.deadline = ctx, c.started.Add(timeout)
	return c
}

// finish does the work, and audits it however it ends.
func (c *call) finish(work func(*call) (*Result, error)) (*Result, error) {
	defer c.release()
	var result *Result
	err := guard(func() (err error) {
		result, err = work(c)
		return err
	})
	if err == nil && result == nil {
		err = errors.New("middleware returned neither a result nor an error")
	}
	if err != nil {
		failure := c.shown(err)
		c.audit(string(failure.Code))
		return nil, failure
	}
	c.audit(cmp.Or(c.outcome, "ok"))
	return result, nil
}

// guard turns a panic into the failure of one call.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// dispatch is the innermost Handler. It runs after all middleware, and routes
// the request by its Kind.
func dispatch(ctx context.Context, request *Request) (*Result, error) {
	c := callOf(ctx)
	if c == nil {
		return nil, errors.New("middleware must pass on a context derived from the one it got")
	}
	// Middleware may call this again, even at the same time. Each run starts afresh.
	c.dispatching.Lock()
	defer c.dispatching.Unlock()
	c.callState = callState{server: c.server, listing: c.listing, request: request, mode: c.mode, started: c.started}
	var err error
	switch request.Kind {
	case CallTool:
		err = c.callTool(ctx)
	case ReadResource:
		err = c.readResource(ctx)
	case GetPrompt:
		err = c.getPrompt(ctx)
	case CompletePrompt, CompleteResource:
		err = c.complete(ctx)
	case GetJob, CancelJob, AnswerJob:
		err = c.manageJob(ctx)
	default:
		err = fmt.Errorf("unknown kind of request %q", request.Kind)
	}
	if err != nil {
		err = c.askIfNeeded(ctx, err)
	}
	if err != nil {
		return nil, err
	}
	return new(c.result), nil
}

// admit authorises the call and counts it. A refused call counts too, so that
// guessing at names is no cheaper than calling.
func (c *call) admit(ctx context.Context, access Access) error {
	refusal := c.authorise(access)
	if err := c.limit(ctx); err != nil {
		return err
	}
	return refusal
}

// missing refuses a name that nothing has.
func (c *call) missing(ctx context.Context, code Code, english, japanese string) error {
	if err := c.admit(ctx, Access{OwnRecords: true}); err != nil {
		return err
	}
	return c.language().Errorf(code, english, japanese, wire.Clip(c.request.Name, 200))
}

func (c *call) callTool(ctx context.Context) error {
	if c.tool = c.listing.tools[c.request.Name]; c.tool == nil {
		return c.missing(ctx, UnknownName,
			"Unknown tool %q. List the tools to see their names.",
			"ツール %q はありません。ツールの一覧で名前を確かめてください。")
	}
	if err := c.admit(ctx, c.tool.Access); err != nil {
		return err
	}
	if err := c.decodeToolArguments(ctx); err != nil {
		return err
	}
	if c.tool.Inline {
		return runTool(ctx, c)
	}
	return c.watch(ctx, runTool)
}

func runTool(ctx context.Context, c *call) error {
	if err := c.openInput(ctx); err != nil {
		return err
	}
	if c.tool.Risk == Confirm {
		return c.confirm(ctx)
	}
	if err := c.prepare(ctx); err != nil {
		return err
	}
	return c.act(ctx)
}

func (c *call) decodeToolArguments(ctx context.Context) error {
	c.logging = c.tool.Log
	if c.tool.ownSchema != nil {
		d := decoder{language: c.language()}
		c.args = d.byOwnSchema(c.tool.ownSchema, c.request.Arguments)
		return c.validate(ctx, d.problems)
	}
	if err := c.decode(ctx, c.tool.Fields, c.request.Arguments); err != nil {
		return err
	}
	if c.tool.Risk == Confirm { // the token is the last field, and no argument of the handler's
		c.token = c.args.String(tokenArgument)
		c.args.fields = c.args.fields[:len(c.args.fields)-1]
	}
	return nil
}

func (c *call) decode(ctx context.Context, fields []Field, input []byte) error {
	r, _ := c.server.readers.Get().(*reader)
	if r == nil {
		r = new(reader)
	}
	d := decoder{language: c.language()}
	c.args = d.arguments(r, fields, input)
	c.server.readers.Put(r)
	if d.problems == nil {
		return nil
	}
	return c.validate(ctx, d.problems)
}

// validate runs the fields' checks, and reports their problems with those found before.
func (c *call) validate(ctx context.Context, problems []Problem) error {
	d := decoder{language: c.language(), problems: problems}
	if err := d.checkMembers(ctx, c.args); err != nil && problems == nil {
		return err
	}
	if d.problems != nil {
		return invalidArguments(c.language(), d.problems)
	}
	return nil
}

// prepare does all that comes before acting, and changes nothing.
func (c *call) prepare(ctx context.Context) (err error) {
	if err := c.validate(ctx, nil); err != nil || c.tool.Preview == nil {
		return err
	}
	c.preview, err = c.tool.Preview(ctx, c.args)
	return err
}

// act runs the tool's handler, here or as a job.
func (c *call) act(ctx context.Context) error {
	if c.tool.Long && !c.inJob {
		return c.startJob(ctx)
	}
	err := c.tool.run(ctx, c.args, &c.result)
	if err != nil && errors.Is(err, errBackground) {
		return c.startJob(ctx)
	}
	return err
}

func (c *call) language() Language { return c.listing.options.Language }

// Refuse counts and audits a request that a transport turns away itself, and
// returns the error to send. A nil refusal means that the caller lacks the
// credentials that a private server asks for.
func (s *Server) Refuse(ctx context.Context, request *Request, refusal *Error) *Error {
	_, err := s.newCall(ctx, request).finish(func(c *call) (*Result, error) {
		if refusal == nil {
			return nil, c.admit(c, Access{Private: true})
		}
		if err := c.limit(c); err != nil {
			return nil, err
		}
		return nil, refusal
	})
	return AsError(err)
}
