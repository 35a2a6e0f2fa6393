package madoguchi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// jobPoll is how often a running job saves its progress and looks for a cancellation.
const jobPoll = 500 * time.Millisecond

// maxCutShort gives up on a job, which may be what kills its process.
const maxCutShort = 5

// RunJob runs a queued job to its end, or until it needs input. The call was
// authorised and confirmed when it started the job. An error means that the
// job should be tried again; a tool's own failure is stored in the job.
func (s *Server) RunJob(ctx context.Context, id string) error {
	jobs := s.Listing().options.Jobs
	job, err := jobs.Update(ctx, id, func(job *Job) bool {
		if job.Status == JobWorking {
			job.CutShort++
		}
		return false
	})
	if err != nil || job == nil || job.Status != JobWorking {
		return err
	}

	running, stop := context.WithCancel(ctx)
	watch := jobWatch{jobs: jobs, id: id, stop: stop}
	var watching sync.WaitGroup
	watching.Go(func() { watch.run(running) })
	c := s.newCall(running, &Request{
		Name: job.Tool, Arguments: job.Arguments, Caller: job.Caller, Transport: "job",
		Client: job.Client, Answers: job.Answers, OnProgress: watch.report,
	})
	result, failure := c.resume(job)
	stop()
	watching.Wait()
	if failure != nil && ctx.Err() != nil { // the worker is stopping, so the job is left for the next one
		safeToRepeat := !AsError(failure).mayHaveActed() || c.tool.Hints().Idempotent
		if safeToRepeat {
			_, err = jobs.Update(context.WithoutCancel(ctx), id, func(job *Job) bool { job.CutShort--; return false })
		}
		return errors.Join(ctx.Err(), err)
	}
	_, err = jobs.Update(context.WithoutCancel(ctx), id, func(job *Job) bool {
		if !job.ended() {
			job.Answers = c.input.Answers // less those that the handler refused
		}
		job.record(result, failure)
		return false
	})
	return err
}

// resume runs a job. Its call has been authorised, limited and confirmed already.
func (c *call) resume(job *Job) (*Result, error) {
	cutShort := job.CutShort - 1 // less the present run
	c.inJob, c.tool = true, c.listing.tools[c.request.Name]
	if c.tool != nil {
		c.deadline = c.started.Add(cmp.Or(c.tool.Timeout, jobTimeout))
	}
	return c.finish(func(c *call) (*Result, error) {
		if c.tool == nil {
			return nil, c.language().Errorf(Unavailable, "The tool of this job no longer exists.", "このジョブのツールはもうありません。")
		}
		if cutShort > 0 && !c.tool.Hints().Idempotent {
			return nil, c.outcomeUnknown()
		}
		if cutShort >= maxCutShort {
			return nil, c.language().Errorf(Unavailable,
				"The server stopped %d times while running this job, so it was given up. Ask for less, or tell the owner.",
				"このジョブの実行中にサーバーが%d回停止したため、中止しました。内容を減らすか、管理者にお知らせください。", cutShort)
		}
		err := c.runInJob(job)
		if requests, ok := errors.AsType[inputNeeded](err); ok {
			c.outcome = "input_required"
			return &Result{Input: requests}, nil
		}
		return new(c.result), err
	})
}

func (c *call) runInJob(job *Job) error {
	for _, step := range [...]func(context.Context) error{c.decodeToolArguments, c.openInput, c.prepare} {
		if err := step(c); err != nil {
			return err
		}
	}
	// The job may have waited long, so its preview was made again. It may act
	// only on the facts that the person saw.
	digest := c.preview.digest()
	switch {
	case len(job.Confirmed) == 0 || bytes.Equal(job.Confirmed, digest[:]):
		return c.act(c)
	case job.CutShort > 1: // an earlier run may be what changed them
		return c.outcomeUnknown()
	}
	return c.language().Errorf(Conflict,
		"The details changed after they were confirmed, so nothing was done. Call again for a new preview.",
		"確認のあとで内容が変わったため、何も行っていません。もう一度呼び出して確認をやり直してください。")
}

// record stores how a run ended. A job that was cancelled meanwhile stays so, unless the run succeeded.
func (j *Job) record(result *Result, failure error) {
	switch {
	case failure != nil && !j.ended():
		j.Error = AsError(failure)
		j.setStatus(JobFailed)
	case failure != nil:
	case result.Input == nil:
		// Also when cancelled too late: the caller must learn that it was done.
		j.Result, j.Progress = result, 1
		j.setStatus(JobCompleted)
	case !j.ended():
		j.Input, j.CutShort = result.Input, 0
		j.setStatus(JobInputRequired)
	}
}

// jobWatch keeps a running job and its stored copy in step, across processes.
type jobWatch struct {
	jobs Jobs
	id   string
	stop func()

	mu     sync.Mutex
	unsent func(*Job) bool
}

func (w *jobWatch) report(done, total float64, message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unsent = func(job *Job) bool {
		if fraction := done / total; job.Status == JobWorking {
			if fraction >= 0 && fraction <= 1 {
				job.Progress = fraction
			}
			job.Message, job.Updated = message, time.Now().UTC()
		}
		return false
	}
}

func (w *jobWatch) run(ctx context.Context) {
	ticker := time.NewTicker(jobPoll)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if job, err := w.sync(ctx); err == nil && (job == nil || job.ended()) {
			w.stop()
		}
	}
}

func (w *jobWatch) sync(ctx context.Context) (*Job, error) {
	w.mu.Lock()
	progress := w.unsent
	w.unsent = nil
	w.mu.Unlock()
	if progress == nil {
		return w.jobs.Get(ctx, w.id)
	}
	return w.jobs.Update(ctx, w.id, progress)
}
