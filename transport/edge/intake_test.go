package edge_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// post sends a body of which the last byte comes after pause. It returns the status, or 0 if there is none.
func (l *pipes) post(size int, chunked bool, pause time.Duration) int {
	client := l.dial()
	defer client.Close()
	go func() {
		start, end := fmt.Sprintf("Content-Length: %d\r\n\r\n", size), " "
		if chunked {
			start, end = fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n", size), " \r\n0\r\n\r\n"
		}
		if _, err := fmt.Fprintf(client, "POST / HTTP/1.1\r\nHost: localhost\r\n%s%s", start, make([]byte, size-1)); err == nil {
			time.Sleep(pause)
			_, _ = fmt.Fprint(client, end)
		}
	}()
	response, err := http.ReadResponse(bufio.NewReader(client), nil)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestLargeBodiesShareBoundedMemory(t *testing.T) {
	for name, c := range map[string]struct {
		clients int
		chunked bool
		pause   time.Duration
		served  int32
	}{
		"slow, and as many as fit": {16, false, 50 * time.Second, 16},
		"slow, and too many":       {20, false, 50 * time.Second, 15}, // the quick one takes a place too
		"slow, of unknown length":  {20, true, 50 * time.Second, 16},
		"too many, but quick":      {20, false, time.Second, 20},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := servePipes(t, func(w http.ResponseWriter, r *http.Request) {
				if status := edge.ReadBody(r, new(bytes.Buffer)); status != 0 {
					w.WriteHeader(status)
				}
			})
			var served atomic.Int32
			for range c.clients {
				go func() {
					if l.post(edge.MaxBody, c.chunked, c.pause) == http.StatusOK {
						served.Add(1)
					}
				}()
				time.Sleep(time.Millisecond)
			}
			start := time.Now()
			if status := l.post(1000, false, 0); status != http.StatusOK || time.Since(start) > 0 {
				t.Errorf("%s: a small request got %d after %s", name, status, time.Since(start))
			}
			if time.Sleep(5 * time.Second); c.clients > 16 && !c.chunked && l.post(edge.MaxBody, false, 0) != http.StatusOK {
				t.Errorf("%s: a quick, large request was not served", name)
			}
			if time.Sleep(2 * time.Minute); served.Load() != c.served {
				t.Errorf("%s: %d were served, want %d", name, served.Load(), c.served)
			}
		})
	}
}

func TestLargeRequestsTakeTurns(t *testing.T) {
	for work, most := range map[time.Duration]int32{5 * time.Second: 4, time.Minute: 24} {
		synctest.Test(t, func(t *testing.T) {
			var begun atomic.Int32
			l := servePipes(t, func(w http.ResponseWriter, r *http.Request) {
				if status := edge.ReadBody(r, new(bytes.Buffer)); status != 0 {
					w.WriteHeader(status)
				}
				begun.Add(1)
				time.Sleep(work)
			})
			for range 30 {
				go func() {
					if status := l.post(edge.MaxBody, false, 0); status != http.StatusOK {
						t.Errorf("calls of %s: status %d", work, status)
					}
				}()
			}
			if time.Sleep(work - time.Second); begun.Load() != most {
				t.Errorf("calls of %s: %d ran at once, want %d", work, begun.Load(), most)
			}
			time.Sleep(5 * time.Minute)
		})
	}
}

func TestRequestsThatGrowWhenDecodedTakeTurns(t *testing.T) {
	for name, c := range map[string]struct {
		header, body string
		atOnce       int32
	}{
		"prose":      {"", strings.Repeat(strings.Repeat("words ", 50)+",", 1000), 20},
		"members":    {"", strings.Repeat(`"0":1,`, 200_000), 1},
		"elements":   {"", strings.Repeat("[[[[]]]]", 20_000), 3},
		"a form":     {"", strings.Repeat("a=&", 200_000), 1},
		"compressed": {"Grpc-Encoding: gzip\r\n", strings.Repeat("z", 3000), 1},
		"small":      {"", strings.Repeat("0,", 30_000), 20},
	} {
		synctest.Test(t, func(t *testing.T) {
			var begun atomic.Int32
			l := servePipes(t, func(_ http.ResponseWriter, r *http.Request) {
				if edge.ReadBody(r, new(bytes.Buffer)) == 0 {
					begun.Add(1)
					time.Sleep(time.Second)
				}
			})
			for range 20 {
				go func() {
					client := l.dial()
					defer client.Close()
					fmt.Fprintf(client, "POST / HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n%s", c.header, len(c.body), c.body)
					_, _ = client.Read(make([]byte, 1000))
				}()
			}
			if time.Sleep(time.Second / 2); begun.Load() != c.atOnce {
				t.Errorf("%s: %d ran at once, want %d", name, begun.Load(), c.atOnce)
			}
			if time.Sleep(time.Minute); begun.Load() != 20 {
				t.Errorf("%s: %d ran in the end", name, begun.Load())
			}
		})
	}
}

func TestLargeRequestsOnOneHTTP2ConnectionDoNotStopEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := servePipes(t, func(w http.ResponseWriter, r *http.Request) {
			if _, err := io.Copy(io.Discard, r.Body); err != nil {
				w.WriteHeader(http.StatusRequestTimeout)
			}
		})
		transport := &http.Transport{Protocols: new(http.Protocols), DialContext: func(context.Context, string, string) (net.Conn, error) {
			return l.dial(), nil
		}}
		transport.Protocols.SetUnencryptedHTTP2(true)
		body := make([]byte, edge.MaxBody)
		post := func() {
			response, err := (&http.Client{Transport: transport}).Post("http://localhost/", "text/plain", bytes.NewReader(body))
			if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
				t.Errorf("got %v, %v", response, err)
			}
		}
		post() // opens the connection
		var posts sync.WaitGroup
		for range 55 {
			posts.Go(post)
		}
		posts.Wait()
	})
}
