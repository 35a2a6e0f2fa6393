package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

// repeatWindow is how long an identical submission is the same request, and the
// span over which a customer's requests are counted.
const repeatWindow = 24 * time.Hour

// The reasons for which Submit refuses a request.
var (
	ErrPaused       = errors.New("requests are paused")
	ErrContactLimit = errors.New("too many requests from one customer")
)

// A Submission is a request on its way in, with its form's rules.
type Submission struct {
	Form     string
	By       Actor
	Answers  []Answer
	Contacts []string // its phone numbers and mail addresses, each in one spelling
	Targets  []string // names of the places to notify

	Paused       bool           // by something other than SetPaused
	ContactLimit int            // requests per contact in 24 hours; zero for no limit
	DailyCap     int            // requests a day that are notified singly; zero for no cap
	Zone         *time.Location // where that day is reckoned
}

// fingerprint leaves out quotes: a changed price does not make a new request.
func (sub *Submission) fingerprint() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q%q", sub.Form, sub.By.Name)
	for _, a := range sub.Answers {
		var item struct {
			ID string `json:"id"`
		}
		_ = json.Unmarshal(a.Quote, &item) // most answers have none
		fmt.Fprintf(hash, "%q%q%q", a.Name, a.Value, item.ID)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Admit returns the refusal that Submit would give now, if any. It writes nothing.
func (s *Store) Admit(ctx context.Context, sub *Submission) error {
	_, err := s.admit(ctx, sub, sub.fingerprint())
	return err
}

// admit returns the receipt of an identical request, which no rule refuses.
func (s *Store) admit(ctx context.Context, sub *Submission, fingerprint string) (earlier string, err error) {
	since := s.Now().Add(-repeatWindow).UnixMicro()
	err = s.Scan(ctx, `SELECT receipt FROM requests WHERE fingerprint = $1 AND created_at > $2`, Args{fingerprint, since}, &earlier)
	if !errors.Is(err, sql.ErrNoRows) {
		return earlier, err
	}
	paused, err := s.Paused(ctx)
	switch {
	case err != nil:
		return "", err
	case paused || sub.Paused:
		return "", ErrPaused
	case sub.ContactLimit == 0:
		return "", nil
	}
	for _, contact := range sub.Contacts {
		var recent int
		err := s.Scan(ctx, `SELECT count(*) FROM request_contacts CROSS JOIN requests
			WHERE contact = $1 AND requests.receipt = request_contacts.receipt AND form = $2 AND created_at > $3`,
			Args{contact, sub.Form, since}, &recent)
		if err != nil {
			return "", err
		}
		if recent >= sub.ContactLimit {
			return "", ErrContactLimit
		}
	}
	return "", nil
}

// Submit stores a request with its audit record and its notifications, all or
// nothing, and returns its receipt. A submission identical to one of the last 24
// hours gets that one's receipt, and writes nothing.
func (s *Store) Submit(ctx context.Context, sub *Submission) (receipt string, err error) {
	answers, err := json.Marshal(sub.Answers)
	if err != nil {
		return "", errors.New("the answers cannot be written as JSON") // the encoder's error might quote them
	}
	fingerprint := sub.fingerprint()
	err = s.Transact(ctx, func(ctx context.Context) (err error) {
		if err := s.Lock(ctx, "form "+sub.Form); err != nil {
			return err
		}
		if receipt, err = s.admit(ctx, sub, fingerprint); receipt != "" || err != nil {
			return err
		}
		receipt = newReceipt()
		return s.insertRequest(ctx, sub, receipt, string(answers), fingerprint)
	})
	if err != nil {
		return "", err
	}
	return receipt, nil
}

func (s *Store) insertRequest(ctx context.Context, sub *Submission, receipt, answers, fingerprint string) error {
	now := s.Now().In(sub.Zone)
	day := now.Format(time.DateOnly)
	var today int
	err := s.Scan(ctx, `INSERT INTO form_days (form, day, requests) VALUES ($1, $2, 1) ON CONFLICT (form) DO UPDATE
		SET requests = CASE WHEN form_days.day = excluded.day THEN form_days.requests + 1 ELSE 1 END, day = excluded.day
		RETURNING requests`, Args{sub.Form, day}, &today)
	if err != nil {
		return err
	}
	digest := sql.NullString{String: day, Valid: sub.DailyCap > 0 && today > sub.DailyCap}
	_, err = s.Exec(ctx, `INSERT INTO requests (receipt, form, created_at, status, answers, note, fingerprint, digest)
		VALUES ($1, $2, $3, 'new', $4, '', $5, $6)`, receipt, sub.Form, now.UnixMicro(), answers, fingerprint, digest)
	if err != nil {
		return err
	}
	for _, contact := range sub.Contacts {
		_, err := s.Exec(ctx, `INSERT INTO request_contacts (receipt, contact) VALUES ($1, $2) ON CONFLICT DO NOTHING`, receipt, contact)
		if err != nil {
			return err
		}
	}

	n, due := Notification{Form: sub.Form, Receipt: receipt, FillsCap: today == sub.DailyCap}, time.Time{}
	if digest.Valid {
		// A minute's grace lets the day's last requests commit.
		n, due = Notification{Form: sub.Form, Digest: day}, time.Date(now.Year(), now.Month(), now.Day()+1, 0, 1, 0, 0, sub.Zone)
	}
	for n.Place, n.Target = range sub.Targets {
		if err := s.addNotification(ctx, n, due); err != nil {
			return err
		}
	}
	return s.Audit(ctx, sub.By, sub.Form, receipt)
}

// newReceipt returns 50 random bits that can be read over the telephone.
func newReceipt() string {
	const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	var b [10]byte
	rand.Read(b[:])
	for i := range b {
		b[i] = alphabet[b[i]%32]
	}
	return "R-" + string(b[:5]) + "-" + string(b[5:])
}
