package madoguchi_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

func onJob(tool, id string) *madoguchi.Request { return request(tool, `{"id":"`+id+`"}`) }

func slowServer(t *testing.T) *fixture {
	f := newFixture(t, madoguchi.Options{})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "slow", Long: true}, func(ctx context.Context, in line) (receipt, error) {
		madoguchi.Progress(ctx, 1, 4, "")
		select {
		case <-time.After(time.Minute):
			return receipt{"submitted", in.Amount}, nil
		case <-ctx.Done():
			return receipt{}, ctx.Err()
		}
	}))
	return f
}

func TestALongToolBecomesAJobThatExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := slowServer(t)
		f.failure(request("slow", `{}`), madoguchi.Invalid)
		id := f.reply(request("slow", `{"amount":7}`)).JobID
		time.Sleep(time.Second)
		equal(t, "running", f.reply(onJob("get_job", id)), reply{Status: "working", Progress: 0.25})
		time.Sleep(time.Minute)
		equal(t, "result", *f.reply(onJob("get_job", id)).Result, reply{Status: "submitted", Receipt: 7})
		time.Sleep(24 * time.Hour)
		f.failure(onJob("get_job", id), madoguchi.NotFound)
	})
}

func TestOnlyItsCallerSeesOrCancelsAJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := slowServer(t)
		as := func(id string, r *madoguchi.Request) *madoguchi.Request {
			r.Caller.ID = id
			return r
		}
		id := f.reply(as("a", request("slow", `{"amount":7}`))).JobID
		time.Sleep(time.Second)
		for _, other := range []string{"", "b"} {
			f.failure(as(other, onJob("get_job", id)), madoguchi.NotFound)
			f.failure(as(other, onJob("cancel_job", id)), madoguchi.NotFound)
		}
		equal(t, "status", f.reply(as("a", onJob("cancel_job", id))).Status, "cancelled")
		time.Sleep(2 * time.Minute)
		equal(t, "later", f.reply(as("a", onJob("get_job", id))), reply{Status: "cancelled", Progress: 0.25})
	})
}

func TestAConfirmedLongToolStartsOneJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShop(t, madoguchi.Options{}, madoguchi.Tool{Long: true})
		token := s.reply(ordering("PCX", "")).Token
		id := s.reply(ordering("PCX", token)).JobID
		equal(t, "job of a repeat", s.result(ordering("PCX", token)).Job.ID, id)
		synctest.Wait()
		equal(t, "receipt", s.reply(onJob("get_job", id)).Result.Receipt, 1)
		equal(t, "writes", s.writes.Load(), 1)
	})
}

func TestAConfirmedJobActsOnlyOnWhatWasShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{})
		preview := func(ctx context.Context, _ madoguchi.Args) (madoguchi.Preview, error) {
			if madoguchi.RequestOf(ctx).Transport == "job" {
				return madoguchi.Preview{Text: "Pay 900", Basis: "900"}, nil
			}
			return madoguchi.Preview{Text: "Pay 100", Basis: "100"}, nil
		}
		tool := madoguchi.Tool{Name: "order", Risk: madoguchi.Confirm, Long: true, Preview: preview}
		f.must(madoguchi.AddTool(f.Server, tool, func(ctx context.Context, _ order) (receipt, error) {
			t.Errorf("acted on %q", madoguchi.PreviewOf(ctx).Text)
			return receipt{}, nil
		}))
		id := f.reply(ordering("PCX", f.reply(ordering("PCX", "")).Token)).JobID
		synctest.Wait()
		job := f.result(&madoguchi.Request{Kind: madoguchi.GetJob, Name: id}).Job
		equal(t, "code", job.Error.Code, madoguchi.Conflict)
	})
}

func TestAnInterruptedWriteIsNotRunAgain(t *testing.T) {
	for risk, want := range map[madoguchi.Risk]string{madoguchi.Read: "completed", madoguchi.Write: "failed"} {
		f := newFixture(t, madoguchi.Options{})
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "slow", Long: true, Risk: risk}, echo[paging]))
		synctest.Test(t, func(t *testing.T) {
			f.must(f.Listing().Options().Jobs.Add(t.Context(), &madoguchi.Job{
				ID: "orphan", Tool: "slow", Status: madoguchi.JobWorking, CutShort: 1, Expires: time.Now().Add(time.Hour),
			}))
			synctest.Wait()
			equal(t, string(risk), f.reply(onJob("get_job", "orphan")).Status, want)
		})
	}
}

func TestAJobThatKeepsKillingItsWorkerIsGivenUp(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "slow", Long: true}, echo[paging]))
	synctest.Test(t, func(t *testing.T) {
		f.must(f.Listing().Options().Jobs.Add(t.Context(), &madoguchi.Job{
			ID: "orphan", Tool: "slow", Status: madoguchi.JobWorking, CutShort: 5, Expires: time.Now().Add(time.Hour),
		}))
		synctest.Wait()
		equal(t, "status", f.reply(onJob("get_job", "orphan")).Status, "failed")
	})
}

func TestAJobWaitsForInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{})
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "ask", SometimesLong: true}, func(ctx context.Context, _ struct{}) (*line, error) {
			if err := madoguchi.Background(ctx); err != nil {
				return nil, err
			}
			return madoguchi.Ask[line](ctx, "a", "How much?")
		}))
		start := answering(request("ask", ""), "", "", "")
		start.Client.Tasks = true
		id := f.result(start).Job.ID
		get := &madoguchi.Request{Kind: madoguchi.GetJob, Name: id}
		synctest.Wait()
		equal(t, "status", f.result(get).Job.Status, madoguchi.JobInputRequired)
		f.result(answering(&madoguchi.Request{Kind: madoguchi.AnswerJob, Name: id}, "", "a", `{"action":"accept","content":{"amount":3}}`))
		synctest.Wait()
		job := f.result(get).Job
		equal(t, "result", string(job.Result.Structured), `{"amount":3}`)
		equal(t, "answers kept", len(job.Answers), 0)
	})
}
