package store

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"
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
