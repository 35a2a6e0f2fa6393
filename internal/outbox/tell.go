package outbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
)

const announcementKind = "announcement"

// An Announcement is a finished text for the owner. It holds nothing marked as
// personal, since it is stored as it is until it is delivered or expires.
type Announcement struct {
	Type    string `json:"-"`     // for programs: "catalog.held"
	About   string `json:"about"` // what of that type it concerns, such as a catalog's name
	Version string `json:"-"`     // tells one event from the next, such as a file's digest
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

// storedAnnouncement is a notice's Data.
type storedAnnouncement struct {
	Type         string       `json:"type"`
	Announcement Announcement `json:"announcement"`
}

// Tell queues an announcement to the owner, within the transaction in ctx if any.
// Any number of processes may call it for the same event: it does nothing until
// Version changes. An earlier version that has not been sent is dropped.
func (o *Outbox) Tell(ctx context.Context, a Announcement) error {
	if len(o.Targets(Owner)) == 0 {
		return nil
	}
	ref := a.ref()
	setting, version := "told "+ref, "version "+a.Version
	return o.store.Transact(ctx, func(ctx context.Context) error {
		if err := o.store.Lock(ctx, setting); err != nil {
			return err
		}
		if told, err := o.store.Setting(ctx, setting); told == version || err != nil {
			return err
		}
		if err := Withdraw(ctx, o.store, announcementKind, ref); err != nil {
			return err
		}
		if err := o.store.SetSetting(ctx, setting, version); err != nil {
			return err
		}
		return o.Announce(ctx, Owner, a)
	})
}

// Announce queues an announcement to a list, each time that it is called.
func (o *Outbox) Announce(ctx context.Context, list string, a Announcement) error {
	data, err := json.Marshal(storedAnnouncement{a.Type, a})
	if err != nil {
		return err
	}
	return o.Queue(ctx, Notice{ID: rand.Text(), Kind: announcementKind, Ref: a.ref(), Data: string(data), To: list})
}

func (a *Announcement) ref() string { return a.Type + " " + a.About }

func (o *Outbox) composeAnnouncement(_ context.Context, n Notice, _ func(notify.Message) bool) (*Composed, error) {
	var stored storedAnnouncement
	err := json.Unmarshal([]byte(n.Data), &stored)
	a := stored.Announcement
	return &Composed{Message: notify.Message{Type: stored.Type, Subject: o.Subject(a.Subject), Text: a.Text, Data: a, Cut: "…"}}, err
}

// Subject puts the shop's name before a subject.
func (o *Outbox) Subject(text string) string {
	return fmt.Sprintf("[%s] %s", cmp.Or(o.cfg.Title, o.cfg.Name), text)
}
