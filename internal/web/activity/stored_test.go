package activity

import (
	"fmt"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

func TestActivityIsBoundedAndExpires(t *testing.T) {
	storetest.OnBothEngines(t, func(t *storetest.Database) {
		s, ctx := t.Open(), t.Context()
		r := NewRecorder(s, t.Options.Dir, s.Log())
		today := date.Today(s.Now())
		common := Tally{Day: today - 1, Counts: Counts{Calls: 5}, LimitedTags: []uint16{7}, Queries: []Miss{{"models", "common", 1, s.Now()}}}
		flood := Tally{Day: today, Counts: Counts{Errors: 1}}
		for i := range MaxMisses {
			flood.Queries = append(flood.Queries, Miss{"models", fmt.Sprint(i), 1, s.Now()})
		}
		t.OK(r.Add(ctx, []Tally{common, common, flood}))

		misses, err := r.Misses(ctx)
		if err != nil || len(misses) != MaxMisses || misses[0].Query != "common" || misses[0].Hits != 2 {
			t.Fatalf("%d misses, %v", len(misses), err)
		}
		days, err := r.Days(ctx, 2)
		if err != nil || days[0] != (Day{Date: today - 1, Counts: Counts{Calls: 10}, LimitedCallers: 1}) ||
			days[1] != (Day{Date: today, Counts: Counts{Errors: 1}}) {
			t.Errorf("got %+v, %v", days, err)
		}
		t.Pass(MissLifetime - 2*time.Hour)
		for _, want := range []int{MaxMisses, 0} {
			t.OK(s.Drain(ctx))
			t.WantRows(s, "misses", want)
			t.Pass(2 * time.Hour)
		}
		t.Pass(activityDays * 24 * time.Hour)
		t.OK(s.Drain(ctx))
		for _, table := range []string{"misses", "activity", "limited_callers"} {
			t.WantRows(s, table, 0)
		}
	}, StorePart{})
}
