// Package notify delivers a plain-text message by mail, webhook, LINE or Chatwork,
// so that no part of it can become a header, a mention or markup. It makes one
// attempt; retrying is its caller's job.
//
// A channel is a struct that implements [Target], in a file of its own. A webhook
// has several formats, and each of those is a struct in a file of its own too.
// Errors come from package bilingual.
package notify

import (
	"context"
	"time"
)

// Timeout bounds one attempt. A receiver that is slower gets a copy at each
// attempt, so no single step of a delivery has a shorter limit.
const Timeout = 30 * time.Second

// A Message is what someone is told.
type Message struct {
	ID      string // the same on every attempt, so that a receiver can drop repeats
	Type    string // for programs: "request.submitted"
	Time    time.Time
	Subject string // one line, holding nothing that a customer wrote
	Text    string
	Data    any    // for programs: the same as Text, as JSON
	Cut     string // the line that ends Text where a chat service has no room for all of it

	Attachments []Attachment // only mail carries them
}

// An Attachment is a file that goes with a mail.
type Attachment struct {
	Name      string
	MediaType string
	Content   []byte
}

// A Target is a place where messages are read. Its errors quote neither the
// message nor a secret.
type Target interface {
	// Name tells targets apart, and may be stored and shown.
	Name() string
	// Send makes one attempt. If the receiver answers and says no, the error may be a [*Refusal].
	Send(ctx context.Context, m Message) error
	// Holds reports whether Send would deliver all of the text.
	Holds(m Message) bool
	// Check goes as far as it can without sending anything.
	Check(ctx context.Context) error
}

// A Refusal is a receiver's answer that says whether and when to try again.
type Refusal struct {
	Err        error
	RetryAfter time.Duration // the wait that the receiver asked for, or zero
	Gone       bool          // the target does not exist, so no message will reach it
}

func (r *Refusal) Error() string { return r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }
