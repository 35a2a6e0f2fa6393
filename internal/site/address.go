package site

import (
	"cmp"
	"context"
)

type addressKey struct{}

// WithAddress returns a context that remembers the site's address as a request came to it.
func WithAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

// MakesLinks has requests remember the address that they came to, for [Builder.Address].
func (b *Builder) MakesLinks() { b.Added.MakesLinks = true }

// Address returns the site's public address: the config's, or else the one that
// the request behind ctx came to, or else "". The caller chose the second kind, so
// it is only for a link that goes back to that caller.
func (b *Builder) Address(ctx context.Context) string {
	address, _ := ctx.Value(addressKey{}).(string)
	return cmp.Or(b.Config.URL, address)
}
