package form

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// repeatWindow is how long an identical submission is the same request, and the
// span over which a customer's requests are counted.
const repeatWindow = 24 * time.Hour

// errContactLimit is a reason for which a request is refused. See also tooFastError.
var errContactLimit = errors.New("too many requests from one customer")

// A Submission is a request on its way in.
type Submission struct {
	Form    *config.Form
	By      store.Actor
	Answers []Answer
	Notes   []string // sentences for the preview
	Claims  []Claim
	Reply   string // a sentence for the receipt
	// KeepUntil, if not zero, is the earliest start of its retention period.
	KeepUntil time.Time
	// ByOwner says that the owner typed it in, so no pause or limit refuses it.
	ByOwner bool

	source   source
	repeated bool // an identical request is stored already
}

// Contacts returns its phone numbers and mail addresses, each in one spelling.
func (sub *Submission) Contacts() (contacts []string) {
	for _, a := range sub.Answers {
		if field.TypeOf(a.Type).Contact {
			contact, _ := field.ContactKey(a.Value)
			contacts = append(contacts, contact)
		}
	}
	return contacts
}

// fingerprint is equal for submissions that are one request. It is NULL unless an
// answer says who the customer is, since two customers may well order the same.
// It leaves out quoted rows: a changed price does not make a new request.
func (sub *Submission) fingerprint() sql.NullString {
	identifies := func(a Answer) bool { return a.Name == nameField || field.TypeOf(a.Type).Personal }
	hash := sha256.New()
	fmt.Fprintf(hash, "%q%q", sub.Form.Key, sub.By.Name)
	for _, a := range sub.Answers {
		if a.Derived {
			continue
		}
		var item struct {
			ID string `json:"id"`
		}
		_ = json.Unmarshal(a.Quote, &item) // most answers have none
		fmt.Fprintf(hash, "%q%q%q", a.Name, a.Value, item.ID)
	}
	return sql.NullString{String: hex.EncodeToString(hash.Sum(nil)[:16]), Valid: slices.ContainsFunc(sub.Answers, identifies)}
}

// nameField is the field that is taken to hold the customer's name.
const nameField = "name"

// admit returns the refusal that Submit would give now, or else the receipt of an
// identical request, which no rule refuses. It writes nothing.
func (f *Forms) admit(ctx context.Context, sub *Submission) (earlier string, err error) {
	since := f.store.Now().Add(-repeatWindow).UnixMicro()
	// The owner will not look at a finished request again, so its repeat is a new one.
	err = f.store.Scan(ctx, `SELECT receipt FROM requests WHERE fingerprint = $1 AND created_at > $2 AND status <> 'done'`,
		store.Args{sub.fingerprint(), since}, &earlier)
	if !errors.Is(err, sql.ErrNoRows) {
		return earlier, err
	}
	if sub.ByOwner {
		return "", nil
	}
	if err := f.CheckPause(ctx, sub.Form); err != nil {
		return "", err
	}
	if err := f.checkContacts(ctx, sub, since); err != nil {
		return "", err
	}
	return "", f.checkPace(ctx, sub)
}

func (f *Forms) checkContacts(ctx context.Context, sub *Submission, since int64) error {
	if sub.Form.PerCustomer == 0 {
		return nil
	}
	for _, contact := range sub.Contacts() {
		var recent int
		err := f.store.Scan(ctx, `SELECT count(*) FROM request_contacts CROSS JOIN requests
			WHERE contact = $1 AND requests.receipt = request_contacts.receipt AND form = $2 AND created_at > $3`,
			store.Args{contact, sub.Form.Key, since}, &recent)
		if err != nil {
			return err
		}
		if recent >= sub.Form.PerCustomer {
			return errContactLimit
		}
	}
	return nil
}

// lock makes a form's submissions, and the closing of its digest, take turns.
func (f *Forms) lock(ctx context.Context, form string) error { return f.store.Lock(ctx, "form "+form) }

// Submit stores a request with its audit record and its notices, all or nothing,
// and returns its receipt. A repeat gets the first one's receipt, and writes nothing.
func (f *Forms) Submit(ctx context.Context, sub *Submission) (receipt string, err error) {
	err = f.store.Transact(ctx, func(ctx context.Context) (err error) {
		if err := f.lock(ctx, sub.Form.Key); err != nil {
			return err
		}
		if receipt, err = f.admit(ctx, sub); receipt != "" || err != nil {
			sub.repeated = err == nil
			return err
		}
		receipt = NewNumber("R")
		if err := sub.takeClaims(ctx, receipt); err != nil {
			return err
		}
		return f.insert(ctx, sub, receipt)
	})
	if err != nil {
		return "", err
	}
	return receipt, nil
}

func (f *Forms) insert(ctx context.Context, sub *Submission, receipt string) error {
	form := sub.Form.Key
	answers, err := encodeAnswers(sub.Answers)
	if err != nil {
		return err
	}
	share, err := f.count(ctx, sub)
	if err != nil {
		return err
	}
	notice := outbox.Notice{ID: receipt, Kind: requestNotice, Ref: receipt, To: form}
	var digest string
	switch share {
	case withinShare:
	case lastOfShare:
		notice.Data = lastSingle
	case pastShare:
		if digest, err = f.openDigest(ctx, form); err != nil {
			return err
		}
		notice = noticeOfDigest(form, digest)
	}
	keepUntil := sql.NullInt64{Int64: sub.KeepUntil.UnixMicro(), Valid: !sub.KeepUntil.IsZero()}
	_, err = f.store.Exec(ctx, `INSERT INTO requests (receipt, form, created_at, status, answers, note, fingerprint, digest, keep_until)
		VALUES ($1, $2, $3, 'new', $4, '', $5, nullif($6, ''), $7)`,
		receipt, form, f.store.Now().UnixMicro(), answers, sub.fingerprint(), digest, keepUntil)
	if err != nil {
		return err
	}
	for _, contact := range sub.Contacts() {
		_, err := f.store.Exec(ctx, `INSERT INTO request_contacts (receipt, contact) VALUES ($1, $2) ON CONFLICT DO NOTHING`, receipt, contact)
		if err != nil {
			return err
		}
	}
	if err := f.outbox.Queue(ctx, notice); err != nil {
		return err
	}
	return f.store.Audit(ctx, sub.By, form, receipt)
}

// NewNumber returns a letter and 50 random bits, which can be read over the telephone.
func NewNumber(letter string) string {
	const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	var b [10]byte
	rand.Read(b[:])
	for i := range b {
		b[i] = alphabet[b[i]%32]
	}
	return letter + "-" + string(b[:5]) + "-" + string(b[5:])
}
