package catalog

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/madoguchi-mcp/madoguchi/internal/base/child"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// WorkerCommand is the argument on which the running program must call [Work].
const WorkerCommand = "index-worker"

const (
	// maxIndexTime bounds the reading and indexing of one table.
	maxIndexTime = 15 * time.Minute
	// failedRetryTime is how long a table that was too much for the machine is left alone.
	failedRetryTime = time.Hour
	// queueTime is how long a table waits for another catalog's indexing.
	queueTime = 30 * time.Second
)

func worker() child.Worker { return child.Worker{Command: WorkerCommand, MaxDuration: maxIndexTime} }

// A job is what a worker is asked to do with a table.
type job struct {
	// The config, which the worker parses again so that its errors name lines.
	ConfigFile string
	ConfigText []byte
	Variables  map[string]string
	Catalog    string

	Review    bool // compare Table with Good for the console, and write nothing
	Name      string
	Table     blob
	Time      time.Time // of Table
	Good      blob      // the last good table, if there is one
	GoodTime  time.Time // zero if there is none
	Suspicion suspicion
	ForOwner  bool
	Aliases   []Alias
	Serving   built

	// Where the index and the next good table go. If that fails, they are in the outcome.
	Prefix, GoodPath string
}

// Files implements child.Message.
func (j *job) Files() []*[]byte { return []*[]byte{&j.Table.Data, &j.Good.Data} }

// An outcome is a worker's reply.
type outcome struct {
	Built       built // what to serve from now on; with no Key, what was served before
	Indexed     bool  // no cached index had the key
	Index, Good []byte
	Refusal     refusal

	Review Review
	Cause  string // Refusal.Problem without the line of the config
}

// Files implements child.Message.
func (o *outcome) Files() []*[]byte { return []*[]byte{&o.Index, &o.Good} }

// Work performs one job as the child process, and exits.
func Work() {
	var j job
	child.Serve(worker(), &j, func(progress func(int)) child.Message {
		for name, value := range j.Variables {
			_ = os.Setenv(name, value) // a failure shows below
		}
		cfg, err := config.Parse(j.ConfigFile, j.ConfigText)
		if err != nil {
			return &outcome{Refusal: refusal{Problem: err.Error(), RetryAt: time.Now().Add(retryTime)}}
		}
		c := New(cfg.Catalogs.Get(j.Catalog), Options{Language: cfg.Language})
		return new(c.perform(context.Background(), j, func(done, total int) { progress(100 * done / max(total, 1)) }))
	})
}

// run has a child process perform a job, so that no table can end this process.
func (c *Catalog) run(ctx context.Context, j job, progress func(percent int)) outcome {
	cfg := c.options.Config
	if cfg == nil {
		return c.perform(ctx, j, nil)
	}
	j.ConfigFile, j.ConfigText, j.Variables, j.Catalog = cfg.WrittenPath(), cfg.Bytes(), cfg.Variables(), c.config.Key
	var out outcome
	if err := worker().Call(ctx, &j, &out, progress); err != nil {
		return outcome{Refusal: c.explainFailure(err), Cause: withoutPlace(c.describeFailure(err))}
	}
	return out
}

// runIndexing lets catalogs take turns, since each worker loads the dictionary.
func (c *Catalog) runIndexing(ctx context.Context, j job) outcome {
	if j.Prefix != "" {
		turn := flock.New(filepath.Join(filepath.Dir(j.Prefix), "worker.lock"))
		defer turn.Close()
		queued, cancel := context.WithTimeout(ctx, queueTime)
		defer cancel()
		_, _ = turn.TryLockContext(queued, 20*time.Millisecond)
	}
	bar := newProgress(c.options.Progress, c.config.Key, c.options.Language)
	defer bar.finish()
	return c.run(ctx, j, bar.report)
}

func (c *Catalog) explainFailure(err error) refusal {
	retry := retryTime // as when the host allows no further process just now
	if errors.Is(err, child.ErrMemory) || errors.Is(err, child.ErrTime) || errors.Is(err, child.ErrCrashed) {
		retry = failedRetryTime
	}
	return refusal{Problem: c.describeFailure(err).Error(), RetryAt: time.Now().Add(retry), Failed: true}
}

func (c *Catalog) describeFailure(err error) error {
	at := c.config.At(c.Source().Key)
	const remedy = "remove the rows and columns that are not needed, split it into several catalogs, or use a larger machine"
	const remedyJA = "不要な行や列を減らすか、複数のカタログに分けるか、より大きなサーバーを使ってください"
	switch {
	case errors.Is(err, child.ErrMemory):
		return at.Errorf("the table needs more memory than this machine allows; "+remedy, "この表を読むにはメモリが足りません。"+remedyJA)
	case errors.Is(err, child.ErrTime):
		return at.Errorf("the table takes more than %.0f minutes to index; "+remedy,
			"この表は索引の作成に %.0f 分以上かかります。"+remedyJA, maxIndexTime.Minutes())
	}
	return at.Errorf("the table could not be indexed: %v", "表の索引を作成できませんでした: %v", err)
}

// withoutPlace leaves out the line of the config, which is not what is wrong with a table.
func withoutPlace(err error) string {
	if placed, ok := errors.AsType[*config.Error](err); ok {
		return placed.Message
	}
	return err.Error()
}
