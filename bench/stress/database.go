package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// loseTheDatabase keeps the store and a query in PostgreSQL, which first
// crashes, and then falls silent as behind a broken network.
func loseTheDatabase(s *shop) (found string, err error) {
	t := &outsideTest{shop: s}
	defer func() {
		if t.err != nil {
			err, _ = recover().(error)
		}
	}()
	postgres := testenv.OwnPostgres(t)
	address, err := url.Parse(postgres.NewDatabase(t))
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	var link relay
	go link.serve(listener, address.Host)
	address.Host = listener.Addr().String()
	if err := s.open(fmt.Sprintf(`
limits: {rate: 1000000/10m, timeout: 10s}
store: %[1]s
databases: {far: {url: %[1]q}}
queries: {answer: {public: true, sql: SELECT 42 AS n}}`, address)); err != nil {
		return "", err
	}
	dependent := func() error {
		if err := s.submit(s.overREST); err != nil {
			return err
		}
		return transport(s.overREST).expect("answer", nil, "42")
	}
	always := func(act func()) func() error { return func() error { act(); return nil } }
	crash, err := s.endure(outage{always(postgres.Stop), always(func() { postgres.Start(t) }), 10 * time.Second, dependent})
	if err != nil {
		return "", fmt.Errorf("a crash: %w", err)
	}
	silence, err := s.endure(outage{always(link.flowing.Lock), always(link.flowing.Unlock), 25 * time.Second, dependent})
	if err != nil {
		return "", fmt.Errorf("silence: %w", err)
	}
	return "a crash: " + crash + ". Silence: " + silence, nil
}

// relay passes connections on, but no bytes while flowing is locked.
type relay struct{ flowing sync.RWMutex }

func (r *relay) serve(listener net.Listener, target string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		if far, err := net.Dial("tcp", target); err != nil {
			_ = near.Close()
		} else {
			go r.pass(near, far)
			go r.pass(far, near)
		}
	}
}

func (r *relay) pass(to io.WriteCloser, from io.Reader) {
	defer to.Close()
	for buf := make([]byte, 32<<10); ; {
		n, readErr := from.Read(buf)
		r.flowing.RLock()
		_, err := to.Write(buf[:n])
		r.flowing.RUnlock()
		if readErr != nil || err != nil {
			return
		}
	}
}

// outsideTest is as much of a test as testenv needs to run a database server.
type outsideTest struct {
	testing.TB
	shop *shop
	err  error
}

func (t *outsideTest) Helper()                           {}
func (t *outsideTest) Cleanup(f func())                  { t.shop.cleanups = append(t.shop.cleanups, f) }
func (t *outsideTest) Skip(args ...any)                  { t.Fatal(args...) }
func (t *outsideTest) Fatalf(format string, args ...any) { t.Fatal(fmt.Sprintf(format, args...)) }

func (t *outsideTest) Fatal(args ...any) {
	t.err = errors.New(fmt.Sprint(args...))
	panic(t.err)
}
