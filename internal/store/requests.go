package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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
)

// Statuses lists every status, in the order of an inbox.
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
}

// A Request is a stored submission of a form.
type Request struct {
	Receipt string
	Form    string
	Created time.Time
	Status  Status
	Answers []Answer
	Note    string    // the owner's own
	Digest  string    // the day whose digest reports it, if it came past the daily cap
	Reached time.Time // when the owner was first notified of it or marked it; zero if never
	Erased  time.Time // when its personal answers and note were removed; zero if not
}

const requestColumns = `receipt, form, created_at, status, answers, note, coalesce(digest, ''), reached_at, erased_at`

func (r *Request) columns() []any {
	return []any{&r.Receipt, &r.Form, Micros(&r.Created), &r.Status, answersColumn{&r.Answers}, &r.Note, &r.Digest, Micros(&r.Reached), Micros(&r.Erased)}
}

type answersColumn struct{ into *[]Answer }

func (c answersColumn) Scan(value any) error {
	text, _ := value.(string)
	if json.Unmarshal([]byte(text), c.into) != nil {
		return errors.New("the answers are not valid JSON") // the decoder's error would quote them
	}
	return nil
}

// selectRequests returns the requests that the end of a query picks.
func (s *Store) selectRequests(ctx context.Context, where string, params ...any) ([]Request, error) {
	if !s.Exists() {
		return nil, nil
	}
	return Collect(ctx, s, `SELECT `+requestColumns+` FROM requests WHERE `+where, params, (*Request).columns)
}

// A Filter picks requests. Its zero value picks all.
type Filter struct {
	Form          string
	Status        Status
	Limit, Offset int
}

// Requests returns the requests that pass the filter, newest first.
func (s *Store) Requests(ctx context.Context, f Filter) ([]Request, error) {
	if f.Limit <= 0 {
		f.Limit = math.MaxInt32
	}
	return s.selectRequests(ctx, `($1 = '' OR form = $1) AND ($2 = '' OR status = $2)
		ORDER BY created_at DESC, receipt LIMIT $3 OFFSET $4`, f.Form, string(f.Status), f.Limit, f.Offset)
}

// Request returns one request, or ErrNoRequest.
func (s *Store) Request(ctx context.Context, receipt string) (Request, error) {
	found, err := s.selectRequests(ctx, `receipt = $1`, receipt)
	if err != nil {
		return Request{}, err
	}
	if len(found) == 0 {
		return Request{}, ErrNoRequest
	}
	return found[0], nil
}

// CountRequests returns how many requests have each status.
func (s *Store) CountRequests(ctx context.Context) (map[Status]int, error) {
	type count struct {
		status Status
		n      int
	}
	counts, err := Collect(ctx, s, `SELECT status, count(*) FROM requests GROUP BY status`, nil,
		func(c *count) []any { return []any{&c.status, &c.n} })
	byStatus := map[Status]int{}
	for _, c := range counts {
		byStatus[c.status] = c.n
	}
	return byStatus, err
}

// Mark sets a request's status. That shows it has reached the owner, so its
// retention period starts if it had not.
func (s *Store) Mark(ctx context.Context, by Actor, receipt string, status Status) error {
	if !slices.Contains(Statuses(), status) {
		return fmt.Errorf("%q is not a status; use one of %v", status, Statuses())
	}
	return s.change(ctx, by, "mark "+string(status), receipt,
		`status = $2, reached_at = coalesce(reached_at, $3)`, string(status), s.Now().UnixMicro())
}

// ErrErased means that a request has been erased, and takes no more notes.
var ErrErased = errors.New("that request has been erased, and takes no note")

// SetNote replaces the owner's note on a request. It is erased with the request.
func (s *Store) SetNote(ctx context.Context, by Actor, receipt, note string) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.change(ctx, by, "note", receipt, `note = $2`, note); err != nil {
			return err
		}
		request, err := s.Request(ctx, receipt)
		if err == nil && !request.Erased.IsZero() {
			return ErrErased
		}
		return err
	})
}

// change updates a request, and audits that. The assignments may use $2 and up.
func (s *Store) change(ctx context.Context, by Actor, action, receipt, assignments string, params ...any) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		changed, err := s.Exec(ctx, `UPDATE requests SET `+assignments+` WHERE receipt = $1`, append(Args{receipt}, params...)...)
		if err != nil {
			return err
		}
		if changed == 0 {
			return ErrNoRequest
		}
		return s.Audit(ctx, by, action, receipt)
	})
}

// SetPaused stops every form from taking requests, or lets them again.
func (s *Store) SetPaused(ctx context.Context, by Actor, paused bool) error {
	action, value := "resume", ""
	if paused {
		action, value = "pause", "yes"
	}
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.SetSetting(ctx, "paused", value); err != nil {
			return err
		}
		return s.Audit(ctx, by, action, "")
	})
}

// Paused reports what SetPaused last set.
func (s *Store) Paused(ctx context.Context) (bool, error) {
	if !s.Exists() {
		return false, nil
	}
	value, err := s.Setting(ctx, "paused")
	return value != "", err
}
