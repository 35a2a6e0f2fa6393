package mcp

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// maxRounds ends a conversation with a client whose answers are never good enough.
const maxRounds = 20

// askAndRepeat does for a client from before 2026-07-28 what a later one does
// itself: it gets the answers that a result asks for, and repeats the call.
func (x *exchange) askAndRepeat(
	ctx context.Context, request *madoguchi.Request, result *madoguchi.Result,
) (*madoguchi.Result, error) {
	for range maxRounds {
		repeat := *request
		repeat.State, repeat.Answers = result.State, map[string]jsontext.Value{}
		for _, key := range slices.Sorted(maps.Keys(result.Input)) {
			if repeat.Answers[key] = x.ask(ctx, result.Input[key]); repeat.Answers[key] == nil {
				return nil, x.unanswered(ctx, request)
			}
		}
		var err error
		if result, err = x.server.Call(ctx, &repeat); err != nil || result.Input == nil {
			return result, err
		}
	}
	return nil, x.unanswered(ctx, request)
}

func (x *exchange) unanswered(ctx context.Context, request *madoguchi.Request) error {
	return x.server.Refuse(ctx, request, x.offer.options.Language.Errorf(madoguchi.TimedOut,
		"The question was not answered, so nothing was done.", "確認への回答がなかったため、何も行っていません。"))
}

// ask sends the client a request. It returns nil if no result comes.
func (x *exchange) ask(ctx context.Context, question madoguchi.InputRequest) jsontext.Value {
	s := x.session
	if s == nil || !x.mayWait { // the reader cannot wait for a line
		return nil
	}
	id, answered := s.questions.open()
	defer s.questions.close(id)
	s.notify(appendJSON(nil, struct {
		JSONRPC string `json:"jsonrpc"`
		ID      string `json:"id"`
		madoguchi.InputRequest
	}{"2.0", id, question}))
	select {
	case answer := <-answered:
		return answer
	case <-ctx.Done():
	case <-s.closing():
	case <-time.After(x.options.AnswerTimeout):
	}
	select {
	case answer := <-answered: // it came just before the end of the input
		if ctx.Err() == nil {
			return answer
		}
	default:
		s.notify(notification("notifications/cancelled", struct {
			ID string `json:"requestId"`
		}{id}))
	}
	return nil
}

// questions are the server's requests that wait for the client.
type questions struct {
	mu      sync.Mutex
	count   int
	waiting map[string]chan jsontext.Value
}

func (q *questions) open() (id string, answered <-chan jsontext.Value) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiting == nil {
		q.waiting = map[string]chan jsontext.Value{}
	}
	q.count++
	id = "ask-" + strconv.Itoa(q.count)
	q.waiting[id] = make(chan jsontext.Value, 1)
	return id, q.waiting[id]
}

func (q *questions) close(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.waiting, id)
}

// answer passes on a client's response. An error passes as nil.
func (q *questions) answer(response *message) {
	var answer jsontext.Value
	if isObject(response.result) && isAbsent(response.error) {
		answer = bytes.Clone(response.result)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	select {
	case q.waiting[string(wire.Unquote(response.id))] <- answer:
	default: // nobody waits, or it has been answered
	}
}
