package activity

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func TestClean(t *testing.T) {
	for query, want := range map[string]string{
		"  ＰＣＸ\u200b　125\x00\n":        "pcx 125",
		"CB1300 2005 売りたい":             "cb1300 2005 売りたい",
		"ZX-10R 2018年式 12,000km":       "zx-10r 2018年式 12,000km",
		"09012345678":                  "***",
		"tel090-1234-5678です":           "tel***です",
		"０９０ー１２３４ー５６７８":                "***",
		"090 1234 5678 まで":             "*** まで",
		"(03) 1234‐5678":               "***",
		"+81 90.1234.5678":             "***",
		"090の1234の5678":                "***",
		"〇九〇一二三四五六七八":                  "***",
		"カブ 1234-5678":                 "カブ ***",
		"連絡はTaro.Y+a@Example.co.jpまで":  "連絡は***まで",
		"ｔａｒｏ＠ｅｘａｍｐｌｅ．ｊｐ":              "***",
		"pcx taro (at) example.jp":     "pcx ***",
		"pcx 太郎@例え.jp":                 "pcx ***",
		"pcx 09012345678@docomo.ne.jp": "pcx ***",
	} {
		if got := clean(query); got != want {
			t.Errorf("clean(%q) = %q, want %q", query, got, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add("カブ", "まで")
	f.Add("1 (", "@\xff")
	f.Fuzz(func(t *testing.T, before, after string) {
		got := clean(before + " 090-7531-8642 " + after + " hanako@example.jp")
		rest := clean(before + after)
		for _, secret := range []string{"7531", "8642", "hanako"} {
			if strings.Contains(got, secret) && !strings.Contains(strings.ToLower(before+after)+rest, secret) {
				t.Errorf("%q is left in %q", secret, got)
			}
		}
		if !utf8.ValidString(got) || strings.ContainsRune(got, 0) {
			t.Errorf("%q cannot be stored", got)
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRecorder(t *testing.T, dir string) *Recorder {
	st := store.New(store.Options{Dir: dir})
	t.Cleanup(func() { must(t, st.Close()) })
	return NewRecorder(st, dir, slog.New(slog.DiscardHandler))
}

func TestProcessesShareAJournal(t *testing.T) {
	dir := t.TempDir()
	var processes sync.WaitGroup
	for i := range 40 {
		r := newRecorder(t, dir)
		processes.Go(func() {
			r.Call()
			r.Miss("models", "カブ 090-1234-5678")
			r.Limited(fmt.Sprint("caller", i%3))
			r.Journal()
		})
	}
	processes.Wait()
	r := newRecorder(t, dir)
	must(t, r.Save(t.Context()))
	journal, err := os.ReadFile(filepath.Join(dir, "activity", date.Today(time.Now()).String()+".log"))
	if err != nil || r.store.Exists() || strings.Contains(string(journal), "1234-") || strings.Contains(string(journal), "caller") {
		t.Fatalf("want a journal with nothing personal, and no store: %v\n%s", err, journal)
	}

	must(t, r.store.Ping(t.Context()))
	for range 2 { // the second finds nothing to add
		must(t, r.Save(t.Context()))
	}
	days, err := r.Days(t.Context(), 1)
	must(t, err)
	misses, err := r.Misses(t.Context())
	must(t, err)
	if d := days[0]; d.Calls != 40 || d.Limited != 40 || d.LimitedCallers != 3 || len(misses) != 1 || misses[0].Hits != 40 {
		t.Errorf("got %+v and %+v", d, misses)
	}
}

func TestJournalIsBounded(t *testing.T) {
	j := journal(t.TempDir())
	today := date.Today(time.Now())
	for _, day := range []date.Date{today - 31, today - 1} {
		must(t, os.WriteFile(filepath.Join(string(j), day.String()+".log"), []byte("{}\n{cut"), 0o600))
	}
	large := Tally{Day: today, Queries: []Miss{{Query: strings.Repeat("x", maxJournal/4)}}}
	for range 10 {
		if due, err := j.add(large); err != nil || !due {
			t.Fatalf("due: %t, %v", due, err)
		}
	}
	taken := 0
	if j.take(func(Tally) { taken++ }); taken != 1+4 {
		t.Errorf("took %d lines, want one of yesterday and four of today", taken)
	}
}

func TestMemoryIsBoundedAndNoFolderIsMade(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	r := newRecorder(t, dir)
	for round := range 3 {
		for i := range 2 * MaxMisses {
			r.Miss("models", fmt.Sprint("q", round, "x", i))
		}
		must(t, r.Save(t.Context()))
	}
	tally := r.unsaved.tallies()[0]
	if _, err := os.Stat(dir); err == nil || len(tally.Queries) != MaxMisses || tally.Misses != 6*MaxMisses {
		t.Errorf("folder: %v; %d queries kept of %d", err, len(tally.Queries), tally.Misses)
	}
}
