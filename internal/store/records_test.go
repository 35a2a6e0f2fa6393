package store

import (
	"context"
	"time"
)

const day = 24 * time.Hour

// records stands for a feature. A record is a row of requests, written together
// with an audit record and a job.
type records struct{}

const recordJob = "record"

func addRecord(ctx context.Context, s *Store, name string) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		added, err := s.Exec(ctx, `INSERT INTO requests (receipt, form, created_at, status, answers, note)
			VALUES ($1, '', $2, '', $1, '') ON CONFLICT DO NOTHING`, name, s.Now().UnixMicro())
		if added == 0 {
			return err
		}
		if err := s.Audit(ctx, owner, "visit", name); err != nil {
			return err
		}
		return s.Enqueue(ctx, Job{Kind: recordJob, Ref: name, MaxAttempts: 200})
	})
}

func (t *site) record(s *Store, name string) string {
	t.Helper()
	t.ok(addRecord(t.Context(), s, name))
	return name
}

// records returns what the records hold, which is empty once one is erased.
func (t *site) records(s *Store) []string {
	t.Helper()
	all, err := Collect(t.Context(), s, `SELECT answers FROM requests ORDER BY created_at`, nil, Column[string])
	t.ok(err)
	return all
}

func (records) Clean(context.Context, *Store) error { return nil }

func (records) Erase(ctx context.Context, s *Store, by Actor, who string) ([]string, error) {
	if _, err := s.Exec(ctx, `UPDATE requests SET answers = '' WHERE receipt = $1`, who); err != nil {
		return nil, err
	}
	return []string{who}, s.Audit(ctx, by, "erase", who)
}

func (records) HasRecords(ctx context.Context, s *Store) (has bool, err error) {
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM requests)`, nil, &has)
	return has, err
}

func (records) CarryOver(ctx context.Context, live, backup *Store) error {
	return live.RepeatIn(ctx, backup, []string{"erase"}, func(r AuditRecord) error {
		_, err := backup.Exec(ctx, `UPDATE requests SET answers = '' WHERE receipt = $1`, r.Subject)
		return err
	})
}
