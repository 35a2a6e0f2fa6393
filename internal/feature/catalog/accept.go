package catalog

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A table that is held back is accepted by publishing it as an upload. So the
// decision reaches every replica, outlives the state folder, and can be undone.

// These begin the overFile of an upload that is a copy of the source's own table.
const (
	fetchedPrefix = "fetched "
	// An accepted file is served only while it is the one on disk, whatever the date of the next.
	acceptedPrefix = "accepted "
)

// overFile binds an upload to the source. For a file it identifies the content, or
// is "" if that cannot be read. wasHeld says that the upload is the source's own table.
func (c *Catalog) overFile(wasHeld bool) string {
	if c.isRemote {
		return fetchedPrefix + c.sourceID()
	}
	sum, err := blob{Path: c.Source().File}.digest()
	switch {
	case err != nil:
		return ""
	case wasHeld:
		return acceptedPrefix + sum
	}
	return sum
}

// heldTable returns the source's newest table, packed for the store.
func (c *Catalog) heldTable() (name string, packed []byte, err error) {
	v, err := c.source.version()
	if err == nil {
		packed, err = v.content.pack()
	}
	return v.name, packed, c.wrap(c.config.Place, err)
}

func (c *Catalog) isHeldTable(content []byte) bool {
	_, packed, err := c.heldTable()
	return err == nil && bytes.Equal(packed, content)
}

// Accept serves the table that is held back in a catalog, and says so for the owner.
func (s *Set) Accept(ctx context.Context, by store.Actor, name string) (report string, err error) {
	cfg, c := s.site.Config, s.catalogs[name]
	if c == nil {
		return "", cfg.At("catalogs").Unknown("catalog", "カタログ", name, cfg.Catalogs.Names())
	}
	before, err := c.Refresh(ctx)
	if err != nil || !before.Held {
		nothing := errors.New(cfg.Language.Sprintf("No table of %s is held back.", "%s に保留中の表はありません。", name))
		return "", errors.Join(nothing, cmp.Or(err, before.Problem))
	}
	fileName, packed, err := c.heldTable()
	if err != nil {
		return "", err
	}
	upload := Upload{Catalog: name, Name: fileName, Published: later(time.Now(), before.Time), OverFile: c.overFile(true)}
	if err := (overlayStore{s.site.Store}).add(ctx, &by, upload, packed); err != nil {
		return "", err
	}
	if _, err := s.overlay.Sync(ctx); err != nil {
		return "", err
	}
	after, err := c.Refresh(ctx)
	if err != nil || c.live.Load().Problem != "" {
		return "", cmp.Or(err, after.Problem)
	}
	return cfg.Language.Sprintf("Accepted. %s now has %d items in %d rows.", "承認しました。%s は %d 品目、%d 行になりました。",
		name, after.Items, after.Rows), nil
}

// later returns now, or a time just after replaced if a wrong clock dated that in the future.
func later(now, replaced time.Time) time.Time {
	if now.After(replaced) {
		return now
	}
	return replaced.Add(time.Microsecond)
}

// tellHeld sends the owner word of a table that is held back.
func (s *Set) tellHeld(ctx context.Context, c *Catalog, reason string) error {
	cfg := s.site.Config
	event := rand.Text()
	if hasReplicas := cfg.Store != ""; hasReplicas { // each of them notices, and the owner hears once
		event = date.Today(time.Now()).String() + " " + digest([]byte(reason))
	}
	text := reason + "\n\n" + cfg.Language.Pick("Until then, customers get the last good table.", "それまでは、直前の表の内容でお客様に答えます。")
	if cfg.URL != "" {
		text += "\n" + cfg.URL + pricesRoute
	}
	ctx, cancel := context.WithTimeout(ctx, storeWait)
	defer cancel()
	return s.site.Outbox.Tell(ctx, outbox.Announcement{
		Type: "catalog.held", About: c.config.Key, Version: event, Text: text,
		Subject: cfg.Language.Sprintf("A change to %s is held back", "%s の変更を保留しています", cmp.Or(c.config.Title, c.config.Key)),
	})
}
