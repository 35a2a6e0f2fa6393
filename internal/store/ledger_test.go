package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

func use(transactional bool) madoguchi.Use {
	return madoguchi.Use{Key: fmt.Sprint(transactional), Tool: "tool", Expires: time.Now().Add(day), Transactional: transactional}
}

func TestTokenActsOnceAcrossProcesses(t *testing.T) {
	onBothEngines(t, func(t *site) {
		stores := []*Store{t.open(), t.open(), t.open()}
		for _, u := range []madoguchi.Use{use(true), use(false)} {
			var acts atomic.Int32
			t.atOnce(50, func(i int) error {
				_, err := stores[i%3].Once(t.Context(), u, func(context.Context) ([]byte, error) {
					return fmt.Append(nil, acts.Add(1)), nil
				})
				return err
			})
			if record, claimed, _ := t.open().Recall(t.Context(), u.Key); acts.Load() != 1 || !claimed || string(record) != "1" {
				t.Errorf("%+v: acted %d times, recorded %q", u, acts.Load(), record)
			}
		}
		t.ok(stores[0].clean(t.Context()))
		t.wantRows(stores[0], "used_tokens", 2)
		t.elapse(stores[0], 2*day)
		t.ok(stores[0].clean(t.Context()))
		t.wantRows(stores[0], "used_tokens", 0)
	})
}

func TestFailedActGivesUpItsClaim(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, other, refused := t.open(), t.open(), errors.New("refused")
		for _, u := range []madoguchi.Use{use(true), use(false)} {
			_, err := s.Once(t.Context(), u, func(ctx context.Context) ([]byte, error) {
				if record, claimed, _ := other.Recall(t.Context(), u.Key); claimed == u.Transactional || record != nil {
					t.Errorf("%+v: meanwhile claimed is %v", u, claimed)
				}
				if u.Transactional {
					t.ok(addRecord(ctx, s, "taro"))
				}
				return nil, refused
			})
			if !errors.Is(err, refused) {
				t.Errorf("%+v: got %v", u, err)
			}
		}
		for _, table := range []string{"used_tokens", "requests", "river_job"} {
			t.wantRows(s, table, 0)
		}
	})
}

func TestLimitHoldsAcrossProcesses(t *testing.T) {
	onBothEngines(t, func(t *site) {
		stores, rate := []*Store{t.open(), t.open(), t.open(), t.open()}, madoguchi.Rate{Calls: 20, Per: time.Hour}
		var allowed atomic.Int32
		t.atOnce(50, func(i int) error {
			wait, err := stores[i%4].Allow(t.Context(), "caller", rate)
			if wait == 0 {
				allowed.Add(1)
			}
			return err
		})
		if allowed.Load() != 20 {
			t.Errorf("%d calls allowed", allowed.Load())
		}
		t.pass(40 * time.Minute)
		if wait, _ := stores[0].Allow(t.Context(), "caller", rate); wait < 15*time.Minute || wait > 20*time.Minute {
			t.Errorf("the window has %v left", wait)
		}
		if wait, _ := stores[0].Allow(t.Context(), "another", rate); wait != 0 {
			t.Error("another caller was refused")
		}
		t.pass(20 * time.Minute)
		if wait, _ := stores[0].Allow(t.Context(), "caller", rate); wait != 0 {
			t.Error("the window did not end")
		}
	})
}

func TestDamagedCountersStartAfresh(t *testing.T) {
	site := sqliteSite(t)
	s := site.open()
	site.ok(createPrivate(s.file(countersFile)))
	site.ok(os.WriteFile(s.file(countersFile), []byte("what a power cut left behind"), 0o600))
	if wait, err := s.Allow(t.Context(), "caller", madoguchi.Rate{Calls: 1, Per: time.Hour}); wait != 0 || err != nil {
		t.Errorf("got %v, %v", wait, err)
	}
	if s.Exists() {
		t.Error("counting made the main store")
	}
}
