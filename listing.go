package madoguchi

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Listing is what a server offers at one moment, in the order declared. It
// never changes, so a transport may cache what it derives by the pointer.
// Show a caller only what [Listing.Allows].
type Listing struct {
	Tools     []*ToolInfo
	Resources []*ResourceInfo // templates too
	Prompts   []*PromptInfo

	options Options
	tools   map[string]*ToolInfo
	handler Handler // dispatch, inside all middleware
}

// Listing returns what s offers now.
func (s *Server) Listing() *Listing {
	if l := s.listing.Load(); l != nil {
		return l
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listing.Load() == nil {
		s.listing.Store(s.newListing(s.declared.clone()))
	}
	return s.listing.Load()
}

func (s *Server) newListing(d declarations) *Listing {
	l := &Listing{
		Tools:     append(d.tools, jobTools(d.tools, d.options.Language)...),
		Resources: d.resources,
		Prompts:   d.prompts,
		options:   s.withMemoryDefaults(d.options),
		tools:     make(map[string]*ToolInfo, len(d.tools)),
		handler:   dispatch,
	}
	for _, tool := range l.Tools {
		l.tools[tool.Name] = tool
	}
	for _, wrap := range slices.Backward(d.middleware) {
		l.handler = wrap(l.handler)
	}
	return l
}

func (s *Server) withMemoryDefaults(options Options) Options {
	if options.Limiter == nil {
		options.Limiter = &s.limiter
	}
	if options.Ledger == nil {
		options.Ledger = &s.ledger
	}
	if options.Jobs == nil {
		options.Jobs = &s.jobs
	}
	if options.SigningKey == nil {
		options.SigningKey = func(context.Context) ([]byte, error) { return s.randomKey(), nil }
	}
	return options
}

// Options returns the server's options, with defaults filled in.
func (l *Listing) Options() *Options { return &l.options }

// Tool returns the named tool, or nil.
func (l *Listing) Tool(name string) *ToolInfo { return l.tools[name] }

const detailsTimeout = 5 * time.Second

// Describe returns a tool's description as a list shows it to the caller: with
// its [Tool.Details], if the caller may use the tool.
func (l *Listing) Describe(ctx context.Context, caller *Caller, tool *ToolInfo) string {
	if tool.Details == nil || !l.Allows(caller, tool.Access) {
		return tool.Description
	}
	ctx, cancel := context.WithTimeout(ctx, detailsTimeout)
	defer cancel()
	var details string
	if err := guard(func() error { details = tool.Details(ctx); return nil }); err != nil {
		l.options.Logger.Error("a tool's details failed", "name", tool.Name, "cause", err)
	}
	return strings.TrimSpace(tool.Description + " " + details)
}

// ToolNames returns the names of [Listing.Tools], in their order.
func (l *Listing) ToolNames() []string {
	names := make([]string, len(l.Tools))
	for i, tool := range l.Tools {
		names[i] = tool.Name
	}
	return names
}
