package store

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

func TestWhatIsKeptEndsOnTime(t *testing.T) {
	ctx := context.Background()
	marked := func(t *site, s *Store) { t.ok(s.Mark(ctx, owner, t.submit(s, submission("taro")), StatusDone)) }
	for what, c := range map[string]struct {
		lifetime time.Duration
		make     func(*site, *Store)
		rows     string
	}{
		"personal answers": {180 * day, marked, "requests WHERE erased_at IS NULL"},
		"the audit trail":  {365 * day, marked, "audit WHERE action = 'visit'"},
		"a draft": {day, func(t *site, s *Store) {
			_, err := s.SaveDraft(ctx, "models", "draft", []byte("x"))
			t.ok(err)
		}, "uploads"},
		"a miss": {30 * day, func(t *site, s *Store) {
			t.ok(s.AddActivity(ctx, []Tally{{Queries: []Miss{{"models", "unicycle", 1, s.Now()}}}}))
		}, "misses"},
	} {
		t.Run(what, func(t *testing.T) {
			site := sqliteSite(t)
			s := site.openStopped()
			c.make(site, s)
			site.pass(c.lifetime - time.Second)
			for _, want := range []int{1, 0} {
				site.ok(s.expire(ctx))
				site.ok(s.clean(ctx))
				site.wantRows(s, c.rows, want)
				site.pass(2 * time.Second)
			}
		})
	}
}

// openStopped opens a store whose clock moves only by pass.
func (t *site) openStopped() *Store {
	s, start := t.open(), time.Now()
	s.opts.Now = func() time.Time { return start.Add(time.Duration(t.ahead.Load())) }
	return s
}

func TestRepeatsAndCustomersAreCountedFor24Hours(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, other := t.openStopped(), submission("taro")
		other.Answers[0].Value, other.ContactLimit = "another", 1
		first := t.submit(s, submission("taro"))
		t.pass(day - time.Second)
		if t.wantRefusal(s, other, ErrContactLimit); t.submit(s, submission("taro")) != first {
			t.Error("a repeat within the day is a new request")
		}
		t.pass(2 * time.Second)
		if t.submit(s, other); t.submit(s, submission("taro")) == first {
			t.Error("a repeat after the day is the same request")
		}
	})
}

func TestAThousandJobsMayWait(t *testing.T) {
	site := sqliteSite(t)
	s := site.open()
	site.ok(s.Transact(t.Context(), func(ctx context.Context) (err error) {
		for i := 0; i < 999 && err == nil; i++ {
			err = s.Enqueue(ctx, Job{Kind: longJob, Ref: fmt.Sprint(i), MaxAttempts: 1})
		}
		return err
	}))
	var jobs madoguchi.Jobs = s.Jobs(nil)
	site.ok(jobs.Add(t.Context(), newJob("last")))
	if jobs.Add(t.Context(), newJob("too many")) == nil {
		t.Error("the job was taken")
	}
}

func TestNotificationsAreTriedForAboutEightDays(t *testing.T) {
	var total time.Duration
	for attempt := 1; attempt < notifyAttempts; attempt++ {
		total += Backoff(attempt)
	}
	if total.Round(day) != 8*day {
		t.Errorf("they are tried for %v", total)
	}
}
