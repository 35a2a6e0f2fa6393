package form

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	// requestNotice reports one request. Its Data is empty or lastSingle.
	requestNotice = "request"
	lastSingle    = "last"
	// worthSending picks the requests that a notice may carry.
	worthSending = `erased_at IS NULL AND status <> 'spam'`
)

func (f *Forms) composeRequest(ctx context.Context, n outbox.Notice, _ func(notify.Message) bool) (*outbox.Composed, error) {
	found, err := selectRequests(ctx, f.store, `receipt = $1 AND `+worthSending, n.Ref)
	if len(found) == 0 || err != nil {
		return nil, err
	}
	r := found[0]
	m := f.message("request.submitted", r.Form, f.lang.Pick("new request ", "新しい依頼 ")+r.Receipt)
	m.Time, m.Text, m.Data = r.Created, f.requestText(r), sentRecord(r)
	if n.Data == lastSingle {
		m.Text = f.lang.Pick(
			"This form has reached its daily cap. Further requests are stored, and those past the cap come in a digest within 15 minutes.\n\n",
			"本日の通知の上限に達しました。このあとの依頼も保存され、上限を超えた分は 15 分以内にまとめて通知されます。\n\n") + m.Text
	}
	return &outbox.Composed{Message: m, OnSent: func(ctx context.Context) error { return f.setReached(ctx, found) }}, nil
}

func (f *Forms) message(kind, form, subject string) notify.Message {
	return notify.Message{
		Type:    kind,
		Subject: f.outbox.Subject(f.formTitle(form) + ": " + subject),
		Cut: f.lang.Pick("… (cut short: the console and 'madoguchi requests list' have all of it)",
			"…（長いため省略しました。全文は管理画面か madoguchi requests list で確認できます）"),
	}
}

func (f *Forms) requestText(r Request) string {
	return f.lang.Sprintf("Receipt: %s\nReceived: %s JST\n%s", "受付番号: %s\n受付日時: %s\n%s", r.Receipt, LocalTime(r.Created), Describe(r.Answers))
}

// sentRecord is a request as it leaves the server: without the owner's private note.
func sentRecord(r Request) Record {
	r.Note = ""
	return RecordOf(r, nil)
}

// noticeRef is the Ref of the notices that report r.
func (r Request) noticeRef() string {
	if r.Digest != "" {
		return digestRef(r.Form, r.Digest)
	}
	return r.Receipt
}

// Undelivered is the outbox's pending notices, oldest first, by their Ref.
type Undelivered map[string][]outbox.Pending

// Of returns a request's own notices, or those of its digest.
func (u Undelivered) Of(r Request) []outbox.Pending { return u[r.noticeRef()] }

// Undelivered returns what the outbox has yet to deliver.
func (f *Forms) Undelivered(ctx context.Context) (Undelivered, error) {
	pending, err := f.outbox.Undelivered(ctx)
	u := Undelivered{}
	for _, p := range pending {
		u[p.Ref] = append(u[p.Ref], p)
	}
	return u, err
}

// Failed returns the notices of r that have failed, or with the zero Request,
// those of every feature.
func (f *Forms) Failed(ctx context.Context, r Request) (failed []outbox.Pending, err error) {
	pending, err := f.outbox.Undelivered(ctx)
	for _, p := range pending {
		if p.Failed() && (r.Receipt == "" || p.Ref == r.noticeRef()) {
			failed = append(failed, p)
		}
	}
	return failed, err
}

// Retry makes due now what Failed returns, and says how many notices that was.
func (f *Forms) Retry(ctx context.Context, by store.Actor, r Request) (retried int, err error) {
	err = f.store.Transact(ctx, func(ctx context.Context) error {
		if retried, err = f.outbox.Retry(ctx, r.noticeRef()); retried == 0 || err != nil {
			return err
		}
		return f.store.Audit(ctx, by, "retry", r.Receipt)
	})
	return retried, err
}

// A Trial is how one target of one form fared.
type Trial struct {
	Form, Target string
	Problem      string // in the owner's language; empty after a success

	err error
}

// SendTest sends a test notification to every target, at once and only once.
func (f *Forms) SendTest(ctx context.Context) []Trial {
	return f.tryTargets(ctx, func(ctx context.Context, form string, target notify.Target) error {
		m := f.message("test", form, f.lang.Pick("test notification", "テスト通知"))
		m.ID, m.Time = "test-"+rand.Text(), f.store.Now().UTC()
		m.Text = f.lang.Pick("This is a test. Requests will arrive here.\n", "これはテストです。依頼はここに届きます。\n")
		return target.Send(ctx, m)
	})
}

// ownList stands in a Trial for the config's own `notify:`.
const ownList = "notify"

// tryTargets tries all targets together, so that one that hangs delays no other.
func (f *Forms) tryTargets(ctx context.Context, try func(ctx context.Context, form string, target notify.Target) error) []Trial {
	var trials []Trial
	var targets []notify.Target
	add := func(name, list string) {
		for _, target := range f.outbox.Targets(list) {
			trials, targets = append(trials, Trial{Form: name, Target: target.Name()}), append(targets, target)
		}
	}
	if len(f.cfg.Notify) > 0 {
		add(ownList, outbox.Owner)
	}
	for _, form := range f.cfg.Forms {
		if !form.Off() && len(form.Notify) > 0 {
			add(form.Key, form.Key)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, notify.Timeout)
	defer cancel()
	var running sync.WaitGroup
	for i := range trials {
		running.Go(func() {
			if err := try(ctx, trials[i].Form, targets[i]); err != nil {
				trials[i].Problem, trials[i].err = bilingual.Of(err).In(f.lang), err
			}
		})
	}
	running.Wait()
	return trials
}
