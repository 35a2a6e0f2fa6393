package site

import (
	"io"
	"slices"
)

// Resources are values that outlive a reload, such as a pool of connections.
type Resources struct{ kept, inherited []resource }

type resource struct{ key, value any }

// Keep returns what an earlier reading kept under key, or else what open makes.
// The key holds every setting that the value depends on, in a type of the
// feature's own. A value that is an io.Closer is closed once no reading names it.
func Keep[T any](b *Builder, key any, open func() (T, error)) (T, error) {
	r := &b.Resources
	if i := indexOfKey(r.kept, key); i >= 0 {
		return r.kept[i].value.(T), nil
	}
	if i := indexOfKey(r.inherited, key); i >= 0 {
		r.kept = append(r.kept, r.inherited[i])
		return r.inherited[i].value.(T), nil
	}
	value, err := open()
	if err == nil {
		r.kept = append(r.kept, resource{key, value})
	}
	return value, err
}

// Next returns the resources with which the following reading starts.
func (r Resources) Next() Resources { return Resources{inherited: r.kept} }

// Closers lists what must be closed when r ends and stay goes on, newest first.
func (r Resources) Closers(stay Resources) []io.Closer {
	var closers []io.Closer
	for _, kept := range slices.Backward(r.kept) {
		if closer, ok := kept.value.(io.Closer); ok && indexOfKey(stay.kept, kept.key) < 0 {
			closers = append(closers, closer)
		}
	}
	return closers
}

func indexOfKey(resources []resource, key any) int {
	return slices.IndexFunc(resources, func(r resource) bool { return r.key == key })
}
