package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	mixedClients = 8
	reloadEvery  = 15 * time.Second
	ordersQuery  = `
databases: {shop: {url: "sqlite:shop.db"}}
queries:
  find_order: {public: true, params: {number: integer}, sql: "SELECT status FROM orders WHERE number = :number"}`
)

// mixLoad calls every kind of tool over every transport while the table and the
// config are replaced. No call may fail, and memory may not creep.
func mixLoad(s *shop) (string, error) {
	if err := s.open(noRateLimit + ordersQuery); err != nil {
		return "", err
	}
	overGRPC, err := s.dialGRPC()
	if err != nil {
		return "", err
	}
	transports := []transport{s.overMCP, s.overREST, overGRPC, s.onPage}
	ctx, cancel := context.WithTimeout(context.Background(), s.duration)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)

	var tasks atomic.Int64
	for client := range mixedClients {
		random := rand.New(rand.NewPCG(1, uint64(client)))
		group.Go(every(ctx, mixedClients*time.Second/time.Duration(s.pace), func() error {
			tasks.Add(1)
			return s.anyTask(random, transports[random.IntN(len(transports))])
		}))
	}
	var revision int
	group.Go(every(ctx, reloadEvery, func() error {
		revision++
		return s.reload(revision)
	}))
	var resident []int64
	group.Go(every(ctx, s.duration/600, func() error {
		now, err := s.server.Memory()
		resident = append(resident, now>>20)
		return err
	}))
	if err := group.Wait(); err != nil {
		return "", err
	}

	// Indexing makes peaks, so a leak shows in the troughs. The first quarter warms up.
	n := len(resident)
	early, late := slices.Min(resident[n/4:n/2]), slices.Min(resident[n*3/4:])
	if late > early+early/4 {
		return "", fmt.Errorf("memory grew from %d to %d MiB", early, late)
	}
	requests, err := s.checkReceipts()
	files, filesErr := s.server.OpenFiles()
	cpu, cpuErr := s.server.CPU()
	return fmt.Sprintf("%d tasks and %d reloads in %s (%s of CPU), none failed; %d requests stored and notified; least memory %d MiB early, %d MiB late; %d files open",
		tasks.Load(), revision, s.duration, cpu.Round(time.Second), requests, early, late, files), errors.Join(err, filesErr, cpuErr)
}

// every returns a loop that calls step until it fails or ctx ends.
func every(ctx context.Context, interval time.Duration, step func() error) func() error {
	return func() error {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ctx.Done():
				return nil
			case <-ticks:
				if err := step(); err != nil {
					return err
				}
			}
		}
	}
}

func (s *shop) anyTask(random *rand.Rand, call transport) error {
	n := random.IntN(1000)
	switch share := random.IntN(100); {
	case share < 30:
		return call.expect("search_models", words{"query": fmt.Sprintf("%d年式のホンダのPCX", 2000+n%26)}, "PCX125")
	case share < 35: // each miss is new, so that whatever remembers them must forget
		return call.expect("search_models", words{"query": fmt.Sprintf("冷蔵庫 zq%x", random.Uint32())}, "")
	case share < 55:
		return call.expect("get_models", words{"id": "ジョルノ"}, "極上")
	case share < 80:
		return call.expect("convert_japanese_era", words{"date": strconv.Itoa(2020+n%70) + "-05-01"}, "令和"+strconv.Itoa(2+n%70)+"年5月1日")
	case share < 95:
		return call.expect("find_order", words{"number": "1001"}, "shipped")
	case share < 99:
		return s.submit(call)
	default:
		return call.expect("create_pdf", words{"markdown": "# ご案内\n\n" + strings.Repeat("出張査定を承ります。", 1+n/10)}, ".pdf")
	}
}

// reload changes the table or the config, in turn, and waits to see the change served.
func (s *shop) reload(revision int) error {
	if revision%2 == 0 {
		return errors.Join(s.saveConfig(revision), within(time.Minute, func() error {
			reply, err := s.post("/mcp", "application/json",
				`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"stress","version":"1"}}}`)
			if err == nil && !strings.Contains(reply, fmt.Sprintf("Revision %d.", revision)) {
				return fmt.Errorf("revision %d of the config is not served", revision)
			}
			return err
		}))
	}
	table, err := os.ReadFile(s.path("prices.csv"))
	if err != nil {
		return err
	}
	id := fmt.Sprint("NEW", revision)
	return errors.Join(s.save("prices.csv", fmt.Appendf(table, "%s,新型%d,ホンダ,50,良好,1000,900\r\n", id, revision)), within(time.Minute, func() error {
		return transport(s.overREST).expect("get_models", words{"id": id}, "新型")
	}))
}
