package mcp

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

const (
	subscriptionID = metaPrefix + "subscriptionId"

	maxListeners  = 10_000 // on one endpoint
	maxSubscribed = 1000   // resources of one listener
)

// filter is a set of changes: those that a client wants, or has yet to hear of.
type filter struct {
	Tools     bool     `json:"toolsListChanged,omitzero"`
	Prompts   bool     `json:"promptsListChanged,omitzero"`
	Resources bool     `json:"resourcesListChanged,omitzero"`
	URIs      []string `json:"resourceSubscriptions,omitempty"`
}

func (f *filter) add(uri string) {
	if !slices.Contains(f.URIs, uri) {
		f.URIs = append(f.URIs, uri)
	}
}

// subscription tells one client of changes. Those that come while it is
// writing are merged, so a slow client holds up nobody and costs no memory.
type subscription struct {
	id   jsontext.Value // of the subscriptions/listen request, if there is one
	wake chan struct{}

	mu              sync.Mutex
	wanted, pending filter
}

func newSubscription(id []byte, wanted filter) *subscription {
	return &subscription{id: id, wanted: wanted, wake: make(chan struct{}, 1)}
}

func (s *subscription) edit(change func(wanted *filter)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.wanted)
}

// note is the subscription's [madoguchi.Server.Watch] function.
func (s *subscription) note(change madoguchi.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending.Tools = s.pending.Tools || change.Tools && s.wanted.Tools
	s.pending.Prompts = s.pending.Prompts || change.Prompts && s.wanted.Prompts
	s.pending.Resources = s.pending.Resources || change.Resources && s.wanted.Resources
	for _, uri := range s.wanted.URIs {
		if change.Touches(uri) {
			s.pending.add(uri)
		}
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// deliver sends notifications until ctx ends or the peer is closing.
func (s *subscription) deliver(ctx context.Context, to peer) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-to.closing():
			return
		case <-s.wake:
		}
		s.mu.Lock()
		pending := s.pending
		s.pending = filter{}
		s.mu.Unlock()
		for i, changed := range []bool{pending.Tools, pending.Prompts, pending.Resources} {
			if changed {
				to.notify(s.notice("notifications/"+[]string{"tools", "prompts", "resources"}[i]+"/list_changed", noticeParams{}))
			}
		}
		for _, uri := range pending.URIs {
			to.notify(s.notice("notifications/resources/updated", noticeParams{URI: uri}))
		}
	}
}

type noticeParams struct {
	URI      string  `json:"uri,omitzero"`
	Accepted *filter `json:"notifications,omitzero"`
	Meta     struct {
		ID jsontext.Value `json:"io.modelcontextprotocol/subscriptionId"`
	} `json:"_meta,omitzero"`
}

func (s *subscription) notice(method string, params noticeParams) []byte {
	params.Meta.ID = s.id
	return notification(method, params)
}

// listen serves subscriptions/listen, whose result comes only at shutdown.
func (x *exchange) listen(ctx context.Context) *rpcError {
	if !x.canAnnounce() {
		return x.methodNotFound()
	}
	if x.peer == nil {
		return invalidRequest("subscriptions/listen needs Accept: text/event-stream")
	}
	accepted, e := x.acceptedFilter()
	if e != nil {
		return e
	}
	defer x.listeners.Add(-1)
	if x.listeners.Add(1) > maxListeners {
		return httpError(http.StatusServiceUnavailable, "Too many clients are listening. Try again later.")
	}
	s := newSubscription(x.id, accepted)
	defer x.server.Watch(s.note)()
	x.peer.notify(s.notice("notifications/subscriptions/acknowledged", noticeParams{Accepted: &accepted}))
	s.deliver(ctx, x.peer)
	x.setType("complete")
	return nil
}

// acceptedFilter keeps, of what the client asks for, what it may read.
func (x *exchange) acceptedFilter() (filter, *rpcError) {
	var params struct {
		Asked *filter `json:"notifications"`
	}
	if e := x.decodeParams(&params); e != nil {
		return filter{}, e
	}
	if params.Asked == nil {
		return filter{}, invalidParams("notifications must be an object")
	}
	asked, served := params.Asked, x.served()
	accepted := filter{
		Tools: asked.Tools, Prompts: asked.Prompts && served.prompts, Resources: asked.Resources && served.resources,
	}
	for _, uri := range asked.URIs[:min(len(asked.URIs), maxSubscribed)] {
		if x.mayRead(uri) {
			accepted.add(uri)
		}
	}
	return accepted, nil
}

func (x *exchange) mayRead(uri string) bool {
	resource := x.offer.Resource(uri)
	return resource != nil && x.offer.Allows(&x.caller, resource.Access)
}

// subscribe serves resources/subscribe and resources/unsubscribe. Over HTTP they
// are not advertised and have no effect, but are answered for clients that try.
func (x *exchange) subscribe(on bool) (e *rpcError) {
	uri := string(wire.Unquote(x.uri))
	switch {
	case !isString(x.uri):
		return invalidParams("uri must be a string")
	case on && !x.mayRead(uri):
		return x.resourceNotFound("There is no such resource.")
	case x.session == nil:
		return nil
	}
	x.session.changes.edit(func(wanted *filter) {
		switch {
		case !on:
			wanted.URIs = slices.DeleteFunc(wanted.URIs, func(u string) bool { return u == uri })
		case len(wanted.URIs) < maxSubscribed:
			wanted.add(uri)
		default:
			e = invalidParams("too many subscriptions; unsubscribe from some first")
		}
	})
	return e
}
