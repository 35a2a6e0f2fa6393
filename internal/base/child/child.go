// Package child runs risky work in a second process of the same program, so that
// work which needs too much memory or time, or crashes, ends only that process.
//
// The parent starts its own executable with one argument, the [Worker]'s Command.
// The program must answer that argument by calling [Serve]. One request goes down
// the child's standard input, and reports of progress and one reply come back.
// The child ends when its parent does, and inherits no environment.
package child

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// The ways in which a child can end without a reply. Other errors of Call mean
// that no child could be started or understood.
var (
	ErrMemory  = errors.New("the worker ran out of memory")
	ErrTime    = errors.New("the worker ran out of time")
	ErrCrashed = errors.New("the worker crashed")
)

// Exit codes of a child. The Go runtime uses 2 for a crash.
const (
	exitUsage  = 1
	exitMemory = 3
	exitTime   = 4
)

// childVariable is set in a child. A program that ignores the worker's command,
// and so starts its usual work again, cannot go on to start children without end.
const childVariable = "MADOGUCHI_WORKER"

// program, if the linker sets it, is started in place of the running one. A build
// with the race detector names a plain build here, since a worker is ten times
// slower with the detector and shares no memory with its parent.
var program string

// Worker names one kind of work, and bounds it.
type Worker struct {
	Command     string
	MaxDuration time.Duration
	MaxMemory   uint64 // in bytes; with 0, the machine is the only limit
}

// Call has a new child answer request, and fills in reply. It empties the
// request's files. progress may be nil. When ctx ends, the child is killed.
func (w Worker) Call(ctx context.Context, request, reply Message, progress func(percent int)) error {
	self, err := os.Executable()
	if err != nil || os.Getenv(childVariable) != "" {
		return fmt.Errorf("this program cannot start itself as %s", w.Command)
	}
	var stderr firstBytes
	cmd := exec.CommandContext(ctx, cmp.Or(program, self), w.Command)
	cmd.Env, cmd.Stderr = []string{childVariable + "=1"}, &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err = cmp.Or(inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		// Not wrapped: a *fs.PathError would pass for a fault of the owner's folders.
		return cmp.Or(ctx.Err(), errors.New("cannot start "+w.Command+": "+err.Error()))
	}
	// If the child is gone, these fail and Wait says why.
	pipe := bufio.NewReader(stdout)
	talkErr := send(gob.NewEncoder(stdin), stdin, request)
	_, silence := pipe.Peek(1) // a child speaks before it does any work
	talkErr = cmp.Or(talkErr, awaitReply(pipe, reply, progress))
	_ = stdout.Close() // a child that is not understood must not wait to be heard
	if err := cmd.Wait(); err != nil && silence != nil {
		firstLine, _, _ := strings.Cut(stderr.text.String(), "\n")
		return cmp.Or(ctx.Err(), fmt.Errorf("cannot start %s (%w); check the host's limits on processes and memory. %s", w.Command, err, firstLine))
	} else if err != nil {
		return cmp.Or(ctx.Err(), w.explainExit(err, stderr.text.String()))
	}
	if talkErr != nil {
		return fmt.Errorf("talking to %s: %w", w.Command, talkErr)
	}
	return nil
}

func awaitReply(pipe *bufio.Reader, reply Message, progress func(percent int)) error {
	decoder := gob.NewDecoder(pipe)
	for {
		var percent int
		if err := decoder.Decode(&percent); err != nil {
			return err
		}
		if percent == replyFollows {
			return receive(decoder, pipe, reply)
		}
		if progress != nil && percent > 0 {
			progress(percent)
		}
	}
}

func (w Worker) explainExit(err error, stderr string) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited || exit.ExitCode() == exitUsage {
		return fmt.Errorf("%s: %w", w.Command, err)
	}
	killed := exit.ExitCode() < 0 // as the system does when memory runs short
	refusedMemory := strings.Contains(stderr, "out of memory") || strings.Contains(stderr, "cannot allocate")
	switch {
	case exit.ExitCode() == exitTime:
		return ErrTime
	case exit.ExitCode() == exitMemory, killed, refusedMemory:
		return ErrMemory
	}
	firstLine, _, _ := strings.Cut(stderr, "\n")
	return fmt.Errorf("%w: %s", ErrCrashed, firstLine)
}

// firstBytes keeps the start of a crash's report, which gives the reason.
type firstBytes struct{ text bytes.Buffer }

func (f *firstBytes) Write(data []byte) (int, error) {
	const most = 1000
	f.text.Write(data[:min(len(data), most-f.text.Len())])
	return len(data), nil
}
