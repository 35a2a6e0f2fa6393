package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// holdConnections keeps 2,000 connections idle or slow, each in one of several
// ways. Others must be served meanwhile, and the server must drop them all.
func holdConnections(s *shop) (string, error) {
	if err := s.open(noRateLimit); err != nil {
		return "", err
	}
	head := func(path, contentType string) string {
		return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n", path, s.addr, contentType, edge.MaxBody)
	}
	manners := []struct{ opening, drip string }{
		{"", ""},
		{"GET /healthz HTTP/1.1\r\nHost: " + s.addr + "\r\n\r\n", ""},
		{"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00", ""},
		{"POST /mcp HTTP/1.1\r\nX-Slow: ", "a"},
		{head("/mcp", "application/json"), " "},
		{head("/mcp", "application/json") + strings.Repeat(" ", 70<<10), " "},
		{head("/api/tools/count_characters", "application/json") + strings.Repeat(" ", edge.MaxBody-1000), " "},
		{head("/tools/count_characters", "application/x-www-form-urlencoded") + "text=" + strings.Repeat("a", edge.MaxBody-1000), "a"},
	}
	count := s.Calls(2000)
	var held atomic.Int64
	for i := range count {
		conn, err := net.Dial("tcp", s.addr)
		if err != nil {
			return "", err
		}
		defer conn.Close()
		held.Add(1)
		go dawdle(conn, manners[i%len(manners)].opening, manners[i%len(manners)].drip)
		go func() {
			_, _ = io.Copy(io.Discard, conn) // until the server hangs up
			held.Add(-1)
		}()
	}

	start := time.Now()
	var slowest time.Duration
	for ; held.Load() > 0; time.Sleep(250 * time.Millisecond) {
		asked := time.Now()
		if err := errors.Join(s.search(), s.submit(s.overREST)); err != nil {
			return "", err
		}
		if slowest = max(slowest, time.Since(asked)); time.Since(start) > 3*time.Minute {
			return "", fmt.Errorf("%d connections are still held after 3 minutes", held.Load())
		}
	}
	return fmt.Sprintf("%d idle and slow connections were all dropped within %s; a search and a confirmed request took at most %s meanwhile",
		count, time.Since(start).Round(time.Second), slowest.Round(time.Millisecond)), nil
}

// sendLargeRequests has 200 clients each send the largest request at once. All must be answered.
func sendLargeRequests(s *shop) (string, error) {
	if err := s.open(noRateLimit); err != nil {
		return "", err
	}
	overGRPC, err := s.dialGRPC()
	if err != nil {
		return "", err
	}
	const size = edge.MaxBody - 1000
	clients, text, start := s.Calls(200), words{"text": strings.Repeat("a", size)}, time.Now()
	var group errgroup.Group
	for i := range clients {
		call := []transport{s.overMCP, s.overREST, overGRPC}[i%3]
		group.Go(func() error { return call.expect("count_characters", text, strconv.Itoa(size)) })
	}
	err = group.Wait()
	return fmt.Sprintf("%d requests of 2 MiB, sent at once, were answered within %s", clients, time.Since(start).Round(100*time.Millisecond)), err
}

// dawdle sends opening, and then drip every few seconds until the connection ends.
func dawdle(conn net.Conn, opening, drip string) {
	_, err := io.WriteString(conn, opening)
	for err == nil && drip != "" {
		time.Sleep(3 * time.Second)
		_, err = io.WriteString(conn, drip)
	}
}
