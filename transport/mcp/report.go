package mcp

import (
	"math"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// reporter carries one call's progress and log messages to the client.
type reporter struct {
	mu    sync.Mutex
	peer  peer // nil once the call has returned, for a goroutine that outlives it
	token []byte
	level madoguchi.LogLevel
	done  float64
}

// newReporter hooks a reporter into the request, or returns nil if the client wants no reports.
func (x *exchange) newReporter(request *madoguchi.Request) *reporter {
	wantsProgress := isID(x.progressToken)
	if x.peer == nil || !wantsProgress && x.level == "" {
		return nil
	}
	r := &reporter{peer: x.peer, token: x.progressToken, level: x.level, done: math.Inf(-1)}
	if wantsProgress {
		request.OnProgress = r.progress
	}
	if x.level != "" {
		request.OnLog = r.log
	}
	return r
}

func (r *reporter) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.peer = nil
}

func (r *reporter) progress(done, total float64, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if sum := done + total; r.peer == nil || done <= r.done || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return // MCP lets progress only increase, and JSON has only finite numbers
	}
	r.done = done
	r.peer.notify(notification("notifications/progress", struct {
		Token   jsontext.Value `json:"progressToken"`
		Done    float64        `json:"progress"`
		Total   float64        `json:"total,omitzero"`
		Message string         `json:"message,omitzero"`
	}{r.token, done, total, message}))
}

func (r *reporter) log(level madoguchi.LogLevel, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.peer == nil || level.Rank() < r.level.Rank() {
		return
	}
	r.peer.notify(notification("notifications/message", struct {
		Level madoguchi.LogLevel `json:"level"`
		Data  string             `json:"data"`
	}{level, message}))
}

func notification(method string, params any) []byte {
	out := wire.AppendString([]byte(`{"jsonrpc":"2.0","method":`), method)
	return append(appendJSON(append(out, `,"params":`...), params), '}')
}
