package store

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

func TestTheAuditTrailIsKeptForAYear(t *testing.T) {
	site := sqliteSite(t)
	s := site.openStopped()
	site.record(s, "taro")
	site.pass(365*day - time.Second)
	for _, want := range []int{1, 0} {
		site.ok(s.clean(t.Context()))
		site.wantRows(s, "audit WHERE action = 'visit'", want)
		site.pass(2 * time.Second)
	}
}

// openStopped opens a store whose clock moves only by pass.
func (t *site) openStopped() *Store {
	s, start := t.open(), time.Now()
	s.opts.Now = func() time.Time { return start.Add(time.Duration(t.ahead.Load())) }
	return s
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
