package madoguchi

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	jobLifetime = 24 * time.Hour
	jobTimeout  = 15 * time.Minute
)

// JobStatus is where a job stands.
type JobStatus string

// The statuses. The last three are final.
const (
	JobWorking       JobStatus = "working"
	JobInputRequired JobStatus = "input_required"
	JobCompleted     JobStatus = "completed" // Job.Result is set
	JobFailed        JobStatus = "failed"    // Job.Error is set
	JobCancelled     JobStatus = "cancelled"
)

// Job is a tool call that runs in the background. Its JSON is a stored format,
// which a [Jobs] keeps whole and need not understand.
type Job struct {
	ID      string    `json:"id"` // random; an anonymous caller's only credential
	Tool    string    `json:"tool"`
	Caller  Caller    `json:"caller"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	Expires time.Time `json:"expires"`

	Status   JobStatus               `json:"status"`
	Progress float64                 `json:"progress,omitzero"` // from 0 to 1
	Message  string                  `json:"message,omitzero"`
	Input    map[string]InputRequest `json:"input,omitempty"` // what it waits for
	Result   *Result                 `json:"result,omitzero"`
	Error    *Error                  `json:"error,omitzero"`

	// What a run needs. It is dropped when the job ends.
	Arguments jsontext.Value            `json:"arguments,omitzero"`
	Answers   map[string]jsontext.Value `json:"answers,omitempty"`
	Client    Client                    `json:"client,omitzero"`
	// Confirmed is the digest of the Preview.Basis that the person agreed to, if they were asked.
	Confirmed []byte `json:"confirmed,omitempty"`

	// CutShort counts the runs that began and did not end, the present one included.
	CutShort int `json:"cut_short,omitzero"`
}

// Jobs stores and queues jobs. For each queued job it calls [Server.RunJob],
// and again later if that returns an error or its process dies.
type Jobs interface {
	// Add stores a job and queues it. When ctx holds a Ledger's transaction,
	// both join it.
	Add(ctx context.Context, job *Job) error
	// Get returns a copy of a job, or nil if there is none or it has expired.
	Get(ctx context.Context, id string) (*Job, error)
	// Update changes a job atomically, queues it again if change returns true,
	// and then returns it as Get does.
	Update(ctx context.Context, id string, change func(*Job) (queue bool)) (*Job, error)
}

type jobNotice struct {
	Status JobStatus `json:"status" jsonschema:"working when a job was started; get_job has its result."`
	ID     string    `json:"job_id"`
	Hint   string    `json:"hint"`
}

var errBackground = errors.New("the call continues as a job")

// Background lets the handler of a SometimesLong tool find that this call is
// long. It returns an error, which the handler must return: the caller gets a
// job, in which the handler runs again from its start and Background returns nil.
func Background(ctx context.Context) error {
	if c := callOf(ctx); c != nil && c.tool != nil && c.tool.mayBeJob() && !c.inJob {
		return errBackground
	}
	return nil
}

func (c *call) startJob(ctx context.Context) error {
	now := time.Now().UTC()
	job := &Job{
		ID: rand.Text(), Tool: c.tool.Name, Caller: c.request.Caller,
		Created: now, Updated: now, Expires: now.Add(jobLifetime), Status: JobWorking,
		Arguments: c.request.Arguments.Clone(), Answers: cloneAnswers(c.input.Answers), Client: c.request.Client,
	}
	if c.tool.Risk == Confirm {
		digest := c.preview.digest()
		job.Confirmed = digest[:]
	}
	if !job.Client.Tasks {
		job.Client = Client{} // get_job cannot carry a question, so the job must not wait for an answer
	}
	if len(job.Arguments) == 0 {
		job.Arguments = nil
	}
	if err := c.listing.options.Jobs.Add(ctx, job); err != nil {
		return c.storeFailed(err)
	}
	c.result, c.outcome = Result{Job: job}, "job_started"
	return c.result.set(&jobNotice{Status: JobWorking, ID: job.ID, Hint: c.language().Pick(
		"This runs in the background. get_job with this job_id as id gives its progress and result.",
		"バックグラウンドで実行しています。この job_id を id として get_job を呼ぶと、進み具合と結果が分かります。")})
}

func cloneAnswers(answers map[string]jsontext.Value) map[string]jsontext.Value {
	cloned := make(map[string]jsontext.Value, len(answers))
	for key, answer := range answers {
		cloned[key] = answer.Clone()
	}
	return cloned
}

func (c *call) manageJob(ctx context.Context) (err error) {
	if err := c.admit(ctx, Access{OwnRecords: true}); err != nil {
		return err
	}
	var change func(*Job) bool
	switch c.request.Kind {
	case CancelJob:
		change = (*Job).cancel
	case AnswerJob:
		change = func(job *Job) bool { return job.answer(c.request.Answers) }
	default:
	}
	c.result.Job, err = c.ownJob(ctx, c.request.Name, UnknownName, change)
	return err
}

// ownJob returns the caller's job after an optional change. Another's job looks
// like none at all.
func (c *call) ownJob(ctx context.Context, id string, missing Code, change func(*Job) bool) (*Job, error) {
	jobs := c.listing.options.Jobs
	job, err := jobs.Get(ctx, id)
	if job != nil && !c.owns(job) {
		job = nil
	}
	if job != nil && change != nil {
		job, err = jobs.Update(ctx, id, change)
	}
	if err != nil {
		return nil, c.storeFailed(err)
	}
	if job == nil {
		return nil, c.language().Errorf(missing,
			"There is no job with this id. Jobs are kept for 24 hours; start the work again.",
			"このIDのジョブはありません。ジョブは24時間で消えます。もう一度実行してください。")
	}
	return job, nil
}

func (c *call) owns(job *Job) bool {
	owner, tool := job.Caller.identity(), c.listing.tools[job.Tool]
	isOwner := owner == "" || owner == c.request.Caller.identity() // an anonymous job belongs to whoever has its id
	return isOwner && (tool == nil || c.listing.Allows(&c.request.Caller, tool.Access))
}

func (j *Job) ended() bool { return j.Status != JobWorking && j.Status != JobInputRequired }

func (j *Job) setStatus(status JobStatus) {
	j.Status, j.Updated = status, time.Now().UTC()
	if j.ended() {
		j.Arguments, j.Answers, j.Input, j.Confirmed = nil, nil, nil, nil
	}
}

func (j *Job) cancel() (queue bool) {
	if !j.ended() {
		j.setStatus(JobCancelled)
	}
	return false
}

// answer takes what the job waits for, and resumes it once nothing is missing.
func (j *Job) answer(answers map[string]jsontext.Value) (queue bool) {
	if j.Status != JobInputRequired {
		return false
	}
	j.Answers, j.Input = cloneAnswers(j.Answers), maps.Clone(j.Input)
	for key, answer := range answers {
		if _, wanted := j.Input[key]; wanted {
			j.Answers[key] = answer.Clone()
			delete(j.Input, key)
		}
	}
	if len(j.Input) == 0 {
		j.setStatus(JobWorking)
	}
	return j.Status == JobWorking
}
