package child

import (
	"bufio"
	"encoding/gob"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Serve is the whole life of a child: it fills in request, sends what work
// returns, and exits.
func Serve(w Worker, request Message, work func(progress func(percent int)) Message) {
	stdin, stdout := bufio.NewReader(os.Stdin), os.Stdout
	os.Stdout = os.Stderr // only the reply may go down the pipe
	encoder, reported := gob.NewEncoder(stdout), 0
	_ = encoder.Encode(reported) // says that the child has started; a broken pipe shows below
	w.confine()
	if receive(gob.NewDecoder(stdin), stdin, request) != nil {
		os.Exit(exitUsage)
	}
	go func() { // the pipe closes when the parent dies
		_, _ = io.Copy(io.Discard, stdin)
		os.Exit(exitUsage)
	}()

	var sending sync.Mutex
	reply := work(func(percent int) {
		sending.Lock()
		defer sending.Unlock()
		if percent > reported {
			reported = percent
			_ = encoder.Encode(percent) // a broken pipe shows below
		}
	})
	sending.Lock()
	if encoder.Encode(replyFollows) != nil || send(encoder, stdout, reply) != nil {
		os.Exit(exitUsage)
	}
	os.Exit(0)
}

// confine ends the process when it passes its limits. Polling works on every
// system, and pages of a large allocation cost nothing until they are written.
func (w Worker) confine() {
	const maxStack, interval = 64 << 20, 5 * time.Millisecond
	debug.SetMaxStack(maxStack)
	time.AfterFunc(w.MaxDuration, func() { os.Exit(exitTime) })
	// When memory runs short, Linux then ends this process and not the server.
	if score, err := os.OpenFile("/proc/self/oom_score_adj", os.O_WRONLY, 0); err == nil {
		_, _ = score.WriteString("1000")
		_ = score.Close()
	}
	if w.MaxMemory == 0 {
		return
	}
	debug.SetMemoryLimit(int64(w.MaxMemory / 4 * 3)) //nolint:gosec // a size of memory
	go func() {
		use := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for range time.Tick(interval) {
			if metrics.Read(use); use[0].Value.Uint64()-use[1].Value.Uint64() > w.MaxMemory {
				os.Exit(exitMemory)
			}
		}
	}()
}
