package schedule

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// StorePart is the store's view of bookings, blocked contacts and feeds.
type StorePart struct{}

// Clean has nothing to do: a booking is kept like its request, and is not personal.
func (StorePart) Clean(context.Context, *store.Store) error { return nil }

// Erase takes a phone number or a mail address off the block list. A booking keeps its time.
func (StorePart) Erase(ctx context.Context, s *store.Store, _ store.Actor, who string) ([]string, error) {
	removed, err := s.Exec(ctx, `DELETE FROM blocked_contacts WHERE contact = $1`, who)
	if removed == 0 {
		return nil, err
	}
	return []string{"block list"}, nil
}

// HasRecords reports whether any time has been booked or blocked.
func (StorePart) HasRecords(ctx context.Context, s *store.Store) (has bool, err error) {
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM bookings)`, nil, &has)
	return has, err
}

// CarryOver keeps today's feeds and block list, so that a restore brings back no
// revoked address and no erased number. A store that has had no booking, such as
// a new one after a loss, takes the backup's block list.
func (part StorePart) CarryOver(ctx context.Context, live, backup *store.Store) error {
	type feed struct{ schedule, secret string }
	feeds, err := store.Collect(ctx, live, `SELECT schedule, secret FROM schedule_feeds`, nil,
		func(f *feed) []any { return []any{&f.schedule, &f.secret} })
	for i := 0; i < len(feeds) && err == nil; i++ {
		err = setFeedSecret(ctx, backup, feeds[i].schedule, feeds[i].secret)
	}
	if err != nil {
		return err
	}
	if inUse, err := part.HasRecords(ctx, live); !inUse || err != nil {
		return err
	}
	contacts, err := blockedContacts(ctx, live)
	if err == nil {
		_, err = backup.Exec(ctx, `DELETE FROM blocked_contacts`)
	}
	if err != nil {
		return err
	}
	return blockContacts(ctx, backup, contacts...)
}
