package edge

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	intakeRoom = 16 * MaxBody // for all large requests together
	// How long a request keeps its room against a newcomer.
	arrivingGrace  = 2 * time.Second // for each trustedLength of its body
	answeringGrace = 10 * time.Second
	crowdedPoll    = 10 * time.Millisecond
)

// A request that is being answered takes more memory than its body. Text is
// copied, and may come back escaped. Two bytes of "0,0,0" may become a map entry.
const (
	workRoom  = 128 << 20 // for all large requests together
	byteCost  = 16
	valueCost = 400

	// A compressed body hides both counts, so they are guessed on the high side.
	maxCompression = 1032 // the best that gzip can do
	bytesPerValue  = 16
)

// The unread bodies of an HTTP/2 connection share one window. It must hold them
// all, or those that wait for room would stop those that have it.
const (
	maxStreams       = 60
	streamWindow     = 64 << 10
	connectionWindow = (maxStreams + 1) * streamWindow // net/http wants it under 4 MiB
)

// intake bounds the memory that large requests tie up. When it is full, a
// newcomer waits until one ends or has had its time. A body that is arriving
// slowly is then cut off. Small requests are never held up.
//
// A request needs room twice: for its bytes before they are read, and for the work
// on it before the end of its body is passed on, which is when decoding begins.
// It works on the body alone, so that it holds for every transport and page.
type intake struct {
	next http.Handler

	mu       sync.Mutex
	reserved int64
	holders  []*arrival // oldest first
}

// arrival is a request's body, which may be large.
type arrival struct {
	io.ReadCloser
	intake         *intake
	w              http.ResponseWriter
	declared, read int64
	size, values   int64 // of the body so far, once unpacked
	compressed     bool
	renewAt        int64 // the count of bytes read that earns a new grace

	// Guarded by the intake's lock.
	reserved        int64
	work            int64     // its share of workRoom
	until           time.Time // the end of its grace
	arrived, cutOff bool
}

func (in *intake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	compressed := isCompressed(r.Header)
	if compressed || r.ContentLength < 0 || r.ContentLength > trustedLength {
		body := &arrival{ReadCloser: r.Body, intake: in, w: w, declared: r.ContentLength, compressed: compressed}
		defer in.leave(body)
		r = r.WithContext(r.Context()) // a copy, since net/http looks at the original's Body
		r.Body = body
	}
	in.next.ServeHTTP(w, r)
}

func isCompressed(header http.Header) bool {
	for _, name := range [...]string{"Content-Encoding", "Grpc-Encoding", "Connect-Content-Encoding"} {
		if values := header[name]; len(values) > 0 && values[0] != "identity" {
			return true
		}
	}
	return false
}

func (a *arrival) Read(p []byte) (int, error) {
	if a.declared < 0 {
		a.awaitRoom(a.read + int64(len(p)))
	} else {
		a.awaitRoom(a.declared)
	}
	n, err := a.ReadCloser.Read(p)
	a.read += int64(n)
	if a.compressed {
		a.size = min(a.read*maxCompression, MaxBody)
		a.values = a.size / bytesPerValue
		a.awaitRoom(a.size)
	} else {
		a.size = a.read
		a.values += countValues(p[:n])
	}
	if err == nil {
		return n, nil
	}
	if cutOff := a.intake.arrive(a); cutOff {
		return n, os.ErrDeadlineExceeded
	}
	for errors.Is(err, io.EOF) && !a.intake.reserveWork(a) {
		time.Sleep(crowdedPoll)
	}
	return n, err
}

func (a *arrival) awaitRoom(size int64) {
	for size > trustedLength && !a.intake.reserve(a, min(size, MaxBody)) {
		time.Sleep(crowdedPoll)
	}
}

// countValues counts the signs that can start a value in JSON or in a form,
// also inside strings, since a string may be decoded again.
func countValues(text []byte) (count int64) {
	for _, sign := range [...]string{",", "[", "{", "&", "%2C"} {
		count += int64(bytes.Count(text, []byte(sign)))
	}
	return count
}

// reserveWork reports whether a body that has arrived may be decoded now. One
// may always be, however much it needs.
func (in *intake) reserveWork(a *arrival) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if a.reserved == 0 { // it is small
		return true
	}
	now := time.Now()
	var others int64
	for _, holder := range in.holders {
		if holder != a && now.Before(holder.until) {
			others += holder.work
		}
	}
	a.until = now.Add(answeringGrace)
	share := min(a.size*byteCost+a.values*valueCost, workRoom*2/3) // leaves room for usual requests beside the worst
	if others+share > workRoom {
		return false
	}
	a.work = share
	return true
}

// reserve makes room for size bytes of a in all, and reports whether a may be read.
func (in *intake) reserve(a *arrival, size int64) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if a.read >= a.renewAt && !a.arrived {
		a.until, a.renewAt = time.Now().Add(arrivingGrace), a.read+trustedLength
	}
	if a.cutOff || a.arrived || size <= a.reserved {
		return true
	}
	// The oldest may always grow, or bodies of unknown length could all wait for one another.
	for in.reserved+size-a.reserved > intakeRoom && in.holders[0] != a {
		if !in.displace(a) {
			a.renewAt = 0 // waiting is not its fault
			return false
		}
	}
	if a.reserved == 0 {
		in.holders = append(in.holders, a)
	}
	in.reserved += size - a.reserved
	a.reserved = size
	return true
}

// displace takes the room of the oldest holder that has had its time, if there is one.
func (in *intake) displace(newcomer *arrival) bool {
	now := time.Now()
	for _, holder := range in.holders {
		if holder != newcomer && now.After(holder.until) {
			in.release(holder)
			if holder.cutOff = !holder.arrived; holder.cutOff {
				_ = http.NewResponseController(holder.w).SetReadDeadline(time.Unix(1, 0)) // a closed connection needs none
			}
			return true
		}
	}
	return false
}

// arrive notes the end of a's body, and reports whether it had been cut off.
func (in *intake) arrive(a *arrival) (cutOff bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	a.arrived, a.until = true, time.Now().Add(answeringGrace)
	return a.cutOff
}

func (in *intake) leave(a *arrival) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.release(a)
}

func (in *intake) release(a *arrival) {
	if a.reserved > 0 {
		in.holders = slices.DeleteFunc(in.holders, func(holder *arrival) bool { return holder == a })
		in.reserved -= a.reserved
		a.reserved = 0
	}
}
