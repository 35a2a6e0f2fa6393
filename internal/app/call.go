package app

import (
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// DefaultAddress is where serve listens unless it is told otherwise.
const DefaultAddress = "127.0.0.1:8080"

const jobPoll = 200 * time.Millisecond

// Call makes a call for the person at the command line. If it starts a job, the
// job is worked and awaited, since nothing else may be running to do so.
func (a *App) Call(ctx context.Context, request *madoguchi.Request) (*madoguchi.Result, error) {
	request.Caller, request.Transport = madoguchi.Caller{Local: true}, "cli"
	if tool := a.live.Listing().Tool(request.Name); tool != nil && tool.ConfirmByLink {
		ctx = site.WithAddress(ctx, "http://"+DefaultAddress) // for a config without `url`
	}
	result, err := a.live.Call(ctx, request)
	if err != nil || result.Job == nil {
		return result, err
	}
	return a.awaitJob(ctx, result.Job.ID)
}

func (a *App) awaitJob(ctx context.Context, id string) (*madoguchi.Result, error) {
	for jobs := a.Site().jobs; ; {
		if err := jobs.RunHere(ctx, id); err != nil {
			return nil, err
		}
		job, err := jobs.Get(ctx, id)
		switch {
		case err != nil:
			return nil, err
		case job != nil && job.Result != nil:
			return job.Result, nil
		case job != nil && job.Error != nil:
			return nil, job.Error
		case job == nil || job.Status != madoguchi.JobWorking:
			return nil, a.Site().Config.Language.Errorf(madoguchi.Cancelled, "The job did not finish.", "ジョブは完了しませんでした。")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(jobPoll):
		}
	}
}
