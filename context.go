package madoguchi

import "context"

type callKey struct{}

// Value makes the call findable from every context derived from it.
func (c *call) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.lazyDeadline.Value(key)
}

func callOf(ctx context.Context) *call {
	c, _ := ctx.Value(callKey{}).(*call)
	return c
}

// RequestOf returns the request that a handler's context belongs to, or an
// empty one outside a call. It is read-only.
func RequestOf(ctx context.Context) *Request {
	if c := callOf(ctx); c != nil {
		return c.request
	}
	return new(Request)
}

// CallerOf returns who made the call that a handler's context belongs to.
func CallerOf(ctx context.Context) Caller { return RequestOf(ctx).Caller }

// Progress tells the caller how far a handler is, if it asked to be told.
// done must increase; total is 0 when unknown.
func Progress(ctx context.Context, done, total float64, message string) {
	if report := RequestOf(ctx).OnProgress; report != nil {
		report(done, total, message)
	}
}

// Log sends the caller a log message, if it asked for messages of that level.
func Log(ctx context.Context, level LogLevel, message string) {
	if report := RequestOf(ctx).OnLog; report != nil {
		report(level, message)
	}
}

// LogLevel is the severity of a message to the caller.
type LogLevel string

// The levels of syslog, in rising order.
const (
	LogDebug     LogLevel = "debug"
	LogInfo      LogLevel = "info"
	LogNotice    LogLevel = "notice"
	LogWarning   LogLevel = "warning"
	LogError     LogLevel = "error"
	LogCritical  LogLevel = "critical"
	LogAlert     LogLevel = "alert"
	LogEmergency LogLevel = "emergency"
)
