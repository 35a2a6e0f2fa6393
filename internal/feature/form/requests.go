package form

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// ErrNoRequest means that no request has the given receipt.
var ErrNoRequest = errors.New("no request has that receipt")

// A Status is how far the owner has got with a request.
type Status string

// The statuses of a request.
const (
	StatusNew       Status = "new"
	StatusContacted Status = "contacted"
	StatusDone      Status = "done"
	StatusSpam      Status = "spam"
	// StatusCancelled is set only by [Forms.Cancel], and never changes.
	StatusCancelled Status = "cancelled"
)

// Statuses lists those that the owner can give, in the order of an inbox.
func Statuses() []Status { return []Status{StatusNew, StatusContacted, StatusDone, StatusSpam} }

// An Answer is one field of a request. It describes itself, so that it can be
// shown and erased whatever becomes of the form.
type Answer struct {
	Name     string         `json:"name"`
	Label    string         `json:"label"`
	Type     string         `json:"type"`
	Value    string         `json:"value"`
	Personal bool           `json:"personal,omitzero"`
	Quote    jsontext.Value `json:"quote,omitzero"` // for an item: what the catalog said at the time
	// Derived says that the server worked it out. A confirmation is bound to it, and
	// it plays no part in telling a repeat.
	Derived bool `json:"derived,omitzero"`
	// Minutes is how long the chosen items take, by their catalog. It is not stored.
	Minutes int `json:"-"`
	// Lines are those of an items field, with their prices. They are not stored.
	Lines []order.Line `json:"-"`
}

// A Request is a stored submission of a form.
type Request struct {
	Receipt string
	Form    string
	Created time.Time
	Status  Status
	Answers []Answer
	Note    string    // the owner's own
	Digest  string    // the digest that reports it, if it came or changed past the daily cap
	Reached time.Time // when the owner was first notified of it or marked it; zero if never
	Erased  time.Time // when its personal answers and note were removed; zero if not
}

const requestColumns = `receipt, form, created_at, status, answers, note, coalesce(digest, ''), reached_at, erased_at`

func (r *Request) columns() []any {
	return []any{
		&r.Receipt, &r.Form, store.Micros(&r.Created), &r.Status, answersColumn{&r.Answers},
		&r.Note, &r.Digest, store.Micros(&r.Reached), store.Micros(&r.Erased),
	}
}

type answersColumn struct{ into *[]Answer }

func (c answersColumn) Scan(value any) error {
	text, _ := value.(string)
	if json.Unmarshal([]byte(text), c.into) != nil {
		return errors.New("the answers are not valid JSON") // the decoder's error would quote them
	}
	return nil
}

func encodeAnswers(answers []Answer) (string, error) {
	text, err := json.Marshal(answers)
	if err != nil {
		return "", errors.New("the answers cannot be written as JSON") // the encoder's error might quote them
	}
	return string(text), nil
}

// selectRequests returns the requests that the end of a query picks. It makes no store.
func selectRequests(ctx context.Context, s *store.Store, where string, params ...any) ([]Request, error) {
	if !s.Exists() {
		return nil, nil
	}
	return store.Collect(ctx, s, `SELECT `+requestColumns+` FROM requests WHERE `+where, params, (*Request).columns)
}

// A Filter picks requests. Its zero value picks all.
type Filter struct {
	Form          string
	Status        Status
	Since, Until  time.Time // when they came; Until is the first moment left out
	Containing    string    // text in any answer, in any width and letter case
	Limit, Offset int
}

// Requests returns the requests that pass the filter, newest first.
func (f *Forms) Requests(ctx context.Context, filter Filter) ([]Request, error) {
	until, limit := int64(math.MaxInt64), math.MaxInt32
	if !filter.Until.IsZero() {
		until = filter.Until.UnixMicro()
	}
	if filter.Limit > 0 {
		limit = filter.Limit
	}
	page := func(limit, offset int) ([]Request, error) {
		return selectRequests(ctx, f.store, `($1 = '' OR form = $1) AND ($2 = '' OR status = $2)
			AND created_at >= $3 AND created_at < $4 ORDER BY created_at DESC, receipt LIMIT $5 OFFSET $6`,
			filter.Form, string(filter.Status), filter.Since.UnixMicro(), until, limit, offset)
	}
	if filter.Containing == "" {
		return page(limit, filter.Offset)
	}
	// SQL would also find the text in labels and quoted rows.
	all, err := page(math.MaxInt32, 0)
	wanted := fold.Key(filter.Containing)
	all = slices.DeleteFunc(all, func(r Request) bool {
		return !slices.ContainsFunc(r.Answers, func(a Answer) bool { return strings.Contains(fold.Key(a.Value), wanted) })
	})
	all = all[min(filter.Offset, len(all)):]
	return all[:min(limit, len(all))], err
}

// Request returns one request, or ErrNoRequest. It forgives the width and letter
// case in which the receipt was typed.
func (f *Forms) Request(ctx context.Context, receipt string) (Request, error) {
	found, err := selectRequests(ctx, f.store, `receipt = $1`, strings.ToUpper(fold.Plain(receipt)))
	if err != nil {
		return Request{}, err
	}
	if len(found) == 0 {
		return Request{}, ErrNoRequest
	}
	return found[0], nil
}

// countRequests returns how many requests have each status.
func (f *Forms) countRequests(ctx context.Context) (map[Status]int, error) {
	type count struct {
		status Status
		n      int
	}
	counts, err := store.Collect(ctx, f.store, `SELECT status, count(*) FROM requests GROUP BY status`, nil,
		func(c *count) []any { return []any{&c.status, &c.n} })
	byStatus := map[Status]int{}
	for _, c := range counts {
		byStatus[c.status] = c.n
	}
	return byStatus, err
}

// writeBatch is how many requests one transaction changes, so that submissions get their turn.
const writeBatch = 200

// Mark gives requests one of Statuses. That shows they have reached the owner, so
// their retention period starts if it had not. Spam gives back what it took, such as
// a booked time, for good. A cancelled request stays cancelled.
func (f *Forms) Mark(ctx context.Context, by store.Actor, status Status, requests ...Request) error {
	for batch := range slices.Chunk(requests, writeBatch) {
		err := f.store.Transact(ctx, func(ctx context.Context) error {
			for _, r := range batch {
				if err := f.markOne(ctx, by, status, r.Receipt); err != nil {
					return err
				}
			}
			return f.setReached(ctx, batch)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Forms) markOne(ctx context.Context, by store.Actor, status Status, receipt string) error {
	assignments := `status = CASE status WHEN 'cancelled' THEN status ELSE $2 END`
	if status == StatusSpam {
		if err := f.release(ctx, receipt); err != nil {
			return err
		}
		// Its time is free again, so its answers are no longer a repeat of anything.
		assignments += `, fingerprint = CASE WHEN keep_until IS NULL THEN fingerprint END, keep_until = NULL`
	}
	return change(ctx, f.store, by, "mark "+string(status), receipt, assignments, string(status))
}

// setReached starts the retention period of those requests whose period has not begun.
func (f *Forms) setReached(ctx context.Context, requests []Request) error {
	now, err := f.store.ObserveClock(ctx)
	for i := 0; i < len(requests) && err == nil; i++ {
		_, err = f.store.Exec(ctx, `UPDATE requests SET reached_at = $1 WHERE receipt = $2 AND reached_at IS NULL`,
			now.Latest.UnixMicro(), requests[i].Receipt)
	}
	return err
}

// ErrErased means that a request has been erased, and takes no more notes.
var ErrErased = errors.New("that request has been erased, and takes no note")

// SetNote replaces the owner's note on a request. It is erased with the request.
func (f *Forms) SetNote(ctx context.Context, by store.Actor, receipt, note string) error {
	return f.store.Transact(ctx, func(ctx context.Context) error {
		if err := change(ctx, f.store, by, "note", receipt, `note = $2`, note); err != nil {
			return err
		}
		request, err := f.Request(ctx, receipt)
		if err == nil && !request.Erased.IsZero() {
			return ErrErased
		}
		return err
	})
}

// change updates a request and audits that, within the transaction in ctx. The
// assignments may use $2 and up.
func change(ctx context.Context, s *store.Store, by store.Actor, action, receipt, assignments string, params ...any) error {
	changed, err := s.Exec(ctx, `UPDATE requests SET `+assignments+` WHERE receipt = $1`, append(store.Args{receipt}, params...)...)
	if err != nil {
		return err
	}
	if changed == 0 {
		return ErrNoRequest
	}
	return s.Audit(ctx, by, action, receipt)
}
