package schedule

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/icalendar"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// A feed has the bookings from feedHistory ago on, up to maxFeedEvents of them.
const (
	feedPath      = "/calendars/"
	feedHistory   = booking.Minutes(7 * 24 * 60)
	maxFeedEvents = 10000
)

// uidSuffix tells this store's events from all others, even another shop's.
func (set *Set) uidSuffix(ctx context.Context) (string, error) {
	key, err := set.store.Key(ctx, "events")
	sum := sha256.Sum256(key)
	return "@" + hex.EncodeToString(sum[:6]) + ".madoguchi", err
}

// event holds nothing personal, since no erasure reaches a calendar's copy.
func (b *Booking) event(uidSuffix string, request form.Request) icalendar.Event {
	answers := ShopsWords(request.Answers)
	var summary []string
	for _, a := range answers {
		summary = append(summary, strings.ReplaceAll(a.Text(), "\n", ", "))
	}
	return icalendar.Event{
		UID: b.ID + uidSuffix, Sequence: b.version - 1, Changed: b.changed, From: b.Start.Time(), To: b.End.Time(),
		Summary: strings.Join(append(summary, b.ID), " · "), Description: strings.TrimSpace(b.ID + "\n" + form.Describe(answers)),
		Tentative: b.State == Pending, Cancelled: b.State == Cancelled,
	}
}

// feedSecret returns "" if the schedule has no feed.
func (s *Schedule) feedSecret(ctx context.Context) (secret string, err error) {
	if !s.store.Exists() {
		return "", nil
	}
	err = s.store.Scan(ctx, `SELECT secret FROM schedule_feeds WHERE schedule = $1`, store.Args{s.entry.Key}, &secret)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return secret, err
}

// setFeedSecret ends the feed's former address. An empty secret ends the feed.
func setFeedSecret(ctx context.Context, s *store.Store, schedule, secret string) error {
	_, err := s.Exec(ctx, `INSERT INTO schedule_feeds (schedule, secret) VALUES ($1, $2)
		ON CONFLICT (schedule) DO UPDATE SET secret = $2`, schedule, secret)
	return err
}

func (set *Set) mountFeeds(mux *http.ServeMux, site *web.Site) {
	mux.Handle("GET "+feedPath+"{schedule}/{file}", site.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		feed, err := set.feed(r.Context(), r.PathValue("schedule"), strings.TrimSuffix(r.PathValue("file"), ".ics"))
		switch {
		case err != nil:
			site.Log.Error("a calendar feed was not written", "error", err)
			site.Fail(w, r, http.StatusServiceUnavailable, set.Explain(err).Error())
		case feed == nil:
			site.NotFound(w, r)
		default:
			w.Header().Set("Content-Type", icalendar.MediaType)
			_, _ = feed.WriteTo(w) // a client that has gone needs no answer
		}
	})))
}

// feed returns nil unless the secret is right.
func (set *Set) feed(ctx context.Context, schedule, given string) (*bytes.Buffer, error) {
	s := set.named(schedule)
	if s == nil {
		return nil, nil
	}
	secret, err := s.feedSecret(ctx)
	if secret == "" || subtle.ConstantTimeCompare([]byte(secret), []byte(given)) == 0 {
		return nil, err
	}
	suffix, err := s.uidSuffix(ctx)
	if err != nil {
		return nil, err
	}
	bookings, err := selectBookings(ctx, s.store, `schedule = $1 AND starts > $2 AND state NOT IN ('cancelled', 'blocked')
		ORDER BY starts LIMIT $3`, schedule, int64(s.now()-feedHistory), maxFeedEvents)
	if err != nil {
		return nil, err
	}
	events := make([]icalendar.Event, len(bookings))
	for i, b := range bookings {
		request, err := s.forms.Request(ctx, b.ID)
		if err != nil {
			return nil, err
		}
		events[i] = b.event(suffix, request)
		if address := s.site.Config.URL; address != "" {
			events[i].Description += "\n" + address + bookingRoute(b.ID)
		}
	}
	var feed bytes.Buffer
	return &feed, icalendar.Write(&feed, cmp.Or(s.site.Config.Title, s.site.Config.Name)+" "+schedule, events)
}
