package form

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const visitForm = `
name: shop
language: en
catalogs:
  models: {file: prices.csv, name: name}
forms:
  visit:
    log: true
    fields:
      model: {type: item, catalog: models, label: 車種}
      name: {personal: true, max_length: 20}
      phone: phone
      email: {type: email, optional: true}
      where: {type: address, area: [東京都], optional: true}
      day: {type: date, future: true, calendar: standard, optional: true}
      km: {type: integer, min: 0, unit: km, optional: true}
      runs: {type: choice, choices: [ハイ, いいえ], optional: true}
      note: {optional: true}
`

type answers map[string]string

// A shop is a desk on a server, with a catalog of one item and a webhook.
type shop struct {
	*testing.T
	dir    string
	store  *store.Store
	desk   *Desk
	server *madoguchi.Server
	price  int
	hook   string

	mu    sync.Mutex
	log   bytes.Buffer
	posts []string // each as "PATH BODY"
}

func (s *shop) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func newShop(t *testing.T, more string) *shop {
	s := &shop{T: t, dir: t.TempDir(), price: 100000}
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/wrong" {
			http.Error(w, string(body), http.StatusNotFound)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.posts = append(s.posts, r.URL.Path+" "+string(body))
	}))
	s.hook, s.store = hook.URL, store.New(store.Options{Dir: s.dir, Log: slog.New(slog.NewTextHandler(s, nil))})
	t.Cleanup(func() { hook.Close(); s.ok(s.store.Close()) })
	s.load(more)
	return s
}

// load reads visitForm followed by more, in which HOOK is the webhook's address.
func (s *shop) load(more string) {
	cfg, err := config.Parse(filepath.Join(s.dir, "madoguchi.yaml"), []byte(visitForm+strings.ReplaceAll(more, "HOOK", s.hook)))
	s.ok(err)
	s.desk, err = NewDesk(cfg, s.store)
	s.ok(err)
	s.store.HandleNotifications(s.desk.Deliver)
	s.server = madoguchi.NewServer(madoguchi.Options{Ledger: s.store, Audit: s, Logger: slog.New(slog.NewTextHandler(s, nil))})
	s.ok(s.desk.AddTool(s.server, cfg.Forms[0], Sources{Calendars: calendar.BuiltIn(calendar.Holidays{}), Quote: s.quote}))
	s.ok(s.server.UpdateTool("visit", func(t *madoguchi.Tool) { t.Log = madoguchi.LogValues }))
}

func (s *shop) quote(_ context.Context, _, item string) (Quote, error) {
	if item != "B1" && item != "PCX" {
		return Quote{}, madoguchi.Errorf(madoguchi.NotFound, "No such item.")
	}
	return Quote{ID: "B1", Name: "PCX", Note: "Estimates.", Rows: []jsontext.Value{fmt.Appendf(nil, `{"状態":"良","memo":null,"価格":%d}`, s.price)}}, nil
}

func (s *shop) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// call sends a valid request with changes, and returns the result or {"error": …}.
func (s *shop) call(changes answers, token string) answers {
	arguments := answers{"model": "PCX", "name": "山田太郎", "phone": "09012345678", "confirmation_token": token}
	maps.Copy(arguments, changes)
	raw, err := json.Marshal(arguments)
	s.ok(err)
	result, err := s.server.Call(s.Context(), &madoguchi.Request{Name: "visit", Arguments: raw})
	if err != nil {
		return answers{"error": err.Error()}
	}
	var out answers
	s.ok(json.Unmarshal(result.Structured, &out))
	return out
}

func (s *shop) submit(changes answers) answers {
	preview := s.call(changes, "")
	if preview["error"] != "" {
		return preview
	}
	return s.call(changes, preview["confirmation_token"])
}

func (s *shop) requests() []store.Request {
	requests, err := s.store.Requests(s.Context(), store.Filter{})
	s.ok(err)
	return requests
}

func (s *shop) wantIn(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestPreviewShowsWhatIsStoredAndSent(t *testing.T) {
	s := newShop(t, "    reply: We call within a day.\n    notify: [{webhook: HOOK/json}]\nretention: 30d\n")
	changes := answers{"phone": "０９０（１２３４）５６７８", "day": "令和81年1月5日", "km": "１万２千㎞", "runs": "はい", "note": "a\nphone: 03-0000-0000"}
	preview := s.call(changes, "")
	s.wantIn(preview["preview"], "車種: PCX\n  - 状態: 良, 価格: 100000\n", "phone: 090-1234-5678\n", "day: 2099-01-05\n", "km (km): 12000\n",
		"runs: ハイ\n", "\n    phone: 03", "Estimates.", "(name, phone, note) are erased from this server 30 days after")
	if len(s.requests()) > 0 {
		t.Fatal("the preview stored a request")
	}

	done := s.call(changes, preview["confirmation_token"])
	s.wantIn(done["status"]+done["message"], "submitted", done["receipt"], "We call within a day.")
	s.price = 1
	s.ok(s.store.Drain(t.Context()))
	s.wantIn(strings.Join(s.posts, ""), done["receipt"], `"km":12000`, `"name":"山田太郎"`, `"価格":100000`)
}

func TestRefusalsAreSentencesThatQuoteNothing(t *testing.T) {
	s := newShop(t, "")
	for want, changes := range map[string]answers{
		"with its area code":              {"phone": "7777-8888"},
		"name@example.com":                {"email": "yamada.example"},
		"from the prefecture on":          {"where": "北区梅田1-1"},
		"we serve only 東京都":               {"where": "大阪府大阪市北区"},
		"The earliest is":                 {"day": "today"},
		"The next open day is 2099-01-05": {"day": "2099-01-04"},
		"No such item":                    {"model": "unicycle"},
		"1 to 20 characters":              {"name": strings.Repeat("山田太郎", 6)},
		"name: must be":                   {"name": "　\n"},
		"km: must be":                     {"km": "12 miles"},
		"without a dot":                   {"km": "12.000km"},
		"0 or more":                       {"km": "-12"},
		`one of "ハイ"`:                     {"runs": "たぶん"},
	} {
		refusal := s.submit(changes)["error"]
		s.wantIn(refusal, want)
		for _, value := range changes {
			if strings.Contains(refusal, value) {
				t.Errorf("%q quotes the answer", refusal)
			}
		}
	}
	if len(s.requests()) > 0 {
		t.Error("a refused request was stored")
	}
}

func TestOnlyAUsedTokenOutlivesTenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &shop{T: t, dir: t.TempDir()}
		s.store = store.New(store.Options{Dir: s.dir})
		defer s.store.Close()
		s.load("")
		visit := answers{"day": "2000-01-05"} // the clock starts on 2000-01-01
		used, unused := s.call(visit, "")["confirmation_token"], s.call(nil, "")["confirmation_token"]
		receipt := s.call(visit, used)["receipt"]

		time.Sleep(11 * time.Minute)
		s.wantIn(s.call(nil, unused)["error"], "expired")
		time.Sleep(20 * 24 * time.Hour)
		if again := s.call(visit, used); receipt == "" || again["receipt"] != receipt || len(s.requests()) != 1 {
			t.Errorf("got %v after %q", again, receipt)
		}
	})
}

func TestChangedPriceIsPreviewedAgain(t *testing.T) {
	s := newShop(t, "")
	token := s.call(nil, "")["confirmation_token"]
	s.price = 90000
	again := s.call(nil, token)
	if s.wantIn(again["preview"], "90000"); len(s.requests()) > 0 {
		t.Fatal("stored at a price that the customer never saw")
	}
	s.call(nil, again["confirmation_token"])
	s.wantIn(Describe(s.requests()[0].Answers), "90000")
}

func TestOneRequestInTwoSpellings(t *testing.T) {
	s := newShop(t, "    per_customer: 1\n")
	first := s.submit(nil)["receipt"]
	if second := s.submit(answers{"model": "B1", "phone": "+81 90-1234-5678", "note": " "}); first == "" || second["receipt"] != first {
		t.Errorf("got %v after %q", second, first)
	}
	s.wantIn(s.submit(answers{"name": "another", "phone": "090 1234 5678"})["error"], "reached its limit")
}

func TestPauseByFileConfigAndSwitch(t *testing.T) {
	s := newShop(t, "")
	used, unused := s.call(nil, "")["confirmation_token"], s.call(answers{"name": "b"}, "")["confirmation_token"]
	receipt := s.call(nil, used)["receipt"]

	s.ok(os.WriteFile(filepath.Join(s.dir, PauseFile), nil, 0o600))
	s.wantIn(s.call(answers{"name": "b"}, unused)["error"], "not taking requests")
	if s.call(nil, used)["receipt"] != receipt {
		t.Error("a pause hid an earlier receipt")
	}
	s.ok(os.Remove(filepath.Join(s.dir, PauseFile)))
	s.wantIn(s.call(answers{"name": "b"}, unused)["status"], "submitted")

	s.load("    paused: true\n")
	s.wantIn(s.submit(answers{"name": "c"})["error"], "not taking requests")
}

func TestMendedTargetGetsWhatWasWaitingAndLogsHoldNothingPersonal(t *testing.T) {
	s := newShop(t, "    notify: [{webhook: HOOK/first}, {webhook: HOOK/wrong}]\n")
	receipt := s.submit(answers{"email": "yamada@example.com", "where": "東京都港区芝公園"})["receipt"]
	s.ok(s.store.Drain(t.Context()))
	failed, _ := s.store.Notifications(t.Context())
	s.server.Flush()
	s.wantIn(s.log.String(), "404", `"model":"PCX"`)
	for _, personal := range []string{"山田", "1234-5678", "yamada", "芝公園"} {
		if strings.Contains(s.log.String()+failed[0].LastError, personal) {
			t.Errorf("%s is in the log:\n%s", personal, &s.log)
		}
	}

	s.load("    notify: [{webhook: HOOK/first}, {webhook: HOOK/mended, format: slack}]\n")
	_, err := s.store.RetryNotifications(t.Context(), store.Actor{}, receipt)
	s.ok(err)
	s.ok(s.store.Drain(t.Context()))
	if len(s.posts) != 2 {
		t.Fatalf("posts: %q", s.posts)
	}
	s.wantIn(s.posts[1], "/mended ", receipt, "name: 山田太郎", "価格: 100000")
}

func TestDigestAndTestMessages(t *testing.T) {
	s := newShop(t, "    daily_cap: 1\n    notify: [{webhook: HOOK/chat, format: google_chat}]\n")
	s.submit(nil)
	late := s.submit(answers{"name": "late"})["receipt"]
	s.ok(s.store.Drain(t.Context()))
	waiting, _ := s.store.Notifications(t.Context())
	s.ok(s.desk.Deliver(t.Context(), &store.Delivery{Notification: waiting[0], Requests: s.requests()[:1], Total: 1500}))
	s.ok(s.desk.SendTest(t.Context())[0].Err)
	s.ok(s.desk.CheckTargets(t.Context())[0].Err)
	if len(s.posts) != 3 {
		t.Fatalf("posts: %q", s.posts)
	}
	s.wantIn(s.posts[0], "reached its daily cap")
	s.wantIn(s.posts[1], "1500 more", late, "cut short")
	s.wantIn(s.posts[2], "This is a test")
}

func TestADigestCountsAsCarriedOnlyWhatTheChatHadRoomFor(t *testing.T) {
	s := newShop(t, "    per_customer: 0\n    notify: [{webhook: HOOK/chat, format: discord}]\n")
	for i := range 6 {
		s.submit(answers{"km": fmt.Sprint(i), "note": strings.Repeat("あ", 1000)})
	}
	digest := &store.Delivery{Notification: store.Notification{Form: "visit", Digest: "2027-01-04"}, Requests: s.requests(), Total: 6}
	s.ok(s.desk.Deliver(t.Context(), digest))
	if carried := len(digest.Requests); carried != 3 || strings.Count(s.posts[0], "Receipt: ") != carried {
		t.Errorf("%d count as carried by %s", carried, s.posts[0])
	}
	s.wantIn(s.posts[0], "6 more", "cut short")
}

func TestAProcessWithAnOlderConfigLeavesANewTargetAlone(t *testing.T) {
	s := newShop(t, "    notify: [{webhook: HOOK/old}]\n")
	stale := s.desk
	stale.made = stale.made.Add(-time.Hour)
	s.load("    notify: [{webhook: HOOK/new}]\n")
	s.submit(nil)
	waiting, _ := s.store.Notifications(t.Context())
	delivery := &store.Delivery{Notification: waiting[0], Requests: s.requests()}
	if delivery.Created = time.Now(); stale.Deliver(t.Context(), delivery) == nil || len(s.posts) > 0 {
		t.Fatalf("posts: %q", s.posts)
	}
	delivery.Created = delivery.Created.Add(-reloadPatience) // the other config was the older one after all
	s.ok(stale.Deliver(t.Context(), delivery))
}

func TestEraseTakesAnySpelling(t *testing.T) {
	s := newShop(t, "")
	for i, spell := range []func(receipt string) string{
		strings.ToLower,
		func(string) string { return "+81 90 1234 5678" },
		func(string) string { return "YAMADA@example.com" },
	} {
		receipt := s.submit(answers{"email": "Yamada@Example.com", "km": fmt.Sprint(i)})["receipt"]
		if erased, err := s.desk.Erase(t.Context(), store.Actor{}, spell(receipt)); err != nil || len(erased) != 1 {
			t.Errorf("%s: erased %v, %v", spell(receipt), erased, err)
		}
	}
	if _, err := s.desk.Erase(t.Context(), store.Actor{}, "山田太郎"); err == nil {
		t.Error("a name is no way to find a customer, and that must be said")
	}
}
