package madoguchi

import (
	"context"
	"io"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/mask"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// Logging says how much of a call's arguments its audit line holds.
type Logging uint8

// The levels of logging.
const (
	LogValues  Logging = iota // shortened values, with Personal fields, phone numbers and mail addresses masked
	LogNames                  // only which arguments were given
	LogNothing                // nothing about them
)

const (
	maxLoggedText     = 256
	maxLoggedElements = 20
	masked            = `"` + mask.Sign + `"`

	auditDelay = 20 * time.Millisecond
	auditBatch = 32 << 10
)

// auditLog writes a lone line at once. Lines that follow within auditDelay are
// written together, since a system call per line would cost more than most tools.
// The line of a call that may have changed something never waits.
type auditLog struct {
	mu      sync.Mutex
	out     io.Writer
	pending []byte
	timer   *time.Timer // set while lines are being gathered
}

// Flush writes the audit lines that are still waiting. The transports call it
// when they stop; a program that exits by another way should too.
func (s *Server) Flush() {
	s.audit.mu.Lock()
	defer s.audit.mu.Unlock()
	s.audit.write()
}

// AuditNote adds a short text to the audit line of a handler's call, such as what
// it issued. It is logged whatever the tool's Log says, so it must not be personal.
func AuditNote(ctx context.Context, note string) {
	if c := callOf(ctx); c != nil {
		c.note = note
	}
}

func (c *call) audit(outcome string) {
	elapsed := time.Since(c.started)
	log := &c.server.audit
	log.mu.Lock()
	defer log.mu.Unlock()
	log.pending = c.appendAuditLine(log.pending, outcome, elapsed)
	mayWrite := c.tool != nil && c.tool.Risk != Read
	if log.timer == nil || mayWrite || len(log.pending) >= auditBatch {
		log.write()
	}
	if log.timer == nil {
		log.timer = time.AfterFunc(auditDelay, log.tick)
	}
}

func (l *auditLog) tick() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pending) == 0 {
		l.timer = nil
		return
	}
	l.write()
	l.timer.Reset(auditDelay)
}

func (l *auditLog) write() {
	if len(l.pending) > 0 {
		_, _ = l.out.Write(l.pending) // a broken log must not stop the service
		l.pending = l.pending[:0]
	}
}

func (c *call) appendAuditLine(line []byte, outcome string, elapsed time.Duration) []byte {
	request := c.request
	line = c.started.UTC().Truncate(time.Millisecond).AppendFormat(append(line, `{"time":"`...), time.RFC3339Nano)
	switch request.Kind {
	case CallTool:
		line = wire.AppendString(append(line, `","tool":`...), wire.Clip(request.Name, maxNameLength))
	case GetJob, CancelJob, AnswerJob:
		line = wire.AppendString(append(line, `","kind":`...), string(request.Kind))
	default:
		line = wire.AppendString(append(line, `","kind":`...), string(request.Kind))
		line = wire.AppendString(append(line, `,"name":`...), c.loggedName())
	}
	line = request.Caller.appendName(append(line, `,"caller":`...))
	line = wire.AppendString(append(line, `,"transport":`...), request.Transport)
	line = wire.AppendString(append(line, `,"outcome":`...), outcome)
	line = strconv.AppendFloat(append(line, `,"duration_ms":`...), float64(elapsed.Microseconds())/1000, 'f', -1, 64)
	if c.note != "" {
		line = wire.AppendString(append(line, `,"note":`...), wire.Clip(c.note, maxLoggedText))
	}
	if c.args.fields != nil && c.logging == LogValues {
		line = c.args.appendJSON(append(line, `,"arguments":`...), appendLogged)
	} else if c.args.fields != nil && c.logging == LogNames {
		line = c.args.appendJSON(append(line, `,"arguments":`...), appendMask)
	}
	return append(line, '}', '\n')
}

// loggedName is as much of the request's name as a log may hold.
func (c *call) loggedName() string {
	switch c.request.Kind {
	case GetJob, CancelJob, AnswerJob: // a job's id is a credential
		return string(c.request.Kind)
	case ReadResource:
		isPersonal := func(f Field) bool { return f.Personal }
		if r := c.listing.Resource(c.request.Name); r != nil && slices.ContainsFunc(r.Fields, isPersonal) {
			return r.URI // the template
		}
	default:
	}
	return loggedText(c.request.Name)
}

// loggedText hides the phone numbers and mail addresses that people type where
// none was asked for. It masks before it cuts, or half of one could be left.
func loggedText(text string) string {
	return wire.Clip(mask.Contacts(wire.Clip(text, 2*maxLoggedText)), maxLoggedText)
}

func (c *Caller) appendName(dst []byte) []byte {
	switch {
	case c.identity() != "":
		return wire.AppendString(dst, c.identity())
	case c.Address.IsValid():
		return append(c.Address.WithZone("").AppendTo(append(dst, '"')), '"')
	}
	return append(dst, `"anonymous"`...)
}

func appendMask(dst []byte, _ *Field, _ packed) []byte { return append(dst, masked...) }

func appendLogged(dst []byte, f *Field, value packed) []byte {
	switch {
	case f.Personal, f.freeForm(): // nothing says which parts of a free-form value are personal
		return append(dst, masked...)
	case f.Type == String && f.Enum == nil:
		return wire.AppendString(dst, loggedText(string(value)))
	case f.Type == Object:
		return Args{fields: f.Fields, values: value}.appendJSON(dst, appendLogged)
	case f.Type == Array:
		return appendElements(dst, f.Items, value, maxLoggedElements, appendLogged)
	}
	return appendArgument(dst, f, value)
}
