package outbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// A site is an outbox and the webhooks that it posts to.
type site struct {
	*storetest.Database
	*Outbox
	url    string
	unhang func() // lets /hung answer

	mu     sync.Mutex
	status int                 // of every answer
	posts  map[string][]string // bodies, by path
}

const oneHook = "notify: [{webhook: HOOK/a}]"

func onBothEngines(t *testing.T, text string, test func(*site)) {
	storetest.OnBothEngines(t, func(db *storetest.Database) { test(newSite(db, text)) })
}

func newSite(db *storetest.Database, text string) *site {
	hung := make(chan struct{})
	s := &site{Database: db, status: http.StatusOK, posts: map[string][]string{}, unhang: sync.OnceFunc(func() { close(hung) })}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.posts[r.URL.Path] = append(s.posts[r.URL.Path], string(body))
		status := s.status
		s.mu.Unlock()
		if r.URL.Path == "/hung" {
			<-hung
		}
		if status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "600")
		}
		w.WriteHeader(status)
	}))
	db.Cleanup(func() { s.unhang(); server.Close() })
	s.url = server.URL
	s.Outbox = s.process(text)
	return s
}

// process returns an outbox on a store of its own. In its config, HOOK is the server's address.
func (s *site) process(text string) *Outbox {
	cfg, err := config.Parse(config.FileName, []byte("language: en\n"+strings.ReplaceAll(text, "HOOK", s.url)))
	s.OK(err)
	o, err := New(cfg, s.Open())
	s.OK(err)
	for _, form := range cfg.Forms {
		s.OK(o.AddList(form.Key, form.Notify))
	}
	o.Handle("test", func(_ context.Context, n Notice, _ func(notify.Message) bool) (*Composed, error) {
		return &Composed{Message: notify.Message{Text: n.Ref, Data: n.Ref}, MailTo: "hana@customer.example"}, nil
	})
	o.Serve()
	return o
}

func (s *site) queue(refs ...string) {
	for _, ref := range refs {
		s.OK(s.Queue(s.Context(), Notice{ID: ref, Kind: "test", Ref: ref, To: Owner}))
	}
}

func numbered(n int) (refs []string) {
	for i := range n {
		refs = append(refs, fmt.Sprint("n", i))
	}
	return refs
}

func (s *site) answer(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status = status
}

func (s *site) count(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.posts[path])
}

// wantAfterDrain checks how many posts a path has had in all, and how many notices are left.
func (s *site) wantAfterDrain(path string, posts, left int) {
	s.Helper()
	s.OK(s.store.Drain(s.Context()))
	if got := s.count(path); got != posts {
		s.Errorf("%s has had %d posts, want %d", path, got, posts)
	}
	s.WantRows(s.store, "notices", left)
}

// exec changes the store behind the outbox's back.
func (s *site) exec(statement string) {
	_, err := s.store.Exec(s.Context(), statement)
	s.OK(err)
}

func (s *site) makeDue() { s.exec(`UPDATE river_job SET scheduled_at = '2020-01-01 00:00:00'`) }

func (s *site) first() Pending {
	pending, err := s.Undelivered(s.Context())
	s.OK(err)
	return pending[0]
}

func TestANoticeIsPartOfItsTransaction(t *testing.T) {
	onBothEngines(t, oneHook, func(s *site) {
		_ = s.store.Transact(s.Context(), func(ctx context.Context) error {
			s.OK(s.Queue(ctx, Notice{ID: "undone", Kind: "test", To: Owner}))
			return errors.New("rolled back")
		})
		s.queue("kept", "kept", "withdrawn")
		s.OK(Withdraw(s.Context(), s.store, "test", "withdrawn"))
		s.wantAfterDrain("/a", 1, 0)
	})
}

func TestAHungTargetDelaysNoOtherAndHoldsFewWorkers(t *testing.T) {
	const text, notices = "notify: [{webhook: HOOK/hung}, {webhook: HOOK/a}]", workers + 6
	onBothEngines(t, text, func(s *site) {
		s.queue(numbered(notices)...)
		var running sync.WaitGroup
		for _, o := range []*Outbox{s.Outbox, s.process(text)} {
			running.Go(func() {
				if err := o.store.Drain(s.Context()); err != nil {
					s.Error(err)
				}
			})
		}
		for deadline := time.Now().Add(notify.Timeout / 2); s.count("/a") < notices && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
		if healthy, hung := s.count("/a"), s.count("/hung"); healthy != notices || hung != sendersPerTarget {
			s.Errorf("%d posts to the healthy target, %d to the hung one", healthy, hung)
		}
		s.unhang()
		running.Wait()
		s.wantAfterDrain("/hung", notices, 0)
	})
}

func TestFailuresWaitAsAskedAndEndAfterAboutEightDays(t *testing.T) {
	var total time.Duration
	for attempt := 1; attempt < maxAttempts; attempt++ {
		total += store.Backoff(attempt)
	}
	if days := total.Round(24 * time.Hour); days != 8*24*time.Hour {
		t.Errorf("a notice is tried for %v", total)
	}
	onBothEngines(t, oneHook, func(s *site) {
		s.answer(http.StatusTooManyRequests)
		s.queue("a")
		s.wantAfterDrain("/a", 1, 1)
		var next time.Time
		s.OK(s.store.Scan(s.Context(), `SELECT scheduled_at FROM river_job ORDER BY id DESC LIMIT 1`, nil, &next))
		if time.Until(next) < 5*time.Minute {
			s.Errorf("the next attempt is at %v", next)
		}
		s.exec(`UPDATE notices SET attempts = 199`)
		for range 2 {
			s.makeDue()
			s.wantAfterDrain("/a", 2, 1)
		}
		if p := s.first(); !p.GaveUp() || !strings.Contains(p.LastError, "429") {
			s.Errorf("got %+v", p)
		}
		s.answer(http.StatusOK)
		for range 2 {
			if retried, err := s.Retry(s.Context(), "a"); retried != 1 || err != nil {
				s.Errorf("retried %d, %v", retried, err)
			}
		}
		s.wantAfterDrain("/a", 3, 0)
	})
}

func TestADeadTargetIsParked(t *testing.T) {
	for name, wake := range map[string]func(*site) (path string, posts int){
		"until a retry": func(s *site) (string, int) {
			_, err := s.Retry(s.Context(), "n3")
			s.OK(err)
			return "/a", 12
		},
		"until its address changes": func(s *site) (string, int) {
			s.Outbox = s.process("notify: [{webhook: HOOK/b}]")
			return "/b", 11
		},
		"for a day": func(s *site) (string, int) {
			s.Pass(parkedFor + time.Minute)
			return "/a", 12
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBothEngines(t, oneHook, func(s *site) {
				s.answer(http.StatusGone)
				s.queue("first")
				s.wantAfterDrain("/a", 1, 1)
				s.queue(numbered(10)...)
				s.makeDue()
				s.wantAfterDrain("/a", 1, 11)
				s.WantRows(s.store, `notices WHERE state = 'parked' AND last_error LIKE '%410%'`, 11)
				s.answer(http.StatusOK)
				path, posts := wake(s)
				s.wantAfterDrain(path, posts, 0)
			})
		})
	}
}

func TestAProcessWithAnOlderConfigLeavesANewTargetAlone(t *testing.T) {
	s := newSite(storetest.SQLite(t), oneHook)
	s.OK(s.process("notify: [{webhook: HOOK/b}]").Queue(t.Context(), Notice{ID: "a", Kind: "test", To: Owner}))
	s.OK(s.store.Drain(t.Context()))
	if !s.first().Failed() || s.count("/a") > 0 {
		t.Fatalf("got %+v", s.first())
	}
	s.Pass(reloadWait) // the other config was the older one after all
	s.makeDue()
	s.wantAfterDrain("/a", 1, 0)
}

func TestAClockThatIsPutBackStrandsNothingAndSendsNoReminderEarly(t *testing.T) {
	onBothEngines(t, oneHook, func(s *site) {
		s.Pass(9 * time.Hour)
		s.answer(http.StatusBadGateway)
		s.queue("failed")
		s.OK(s.Queue(s.Context(), Notice{ID: "delayed", Kind: "test", To: Owner, Delay: time.Minute}))
		s.OK(s.Queue(s.Context(), Notice{ID: "reminder", Kind: "test", To: Owner, At: time.Now().Add(48 * time.Hour)}))
		s.wantAfterDrain("/a", 1, 3)
		s.answer(http.StatusOK)
		s.Pass(-9 * time.Hour)
		s.wantAfterDrain("/a", 3, 1)
	})
}

func TestNoticesThatLostTheirJobsAreQueuedAgain(t *testing.T) {
	onBothEngines(t, oneHook, func(s *site) {
		for i, state := range []state{waiting, sending} {
			s.queue("a")
			s.exec(`UPDATE notices SET job = '', state = '` + string(state) + `'`)
			s.Pass(lostAfter + time.Second)
			s.wantAfterDrain("/a", i+1, 0)
		}
	})
}

func TestOnlyAnnouncementsExpireUndelivered(t *testing.T) {
	onBothEngines(t, oneHook, func(s *site) {
		s.queue("a")
		s.OK(s.Announce(s.Context(), Owner, Announcement{Type: "tool.wrote", About: "ship", Text: "customer: Sato"}))
		s.exec(`UPDATE notices SET state = 'gave up'`)
		cleaner := upkeep{s.Outbox}
		for _, want := range []int{2, 1} {
			due, err := cleaner.CleanDue(s.Context(), s.store)
			s.OK(err)
			s.OK(cleaner.Clean(s.Context(), s.store))
			var left int
			s.OK(s.store.Scan(s.Context(), `SELECT count(*) FROM notices`, nil, &left))
			if left != want || due != (want == 1) {
				s.Errorf("due is %v, and %d are left; want %d", due, left, want)
			}
			s.exec(`UPDATE notices SET created_at = 1`)
		}
		if s.first().Ref != "a" {
			s.Errorf("%+v was kept", s.first())
		}
	})
}

func TestTellSendsEachVersionOnceToEveryTargetOfTheOwner(t *testing.T) {
	const forms = `forms:
  one: {fields: [name], notify: [{webhook: HOOK/a}]}
  two: {fields: [name], notify: [{webhook: HOOK/a}, {webhook: HOOK/b}]}`
	onBothEngines(t, forms, func(s *site) {
		tell := func(version string) {
			s.OK(s.Tell(s.Context(), Announcement{Type: "catalog.held", About: "teas", Version: version, Subject: "held", Text: version}))
		}
		tell("dropped")
		for range 2 {
			tell("sent")
			s.wantAfterDrain("/a", 1, 0)
		}
		if got := strings.Join(s.posts["/b"], ""); !strings.Contains(got, `"catalog.held"`) || !strings.Contains(got, `"text":"sent"`) {
			s.Errorf("got %s", got)
		}
	})
}

func TestACustomersAddressIsNeverStored(t *testing.T) {
	sendmail := filepath.Join(t.TempDir(), "sendmail")
	script := "#!" + testenv.Program(t, "sh") + "\ncat >\"$0.mail\"; echo no hana@customer.example here >&2; exit 67"
	if err := os.WriteFile(sendmail, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	s := newSite(storetest.SQLite(t), fmt.Sprintf("mail: {from: info@shop.example, sendmail: %q}", sendmail))
	s.OK(s.Queue(t.Context(), Notice{ID: "a", Kind: "test", To: Customer}))
	s.OK(s.store.Drain(t.Context()))
	mail, _ := os.ReadFile(sendmail + ".mail")
	if p := s.first(); !p.Failed() || strings.Contains(fmt.Sprint(p), "hana") || !strings.Contains(string(mail), "To: <hana@customer.example>") {
		t.Errorf("stored %+v after sending:\n%s", p, mail)
	}
}
