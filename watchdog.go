package madoguchi

import (
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/stack"
)

// How long after its context has ended a handler may still answer for itself.
// What a write has to say is worth a longer wait.
const (
	readGrace  = 100 * time.Millisecond
	writeGrace = time.Second
)

// stage is the part of a call that runs a program's own code.
type stage func(context.Context, *call) error

// watch runs a stage on a goroutine of its own, so that the caller is answered
// on time even if a handler ignores its context.
//
// Go cannot stop a goroutine, so the stage may outlive the call and the
// transport's buffers. It therefore works on a copy of both, and what it has
// found is copied back only if it ends in time.
func (c *call) watch(ctx context.Context, run stage) error {
	if ctx == c {
		ctx = c.parent // the copy has the same deadline, and one timer is enough
	}
	watched := &call{lazyDeadline: lazyDeadline{parent: ctx, deadline: c.deadline}, callState: c.callState}
	watched.request = c.request.clone()
	defer watched.release()

	ended := make(chan error, 1)
	go func() {
		stack.Grow()
		ended <- guard(func() error { return run(watched, watched) })
	}()
	select {
	case err := <-ended:
		c.adopt(watched)
		return err
	case <-watched.Done():
	}
	select {
	case err := <-ended:
		c.adopt(watched)
		return err
	case <-time.After(c.grace(watched)):
	}

	go func() { watched.logLateEnd(<-ended) }()
	if c.mayWrite() {
		return c.language().Errorf(OutcomeUnknown,
			"The outcome is unknown: this is taking too long, and may yet take effect. "+
				"Check whether it did before starting a new one.",
			"結果は不明です。時間内に終わりませんでしたが、このあと反映されることがあります。"+
				"新しく依頼する前に、反映されているかを確かめてください。")
	}
	return watched.Err()
}

// grace is how much longer to wait for a handler whose context has ended. A
// write that was cancelled keeps all of its time, so that its outcome is
// audited and a server that is stopping does not cut it short.
func (c *call) grace(ended context.Context) time.Duration {
	if !c.mayWrite() {
		return readGrace
	}
	deadline, _ := ended.Deadline()
	return max(time.Until(deadline), 0) + writeGrace
}

// adopt takes over what a stage has found. It only reads the copy, which
// goroutines that the handler has left behind may still use.
func (c *call) adopt(watched *call) {
	request := c.request
	c.callState = watched.callState
	c.request = request
}

func (c *call) logLateEnd(err error) {
	outcome := "ok"
	if err != nil {
		outcome = string(c.shown(err).Code)
	}
	c.listing.options.Logger.Warn("a call ended after its caller was answered", "name", c.loggedName(), "outcome", outcome)
}

// mayWrite reports whether the call can change anything. A preview cannot.
func (c *call) mayWrite() bool {
	if c.tool == nil {
		return false
	}
	confirmed := c.token != "" || c.request.State != ""
	return c.tool.Risk == Write || c.tool.Risk == Confirm && confirmed
}
