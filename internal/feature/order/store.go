package order

import (
	"context"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// quotationLifetime is how long after its last day a quotation can be looked up.
const quotationLifetime = 365 // days

// A quotation is what is kept of one that was issued.
type quotation struct {
	Number, Form string
	Issued       time.Time
	ValidUntil   date.Date
	Quote        Quote
}

func (q quotation) insert(ctx context.Context, s *store.Store) error {
	quote, err := json.Marshal(q.Quote)
	if err != nil {
		return err
	}
	_, err = s.Exec(ctx, `INSERT INTO quotations (number, form, issued_at, valid_until, quote) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT DO NOTHING`, q.Number, q.Form, q.Issued.UnixMicro(), q.ValidUntil.String(), string(quote))
	return err
}

// selectQuotations takes what follows FROM quotations.
func selectQuotations(ctx context.Context, s *store.Store, clauses string, args ...any) ([]quotation, error) {
	type row struct {
		quotation
		validUntil, quote string
	}
	rows, err := store.Collect(ctx, s, `SELECT number, form, issued_at, valid_until, quote FROM quotations `+clauses, args,
		func(r *row) []any { return []any{&r.Number, &r.Form, store.Micros(&r.Issued), &r.validUntil, &r.quote} })
	found := make([]quotation, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		found[i] = rows[i].quotation
		if found[i].ValidUntil, err = date.Parse(rows[i].validUntil); err == nil {
			err = json.Unmarshal([]byte(rows[i].quote), &found[i].Quote)
		}
	}
	return found, err
}

// findQuotations returns the latest whose number holds what was typed.
func findQuotations(ctx context.Context, s *store.Store, typed string) ([]quotation, error) {
	const most = 50
	// A number is read out over the telephone, and has no O, I or L.
	typed = strings.NewReplacer("-", "", "ー", "", "O", "0", "I", "1", "L", "1", "%", "", "_", "", `\`, "").
		Replace(strings.ToUpper(fold.Key(typed)))
	return selectQuotations(ctx, s, `WHERE replace(number, '-', '') LIKE $1 ORDER BY issued_at DESC LIMIT $2`, "%"+typed+"%", most)
}

func countQuotations(ctx context.Context, s *store.Store, form string, since time.Time) (count int, err error) {
	if !s.Exists() {
		return 0, nil
	}
	err = s.Scan(ctx, `SELECT count(*) FROM quotations WHERE issued_at > $1 AND form = $2`, store.Args{since.UnixMicro(), form}, &count)
	return count, err
}

// StorePart is the quotations that were issued.
type StorePart struct{}

// Clean implements store.Part.
func (StorePart) Clean(ctx context.Context, s *store.Store) error {
	_, err := s.Exec(ctx, `DELETE FROM quotations WHERE valid_until < $1`, (date.Today(s.Now()) - quotationLifetime).String())
	return err
}

// Erase does nothing: a quotation is kept without its recipient.
func (StorePart) Erase(context.Context, *store.Store, store.Actor, string) ([]string, error) {
	return nil, nil
}

// HasRecords is false, because a restore loses no quotation; see CarryOver.
func (StorePart) HasRecords(context.Context, *store.Store) (bool, error) { return false, nil }

// CarryOver keeps the quotations issued since the backup, which customers still hold.
func (StorePart) CarryOver(ctx context.Context, live, backup *store.Store) error {
	issued, err := selectQuotations(ctx, live, "")
	for i := 0; i < len(issued) && err == nil; i++ {
		err = issued[i].insert(ctx, backup)
	}
	return err
}
