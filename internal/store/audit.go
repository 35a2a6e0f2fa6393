package store

import (
	"cmp"
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

const auditLifetime = 365 * 24 * time.Hour

// An Actor is who made a change, and through what.
type Actor struct {
	Name string `json:"actor"` // a verified identity, "owner" or "anonymous"; never an address
	Via  string `json:"via"`   // a transport, "cli" or "console"
}

// ActorOf returns the actor of the call that ctx belongs to.
func ActorOf(ctx context.Context) Actor {
	request := madoguchi.RequestOf(ctx)
	return Actor{Name: cmp.Or(request.Caller.ID, "anonymous"), Via: request.Transport}
}

// An AuditRecord says that something was written. It holds no personal field.
type AuditRecord struct {
	Time time.Time `json:"time"`
	Actor
	Action  string `json:"action"`  // a tool's name, or what the owner did: "mark done", "erase"
	Subject string `json:"subject"` // a receipt or a form, if any
}

// Audit adds to the trail of writes, within the transaction in ctx if any.
func (s *Store) Audit(ctx context.Context, by Actor, action, subject string) error {
	_, err := s.Exec(ctx, `INSERT INTO audit (at, actor, via, action, subject) VALUES ($1, $2, $3, $4, $5)`,
		s.Now().UnixMicro(), by.Name, by.Via, action, subject)
	return err
}

// AuditTrail returns the latest records, newest first.
func (s *Store) AuditTrail(ctx context.Context, limit int) ([]AuditRecord, error) {
	return Collect(ctx, s, `SELECT at, actor, via, action, subject FROM audit ORDER BY at DESC LIMIT $1`,
		Args{limit}, (*AuditRecord).columns)
}

func (r *AuditRecord) columns() []any {
	return []any{Micros(&r.Time), &r.Name, &r.Via, &r.Action, &r.Subject}
}

// RepeatIn is for a Part's CarryOver. It calls repeat for each record of these
// actions in the audit trail of s, and copies the record into backup, because the
// next restore goes by it too. The backup may already reflect a record.
func (s *Store) RepeatIn(ctx context.Context, backup *Store, actions []string, repeat func(AuditRecord) error) error {
	for _, action := range actions {
		records, err := Collect(ctx, s, `SELECT at, actor, via, action, subject FROM audit WHERE action = $1 ORDER BY at`,
			Args{action}, (*AuditRecord).columns)
		if err != nil {
			return err
		}
		for _, r := range records {
			if err := repeat(r); err != nil {
				return err
			}
			_, err := backup.Exec(ctx, `INSERT INTO audit (at, actor, via, action, subject) SELECT $1, $2, $3, $4, $5
				WHERE NOT EXISTS (SELECT 1 FROM audit WHERE at = $1 AND action = $4 AND subject = $5)`,
				r.Time.UnixMicro(), r.Name, r.Via, r.Action, r.Subject)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
