// Command stress puts the built binary through overload and failure, on
// loopback and under a memory cap. It exits with 1 if a trial fails.
package main

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
)

// stress is one run and its settings.
type stress struct {
	*harness.Bench
	binary   string
	capMiB   int
	duration time.Duration
	pace     int
}

func main() {
	var s stress
	flag.StringVar(&s.binary, "binary", "", "the `program` to try; by default the checkout is built")
	flag.IntVar(&s.capMiB, "memory", 512, "the server's memory cap, in `MiB`")
	flag.DurationVar(&s.duration, "duration", 10*time.Minute, "how long the mixed load lasts")
	flag.IntVar(&s.pace, "pace", 200, "the most `tasks` a second in the mixed load")
	harness.Main(s.run)
}

func (s *stress) run(b *harness.Bench) (err error) {
	if s.Bench = b; s.binary == "" {
		if s.binary, err = b.Build("cmd/madoguchi"); err != nil {
			return err
		}
	}
	var failures []error
	for _, trial := range []struct {
		title string
		run   func(*shop) (found string, err error)
	}{
		{"connections", holdConnections},
		{"large", sendLargeRequests},
		{"callers", floodWithCallers},
		{"workbook", uploadSwollenWorkbooks},
		{"database", loseTheDatabase},
		{"disk", fillTheDisk},
		{"mixed", mixLoad},
	} {
		if !b.Wants(trial.title) {
			continue
		}
		if found, err := s.inNewShop(trial.title, trial.run); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", trial.title, err))
			fmt.Printf("%s: FAILED\n", trial.title)
		} else {
			fmt.Printf("%s: %s\n", trial.title, found)
		}
	}
	return errors.Join(failures...)
}

// within repeats try until it succeeds, or returns its last error.
func within(timeout time.Duration, try func() error) error {
	for end := time.Now().Add(timeout); ; time.Sleep(100 * time.Millisecond) {
		if err := try(); err == nil || time.Now().After(end) {
			return err
		}
	}
}
