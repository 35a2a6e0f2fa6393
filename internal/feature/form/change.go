package form

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// changeNotice reports that a request was moved or cancelled. Its Data is that
// word, and after a move a space and the former time.
const changeNotice = "request change"

// ErrCancelled means that a request has been cancelled, which is final.
var ErrCancelled = errors.New("that request has been cancelled")

// A Release gives back what a request's [Claim] took. It runs in the transaction
// that cancels the request or marks it as spam, and perhaps more than once.
type Release func(ctx context.Context, s *store.Store, receipt string) error

// OnRelease adds a Release. Every Forms that can mark requests needs each one.
func (f *Forms) OnRelease(release Release) { f.releases = append(f.releases, release) }

func (f *Forms) release(ctx context.Context, receipt string) error {
	for _, release := range f.releases {
		if err := release(ctx, f.store, receipt); err != nil {
			return err
		}
	}
	return nil
}

// Cancel ends a request for good, gives back what it took, and tells the owner.
// The same answers are then a new request.
func (f *Forms) Cancel(ctx context.Context, by store.Actor, r Request) error {
	return f.store.Transact(ctx, func(ctx context.Context) error {
		if err := f.lock(ctx, r.Form); err != nil {
			return err
		}
		if err := f.release(ctx, r.Receipt); err != nil {
			return err
		}
		changed, err := f.store.Exec(ctx, `UPDATE requests SET status = 'cancelled', fingerprint = NULL, keep_until = NULL
			WHERE receipt = $1 AND status <> 'cancelled'`, r.Receipt)
		if err != nil {
			return err
		}
		if changed == 0 {
			return ErrCancelled
		}
		if err := f.queueChange(ctx, r, "cancelled"); err != nil {
			return err
		}
		return f.store.Audit(ctx, by, "cancel", r.Receipt)
	})
}

// Edit lets edit change each of r's answers, in memory. The form's steps then follow
// with their own answers, and it returns those that they changed.
func (f *Forms) Edit(r Request, edit func(*Answer)) (followed []Answer, err error) {
	for i := range r.Answers {
		edit(&r.Answers[i])
	}
	edited := slices.Clone(r.Answers)
	for _, step := range f.steps[r.Form] {
		if step.Amend != nil {
			err = errors.Join(err, step.Amend(r.Answers))
		}
	}
	for i, a := range r.Answers {
		if a.Value != edited[i].Value {
			followed = append(followed, a)
		}
	}
	return followed, err
}

// LockFor locks the form of a request. A transaction that moves or cancels the request
// calls it before any other lock, as one that stores a request does.
func (f *Forms) LockFor(ctx context.Context, receipt string) error {
	r, err := f.Request(ctx, receipt)
	if err != nil {
		return err
	}
	return f.lock(ctx, r.Form)
}

// Amend lets edit change each answer of a request, and audits that as action.
// Call it within a transaction.
func (f *Forms) Amend(ctx context.Context, by store.Actor, action, receipt string, edit func(*Answer)) (Request, error) {
	// Without the lock, this could write back answers that are being erased.
	if err := f.store.Lock(ctx, "erase"); err != nil {
		return Request{}, err
	}
	r, err := f.Request(ctx, receipt)
	if err != nil {
		return r, err
	}
	if _, err := f.Edit(r, edit); err != nil {
		return r, err
	}
	answers, err := encodeAnswers(r.Answers)
	if err != nil {
		return r, err
	}
	return r, change(ctx, f.store, by, action, receipt, `answers = $2`, answers)
}

// Moved tells the owner that a request, once at the time was, now ends at another.
// Its first answers are then a new request. Call it after [Forms.LockFor].
func (f *Forms) Moved(ctx context.Context, r Request, was string, ends time.Time) error {
	_, err := f.store.Exec(ctx, `UPDATE requests SET fingerprint = NULL, keep_until = $2 WHERE receipt = $1`, r.Receipt, ends.UnixMicro())
	if err != nil {
		return err
	}
	return f.queueChange(ctx, r, "moved "+was)
}

// changesTag is the one source that all of a form's changes count as, under its daily cap.
const changesTag = "changes"

// queueChange tells the owner singly, or past the daily cap in a digest. The form must be locked.
func (f *Forms) queueChange(ctx context.Context, r Request, data string) error {
	if r.Status == StatusSpam {
		return nil
	}
	notice := outbox.Notice{ID: r.Receipt + "-" + rand.Text()[:10], Kind: changeNotice, Ref: r.Receipt, Data: data, To: r.Form}
	entry := f.cfg.Forms.Get(r.Form)
	if entry == nil {
		notice.To = outbox.Owner
		return f.outbox.Queue(ctx, notice)
	}
	share, err := f.count(ctx, &Submission{Form: entry, source: source{tag: changesTag}})
	if err != nil {
		return err
	}
	if share != pastShare || !r.Erased.IsZero() { // a digest leaves out what is erased
		return f.outbox.Queue(ctx, notice)
	}
	digest, err := f.openDigest(ctx, r.Form)
	if err != nil {
		return err
	}
	if _, err := f.store.Exec(ctx, `UPDATE requests SET digest = $2 WHERE receipt = $1`, r.Receipt, digest); err != nil {
		return err
	}
	return f.outbox.Queue(ctx, noticeOfDigest(r.Form, digest))
}

func (f *Forms) cancelledText() string {
	return f.lang.Pick("This request has been cancelled.", "この依頼はキャンセルされました。")
}

// composeChange also reports an erased request, since its time still matters.
func (f *Forms) composeChange(ctx context.Context, n outbox.Notice, _ func(notify.Message) bool) (*outbox.Composed, error) {
	found, err := selectRequests(ctx, f.store, `receipt = $1 AND status <> 'spam'`, n.Ref)
	if len(found) == 0 || err != nil {
		return nil, err
	}
	r := found[0]
	event, was, _ := strings.Cut(n.Data, " ")
	subject, news := f.lang.Pick("cancelled ", "キャンセル "), f.cancelledText()
	if was != "" {
		subject, news = f.lang.Pick("moved ", "日時の変更 "), f.lang.Sprintf("This booking has been moved from %s.", "この予約は %s から変更されました。", was)
	}
	m := f.message("request."+event, r.Form, subject+r.Receipt)
	record := sentRecord(r)
	record.MovedFrom = was
	m.Text, m.Data = news+"\n\n"+f.requestText(r), record
	return &outbox.Composed{Message: m, OnSent: func(ctx context.Context) error { return f.setReached(ctx, found) }}, nil
}
