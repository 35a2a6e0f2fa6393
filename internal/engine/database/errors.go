package database

import (
	"context"
	"errors"
	"fmt"
)

// Reason says why a statement failed, in terms that are safe to show a caller.
type Reason int

// Nothing was written, unless the reason is OutcomeUnknown.
const (
	Faulty         Reason = iota // the statement does not fit the database
	Unavailable                  // the database is down, locked or missing
	TimedOut                     // the time limit passed, or the caller left
	BadValue                     // an argument does not fit its column
	Constraint                   // a rule of the database refused the change
	NotReadOnly                  // a read tried to write
	TooManyRows                  // a write touched more rows than it may
	OutcomeUnknown               // a write may have taken effect
)

// Error is a failed statement. Its text is for the owner's log: it may name
// hosts and tables, but holds no password, argument or stored value.
type Error struct {
	Reason Reason
	cause  error
}

func (e *Error) Error() string { return e.cause.Error() }
func (e *Error) Unwrap() error { return e.cause }

func failf(reason Reason, format string, args ...any) error {
	return &Error{reason, fmt.Errorf(format, args...)}
}

// ReasonOf returns the reason for an error of this package.
func ReasonOf(err error) Reason {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Reason
	}
	return Faulty
}

// stateReason classifies a server's refusal by its SQLSTATE.
func stateReason(state string) Reason {
	switch class := state[:min(2, len(state))]; {
	case state == "25006":
		return NotReadOnly
	case class == "22":
		return BadValue
	case class == "23", class == "44", class == "45", state == "P0001":
		return Constraint
	case state == "57014", state == "70100":
		return TimedOut
	case class == "08", class == "28", class == "40", class == "53", class == "55", class == "57":
		return Unavailable
	}
	return Faulty
}

// refusal words a server's refusal, which code identifies. Once a statement runs,
// a message of any kind can quote its arguments or rows, as a trigger's may. So
// only a statement that is merely prepared gets the server's own words.
func (c *call) refusal(reason Reason, code string, message error) error {
	if c.onlyPrepared {
		return &Error{reason, message}
	}
	return failf(reason, "%s (%s)", [...]string{
		Faulty:      "the statement failed as it ran; the database's message may quote data, and is left out",
		Unavailable: "the database dropped the statement, as for a deadlock, a shutdown or a lack of space",
		TimedOut:    "the database stopped the statement, as at its time limit",
		BadValue:    "a value does not fit its type or column",
		Constraint:  "a constraint or trigger refused the change",
		NotReadOnly: undeclaredWrite,
	}[reason], code)
}

const undeclaredWrite = "the statement writes, but is not marked `write: true`"

// connectionError classifies a failure that is not the server's answer.
func connectionError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return &Error{TimedOut, err}
	}
	return &Error{Unavailable, err}
}
