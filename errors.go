package madoguchi

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

// Code says why a call failed. Transports turn it into their own status, and
// the audit line records it as the outcome.
type Code string

// Codes that handlers return. Each tells the caller that nothing was changed,
// except OutcomeUnknown.
const (
	Invalid        Code = "invalid"         // other arguments would work
	NotFound       Code = "not_found"       // the thing asked for does not exist
	Conflict       Code = "conflict"        // not possible in the present state
	Unavailable    Code = "unavailable"     // something the tool needs is down
	RateLimited    Code = "rate_limited"    // see Error.RetryAfter
	Forbidden      Code = "forbidden"       // the caller may not do this
	OutcomeUnknown Code = "outcome_unknown" // a write may or may not have happened
)

// Codes that the core returns.
const (
	UnknownName       Code = "unknown_name"       // no such tool, prompt or job
	Unauthenticated   Code = "unauthenticated"    // credentials are needed
	MissingCapability Code = "missing_capability" // see Error.Capability
	BadState          Code = "bad_state"          // Request.State is forged or expired
	TimedOut          Code = "timed_out"
	Cancelled         Code = "cancelled"
	Internal          Code = "internal" // a panic, or an error that is not an *Error
)

// Error is a failure whose message is meant for the caller. Any other error
// from a handler may hold internals, so it is logged and reported as Internal.
type Error struct {
	Code     Code      `json:"code"`
	Message  string    `json:"message"`
	Problems []Problem `json:"problems,omitempty"`

	RetryAfter time.Duration `json:"-"` // with RateLimited
	Scope      string        `json:"-"` // with Unauthenticated and Forbidden: the scope needed
	Capability string        `json:"-"` // with MissingCapability, such as "elicitation"
	Cause      error         `json:"-"` // logged, never shown
}

// Problem is one thing wrong with one argument. It never quotes the value,
// which may be personal.
type Problem struct {
	Field   string `json:"field"` // such as "lines[2].amount"
	Message string `json:"message"`
}

// Errorf returns an error that the caller is shown, with the text of any error
// among args. For a cause that must stay hidden, see [Error.Because].
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Errorf(format, args...).Error()}
}

// Because records a cause that is logged but not shown, and returns e.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// AsError returns the *Error in err's chain, which every error from
// [Server.Call] has. For any other error it returns an Internal one.
func AsError(err error) *Error {
	if shown, ok := errors.AsType[*Error](err); ok {
		return shown
	}
	return Errorf(Internal, "The server failed.").Because(err)
}

// mayHaveActed reports whether a handler could have written before it failed.
func (e *Error) mayHaveActed() bool {
	return e.Code == Internal || e.Code == TimedOut || e.Code == Cancelled || e.Code == OutcomeUnknown
}

// shown turns any failure into one that is safe to send, and logs what it hides.
func (c *call) shown(err error) *Error {
	log := c.listing.options.Logger
	if e, ok := errors.AsType[*Error](err); ok {
		if e.Cause == nil {
			return e
		}
		log.Warn("call failed", "name", c.loggedName(), "code", e.Code, "cause", e.Cause)
		safe := *e
		safe.Cause = nil
		return &safe
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return c.language().Errorf(TimedOut,
			"The call took too long and was stopped. Ask for less, or try again later.",
			"時間内に終わらなかったため中止しました。内容を減らすか、しばらくしてからお試しください。")
	case errors.Is(err, context.Canceled):
		return c.language().Errorf(Cancelled, "The call was cancelled.", "処理は取り消されました。")
	}
	reference := rand.Text()[:8]
	log.Error("call failed", "name", c.loggedName(), "reference", reference, "cause", err)
	return c.language().Errorf(Internal,
		"The server failed (reference %s). Try again later.",
		"サーバーで問題が起きました（照会番号 %s）。しばらくしてからお試しください。", reference)
}
