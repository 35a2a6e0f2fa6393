// Command search measures the search engine beside SQLite FTS5 (trigrams, OR,
// BM25) on the same queries, its filters beside SQLite with an index on each
// column, and what its index costs to build and to open.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// limit is the number of matches that both engines rank and return.
const limit = 100

func main() {
	samples := flag.String("samples", "", "also measure each NAME.csv that has a NAME.queries.jsonl in this `folder`")
	harness.Main(func(b *harness.Bench) error {
		if *samples != "" {
			if err := compareSamples(b, *samples); err != nil {
				return err
			}
		}
		for _, items := range []int{1_000, 100_000, 1_000_000} {
			if title := fmt.Sprintf("search, %d items", items); b.Wants(title) {
				src, queries := invent(items)
				if err := compare(b, title, src, queries); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func compareSamples(b *harness.Bench, dir string) error {
	const suffix = ".queries.jsonl"
	files, err := filepath.Glob(filepath.Join(dir, "*"+suffix))
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), suffix)
		if title := "search, " + name; b.Wants(title) {
			src, queries, err := readSample(dir, name)
			if err != nil {
				return err
			}
			if err := compare(b, title, src, queries); err != nil {
				return err
			}
		}
	}
	return err
}

func compare(b *harness.Bench, title string, src search.Source, queries []string) error {
	path := filepath.Join(b.Temp, title, "index")
	// Linux forgets the peak memory of earlier rows.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		return err
	}
	var index *search.Index
	ours, err := measureBuild(filepath.Dir(path), func() error {
		data, err := search.Build(src, nil, nil)
		if err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
		}
		if err == nil {
			index, err = search.OpenFile(path, nil)
		}
		return err
	})
	if err != nil {
		return err
	}

	peak, err := harness.Self().PeakMemory()
	if err != nil {
		return err
	}
	var peer *fts
	dir := filepath.Dir(path) + " FTS5"
	theirs, err := measureBuild(dir, func() (err error) {
		peer, err = newFTS(dir, src.Items)
		return err
	})
	if err != nil {
		return err
	}
	defer peer.Close()

	calls := len(queries) * b.Calls(max(1, 20_000/len(src.Items)))
	err = b.Compare(title, contender("madoguchi", calls, func(n int) error {
		_, err := index.Search(search.Query{Text: queries[n%len(queries)], Limit: limit})
		return err
	}), contender("SQLite FTS5", calls, func(n int) error { return peer.search(queries[n%len(queries)]) }))
	opening, openErr := measureOpening(path)
	fmt.Printf("  index: %s, %d MiB at the peak with its source; opens in %s\n  FTS5:  %s\n", ours, peak>>20, opening, theirs)
	if err == nil && src.Shown != nil {
		err = compareFilters(b, strings.Replace(title, "search", "filter and sort", 1), index, src)
	}
	return errors.Join(err, openErr)
}

// measureBuild tells the CPU time of build and the size of what it leaves in dir.
func measureBuild(dir string, build func() error) (string, error) {
	before, err := harness.Self().CPU()
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.MkdirAll(dir, 0o700), build()); err != nil {
		return "", err
	}
	after, cpuErr := harness.Self().CPU()
	entries, dirErr := os.ReadDir(dir)
	var size int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return fmt.Sprintf("%.2f s of CPU to build, %.1f MiB on disk", (after - before).Seconds(), float64(size)/(1<<20)), errors.Join(cpuErr, dirErr)
}

// measureOpening returns the median time to open the cached index and look up one item.
func measureOpening(path string) (time.Duration, error) {
	sample, err := harness.Self().Measure(50, func() error {
		index, err := search.OpenFile(path, nil)
		if err == nil {
			_, err = index.Entries(index.Len() / 2)
		}
		return err
	})
	return sample.P50.Round(time.Microsecond), err
}

// contender measures some calls of ask, which is given the number of each.
func contender(name string, calls int, ask func(n int) error) harness.Contender {
	return harness.Contender{Name: name, Measure: func() (harness.Sample, error) {
		asked := 0
		sample, err := harness.Self().Measure(calls, func() error {
			asked++
			return ask(asked)
		})
		sample.Memory = 0 // both share the process
		return sample, err
	}}
}
