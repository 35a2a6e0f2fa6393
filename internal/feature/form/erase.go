package form

import (
	"context"
	"errors"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Erasing removes the answers that are stored as personal. Retention goes by
// that alone, so no change to the config or the program erases anything by
// itself. The owner's own erasure first marks what is personal today.

// ofPerson picks the requests that have the receipt, phone number or mail address $1.
const ofPerson = `(receipt = $1 OR receipt IN (SELECT receipt FROM request_contacts WHERE contact = $1))`

// Erase erases one request by its receipt, or all of a customer's data by a phone
// number or mail address in any spelling. It returns the records that held some.
func (f *Forms) Erase(ctx context.Context, by store.Actor, typed string) (erased []string, err error) {
	who, isContact := field.ContactKey(typed)
	if !isContact {
		request, err := f.Request(ctx, typed)
		if errors.Is(err, ErrNoRequest) {
			return nil, errors.New(f.lang.Pick("that is not a stored receipt, a phone number or a mail address",
				"保存されている受付番号、電話番号、メールアドレスのどれでもありません"))
		}
		if err != nil {
			return nil, err
		}
		who = request.Receipt
	}
	if !f.store.Exists() {
		return nil, nil
	}
	err = f.store.Transact(ctx, func(ctx context.Context) (err error) {
		if err := f.markPersonal(ctx, who); err != nil {
			return err
		}
		erased, err = f.store.Erase(ctx, by, who)
		return err
	})
	if err != nil {
		return nil, err
	}
	return erased, f.store.EmptyLog(ctx)
}

// personalToday reports whether an answer is personal, or would be if it were given now.
func (f *Forms) personalToday(form string, a Answer) bool {
	if entry := f.cfg.Forms.Get(form); entry != nil && entry.Fields.Get(a.Name) != nil {
		return a.Personal || entry.Fields.Get(a.Name).Personal
	}
	return personalByDefault(a)
}

func personalByDefault(a Answer) bool {
	return a.Personal || field.TypeOf(a.Type).FreeText && !a.Derived
}

func isPersonal(a Answer) bool { return a.Personal }

func (f *Forms) markPersonal(ctx context.Context, who string) error {
	if err := f.store.Lock(ctx, "erase"); err != nil {
		return err
	}
	requests, err := selectRequests(ctx, f.store, ofPerson, who)
	if err != nil {
		return err
	}
	for _, r := range requests {
		for i, a := range r.Answers {
			r.Answers[i].Personal = f.personalToday(r.Form, a)
		}
		answers, err := encodeAnswers(r.Answers)
		if err != nil {
			return err
		}
		if _, err := f.store.Exec(ctx, `UPDATE requests SET answers = $2 WHERE receipt = $1`, r.Receipt, answers); err != nil {
			return err
		}
	}
	return nil
}

// Part is the store's view of requests.
type Part struct{}

var _ store.PunctualPart = Part{}

// Erase removes the personal answers, the note and the queued notices of one
// person's requests, and returns their receipts.
func (Part) Erase(ctx context.Context, s *store.Store, by store.Actor, who string) ([]string, error) {
	return eraseWhere(ctx, s, by, "erase", isPersonal, ofPerson, who)
}

const expired = `reached_at <= $1 AND erased_at IS NULL AND (keep_until IS NULL OR keep_until <= $1)`

// Clean erases the requests that reached the owner, and whose booked time ended,
// longer ago than the retention period. It forgets the sources of other days.
func (Part) Clean(ctx context.Context, s *store.Store) error {
	if _, err := s.Exec(ctx, `DELETE FROM form_sources WHERE day <> $1`, today(s)); err != nil {
		return err
	}
	now, err := s.ObserveClock(ctx)
	for err == nil {
		var erased []string
		erased, err = eraseWhere(ctx, s, store.Actor{Name: "madoguchi", Via: "retention"}, "expire", isPersonal,
			expired+` LIMIT $2`, now.Earliest.Add(-s.Retention()).UnixMicro(), writeBatch)
		if len(erased) == 0 {
			break
		}
		err = s.EmptyLog(ctx)
	}
	return err
}

// CleanDue reports whether a request has expired.
func (Part) CleanDue(ctx context.Context, s *store.Store) (due bool, err error) {
	const anyExpired = `SELECT EXISTS (SELECT 1 FROM requests WHERE ` + expired + `)`
	if err := s.Scan(ctx, anyExpired, store.Args{s.Now().Add(-s.Retention()).UnixMicro()}, &due); !due || err != nil {
		return false, err
	}
	now, err := s.ReadClock(ctx)
	if err == nil {
		err = s.Scan(ctx, anyExpired, store.Args{now.Earliest.Add(-s.Retention()).UnixMicro()}, &due)
	}
	return due, err
}

// HasRecords reports whether any request is stored.
func (Part) HasRecords(ctx context.Context, s *store.Store) (has bool, err error) {
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM requests)`, nil, &has)
	return has, err
}

// CarryOver erases in the backup the answers that have been erased since.
func (Part) CarryOver(ctx context.Context, live, backup *store.Store) error {
	return live.RepeatIn(ctx, backup, []string{"erase", "expire"}, func(record store.AuditRecord) error {
		kept, err := selectRequests(ctx, live, `receipt = $1`, record.Subject)
		if err != nil {
			return err
		}
		gone := func(a Answer) bool {
			switch {
			case len(kept) > 0:
				return a.Personal || !slices.ContainsFunc(kept[0].Answers, func(k Answer) bool { return k.Name == a.Name })
			case record.Action == "erase": // an earlier restore dropped the request, and left only this record
				return personalByDefault(a)
			default:
				return a.Personal
			}
		}
		_, err = eraseWhere(ctx, backup, record.Actor, record.Action, gone, `receipt = $1`, record.Subject)
		return err
	})
}

// eraseWhere erases the requests that where picks, unless that would change nothing.
func eraseWhere(
	ctx context.Context, s *store.Store, by store.Actor, action string, personal func(Answer) bool, where string, params ...any,
) (receipts []string, err error) {
	err = s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "erase"); err != nil {
			return err
		}
		requests, err := selectRequests(ctx, s, where, params...)
		for i := 0; i < len(requests) && err == nil; i++ {
			if r := requests[i]; r.Erased.IsZero() || slices.ContainsFunc(r.Answers, personal) {
				r.Answers = slices.DeleteFunc(r.Answers, personal)
				receipts, err = append(receipts, r.Receipt), saveErased(ctx, s, by, action, r)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return receipts, nil
}

func saveErased(ctx context.Context, s *store.Store, by store.Actor, action string, r Request) error {
	kept, err := encodeAnswers(r.Answers)
	if err != nil {
		return err
	}
	// The fingerprint goes too: trying every phone number against it would be quick.
	err = change(ctx, s, by, action, r.Receipt, `answers = $2, note = '', fingerprint = NULL, erased_at = $3`, kept, s.Now().UnixMicro())
	if err != nil {
		return err
	}
	if err := outbox.Withdraw(ctx, s, requestNotice, r.Receipt); err != nil {
		return err
	}
	_, err = s.Exec(ctx, `DELETE FROM request_contacts WHERE receipt = $1`, r.Receipt)
	return err
}
