package japan

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const (
	seed = "20270102"
	// casesVariable names a file of cases for a run with a fault built in.
	casesVariable = "MADOGUCHI_TEST_JAPAN_CASES"
	mismatchLabel = "mismatch with Node"
)

// A fault is a deliberate one-place change to an engine's source.
type fault struct{ name, tool, file, right, wrong string }

var faults = []fault{
	{"Showa starts a day late", "convert_japanese_era", "date/era.go", "time.December, 25}", "time.December, 26}"},
	{"impossible days roll over", "convert_japanese_era", "date/date.go", "day > DaysIn(year, month)", "day > 32"},
	{"Saturday holidays get a substitute", "days_between", "calendar/act.go", "holiday.Date.Weekday() == time.Sunday", "holiday.Date.Weekday()%6 == 0"},
	{"the Olympics move no holiday in 2021", "days_between", "calendar/act.go", "2021, 2021, time.August, 8}", "2021, 2021, time.August, 11}"},
	{"banks open on December 31", "add_days", "calendar/define.go", "weekends(newYearFrom(31))", "weekends(newYearFrom(32))"},
	{"leap-day birthdays fall on February 28", "calculate_age", "date/months.go", "return matching + 1", "return matching"},
	{"halves of a yen are rounded down", "consumption_tax", "tax/tax.go", "2*rest >= divisor", "2*rest > divisor"},
	{"only the last line of a rate counts", "consumption_tax", "tax/tax.go", "total == nil", "true"},
	{"halves of a digit are rounded down", "convert_units", "decimal/decimal.go", "dropped[0] >= '5'", `dropped[0] >= '5' && (remainder.Sign() != 0 || strings.TrimRight(dropped, "0") != "5")`},
	{"a tsubo is 3.3 square metres", "convert_units", "unit/table.go", "Area, 400, 121,", "Area, 33, 10,"},
	{"combining marks count as characters", "count_characters", "text/count.go", "c.Graphemes++", "c.Graphemes += utf8.RuneCountInString(cluster)"},
}

// TestAgainstNode compares every tool with independent references, and then
// shows that the comparison notices faults.
func TestAgainstNode(t *testing.T) {
	s := newServer(t, madoguchi.English, io.Discard)
	if file := os.Getenv(casesVariable); file != "" {
		replay(t, s, file)
		return
	}
	dir := t.TempDir()
	if out, err := testenv.Node(t, "japan.mjs", dir, seed).CombinedOutput(); err != nil {
		t.Fatalf("node: %v\n%s", err, out)
	}
	cases := 0
	for _, tool := range s.Listing().Tools {
		cases += replay(t, s, filepath.Join(dir, tool.Name))
	}
	if t.Logf("%d cases agree", cases); cases < 500_000 {
		t.Fatal("that is too few")
	}
	for _, f := range faults {
		t.Run("catches/"+f.name, func(t *testing.T) {
			if os.Getenv("CI") != "true" {
				t.Skip("builds the package anew; set CI=true")
			}
			cmd := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "test", "-count=1", "-vet=off", "-ldflags=-s -w", "-overlay", f.overlay(t), "-run", "^TestAgainstNode$", ".")
			cmd.Env = append(os.Environ(), "CGO_ENABLED=0", casesVariable+"="+filepath.Join(dir, f.tool))
			out, err := cmd.CombinedOutput()
			_, mismatch, caught := strings.Cut(string(out), mismatchLabel)
			if err == nil || !caught {
				t.Fatalf("the fault was not caught: %v\n%s", err, out)
			}
			t.Log(strings.Split(mismatch, "\n")[0])
		})
	}
}

// replay makes every call in a file named after its tool, up to the first mismatch.
func replay(t *testing.T, s *madoguchi.Server, path string) (cases int) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	tool, lines := filepath.Base(path), bufio.NewScanner(file)
	for ; lines.Scan(); cases++ {
		arguments, want, _ := strings.Cut(lines.Text(), "\t")
		got, err := call(t, s, tool, arguments)
		switch {
		case want != "error" && err == nil:
			err = difference(got, []byte(want))
		case err == nil:
			err = fmt.Errorf("got %s, want an error", got)
		case want == "error" && madoguchi.AsError(err).Code == madoguchi.Invalid:
			err = nil
		}
		if err != nil {
			t.Fatalf("%s in case %d of %s: %s: %v", mismatchLabel, cases+1, tool, arguments, err)
		}
	}
	if err := lines.Err(); err != nil {
		t.Fatal(err)
	}
	return cases
}

// overlay returns a file for `go test -overlay`, which builds the fault in
// without touching the checkout.
func (f fault) overlay(t *testing.T) string {
	original := filepath.Join(testenv.Root(t), "internal", "engine", "japan", f.file)
	source, err := os.ReadFile(original)
	if err != nil || strings.Count(string(source), f.right) != 1 {
		t.Fatalf("%s must hold %q exactly once: %v", f.file, f.right, err)
	}
	dir := t.TempDir()
	write := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	faulty := write("faulty.go", []byte(strings.Replace(string(source), f.right, f.wrong, 1)))
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: faulty}})
	if err != nil {
		t.Fatal(err)
	}
	return write("overlay.json", overlay)
}
