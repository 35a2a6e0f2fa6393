package mcp

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// flight is one message of a stream, from its arrival to its reply. The reader
// accepts it, in the order of the input; then any goroutine may complete it.
type flight struct {
	exchange

	ctx    context.Context    // nil if the reply is ready in out, or none is needed
	cancel context.CancelFunc // nil for a call that the reader runs, since no cancellation is read meanwhile
	digest uint64             // 0 unless a repeat gets the same reply

	twin *twin // set when an identical request has come, or came first
}

// twin passes a reply to the identical requests that came while it was being made.
type twin struct {
	ready chan struct{}
	reply []byte
}

// accept runs on the reader. It answers at once what needs no waiting, which
// includes all that changes the session, and registers the rest.
func (f *flight) accept(s *session, data []byte, inBatch bool) {
	*f = flight{exchange: exchange{
		endpoint: &s.endpoint, session: s, peer: f, caller: madoguchi.Caller{Local: true}, inBatch: inBatch,
		client: s.client, level: s.level, offer: s.currentOffer(),
	}}
	e := s.parsers.parse(data, &f.message)
	switch {
	case e != nil:
	case f.isResponse():
		s.questions.answer(&f.message)
		return
	case f.id == nil:
		f.notified()
		return
	default:
		e = f.settle(s.revision)
	}
	switch {
	case e != nil:
		f.out = appendError(nil, f.id, e)
	case f.subject() != nil, f.is("completion/complete"), f.is("subscriptions/listen"), f.listsDetails():
		f.mayWait = !f.callsInlineTool()
		s.flights.add(f)
	default:
		_ = f.reply(s.calls) // an error is in the reply
	}
}

func (f *flight) callsInlineTool() bool {
	if !f.is("tools/call") {
		return false
	}
	tool := f.offer.Tool(string(wire.Unquote(f.name)))
	return tool != nil && tool.Inline
}

func (f *flight) listsDetails() bool {
	hasDetails := func(tool *madoguchi.ToolInfo) bool { return tool.Details != nil }
	return f.is("tools/list") && slices.ContainsFunc(f.offer.Tools, hasDetails)
}

func anyMayWait(flights []flight) bool {
	for i := range flights {
		if flights[i].mayWait {
			return true
		}
	}
	return false
}

func (f *flight) notified() {
	var params struct {
		ID jsontext.Value `json:"requestId"`
	}
	if f.is("notifications/cancelled") && f.decodeParams(&params) == nil {
		f.session.flights.cancel(params.ID)
	}
}

// complete appends the reply, if one is due, to out. It may take long.
func (f *flight) complete(out []byte) []byte {
	if f.ctx == nil {
		if f.twin != nil {
			<-f.twin.ready
			f.out = f.twin.reply
		}
		return append(out, f.out...)
	}
	if f.cancel != nil {
		defer f.cancel()
	}
	f.out = out
	_ = f.reply(f.ctx) // an error is in the reply
	if f.ctx.Err() != nil {
		f.out = f.out[:len(out)] // the client has cancelled, and expects nothing more
	}
	f.session.flights.remove(f, f.out[len(out):])
	return f.out
}

func (f *flight) closing() <-chan struct{} { return f.session.closing() }

func (f *flight) notify(message []byte) {
	if f.ctx == nil || f.ctx.Err() == nil {
		f.session.notify(message)
	}
}

// flights are the requests of a stream that are running, and the last replies.
type flights struct {
	mu      sync.Mutex
	running []*flight
	replays replays
}

// add registers f to be run, unless it repeats a request. Before 2026-07-28 a
// client never uses an id twice, so a repeat is a retry, which must not act again.
func (all *flights) add(f *flight) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if f.revision.legacy() {
		f.digest = all.replays.digest(&f.message)
		if f.out = all.replays.find(f.digest); f.out != nil {
			return
		}
		if i := slices.IndexFunc(all.running, func(first *flight) bool { return first.digest == f.digest }); i >= 0 {
			if all.running[i].twin == nil {
				all.running[i].twin = &twin{ready: make(chan struct{})}
			}
			f.twin, f.mayWait = all.running[i].twin, true
			return
		}
	}
	f.ctx = f.session.calls
	if f.mayWait {
		f.ctx, f.cancel = context.WithCancel(f.ctx)
		all.running = append(all.running, f)
	}
}

func (all *flights) remove(f *flight, reply []byte) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if f.mayWait {
		all.running = slices.DeleteFunc(all.running, func(other *flight) bool { return other == f })
	}
	if f.digest != 0 && len(reply) > 0 {
		all.replays.keep(f.digest, reply)
	}
	if f.twin != nil {
		f.twin.reply = bytes.Clone(reply)
		close(f.twin.ready)
	}
}

// forget drops the kept replies.
func (all *flights) forget() {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.replays = replays{}
}

func (all *flights) cancel(id []byte) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, f := range all.running {
		if bytes.Equal(f.id, id) || isString(id) && isString(f.id) && bytes.Equal(wire.Unquote(f.id), wire.Unquote(id)) {
			f.cancel()
		}
	}
}
