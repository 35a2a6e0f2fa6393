package form

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// reloadPatience is how long a notification for an unknown target waits for this
// process to read the config that another has read already.
const reloadPatience = 2 * time.Minute

// Deliver sends a notification. If its target has left the config, the one now in
// its place gets it, so that mending a wrong address brings what was waiting. Of
// a digest's requests, it leaves in delivery those that the target had room for.
func (d *Desk) Deliver(ctx context.Context, delivery *store.Delivery) error {
	targets := d.targets[delivery.Form]
	i := slices.IndexFunc(targets, func(t notify.Target) bool { return t.Name() == delivery.Target })
	switch {
	case i >= 0:
	case delivery.Created.After(d.made) && time.Since(delivery.Created) < reloadPatience:
		return errors.New(d.lang.Pick("this process has yet to read the config that names this target", "この通知先を含む設定を、まだ読み込んでいません"))
	case len(targets) == 0:
		return errors.New(d.lang.Pick("the config no longer has this form, or it notifies no one", "設定にこのフォームがないか、通知先がありません"))
	default:
		i = min(delivery.Place, len(targets)-1)
	}
	if delivery.Digest == "" {
		return targets[i].Send(ctx, d.requestMessage(delivery))
	}
	all := delivery.Requests
	more := sort.Search(len(all)-1, func(n int) bool { return !targets[i].Holds(d.digestMessage(delivery, all[:n+2])) })
	delivery.Requests = all[:1+more]
	return targets[i].Send(ctx, d.digestMessage(delivery, delivery.Requests))
}

func (d *Desk) message(id, kind, form, subject string) notify.Message {
	return notify.Message{
		ID:      id,
		Type:    kind,
		Time:    time.Now().UTC(),
		Subject: fmt.Sprintf("[%s] %s: %s", cmp.Or(d.cfg.Title, d.cfg.Name), cmp.Or(d.cfg.Forms.Get(form).Title, form), subject),
		Cut: d.lang.Pick("… (cut short: the console and 'madoguchi requests list' have all of it)",
			"…（長いため省略しました。全文は管理画面か madoguchi requests list で確認できます）"),
	}
}

func (d *Desk) requestText(r store.Request) string {
	return fmt.Sprintf(d.lang.Pick("Receipt: %s\nReceived: %s JST\n%s", "受付番号: %s\n受付日時: %s\n%s"), r.Receipt, LocalTime(r.Created), Describe(r.Answers))
}

// sent is a request as it leaves the server: without the owner's private note.
func sent(r store.Request) Record {
	r.Note = ""
	return RecordOf(r)
}

func (d *Desk) requestMessage(delivery *store.Delivery) notify.Message {
	r := delivery.Requests[0]
	m := d.message(delivery.ID, "request.submitted", r.Form, d.lang.Pick("new request ", "新しい依頼 ")+r.Receipt)
	m.Time, m.Text, m.Data = r.Created, d.requestText(r), sent(r)
	if delivery.FillsCap {
		m.Text = d.lang.Pick(
			"This form has reached its daily cap. Further requests today are stored, and come in one digest after midnight.\n\n",
			"本日の通知の上限に達しました。このあとの依頼も保存され、日付が変わってからまとめて通知されます。\n\n") + m.Text
	}
	return m
}

func (d *Desk) digestMessage(delivery *store.Delivery, requests []store.Request) notify.Message {
	m := d.message(delivery.ID, "request.digest", delivery.Form, fmt.Sprintf(
		d.lang.Pick("%d more past the daily cap on %s", "%[2]s の上限を超えた依頼 %[1]d 件"), delivery.Total, delivery.Digest))
	var texts []string
	var records []Record
	for _, r := range requests {
		texts, records = append(texts, d.requestText(r)), append(records, sent(r))
	}
	if delivery.Total > len(records) {
		texts = append(texts, m.Cut)
	}
	m.Text = strings.Join(texts, "\n")
	m.Data = struct {
		Form     string   `json:"form"`
		Day      string   `json:"day"`
		Total    int      `json:"total"`
		Requests []Record `json:"requests"`
	}{delivery.Form, delivery.Digest, delivery.Total, records}
	return m
}

// A Trial is how one target of one form fared.
type Trial struct {
	Form, Target string
	Err          error
}

// SendTest sends a test notification to every target, at once and only once.
func (d *Desk) SendTest(ctx context.Context) []Trial {
	return d.tryTargets(func(form string, target notify.Target) error {
		m := d.message("test-"+rand.Text(), "test", form, d.lang.Pick("test notification", "テスト通知"))
		m.Text = d.lang.Pick("This is a test. Requests will arrive here.\n", "これはテストです。依頼はここに届きます。\n")
		return target.Send(ctx, m)
	})
}

// CheckTargets tries every target as far as it can without sending anything.
func (d *Desk) CheckTargets(ctx context.Context) []Trial {
	return d.tryTargets(func(_ string, target notify.Target) error { return target.Check(ctx) })
}

func (d *Desk) tryTargets(try func(form string, target notify.Target) error) []Trial {
	var trials []Trial
	for _, form := range d.cfg.Forms {
		if form.Off() {
			continue
		}
		for _, target := range d.targets[form.Key] {
			trials = append(trials, Trial{form.Key, target.Name(), try(form.Key, target)})
		}
	}
	return trials
}
