package store

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func TestAnInvitationWorksOnce(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx := t.open(), t.Context()
		invite := func(hash string, issued time.Duration) Invitation {
			return Invitation{Hash: hash, Issued: s.Now().Add(issued), Expires: s.Now().Add(24 * time.Hour)}
		}
		ahead, unused := invite("from a clock that is ahead", time.Hour), invite("unused", 0)
		var accepted atomic.Int32
		t.atOnce(8, func(i int) error {
			err := s.AcceptInvitation(ctx, owner, ahead, fmt.Sprint(i))
			if err == nil {
				accepted.Add(1)
			} else if !errors.Is(err, ErrInvitation) {
				return err
			}
			return nil
		})
		if accepted.Load() != 1 {
			t.Errorf("accepted %d times", accepted.Load())
		}
		if err := s.AcceptInvitation(ctx, owner, unused, "x"); !errors.Is(err, ErrInvitation) {
			t.Errorf("one older than the password: %v", err)
		}
		late := invite("late", time.Second)
		t.pass(25 * time.Hour)
		if err := s.AcceptInvitation(ctx, owner, late, "x"); !errors.Is(err, ErrInvitation) {
			t.Errorf("an expired one: %v", err)
		}
	})
}

func TestSessionsEnd(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx := t.open(), t.Context()
		want := func(id string, inForce bool) {
			t.Helper()
			if got, err := s.HasSession(ctx, id); err != nil || got != inForce {
				t.Errorf("session %q: %t, %v", id, got, err)
			}
		}
		t.ok(s.SetPasswordHash(ctx, owner, "new"))
		t.ok(s.StartSession(ctx, "with the old password", "old", time.Hour))
		t.ok(s.StartSession(ctx, "good", "new", time.Hour))
		want("with the old password", false)
		want("good", true)
		t.pass(2 * time.Hour)
		want("good", false)
		t.ok(s.clean(ctx))
		t.wantRows(s, "console_sessions", 0)
	})
}

func TestActivityIsBoundedAndExpires(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx := t.open(), t.Context()
		today := date.Today(s.Now())
		common := Tally{Day: today - 1, Counts: Counts{Calls: 5}, LimitedTags: []uint16{7}, Queries: []Miss{{"models", "common", 1, s.Now()}}}
		flood := Tally{Day: today, Counts: Counts{Errors: 1}}
		for i := range MaxMisses {
			flood.Queries = append(flood.Queries, Miss{"models", fmt.Sprint(i), 1, s.Now()})
		}
		t.ok(s.AddActivity(ctx, []Tally{common, common, flood}))
		t.record(s, "a")

		misses, err := s.Misses(ctx)
		if err != nil || len(misses) != MaxMisses || misses[0].Query != "common" || misses[0].Hits != 2 {
			t.Fatalf("%d misses, %v", len(misses), err)
		}
		days, err := s.Days(ctx, 2)
		if err != nil || days[0] != (Day{Date: today - 1, Counts: Counts{Calls: 10}, LimitedCallers: 1}) ||
			days[1] != (Day{Date: today, Counts: Counts{Errors: 1}, Requests: 1}) {
			t.Errorf("got %+v, %v", days, err)
		}
		t.pass((activityDays + 1) * 24 * time.Hour)
		t.ok(s.clean(ctx))
		for _, table := range []string{"misses", "activity", "limited_callers"} {
			t.wantRows(s, table, 0)
		}
	})
}
