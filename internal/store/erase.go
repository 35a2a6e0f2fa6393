package store

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
)

// requestsPart is the Part that holds requests.
type requestsPart struct{}

// Erase removes the personal answers, the note and the queued notifications of
// every request that has the given receipt, phone number or mail address, and
// returns their receipts. What is not personal stays.
func (requestsPart) Erase(ctx context.Context, s *Store, by Actor, who string) ([]string, error) {
	return s.eraseWhere(ctx, by, "erase", `erased_at IS NULL
		AND (receipt = $1 OR receipt IN (SELECT receipt FROM request_contacts WHERE contact = $1))`, who)
}

func (requestsPart) Clean(ctx context.Context, s *Store) error { return s.expire(ctx) }

func (requestsPart) CleanDue(ctx context.Context, s *Store) (due bool, err error) {
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM requests WHERE reached_at <= $1 AND erased_at IS NULL)`,
		Args{s.Now().Add(-s.Retention()).UnixMicro()}, &due)
	return due, err
}

func (requestsPart) HasRecords(ctx context.Context, s *Store) (has bool, err error) {
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM requests)`, nil, &has)
	return has, err
}

// CarryOver erases in the backup the requests that have been erased since.
func (requestsPart) CarryOver(ctx context.Context, live, backup *Store) error {
	return live.RepeatIn(ctx, backup, []string{"erase", "expire"}, func(r AuditRecord) error {
		_, err := backup.eraseWhere(ctx, r.Actor, r.Action, `receipt = $1 AND erased_at IS NULL`, r.Subject)
		return err
	})
}

// expire erases the requests that reached the owner longer ago than the
// retention period. It takes a few at a time, so that submissions get their turn.
func (s *Store) expire(ctx context.Context) error {
	for {
		erased, err := s.eraseWhere(ctx, Actor{Name: "madoguchi", Via: "retention"}, "expire",
			`reached_at <= $1 AND erased_at IS NULL LIMIT 200`, s.Now().Add(-s.opts.Retention).UnixMicro())
		if err != nil || len(erased) == 0 {
			return err
		}
	}
}

func (s *Store) eraseWhere(ctx context.Context, by Actor, action, where string, param any) (receipts []string, err error) {
	requests, err := s.selectRequests(ctx, where, param)
	if err != nil || len(requests) == 0 {
		return nil, err
	}
	err = s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "erase"); err != nil {
			return err
		}
		for _, r := range requests {
			if err := s.eraseRequest(ctx, by, action, r); err != nil {
				return err
			}
			receipts = append(receipts, r.Receipt)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return receipts, s.EmptyLog(ctx)
}

func (s *Store) eraseRequest(ctx context.Context, by Actor, action string, r Request) error {
	kept, err := json.Marshal(slices.DeleteFunc(r.Answers, func(a Answer) bool { return a.Personal }))
	if err != nil {
		return err
	}
	// The fingerprint goes too: trying every phone number against it would be quick.
	err = s.change(ctx, by, action, r.Receipt, `answers = $2, note = '', fingerprint = NULL, erased_at = $3`, string(kept), s.Now().UnixMicro())
	if err != nil {
		return err
	}
	if err := s.Dequeue(ctx, notifyJob, `SELECT id FROM notifications WHERE receipt = $1`, r.Receipt); err != nil {
		return err
	}
	if _, err := s.Exec(ctx, `DELETE FROM notifications WHERE receipt = $1`, r.Receipt); err != nil {
		return err
	}
	_, err = s.Exec(ctx, `DELETE FROM request_contacts WHERE receipt = $1`, r.Receipt)
	return err
}
