package form

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// stored returns all that is kept of a request's answers.
func (s *shop) stored(receipt string) string {
	request, err := s.forms.Request(s.Context(), receipt)
	s.OK(err)
	return Describe(request.Answers)
}

// run lets time pass as under a server, whose clock is read every hour or so.
func (s *shop) run(d time.Duration) {
	const step = 119 * time.Minute // a longer one would be a jump
	for ; d > 0; d -= step {
		s.Pass(min(d, step))
		s.OK(Part{}.Clean(s.Context(), s.store))
	}
}

func TestEraseLeavesNoTrace(t *testing.T) {
	onBothEngines(t, "    notify: [{webhook: HOOK/json}]\n", func(s *shop) {
		ctx := s.Context()
		erased := s.submit(answers{"note": "I am yamadataro"})["receipt"]
		kept := s.submit(answers{"phone": "09011112222"})["receipt"]
		s.OK(s.forms.SetNote(ctx, owner, erased, "yamadataro prefers mornings"))
		_, err := s.forms.Erase(ctx, owner, "09012345678")
		s.OK(err)
		if left := s.stored(erased); strings.Count(left, "\n") != 2 || !strings.Contains(left, "PCX") {
			s.Errorf("left: %s", left)
		}
		s.wantIn(s.stored(kept), "山田太郎")
		for _, table := range []string{"request_contacts", "notices", "requests WHERE fingerprint IS NOT NULL"} {
			s.WantRows(s.store, table, 1)
		}
		if err := s.forms.SetNote(ctx, owner, erased, "again"); !errors.Is(err, ErrErased) {
			s.Errorf("a note that would never expire: %v", err)
		}
		for _, name := range []string{"store.db", "store.db-wal"} {
			if data, _ := os.ReadFile(filepath.Join(s.Options.Dir, name)); bytes.Contains(data, []byte("yamadataro")) {
				s.Errorf("%s still holds the name", name)
			}
		}
	})
}

func TestEraseTakesAnySpelling(t *testing.T) {
	s := newShop(t, "")
	for i, spell := range []func(receipt string) string{
		strings.ToLower,
		func(string) string { return "+81 90 1234 5678" },
		func(string) string { return "YAMADA@example.com" },
	} {
		receipt := s.submit(answers{"email": "Yamada@Example.com", "km": fmt.Sprint(i)})["receipt"]
		if erased, err := s.forms.Erase(t.Context(), owner, spell(receipt)); err != nil || len(erased) != 1 {
			t.Errorf("%s: erased %v, %v", spell(receipt), erased, err)
		}
	}
	if _, err := s.forms.Erase(t.Context(), owner, "山田太郎"); err == nil {
		t.Error("a name is no way to find a customer, and that must be said")
	}
}

func TestTextThatWasStoredUnmarkedGoesByEraseAlone(t *testing.T) {
	onBothEngines(t, "      color: {optional: true, personal: false}\n", func(s *shop) {
		ctx, backup := s.Context(), filepath.Join(s.TempDir(), "backup.db")
		receipt, err := s.forms.Submit(ctx, &Submission{Form: &s.forms.cfg.Forms[0], Answers: []Answer{
			{Name: "name", Type: "text", Value: "marked", Personal: true},
			{Name: "note", Type: "text", Value: "unmarked"},
			{Name: "dropped", Type: "text", Value: "removed from the form"},
			{Name: "color", Type: "text", Value: "red"},
		}})
		s.OK(err)
		s.OK(s.forms.Mark(ctx, owner, StatusDone, Request{Receipt: receipt}))
		s.OK(s.store.Backup(ctx, backup))
		s.Pass(200 * day)
		s.run(2 * day)
		if got := s.stored(receipt); got != ": unmarked\n: removed from the form\n: red\n" {
			s.Errorf("after retention: %q", got)
		}
		for _, want := range []int{1, 0} {
			if erased, err := s.forms.Erase(ctx, owner, receipt); len(erased) != want || err != nil {
				s.Errorf("erased %v, %v", erased, err)
			}
		}
		for range 3 {
			if got := s.stored(receipt); got != ": red\n" {
				s.Errorf("after erasing: %q", got)
			}
			s.OK(s.store.Restore(ctx, owner, backup, true))
		}
	})
}

func TestAnErasureOutlivesARestoreThatDropsItsRequest(t *testing.T) {
	s, ctx := newShop(t, ""), t.Context()
	early, late := filepath.Join(s.dir, "early.db"), filepath.Join(s.dir, "late.db")
	s.OK(s.store.Backup(ctx, early))
	receipt := s.submit(nil)["receipt"]
	s.OK(s.store.Backup(ctx, late))
	_, err := s.forms.Erase(ctx, owner, receipt)
	s.OK(errors.Join(err, s.store.Restore(ctx, owner, early, true), s.store.Restore(ctx, owner, late, true)))
	if got := s.stored(receipt); strings.Contains(got, "山田") {
		t.Errorf("got %s", got)
	}
}

// keepingFor returns a shop with a retention period, and a check of how many requests it has erased.
func keepingFor(s *shop, retention time.Duration, more string) (*shop, func(int)) {
	s.Options.Retention = retention
	s = shopOn(s.Database, more)
	return s, func(want int) {
		s.Helper()
		s.drain()
		s.WantRows(s.store, "requests WHERE erased_at IS NOT NULL", want)
	}
}

func TestRetentionRunsFromWhenTheOwnerKnew(t *testing.T) {
	onBothEngines(t, "", func(s *shop) {
		s, wantErased := keepingFor(s, 2*day, "")
		marked := s.flood(2, "")[0] // and one that the owner never sees
		s.load("    notify: [{webhook: HOOK/json}]\n")
		s.flood(1, "")
		wantErased(0)
		s.run(2*day - time.Minute)
		s.OK(s.forms.Mark(s.Context(), owner, StatusContacted, Request{Receipt: marked}))
		wantErased(0)
		s.Pass(2 * time.Minute)
		wantErased(1)
		s.run(3 * day)
		wantErased(2)
	})
}

func TestAClockThatJumpsErasesNothingEarly(t *testing.T) {
	s, wantErased := keepingFor(newShop(t, ""), 5*day, "    notify: [{webhook: HOOK/json}]\n")
	s.flood(1, "")
	wantErased(0)
	for _, jump := range []time.Duration{200 * day, -200 * day} {
		s.Pass(jump)
		s.flood(1, "")
		wantErased(0)
		s.run(20 * time.Hour)
		s.Pass(-jump)
		s.run(time.Hour)
		wantErased(0)
	}
	s.run(2 * day)
	wantErased(0)

	// A server that was off catches up, even if it runs only now and then.
	s.Pass(10 * day)
	wantErased(0)
	s.Pass(3 * day)
	wantErased(2)
}
