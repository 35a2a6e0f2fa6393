package madoguchi

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const defaultTimeout = 30 * time.Second

// Options configure a Server. The zero value works.
type Options struct {
	Name         string   // shown to clients; default "madoguchi"
	Title        string   // the name for people to read
	Version      string   // default "0"
	Instructions string   // tells an assistant when to use the server
	Language     Language // of the core's own messages

	Private bool          // every tool, resource and prompt needs a verified identity
	Timeout time.Duration // of one call; default 30 s
	Limits  Limits

	// These default to this process's memory. Processes that serve the same
	// callers must share them.
	Limiter Limiter
	Ledger  Ledger
	Jobs    Jobs
	// SigningKey returns at least 32 secret bytes, which protect confirmation
	// tokens and request state. It is called for each use.
	SigningKey func(context.Context) ([]byte, error)

	// ConfirmationLink returns the address of a page where a person can confirm
	// the pending call. Tools with ConfirmByLink need it.
	ConfirmationLink func(context.Context, Pending) (string, error)

	Audit  io.Writer    // gets one JSON line per call; default os.Stderr
	Logger *slog.Logger // gets the failures hidden from callers; default slog.Default()
}

// Server holds tools, resources and prompts. All its methods are safe for
// concurrent use, also while it is being served.
type Server struct {
	listing atomic.Pointer[Listing] // nil after a change, until next needed

	mu       sync.Mutex
	declared declarations
	watchers map[*func(Change)]struct{}

	// These outlive Replace.
	audit     auditLog
	limiter   memoryLimiter
	ledger    memoryLedger
	jobs      memoryJobs
	randomKey func() []byte

	nextAddressHint atomic.Int64 // Unix time
	readers         sync.Pool    // of *reader
}

// declarations is everything that Replace swaps. Its elements are immutable.
type declarations struct {
	options    Options
	tools      []*ToolInfo
	resources  []*ResourceInfo
	prompts    []*PromptInfo
	middleware []Middleware
}

func (d declarations) clone() declarations {
	d.tools, d.resources = slices.Clone(d.tools), slices.Clone(d.resources)
	d.prompts, d.middleware = slices.Clone(d.prompts), slices.Clone(d.middleware)
	return d
}

// NewServer returns a server with nothing in it. It starts nothing: add tools,
// and then hand it to a transport.
func NewServer(options Options) *Server {
	options.Name = cmp.Or(options.Name, "madoguchi")
	options.Version = cmp.Or(options.Version, "0")
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.Logger = cmp.Or(options.Logger, slog.Default())
	options.Limits = options.Limits.withDefaults()
	if options.Audit == nil {
		options.Audit = os.Stderr
	}
	s := &Server{declared: declarations{options: options}, randomKey: sync.OnceValue(newRandomKey)}
	s.audit.out = options.Audit
	s.jobs.server = s
	return s
}

// Use adds middleware around every call. The first added is outermost.
func (s *Server) Use(middleware ...Middleware) {
	_ = s.change(Change{}, func(d *declarations) error {
		d.middleware = append(d.middleware, middleware...)
		return nil
	})
}

// Replace makes s serve what next declares, in one step. Calls in flight finish
// on the old declarations. s keeps its audit writer and what it holds in
// memory: limits, used confirmations and jobs.
func (s *Server) Replace(next *Server) {
	next.mu.Lock()
	declared := next.declared.clone()
	next.mu.Unlock()
	_ = s.change(Change{Tools: true, Resources: true, Prompts: true, Reloaded: true}, func(d *declarations) error {
		*d = declared
		return nil
	})
}

// Change tells a watcher what is different now.
type Change struct {
	Tools, Resources, Prompts bool   // that list may have changed
	URI                       string // this resource has new contents
	Reloaded                  bool   // any resource may have new contents
}

// Watch calls notify after each change until stop is called. notify must not block.
func (s *Server) Watch(notify func(Change)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers == nil {
		s.watchers = map[*func(Change)]struct{}{}
	}
	s.watchers[&notify] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watchers, &notify)
	}
}

func (s *Server) change(change Change, edit func(*declarations) error) error {
	s.mu.Lock()
	err := edit(&s.declared)
	s.listing.Store(nil)
	s.mu.Unlock()
	if err == nil && change != (Change{}) {
		s.announce(change)
	}
	return err
}

func (s *Server) announce(change Change) {
	s.mu.Lock()
	watchers := make([]func(Change), 0, len(s.watchers))
	for notify := range s.watchers {
		watchers = append(watchers, *notify)
	}
	s.mu.Unlock()
	for _, notify := range watchers {
		notify(change)
	}
}
