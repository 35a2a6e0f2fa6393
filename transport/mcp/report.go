package mcp

import (
	"math"
	"slices"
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
	finite := !math.IsNaN(done+total) && !math.IsInf(done+total, 0)
	if r.peer == nil || done <= r.done || !finite {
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
	if r.peer == nil || severity(level) < severity(r.level) {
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

// severity orders levels from 0 for the lowest. It is -1 for an unknown level.
func severity(level madoguchi.LogLevel) int {
	return slices.Index([]madoguchi.LogLevel{
		madoguchi.LogDebug, madoguchi.LogInfo, madoguchi.LogNotice, madoguchi.LogWarning,
		madoguchi.LogError, madoguchi.LogCritical, madoguchi.LogAlert, madoguchi.LogEmergency,
	}, level)
}
