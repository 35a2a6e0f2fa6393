package logfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestFiftyWritersLoseNoLineAcrossRotations(t *testing.T) {
	log := File{Path: filepath.Join(t.TempDir(), "new", "audit.log"), MaxSize: 4096, Keep: 100}
	padding := strings.Repeat("x", 100)
	var writers sync.WaitGroup
	for writer := range 50 {
		writers.Go(func() {
			for line := range 20 {
				if _, err := fmt.Fprintf(log, "%02d %02d %s\n", writer, line, padding); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()

	seen := map[string]bool{}
	for part := range log.Keep + 1 {
		text, _ := os.ReadFile(log.part(part))
		for line := range strings.Lines(string(text)) {
			if seen[line] || line[6:] != padding+"\n" {
				t.Fatalf("a repeated or torn line: %q", line)
			}
			seen[line] = true
		}
	}
	if _, err := os.Stat(log.part(1)); err != nil || len(seen) != 1000 {
		t.Errorf("%d lines of 1000; first old part: %v", len(seen), err)
	}
}

func TestOnlyTheNewestPartsAreKept(t *testing.T) {
	log := File{Path: filepath.Join(t.TempDir(), "audit.log"), MaxSize: 1, Keep: 2}
	for line := range 5 {
		fmt.Fprintln(log, line)
	}
	for part, want := range map[int]string{1: "4\n", 2: "3\n", 3: ""} {
		if got, _ := os.ReadFile(log.part(part)); string(got) != want {
			t.Errorf("part %d holds %q, want %q", part, got, want)
		}
	}
}
