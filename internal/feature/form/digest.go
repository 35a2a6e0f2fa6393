package form

import (
	"context"
	"crypto/rand"
	"fmt"
	"sort"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A digest reports requests that came or changed past the daily cap. A form has at most
// one that is open, which such requests join. The first attempt to send it closes it,
// so no request joins unseen. It goes to each target in as many parts as it takes.
// Its name starts with its day.
const (
	digestNotice = "digest"
	// digestDelay is short enough for a CGI request's worker to wait it out.
	digestDelay = 4 * time.Minute
	maxPerPart  = 1000
)

func digestRef(form, digest string) string { return form + " " + digest }

// noticeOfDigest returns a notice whose Data will be the last receipt that has been sent.
func noticeOfDigest(form, digest string) outbox.Notice {
	return outbox.Notice{ID: form + "-" + digest, Kind: digestNotice, Ref: digestRef(form, digest), To: form, Delay: digestDelay}
}

func dayOfDigest(digest string) string { return digest[:min(len(digest), len(time.DateOnly))] }

func openDigestSetting(form string) string { return "open digest " + form }

// openDigest returns the digest that a request joins. The form must be locked.
func (f *Forms) openDigest(ctx context.Context, form string) (string, error) {
	digest, err := f.store.Setting(ctx, openDigestSetting(form))
	if err != nil || dayOfDigest(digest) == today(f.store) {
		return digest, err
	}
	digest = today(f.store) + "-" + rand.Text()[:10]
	return digest, f.store.SetSetting(ctx, openDigestSetting(form), digest)
}

func (f *Forms) closeDigest(ctx context.Context, form, digest string) error {
	return f.store.Transact(ctx, func(ctx context.Context) error {
		if err := f.lock(ctx, form); err != nil {
			return err
		}
		if open, err := f.store.Setting(ctx, openDigestSetting(form)); open != digest || err != nil {
			return err
		}
		return f.store.SetSetting(ctx, openDigestSetting(form), "")
	})
}

// A digestPart is one message of a digest, as programs read it.
type digestPart struct {
	Form     string   `json:"form"`
	Day      string   `json:"day"`
	Total    int      `json:"total"`  // in all of its parts
	Offset   int      `json:"offset"` // how many the earlier parts carried
	Requests []Record `json:"requests"`
}

func (f *Forms) composeDigest(ctx context.Context, n outbox.Notice, holds func(notify.Message) bool) (*outbox.Composed, error) {
	form, digest, _ := strings.Cut(n.Ref, " ")
	if err := f.closeDigest(ctx, form, digest); err != nil {
		return nil, err
	}
	const (
		inDigest = `form = $1 AND digest = $2 AND ` + worthSending
		unsent   = `($3 = '' OR (created_at, receipt) > (SELECT created_at, receipt FROM requests WHERE receipt = $3))`
	)
	requests, err := selectRequests(ctx, f.store, inDigest+` AND `+unsent+` ORDER BY created_at, receipt LIMIT $4`,
		form, digest, n.Data, maxPerPart+1)
	if len(requests) == 0 || err != nil {
		return nil, err
	}
	part := digestPart{Form: form, Day: dayOfDigest(digest)}
	err = f.store.Scan(ctx, `SELECT count(*), count(*) FILTER (WHERE NOT `+unsent+`) FROM requests WHERE `+inDigest,
		store.Args{form, digest, n.Data}, &part.Total, &part.Offset)
	if err != nil {
		return nil, err
	}

	// The first request goes even if it has to be cut.
	size := 1 + sort.Search(min(len(requests), maxPerPart)-1, func(i int) bool { return !holds(f.digestMessage(part, requests[:i+2])) })
	carried := requests[:size]
	composed := &outbox.Composed{
		Message: f.digestMessage(part, carried),
		OnSent:  func(ctx context.Context) error { return f.setReached(ctx, carried) },
	}
	if n.Data != "" {
		composed.ID = n.ID + "-" + n.Data
	}
	if size < len(requests) {
		composed.Next = carried[size-1].Receipt
	}
	return composed, nil
}

func (f *Forms) digestMessage(part digestPart, requests []Request) notify.Message {
	subject := f.lang.Sprintf("%d more past the daily cap on %s", "%[2]s の上限を超えた依頼 %[1]d 件", part.Total, part.Day)
	if len(requests) < part.Total {
		subject += fmt.Sprintf(" (%d-%d)", part.Offset+1, part.Offset+len(requests))
	}
	var texts []string
	for _, r := range requests {
		text := f.requestText(r)
		if r.Status == StatusCancelled {
			text = f.cancelledText() + "\n" + text
		} else if !r.Reached.IsZero() {
			text = f.lang.Pick("This is an earlier request, as it now stands.\n", "以前に受け付けた依頼の、現在の内容です。\n") + text
		}
		texts, part.Requests = append(texts, text), append(part.Requests, sentRecord(r))
	}
	m := f.message("request.digest", part.Form, subject)
	m.Time, m.Text, m.Data = f.store.Now().UTC(), strings.Join(texts, "\n"), part
	return m
}
