package schedule

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// checkCustomer refuses a contact that is blocked, or has too many bookings to come.
// Both get the same words, which tell a stranger nothing certain about a number.
func (s *Schedule) checkCustomer(ctx context.Context, contacts []string) error {
	for _, contact := range contacts {
		var isBlocked bool
		var toCome int
		err := s.store.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM blocked_contacts WHERE contact = $1),
			(SELECT count(*) FROM request_contacts CROSS JOIN bookings
				WHERE contact = $1 AND id = receipt AND schedule = $2 AND starts > $3 AND state <> 'cancelled')`,
			store.Args{contact, s.entry.Key, int64(s.now())}, &isBlocked, &toCome)
		if err != nil {
			return err
		}
		if atLimit := s.entry.PerCustomer > 0 && toCome >= s.entry.PerCustomer; atLimit || isBlocked {
			return s.lang.Errorf(madoguchi.RateLimited,
				"No more bookings can be taken here for this phone number or mail address, so nothing was booked. Please contact the shop directly.",
				"この電話番号またはメールアドレスでは、これ以上こちらからご予約いただけないため、予約していません。お店に直接ご連絡ください。")
		}
	}
	return nil
}

func blockedContacts(ctx context.Context, s *store.Store) ([]string, error) {
	return store.Collect(ctx, s, `SELECT contact FROM blocked_contacts ORDER BY contact`, nil, store.Column[string])
}

func blockContacts(ctx context.Context, s *store.Store, contacts ...string) error {
	for _, contact := range contacts {
		if _, err := s.Exec(ctx, `INSERT INTO blocked_contacts (contact) VALUES ($1) ON CONFLICT DO NOTHING`, contact); err != nil {
			return err
		}
	}
	return nil
}

// setBlocked puts a contact, spelled as field.ContactKey gives it, on the block list or takes it off.
func (set *Set) setBlocked(ctx context.Context, by store.Actor, contact string, block bool) error {
	return set.store.Transact(ctx, func(ctx context.Context) (err error) {
		action := "block contact"
		if block {
			err = blockContacts(ctx, set.store, contact)
		} else {
			action = "unblock contact"
			_, err = set.store.Exec(ctx, `DELETE FROM blocked_contacts WHERE contact = $1`, contact)
		}
		if err != nil {
			return err
		}
		return set.store.Audit(ctx, by, action, "")
	})
}
