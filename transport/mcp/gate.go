package mcp

import "sync"

// maxAnswering lines of a stream are answered at once. Then the input waits.
const maxAnswering = 4096

// gate counts the lines of a stream that are being answered.
type gate struct {
	mu      sync.Mutex
	left    sync.Cond // signalled when inside falls
	inside  int
	stopped bool
}

func newGate() *gate {
	g := new(gate)
	g.left.L = &g.mu
	return g
}

// enter admits a line once there is room, unless the session has ended.
func (g *gate) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.inside >= maxAnswering && !g.stopped {
		g.left.Wait()
	}
	if !g.stopped {
		g.inside++
	}
	return !g.stopped
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inside--
	g.left.Broadcast()
}

// stop admits no more lines, and returns when all that were admitted have left.
func (g *gate) stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.stopped = true
	for g.inside > 0 {
		g.left.Wait()
	}
}
