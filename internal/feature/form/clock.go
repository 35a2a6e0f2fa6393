package form

import (
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// present is the span in which the true time lies. See [store.Present].
type present struct{ earliest, latest time.Time }

func readClock(ctx context.Context, s *store.Store) (_ present, hasJumped bool, _ error) {
	now, err := s.ReadClock(ctx)
	return present{now.Earliest, now.Latest}, !now.Earliest.Equal(now.Latest), err
}

func observeClock(ctx context.Context, s *store.Store) (present, error) {
	now, err := s.ObserveClock(ctx)
	return present{now.Earliest, now.Latest}, err
}
