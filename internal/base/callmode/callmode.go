// Package callmode carries, in a call's context, what the product's own pages
// and commands ask of that call. The protocols have no way to say these things,
// so a caller on the network can never set them.
//
// A tool asks for the mode, never for the name of the transport.
package callmode

import "context"

// Mode is the zero value for a call by an assistant or another program.
type Mode struct {
	// InPerson says that a person makes the call and reads its result on a page.
	// A tool that is confirmed by link then gives its preview and token instead
	// of a link.
	InPerson bool

	// ConfirmationID is an idempotency key. Previews with the same ID share one
	// token, so a link that is opened twice acts once.
	ConfirmationID string

	// TypeAhead marks a call that is made for each keystroke. If its tool only
	// reads, it counts toward a larger allowance.
	TypeAhead bool

	// Explain asks a tool to say how it reached its result.
	Explain bool
}

type key struct{}

// With returns the context in which to make a call of that mode.
func With(ctx context.Context, mode Mode) context.Context { return context.WithValue(ctx, key{}, mode) }

// Of returns the mode of the call that ctx belongs to.
func Of(ctx context.Context) Mode {
	mode, _ := ctx.Value(key{}).(Mode)
	return mode
}
