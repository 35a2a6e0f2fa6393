package madoguchi

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind says what a Request asks for, and so what its Name is.
type Kind string

// The kinds of request.
const (
	CallTool         Kind = ""                  // Name is a tool's
	ReadResource     Kind = "read_resource"     // Name is a URI
	GetPrompt        Kind = "get_prompt"        // Name is a prompt's
	CompletePrompt   Kind = "complete_prompt"   // Name is a prompt's; see Request.Completing
	CompleteResource Kind = "complete_resource" // Name is a URI template
	GetJob           Kind = "get_job"           // Name is a job's id
	CancelJob        Kind = "cancel_job"
	AnswerJob        Kind = "answer_job" // gives a waiting job Request.Answers

	// Connect is a request that a transport answers by itself, such as a listing.
	// Its Name is the protocol's method. Only [Server.Refuse] takes it.
	Connect Kind = "connect"
)

// Request is one call, as a transport hands it to [Server.Call]. The core keeps
// none of its bytes after that returns.
type Request struct {
	Kind      Kind
	Name      string
	Arguments jsontext.Value // an object; nothing and null mean {}
	Caller    Caller
	Transport string // for the audit line: "http", "stdio", "rest" …

	// Meta is the _meta object of an MCP request, as it was sent, or nil.
	Meta jsontext.Value

	// ClaimedUser is the id by which a hosted assistant says whom it acts for.
	// Nothing verifies it, so it grants no access. The reads of an anonymous
	// caller are then limited for each user, and to ten times that for the
	// address. Writes still count toward the address's usual allowance.
	ClaimedUser string

	// Client says what the caller can be asked. Answers and State come back
	// with the repeat of a call that returned Result.Input.
	Client  Client
	Answers map[string]jsontext.Value
	State   string

	// Completing names the argument to complete, and Prefix is its text so far.
	Completing, Prefix string

	// These may be called from any goroutine, also after Call has returned.
	OnProgress func(done, total float64, message string)
	OnLog      func(level LogLevel, message string)
}

// clone returns a request that shares no bytes with the transport's buffers.
func (r *Request) clone() *Request {
	cloned := *r
	cloned.Arguments, cloned.Meta = r.Arguments.Clone(), r.Meta.Clone()
	return &cloned
}

// Result is the answer to a Request. Only the members for its kind are set.
type Result struct {
	// Structured is a tool's result, a JSON object. It is nil for a tool that
	// returns only Content.
	Structured jsontext.Value `json:"structured,omitzero"`
	Content    []Content      `json:"content,omitempty"`

	Resource    *ResourceContents `json:"-"`
	Messages    []Message         `json:"-"`
	Completions []string          `json:"-"`

	// Input, when not nil, must be put to the client. The call is then repeated
	// with the answers and State.
	Input map[string]InputRequest `json:"-"`
	State string                  `json:"-"`

	Confirmation *Confirmation `json:"-"` // set with a confirmation token

	// Job is the job asked about, or the one that a tool call started; in the
	// second case Structured holds its id as well.
	Job *Job `json:"-"`
}

// Handler answers a request.
type Handler func(context.Context, *Request) (*Result, error)

// Middleware wraps every call, on every transport. It sees a call before access
// is checked, and what it returns is audited.
//
// It must give next its own context, or one derived from it, and wait for next
// to return. It may call next again, and each run has its own Result. Middleware
// is not watched, so it must heed its context itself.
type Middleware func(next Handler) Handler
