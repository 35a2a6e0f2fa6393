package search

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/golden from the present results")

// goldenLine records a result without quoting the catalog, which may not be ours:
// the total, the first ids, and a digest of all the rest.
func goldenLine(t *testing.T, x *Index, r Result) string {
	t.Helper()
	var ids []string
	for _, entry := range entriesOf(t, x, r.Matches[:min(len(r.Matches), 3)]) {
		ids = append(ids, entry.ID)
	}
	total := fmt.Sprint(r.Total)
	if r.Uncertain {
		total += "?"
	}
	digest := sha256.Sum256(fmt.Append(nil, r.Matches, r.Suggestions, r.Ignored, r.Incomplete))
	return strings.TrimSpace(fmt.Sprintf("%.3x %s %s", digest, total, strings.Join(ids, " ")))
}

// requireGolden compares the result of each query with its line in testdata/golden/NAME.txt.
func requireGolden(t *testing.T, x *Index, name string, queries []sample) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name+".txt")
	old, _ := os.ReadFile(path) // a missing file differs in every line
	want := append(strings.Split(string(old), "\n"), make([]string, len(queries))...)
	report := t.Errorf
	if *update {
		report = t.Logf
	}
	var lines strings.Builder
	for i, query := range queries {
		r := ask(t, x, Query{Text: query.Q, Limit: 100})
		got := goldenLine(t, x, r)
		if lines.WriteString(got + "\n"); got != want[i] {
			first := namesOf(t, x, r.Matches[:min(len(r.Matches), 3)])
			report("%s:%d: %q gives %s %q, was %s", path, i+1, query.Q, got, first, want[i])
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(lines.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
