package mcp

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

const allowedMethods = "POST, OPTIONS"

type handler struct {
	endpoint

	scratches sync.Pool // of *scratch
}

// scratch is the memory that one HTTP request works in.
type scratch struct {
	body     bytes.Buffer
	out      []byte
	exchange exchange
	response response
}

// NewHandler returns the Streamable HTTP endpoint, which answers at whatever
// path it is given. It keeps no sessions, so any replica can serve any request.
// Call [madoguchi.Server.Flush] after the HTTP server has stopped.
func NewHandler(server *madoguchi.Server, options Options) http.Handler {
	return &handler{endpoint: endpoint{server: server, options: options.withDefaults(), transport: "http"}}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !h.options.Policy.Admit(w, r, allowedMethods) {
		return
	}
	s, ok := h.scratches.Get().(*scratch)
	if !ok {
		s = new(scratch)
	}
	s.response.open(w, r, &h.options)
	s.exchange = exchange{endpoint: &h.endpoint, header: r.Header, offer: h.currentOffer(), out: s.out[:0]}
	x := &s.exchange
	failure := s.admit(r)
	if data := trimMessage(s.body.Bytes()); failure != nil {
		x.out = appendError(x.out, x.id, failure)
	} else if isArray(data) {
		failure = x.postBatch(r.Context(), data)
	} else {
		if s.response.mayStream {
			x.peer = &s.response
		}
		failure = x.post(r.Context(), data)
	}
	s.response.finish(x.out, failure)

	s.body.Reset()
	s.out, s.exchange = x.out, exchange{}
	h.scratches.Put(s)
}

// admit reads the body and finds out who is calling.
func (s *scratch) admit(r *http.Request) *rpcError {
	x := &s.exchange
	if r.Method != http.MethodPost {
		return httpError(http.StatusMethodNotAllowed,
			"This is an MCP endpoint: give its address to an MCP client, which sends POST.")
	}
	if status := edge.ReadBody(r, &s.body); status == http.StatusRequestEntityTooLarge {
		return httpError(status, tooLarge)
	} else if status != 0 {
		return httpError(status, "The request's body did not arrive in full.")
	}
	var refusal *madoguchi.Error
	if x.caller, refusal = x.options.Policy.Identify(r); refusal != nil || !x.offer.Admits(&x.caller) {
		return x.refuse(r.Context(), trimMessage(s.body.Bytes()), refusal)
	}
	if !edge.IsJSON(r) {
		return httpError(http.StatusUnsupportedMediaType, "Send Content-Type: application/json.")
	}
	return nil
}

// refuse answers a caller with a bad token, or with none on a private server.
// The message is read only for its id and for the audit line.
func (x *exchange) refuse(ctx context.Context, data []byte, refusal *madoguchi.Error) *rpcError {
	_ = x.parsers.parse(data, &x.message)
	method := string(wire.Unquote(x.method))
	request := &madoguchi.Request{Kind: madoguchi.Connect, Name: method, Caller: x.caller, Transport: x.transport}
	if x.is("tools/call") {
		request.Kind, request.Name = madoguchi.CallTool, string(wire.Unquote(x.name))
	}
	refusal = x.server.Refuse(ctx, request, refusal)
	if e := x.protocolError(madoguchi.Connect, refusal); e.refusal != nil {
		return e
	}
	if refusal.Code == madoguchi.Forbidden {
		return refused(refusal, http.StatusForbidden)
	}
	return refused(refusal, http.StatusServiceUnavailable) // the token could not be checked
}

// post appends the reply to one message, unless it needs none.
func (x *exchange) post(ctx context.Context, data []byte) *rpcError {
	e := x.parsers.parse(data, &x.message)
	if e == nil && (x.id == nil || x.isResponse()) {
		return nil
	}
	if e == nil {
		e = x.settle(revision20250326)
	}
	if e != nil {
		x.out = appendError(x.out, x.id, e)
		return e
	}
	if x.revision.legacy() {
		// In these revisions a lost connection does not cancel a call.
		ctx, x.level = context.WithoutCancel(ctx), defaultLogLevel
	}
	return x.reply(ctx)
}

// postBatch appends the array of replies. It fails as a whole only when the
// batch is bad, or the caller was refused for every element.
func (x *exchange) postBatch(ctx context.Context, data []byte) *rpcError {
	elements, e := x.parsers.split(data)
	if named, sent := headerValue(x.header, versionHeader); sent && (e == nil || e.Code != codeParse) {
		if r := revisionNamed(named); r == "" || r > revision20250326 {
			e = invalidRequest("batches exist only up to MCP 2025-03-26")
		}
	}
	if e != nil {
		x.out = appendError(x.out, nil, e)
		return e
	}
	var refusal *rpcError
	var answered bool
	for _, element := range elements {
		one := exchange{endpoint: x.endpoint, header: x.header, caller: x.caller, offer: x.offer, inBatch: true}
		if e := one.post(ctx, element); e != nil && e.refusal != nil {
			refusal = cmp.Or(refusal, e)
		} else {
			answered = answered || len(one.out) > 0
		}
		x.out = appendElement(x.out, one.out)
	}
	x.out = closeBatch(x.out)
	if refusal != nil && answered {
		refusal.status = 0 // the other replies must reach the client; the headers still say what to do
	}
	return refusal
}

// appendElement adds a reply, if there is one, to the array that batch holds so far.
func appendElement(batch, reply []byte) []byte {
	switch {
	case len(reply) == 0:
		return batch
	case len(batch) == 0:
		return append(append(batch, '['), reply...)
	}
	return append(append(batch, ','), reply...)
}

func closeBatch(batch []byte) []byte {
	if len(batch) == 0 {
		return batch
	}
	return append(batch, ']')
}
