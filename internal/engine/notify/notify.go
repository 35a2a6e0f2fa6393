// Package notify delivers a plain-text message by mail or webhook, so that no
// part of it can become a header, a mention or markup. It makes one attempt;
// retrying is its caller's job.
package notify

import (
	"context"
	"time"
)

// A Message is what the owner is told.
type Message struct {
	ID      string // the same on every attempt, so that a receiver can drop repeats
	Type    string // for programs: "request.submitted"
	Time    time.Time
	Subject string // one line, holding nothing that a customer wrote
	Text    string
	Data    any    // for programs: the same as Text, as JSON
	Cut     string // the line that ends Text where a chat service has no room for all of it
}

// A Target is a place where the owner reads messages. Its errors quote neither
// the message nor a secret.
type Target interface {
	// Name tells targets apart, and may be stored and shown.
	Name() string
	Send(ctx context.Context, m Message) error
	// Holds reports whether Send would deliver all of the text.
	Holds(m Message) bool
	// Check goes as far as it can without sending anything.
	Check(ctx context.Context) error
}

// timeout bounds each step of a delivery.
const timeout = 15 * time.Second
