// Command booking compares a week's free times with a search, on a server that
// has 50,000 bookings.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	stored = 50000
	// Each member of staff has a booking in these hours of every day, up to the horizon.
	firstHour, lastHour = 10, 16
	horizon             = 60
)

func main() { harness.Main(run) }

func run(b *harness.Bench) error {
	binary, err := b.Build("cmd/madoguchi")
	if err != nil {
		return err
	}
	for _, staff := range []int{2, 20} {
		if err := compare(b, binary, staff); err != nil {
			return err
		}
	}
	return nil
}

func compare(b *harness.Bench, binary string, staff int) error {
	dir := filepath.Join(b.Temp, fmt.Sprint(staff))
	var names []string
	for i := range staff {
		names = append(names, fmt.Sprint("s", i))
	}
	config := filepath.Join(dir, "madoguchi.yaml")
	text := fmt.Sprintf(`
limits: 100000000/10m
shop: {hours: {月-日: "10:00-20:00"}}
catalogs: {menu: {file: %q, name: メニュー, show: [料金, 所要時間]}}
schedules: {chair: {staff: [%s]}}
`, filepath.Join(b.Root, "examples/salon/menu.csv"), strings.Join(names, ", "))
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(config, []byte(text), 0o600), fill(dir, names)); err != nil {
		return err
	}
	server, addr, err := b.StartServer(func(addr string) *exec.Cmd {
		return exec.Command(binary, "serve", "--config", config, "--listen", addr)
	})
	if err != nil {
		return err
	}
	defer server.Stop()

	search := harness.Request{Tool: "search_menu", Arguments: `{"query":"ヘッドスパ"}`, Want: "3850"}
	var weeks []harness.Request
	for ahead := range date.Date(horizon - 8) {
		arguments := fmt.Sprintf(`{"date":"%s","days":7}`, date.Today(time.Now())+1+ahead)
		weeks = append(weeks, harness.Request{Tool: "find_chair_times", Arguments: arguments, Want: `"times":["17:00"`})
	}
	overHTTP := func(requests ...harness.Request) func() (harness.Sample, error) {
		return func() (harness.Sample, error) { return server.MeasureHTTP(addr, 16, b.Calls(5000), requests...) }
	}
	// A new process has no day in memory, as under CGI.
	asCommand := func(r harness.Request) func() (harness.Sample, error) {
		return func() (harness.Sample, error) {
			return harness.MeasureRuns(b.Calls(10), func() (*exec.Cmd, error) {
				cmd := exec.Command(binary, "call", "--config", config, r.Tool, r.Arguments)
				return cmd, cmd.Run()
			})
		}
	}
	return errors.Join(
		b.Compare(fmt.Sprint(staff, " staff, over HTTP"),
			harness.Contender{Name: "a search", Measure: overHTTP(search)},
			harness.Contender{Name: "a week's free times", Measure: overHTTP(weeks...)}),
		b.Compare(fmt.Sprint(staff, " staff, a process for each call"),
			harness.Contender{Name: "a search", Measure: asCommand(search)},
			harness.Contender{Name: "a week's free times", Measure: asCommand(weeks[0])}),
	)
}

// fill writes the bookings straight into the store, from the horizon back in time.
func fill(dir string, staff []string) error {
	s := store.New(store.Options{Dir: filepath.Join(dir, ".madoguchi")})
	defer s.Close()
	const hours = lastHour - firstHour + 1
	return s.Transact(context.Background(), func(ctx context.Context) (err error) {
		for i := 0; i < stored && err == nil; i++ {
			day := date.Today(time.Now()) + horizon - date.Date(i/len(staff)/hours)
			start := int64(booking.On(day, calendar.Clock(60*(firstHour+i/len(staff)%hours))))
			_, err = s.Exec(ctx, `INSERT INTO bookings (id, schedule, starts, ends, free_at, staff, asked_for, party, state, version, changed_at)
				VALUES ($1, 'chair', $2, $3, $3, $4, '', 1, 'booked', 1, 0)`, fmt.Sprint("R-", i), start, start+60, staff[i%len(staff)])
		}
		return err
	})
}
