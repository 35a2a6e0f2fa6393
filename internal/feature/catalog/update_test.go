package catalog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const priceKeys = "name: name, show: [price]"

func priced(price int) string { return fmt.Sprintf("name,cost,price\nHorse,1,5\nMonkey,1,%d\n", price) }

// spy counts how often a table is indexed.
type spy struct{ builds atomic.Int32 }

func (s *spy) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "read the table") {
		s.builds.Add(1)
	}
	return len(line), nil
}

func newSpy() (*spy, Options) {
	watcher := &spy{}
	return watcher, Options{Logger: slog.New(slog.NewTextHandler(watcher, nil))}
}

// settled waits for the work that a call would start, as a later call would find it.
func (p process) settled() process {
	p.due().check(p.t.Context())
	for p.update.running() || p.fetch.running() {
		time.Sleep(time.Millisecond)
	}
	p.behind.Store(false)
	return p
}

// due makes the next call look at the sources.
func (p process) due() process {
	p.checkedAt.Store(1)
	return p
}

func TestChangesTakeEffectAndBrokenFilesDoNot(t *testing.T) {
	for _, mode := range []string{"resident", "a process per call"} {
		t.Run(mode, func(t *testing.T) {
			s := newShop(t, priced(100))
			resident := s.start(priceKeys, Options{Resident: true})
			ask := func() string {
				if mode != "resident" {
					return s.start(priceKeys, Options{}).settled().price("Monkey")
				}
				return resident.settled().price("Monkey")
			}
			holds(t, ask(), `"price":100`)

			s.write("prices.csv", priced(200), time.Hour)
			holds(t, ask(), `"price":200`, "!warning")

			s.write("prices.csv", "name,cost,price\nHorse,1,5\n", -time.Second) // still being written
			holds(t, ask(), `"price":200`, "!warning")

			s.write("prices.csv", strings.TrimSuffix(priced(300), "0\n"), 10*time.Second) // stalled
			holds(t, ask(), `"price":200`, "warning")

			s.write("prices.csv", "name,cost\nMonkey,1\n", time.Minute)
			holds(t, ask(), `"price":200`, "warning")

			if err := os.Remove(filepath.Join(s.dir, "prices.csv")); err != nil {
				t.Fatal(err)
			}
			holds(t, ask(), `"price":200`, "warning")

			s.write("prices.csv", priced(400), -time.Hour) // from a clock that is ahead
			time.Sleep(settleTime)
			holds(t, ask(), `"price":400`, "!warning")
		})
	}
}

func TestRefreshWaitsForAFreshFile(t *testing.T) {
	s := newShop(t, priced(100))
	changes := 0
	p := s.start(priceKeys, Options{OnChange: func() { changes++ }})
	holds(t, p.price("Monkey"), `"price":100`)
	s.write("prices.csv", priced(200), settleTime-100*time.Millisecond)
	if status, err := p.Refresh(t.Context()); err != nil || status.Rows != 2 || status.Name != "prices.csv" || changes != 1 {
		t.Error(status, err, changes)
	}
	holds(t, p.price("Monkey"), `"price":200`)
}

func TestAWarmCacheIsNotRead(t *testing.T) {
	s := newShop(t, priced(100))
	watcher, options := newSpy()
	run := func(want string) {
		var processes sync.WaitGroup
		for range 8 {
			p := s.start(priceKeys, options)
			processes.Go(func() { holds(t, p.settled().price("Monkey"), want) })
		}
		processes.Wait()
	}
	run(`"price":100`)
	s.write("prices.csv", priced(200), time.Minute)
	run(`"price":`)
	s.write("prices.csv", "broken", 2*time.Minute)
	run(`"price":200`)
	run(`"price":200`)
	if builds := watcher.builds.Load(); builds != 2 {
		t.Errorf("%d builds, want 2", builds)
	}
}

func TestACacheFromElsewhereIsUsed(t *testing.T) {
	home := newShop(t, priced(100))
	home.start(priceKeys, Options{}).price("Monkey")
	host := shop{t, t.TempDir()}
	if err := os.CopyFS(host.dir, os.DirFS(home.dir)); err != nil {
		t.Fatal(err)
	}
	host.write("prices.csv", priced(100), time.Minute)
	watcher, options := newSpy()
	holds(t, host.start(priceKeys, options).settled().price("Monkey"), `"price":100`)
	if watcher.builds.Load() != 0 {
		t.Error("the table was indexed again")
	}
}

func TestDamagedAndUnwritableCaches(t *testing.T) {
	s := newShop(t, priced(100))
	s.start(priceKeys, Options{}).price("Monkey")
	files, _ := filepath.Glob(filepath.Join(s.dir, "index", "*"))
	for _, path := range files {
		if err := os.Truncate(path, 20); err != nil {
			t.Fatal(err)
		}
		holds(t, s.start(priceKeys, Options{}).price("Monkey"), `"price":100`)
	}
	p := s.start(priceKeys, Options{})
	p.price("Monkey")
	indexes, _ := filepath.Glob(filepath.Join(s.dir, "index", "*.index"))
	if len(indexes) != 1 || os.Truncate(indexes[0], 0) != nil {
		t.Fatal(indexes)
	}
	holds(t, p.call("search", `{"query":"monkey"}`), `"price":100`) // while it is open

	unwritable := Options{CacheDir: func() (string, error) { return filepath.Join(s.dir, "prices.csv", "index"), nil }}
	holds(t, s.start(priceKeys, unwritable).price("Monkey"), `"price":100`)
}

// upload is an overlay in memory.
type upload struct {
	text  string
	at    time.Time
	words []Alias
}

func (u *upload) newest(context.Context) version {
	return version{name: "upload.csv", tag: u.text, time: u.at}
}

func (u *upload) read(context.Context, version) ([]byte, error) { return []byte(u.text), nil }

func (u *upload) aliases(context.Context) []Alias { return u.words }

func TestTheNewerOfUploadAndFileWins(t *testing.T) {
	s, uploaded := newShop(t, priced(100)), &upload{}
	p := s.start(priceKeys, Options{Overlay: uploaded})
	if items, summary, err := p.Try("new.csv", []byte(priced(200))); err != nil || summary.Items != 2 || items[1].Rows[0][0].Text != "200" {
		t.Error(items, summary, err)
	}
	if items, err := p.Items(t.Context()); err != nil || items[1].Rows[0][0].Text != "100" {
		t.Error(items, err)
	}

	*uploaded = upload{text: priced(200), at: time.Now().Add(-time.Minute)}
	if status, err := p.Refresh(t.Context()); err != nil || !status.Uploaded {
		t.Error(status, err)
	}
	holds(t, p.price("Monkey"), `"price":200`)

	s.write("prices.csv", priced(300), 10*time.Second)
	uploaded.words = []Alias{{Word: "ape", Target: "Monkey"}}
	holds(t, p.settled().call("search", `{"query":"ape"}`), `"price":300`)
}

func TestAQueryIsRunOnceAnInterval(t *testing.T) {
	s := newShop(t, "")
	runs, served, down := 0, 0, errors.New("the database is down")
	query := func(_ context.Context, write func([]string) error) error {
		if runs++; down == nil {
			served = runs
		}
		return errors.Join(write([]string{"cost", "PRICE", "name"}), write([]string{"SECRET", fmt.Sprint(runs), "Monkey"}), down)
	}
	ask := func(interval string) string {
		return s.start("database: db, sql: SELECT 1, refresh: "+interval+", "+priceKeys, Options{Query: query, ForOwner: true}).price("Monkey")
	}
	holds(t, ask("1ns"), "the database is down")
	down = nil
	first := ask("1ns")
	holds(t, first, `"price":`, "!warning")
	if again := ask("1h"); again != first {
		t.Error(again)
	}
	second := ask("1ns")
	if second == first {
		t.Error("the query was not run again")
	}
	down = errors.New("down again")
	holds(t, ask("1ns"), fmt.Sprintf(`"price":%d`, served), "warning")
	files, _ := filepath.Glob(filepath.Join(s.dir, "index", "*"))
	for _, path := range files {
		content, _ := os.ReadFile(path)
		holds(t, string(content), "!SECRET")
	}
}

func TestAnUploadThatStallsAtTheEndOfARow(t *testing.T) {
	rows := func(from, to, price int) (text string) {
		for i := from; i < to; i++ {
			text += fmt.Sprintf("part%d,1,%d\n", i, price)
		}
		return text
	}
	const head = "name,cost,price\nMonkey,1,"
	s := newShop(t, head+"100\n"+rows(0, 40, 1)+rows(0, 40, 2))
	p := s.start(priceKeys, Options{})
	p.price("Monkey")
	b := builder{Catalog: p.Catalog, good: []byte(head + "100\n" + rows(0, 40, 1) + rows(0, 40, 2))}
	for name, c := range map[string]struct {
		text string
		cut  bool
	}{
		"half the items":        {rows(0, 20, 1), true},
		"half of their rows":    {rows(0, 40, 1), true},
		"the last few deleted":  {rows(0, 35, 1) + rows(0, 35, 2), false},
		"the first half gone":   {rows(20, 40, 1) + rows(20, 40, 2), false},
		"another, smaller list": {rows(50, 55, 1), false},
	} {
		newest, err := p.parse("prices.csv", []byte(head+"200\n"+c.text), nil)
		if got := b.lostItsEnd(newest); err != nil || got != c.cut {
			t.Errorf("%s: got %t", name, got)
		}
	}

	s.write("prices.csv", head+"200\n"+rows(0, 20, 1), 10*time.Second)
	holds(t, p.settled().price("Monkey"), `"price":100`, "warning")
	holds(t, s.start(priceKeys, Options{}).price("Monkey"), `"price":100`, "warning")
	s.write("prices.csv", head+"200\n"+rows(0, 20, 1), 2*time.Minute)
	holds(t, p.settled().price("Monkey"), `"price":200`, "!warning")
}

func TestOnlyAMuchSmallerSaveEndsABuild(t *testing.T) {
	s := newShop(t, numberedTable(1000))
	path := filepath.Join(s.dir, "prices.csv")
	build, stop := whileNotHalved(t.Context(), path)
	s.write("prices.csv", numberedTable(900), time.Hour)
	time.Sleep(2 * checkInterval)
	if build.Err() != nil || stop() {
		t.Error("an ordinary save ended the build")
	}
	build, stop = whileNotHalved(t.Context(), path)
	s.write("prices.csv", numberedTable(10), time.Hour)
	if <-build.Done(); !stop() {
		t.Error("the build is not known to be abandoned")
	}
}
