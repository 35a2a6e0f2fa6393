package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const (
	// fetchTimeout bounds one fetch, however many requests it takes.
	fetchTimeout = 30 * time.Minute
	// A failed fetch is tried again after retryTime at most, and after
	// firstRetryTime while there is no copy at all.
	retryTime      = 30 * time.Second
	firstRetryTime = time.Second
)

// Copy is the last whole content that a fetch gave. Processes that use one path
// share it, so a process that lives for one request can read it, and leave the
// next fetch to another. It is safe for concurrent use.
type Copy struct {
	// Path returns the file for the content; the state is kept beside it. Its name
	// must change with the address. If it is "", the copy is kept in memory.
	Path    func() string
	Every   time.Duration
	MaxSize int64
	// Fetch writes the content. If it fails, what it wrote is dropped.
	Fetch func(context.Context, io.Writer) error

	inMemory atomic.Pointer[State]
}

// State is what is known of a Copy.
type State struct {
	Tried     time.Time      `json:"tried"`
	Succeeded time.Time      `json:"succeeded"` // zero while there is no content
	Digest    string         `json:"digest"`    // the content's SHA-256, in hexadecimal
	Problem   bilingual.Text `json:"problem"`   // why the last try failed, if it did

	// The content is in the file at Path, or else in Data.
	Path string `json:"-"`
	Data []byte `json:"-"`
}

// State costs one small read, and never waits for a fetch.
func (c *Copy) State() State {
	if state := c.inMemory.Load(); state != nil {
		return *state
	}
	state := State{Path: c.Path()}
	if state.Path == "" {
		return state
	}
	data, err := os.ReadFile(state.Path + ".state")
	if err != nil || json.Unmarshal(data, &state) != nil {
		return State{}
	}
	if _, err := os.Stat(state.Path); err != nil && state.Digest != "" {
		return State{}
	}
	return state
}

// Due reports whether it is time to fetch again, for a copy in this state.
func (c *Copy) Due(state State) bool {
	wait := c.Every
	switch {
	case state.Succeeded.IsZero():
		wait = min(wait, firstRetryTime)
	case state.Problem.EN != "":
		wait = min(wait, retryTime)
	}
	return time.Since(state.Tried).Abs() >= wait // a clock that was set back must not stop it
}

// Busy reports whether some process is in the middle of a fetch.
func (c *Copy) Busy() bool {
	path := c.Path()
	if path == "" {
		return false
	}
	lock := flock.New(path + ".lock")
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Refresh fetches, unless another process does so meanwhile. A failure leaves
// the content as it was, and shows in the state's Problem.
func (c *Copy) Refresh(ctx context.Context) State {
	path, before := c.Path(), c.State()
	var draft *os.File
	if path != "" {
		lock := flock.New(path + ".lock")
		defer lock.Close()
		_, _ = lock.TryLockContext(ctx, 20*time.Millisecond) // without it, the worst is a second fetch
		if now := c.State(); !now.Tried.Equal(before.Tried) || ctx.Err() != nil {
			return now
		}
		// The name is fixed, so that killed processes leave no pile of drafts.
		draft, _ = os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	state, err := c.fetch(ctx, path, draft)
	if ctx.Err() != nil { // a process that is stopping says nothing of the source
		return before
	}
	if err != nil {
		state = before
		state.Problem = bilingual.Of(err)
	}
	state.Tried = time.Now()
	c.save(path, state)
	return state
}

// fetch writes to draft and renames that to path. With no draft, it keeps the content in memory.
func (c *Copy) fetch(ctx context.Context, path string, draft *os.File) (State, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	var memory bytes.Buffer
	var target io.Writer = &memory
	if draft != nil {
		target = draft
		defer os.Remove(draft.Name())
		defer draft.Close()
	}
	started, hash := time.Now(), sha256.New()
	out := bufio.NewWriter(Limit(io.MultiWriter(target, hash), c.MaxSize))
	if err := cmp.Or(c.Fetch(ctx, out), out.Flush()); err != nil {
		return State{}, err
	}
	state := State{Succeeded: started, Digest: hex.EncodeToString(hash.Sum(nil)), Data: memory.Bytes()}
	if draft == nil {
		return state, nil
	}
	if err := draft.Close(); err != nil {
		return State{}, err
	}
	state.Path = path
	return state, os.Rename(draft.Name(), path)
}

func (c *Copy) save(path string, state State) {
	data, err := json.Marshal(state)
	if err == nil && path != "" && state.Data == nil && atomicfile.Write(path+".state", data) == nil {
		c.inMemory.Store(nil)
		return
	}
	c.inMemory.Store(&state)
}

// Limit returns a writer that fails once more than most bytes are written.
func Limit(w io.Writer, most int64) io.Writer { return &bounded{w: w, most: most} }

type bounded struct {
	w             io.Writer
	most, written int64
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.written += int64(len(p)); b.written > b.most {
		return 0, bilingual.Error("the data is larger than %d MiB", "データが %d MiB を超えています", b.most>>20)
	}
	return b.w.Write(p)
}
