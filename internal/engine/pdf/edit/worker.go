package edit

import (
	"context"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/api"
)

// Exit codes of the worker. The Go runtime uses 2 for a crash.
const (
	exitUsage  = 1
	exitMemory = 3
	exitTime   = 4
)

// Work performs one operation as the child process, and exits.
func Work() {
	stdout := os.Stdout
	os.Stdout = os.Stderr  // only the reply may go down the pipe
	api.DisableConfigDir() //nolint:staticcheck // not all of pdfcpu obeys the stateless mode that replaces it
	confine()

	var req request
	if receive(os.Stdin, &req) != nil {
		os.Exit(exitUsage)
	}
	go func() { // the pipe closes when the parent dies
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(exitUsage)
	}()
	if send(stdout, new(perform(context.Background(), req))) != nil {
		os.Exit(exitUsage)
	}
	os.Exit(0)
}

// confine ends the process when it passes its limits. Polling works on every
// system, and pages of a large allocation cost nothing until they are written.
func confine() {
	const maxStack, interval = 64 << 20, 5 * time.Millisecond
	runtime.GOMAXPROCS(2) // one for the work, one for the watch
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxMemory * 3 / 4)
	time.AfterFunc(MaxDuration, func() { os.Exit(exitTime) })
	go func() {
		use := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for range time.Tick(interval) {
			if metrics.Read(use); use[0].Value.Uint64()-use[1].Value.Uint64() > maxMemory {
				os.Exit(exitMemory)
			}
		}
	}()
}

func perform(ctx context.Context, req request) reply {
	var r reply
	var err error
	first := req.Inputs[0]
	switch req.Operation {
	case opMerge:
		r.Outputs, err = merge(ctx, req.Inputs)
		first.Name = "" // merge names the file at fault
	case opSplit:
		r.Outputs, err = split(ctx, first, req.Ranges, req.Every)
	case opWatermark:
		r.Outputs, err = watermark(ctx, first, req.Mark)
	case opInspect:
		r.Info, err = inspect(ctx, first)
	case opVerify:
		r.Verdict, err = verify(ctx, first)
	}
	if err != nil {
		return reply{Refusal: explain(err, first.Name)}
	}
	return r
}
