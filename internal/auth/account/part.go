package account

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Part is the accounts' [store.Part].
type Part struct{}

// Clean deletes what has expired, and the tokens of connections that have ended.
func (Part) Clean(ctx context.Context, s *store.Store) error {
	return In(s).write(ctx, func(ctx context.Context) error {
		for _, table := range append(dependents(), "staff_tokens") {
			if _, err := s.Exec(ctx, `DELETE FROM `+table+` WHERE expires_at < $1`, s.Now().UnixMicro()); err != nil {
				return err
			}
		}
		_, err := s.Exec(ctx, `DELETE FROM staff_tokens WHERE connection_id NOT IN (SELECT id FROM staff_connections)`)
		return err
	})
}

// Erase does nothing: it is for customers, and staff are removed by name.
func (Part) Erase(context.Context, *store.Store, store.Actor, string) ([]string, error) {
	return nil, nil
}

// HasRecords is false, since a restore keeps the present accounts.
func (Part) HasRecords(context.Context, *store.Store) (bool, error) { return false, nil }

// CarryOver keeps the present accounts, passwords and scopes, and repeats removals.
// Any session, invitation or token in the backup may have been ended since, so none stays.
func (Part) CarryOver(ctx context.Context, live, backup *store.Store) error {
	return In(live).write(ctx, func(ctx context.Context) error {
		err := live.RepeatIn(ctx, backup, []string{removeAction}, func(r store.AuditRecord) error {
			// A later account may have taken the name.
			_, err := backup.Exec(ctx, `DELETE FROM staff_accounts WHERE name = $1 AND created_at <= $2`, r.Subject, r.Time.UnixMicro())
			return err
		})
		if err != nil {
			return err
		}
		present, err := In(live).All(ctx)
		if err != nil {
			return err
		}
		for i := range present {
			if err := In(backup).put(ctx, &present[i]); err != nil {
				return err
			}
		}
		for _, table := range append(dependents(), "staff_tokens") {
			if _, err := backup.Exec(ctx, `DELETE FROM `+table); err != nil {
				return err
			}
		}
		return nil
	})
}
