package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/stack"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

const (
	tooLarge        = "The request is larger than 2 MB."
	maxLine         = edge.MaxBody + len("\r\n")
	pipeSize        = 64 << 10
	defaultLogLevel = madoguchi.LogInfo // for clients from before 2026-07-28, until they set one

	// A reader that blocks only in system calls never yields. After 10 ms the
	// runtime's monitor steps in and then polls rapidly, which costs more than yielding.
	linesPerYield = 128
)

// session is the state of one stream. One goroutine, the reader, takes the
// lines in order. It answers those that cannot wait for anything, and starts a
// goroutine for each of the others.
type session struct {
	endpoint

	calls   context.Context // the parent of every call's context; it never ends
	gate    *gate
	workers sync.Pool // of *worker

	// Only the reader touches these.
	in       *bufio.Reader
	readErr  error
	revision revision
	client   madoguchi.Client
	level    madoguchi.LogLevel

	writing sync.Mutex
	out     io.Writer
	unsent  []byte // replies that wait, until the input pauses

	changes   *subscription // of a client that sent initialize
	questions questions
	flights   flights

	ending sync.Once
	ended  chan struct{}
	err    error // why it ended
}

// ServeStream speaks MCP's stdio transport, one message a line, to a caller who
// may use everything. At the end of the input or of ctx, it lets the calls in
// flight finish and returns nil.
func ServeStream(ctx context.Context, server *madoguchi.Server, in io.Reader, out io.Writer, options Options) error {
	s := &session{
		endpoint: endpoint{server: server, options: options.withDefaults(), transport: "stdio"},
		calls:    context.WithoutCancel(ctx),
		gate:     newGate(),
		in:       bufio.NewReaderSize(in, pipeSize),
		revision: revision20250326,
		level:    defaultLogLevel,
		out:      out,
		changes:  newSubscription(nil, filter{}),
		ended:    make(chan struct{}),
	}
	defer server.Flush()
	defer server.Watch(s.changes.note)()
	go s.read()
	s.changes.deliver(ctx, s)
	s.end(nil)
	s.gate.stop()
	s.flush()
	return s.err
}

func (s *session) end(err error) {
	s.ending.Do(func() {
		if !errors.Is(err, io.EOF) {
			s.err = err
		}
		close(s.ended)
	})
}

// begin takes what initialize has settled.
func (s *session) begin(agreed revision, client madoguchi.Client, served served) {
	// Links and tasks have other shapes before 2026-07-28, which are not served.
	client.ElicitationURL, client.Tasks = false, false
	s.revision, s.client = agreed, client
	s.flights.forget() // a bridge may bring a new client, which counts its ids from the start
	s.changes.edit(func(wanted *filter) {
		wanted.Tools, wanted.Prompts, wanted.Resources = true, served.prompts, served.resources
	})
}

func (s *session) closing() <-chan struct{} { return s.ended }

func (s *session) notify(message []byte) { s.write(append(message, '\n'), false) }

func (s *session) flush() { s.write(nil, false) }

// write sends lines after those that wait. If they may wait too, it gathers
// them, since a system call costs more than most calls.
func (s *session) write(lines []byte, mayWait bool) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if mayWait || len(s.unsent) > 0 {
		if s.unsent = append(s.unsent, lines...); mayWait && len(s.unsent) < pipeSize {
			return
		}
		lines, s.unsent = s.unsent, s.unsent[:0]
	}
	if len(lines) == 0 {
		return
	}
	if _, err := s.out.Write(lines); err != nil {
		s.end(err)
	}
}

// read takes line after line, until the session ends.
func (s *session) read() {
	w := s.newWorker()
	for lines := 1; ; lines++ {
		if lines%linesPerYield == 0 {
			runtime.Gosched()
		}
		if !s.hasLine() {
			s.flush()
		}
		line, err := w.readLine()
		if err != nil && len(line) == 0 {
			s.end(err)
			return
		}
		if !s.gate.enter() {
			return
		}
		flights, batch := w.accept(line)
		if !anyMayWait(flights) {
			s.write(w.answer(flights, batch), true)
			s.gate.leave()
			continue
		}
		go w.answerApart(flights, batch)
		w = s.newWorker()
		// A read of standard input holds on to its processor, so let the call start first.
		runtime.Gosched()
	}
}

// hasLine reports whether the next line can be read without waiting.
func (s *session) hasLine() bool {
	buffered, _ := s.in.Peek(s.in.Buffered()) // what is buffered is always there
	return bytes.IndexByte(buffered, '\n') >= 0
}

// worker is the memory in which one line is read and answered. Its flights
// point into line, so a goroutine that is given the flights owns the worker.
type worker struct {
	*session

	line, reply []byte
	single      [1]flight
}

func (s *session) newWorker() *worker {
	if w, ok := s.workers.Get().(*worker); ok {
		return w
	}
	return &worker{session: s}
}

func (w *worker) answerApart(flights []flight, batch bool) {
	stack.Grow()
	defer w.gate.leave()
	defer w.workers.Put(w)
	w.write(w.answer(flights, batch), false)
}

// readLine keeps little more than [edge.MaxBody] of a longer line, and drops the rest.
func (w *worker) readLine() ([]byte, error) {
	w.line = w.line[:0]
	for w.readErr == nil {
		piece, err := w.in.ReadSlice('\n')
		if len(w.line) <= maxLine {
			w.line = append(w.line, piece...)
		}
		if err == nil {
			break
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			w.readErr = err
		}
	}
	return w.line, w.readErr
}

// answer returns the line that replies to the flights, or nothing if none is due.
func (w *worker) answer(flights []flight, batch bool) []byte {
	w.reply = w.reply[:0]
	if batch {
		for i := range flights {
			w.reply = appendElement(w.reply, flights[i].complete(nil))
		}
		w.reply = closeBatch(w.reply)
	} else if len(flights) == 1 {
		w.reply = flights[0].complete(w.reply)
	}
	if len(w.reply) > 0 {
		w.reply = append(w.reply, '\n')
	}
	return w.reply
}

// accept does, for each message of the line, what must be done in the order of the input.
func (w *worker) accept(line []byte) (flights []flight, batch bool) {
	data := trimMessage(line)
	switch {
	case len(line) > maxLine:
		w.notify(appendError(nil, w.parsers.leadingID(data), invalidRequest(tooLarge)))
		return nil, false
	case len(data) == 0:
		return nil, false
	case !isArray(data):
		w.single[0].accept(w.session, data, false)
		return w.single[:], false
	}
	elements, e := w.parsers.split(data)
	if e != nil {
		w.notify(appendError(nil, nil, e))
		return nil, false
	}
	flights = make([]flight, len(elements))
	for i, element := range elements {
		flights[i].accept(w.session, element, true)
	}
	return flights, true
}
