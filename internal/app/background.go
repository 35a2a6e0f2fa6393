package app

import (
	"context"
	"sync"
)

// runningLoops are the background loops of the current Site.
type runningLoops struct {
	stop map[any]context.CancelFunc
	done sync.WaitGroup
	off  bool // start none
}

func (r *runningLoops) update(ctx context.Context, wanted map[any]func(context.Context)) {
	if r.off {
		return
	}
	for key, stop := range r.stop {
		if wanted[key] == nil {
			stop()
			delete(r.stop, key)
		}
	}
	for key, loop := range wanted {
		if r.stop[key] == nil {
			ctx, stop := context.WithCancel(ctx)
			r.stop[key] = stop
			r.done.Go(func() { loop(ctx) })
		}
	}
}
