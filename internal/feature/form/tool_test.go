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
	"net/netip"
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
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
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
      day: {type: date, future: true, max: 40000, calendar: standard, optional: true}
      km: {type: integer, min: 0, unit: km, optional: true}
      runs: {type: choice, choices: [ハイ, いいえ], optional: true}
      note: {optional: true}
`

type answers map[string]string

// A shop is forms on a server, with a catalog of one item and a webhook.
type shop struct {
	*storetest.Database
	dir    string
	store  *store.Store
	forms  *Forms
	caller madoguchi.Caller
	limits madoguchi.Limits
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

func newShop(t *testing.T, more string) *shop { return shopOn(storetest.SQLite(t, Part{}), more) }

func onBothEngines(t *testing.T, more string, test func(*shop)) {
	storetest.OnBothEngines(t, func(db *storetest.Database) { test(shopOn(db, more)) }, Part{})
}

func shopOn(db *storetest.Database, more string) *shop {
	s := &shop{Database: db, dir: db.TempDir(), price: 100000, caller: madoguchi.Caller{Local: true}}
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
	db.Cleanup(hook.Close)
	db.Options.Log = slog.New(slog.NewTextHandler(s, nil))
	s.hook, s.store = hook.URL, db.Open()
	s.load(more)
	return s
}

// load reads visitForm followed by more, in which HOOK is the webhook's address.
func (s *shop) load(more string) {
	cfg, err := config.Parse(filepath.Join(s.dir, "madoguchi.yaml"), []byte(visitForm+strings.ReplaceAll(more, "HOOK", s.hook)))
	s.OK(err)
	out, err := outbox.New(cfg, s.store)
	s.OK(err)
	s.forms, err = New(cfg, s.store, out)
	s.OK(err)
	out.Serve()
	s.server = madoguchi.NewServer(madoguchi.Options{Ledger: s.store, Limits: s.limits, Audit: s, Logger: slog.New(slog.NewTextHandler(s, nil))})
	s.OK(s.forms.AddTool(s.server, cfg.Forms[0], Sources{Calendars: calendar.BuiltIn(calendar.Holidays{}), Quote: s.quote}))
	s.OK(s.server.UpdateTool("visit", func(t *madoguchi.Tool) { t.Log = madoguchi.LogValues }))
}

func (s *shop) quote(_ context.Context, _, item string) (Quote, error) {
	if item != "B1" && item != "PCX" {
		return Quote{}, madoguchi.Errorf(madoguchi.NotFound, "No such item.")
	}
	return Quote{ID: "B1", Name: "PCX", Note: "Estimates.", Rows: []jsontext.Value{fmt.Appendf(nil, `{"状態":"良","memo":null,"価格":%d}`, s.price)}}, nil
}

// from makes the next calls come from an address.
func (s *shop) from(address string) {
	s.caller = madoguchi.Caller{Address: netip.MustParseAddr(address)}
}

// drain runs every job, whenever it is due, and returns the posts that they made.
func (s *shop) drain() []string {
	_, err := s.store.Exec(s.Context(), `UPDATE river_job SET scheduled_at = '2020-01-01 00:00:00'`)
	s.OK(err)
	s.OK(s.store.Drain(s.Context()))
	s.mu.Lock()
	defer s.mu.Unlock()
	posts := s.posts
	s.posts = nil
	return posts
}

// call sends a valid request with changes, and returns the result or {"error": …}.
func (s *shop) call(changes answers, token string) answers {
	arguments := answers{"model": "PCX", "name": "山田太郎", "phone": "09012345678", "confirmation_token": token}
	maps.Copy(arguments, changes)
	raw, err := json.Marshal(arguments)
	s.OK(err)
	result, err := s.server.Call(s.Context(), &madoguchi.Request{Name: "visit", Arguments: raw, Caller: s.caller})
	if err != nil {
		return answers{"error": err.Error()}
	}
	var members map[string]any
	s.OK(json.Unmarshal(result.Structured, &members))
	out := answers{}
	for name, value := range members {
		out[name] = fmt.Sprint(value)
	}
	return out
}

func (s *shop) submit(changes answers) answers {
	preview := s.call(changes, "")
	if preview["error"] != "" {
		return preview
	}
	return s.call(changes, preview["confirmation_token"])
}

func (s *shop) requests() []Request {
	requests, err := s.forms.Requests(s.Context(), Filter{})
	s.OK(err)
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
	s.wantIn(preview["preview"], "車種: PCX [B1]\n  - 状態: 良, 価格: 100000\n", "phone: 090-1234-5678\n", "day: 2099-01-05\n", "km (km): 12000\n",
		"runs: ハイ\n", "\n    phone: 03", "Estimates.", "(name, phone, note) are erased from this server 30 days after")
	if len(s.requests()) > 0 {
		t.Fatal("the preview stored a request")
	}

	done := s.call(changes, preview["confirmation_token"])
	s.wantIn(done["status"]+done["message"], "submitted", done["receipt"], "We call within a day.")
	s.price = 1
	s.OK(s.store.Drain(t.Context()))
	s.wantIn(strings.Join(s.posts, ""), done["receipt"], `"km":12000`, `"name":"山田太郎"`, `"価格":100000`)
}

func TestRefusalsAreSentencesThatQuoteNothing(t *testing.T) {
	s := newShop(t, "")
	for want, changes := range map[string]answers{
		"with its area code":              {"phone": "7777-8888"},
		"name@example.com":                {"email": "yamada.example"},
		"from the prefecture on":          {"where": "北区梅田1-1"},
		"we serve only 東京都":               {"where": "大阪府大阪市北区"},
		"The latest is":                   {"day": "2299-01-05"},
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
		s := &shop{Database: storetest.SQLite(t), dir: t.TempDir()}
		s.store = s.Open()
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

	s.OK(os.WriteFile(filepath.Join(s.dir, PauseFile), nil, 0o600))
	s.wantIn(s.call(answers{"name": "b"}, unused)["error"], "not taking requests")
	if s.call(nil, used)["receipt"] != receipt {
		t.Error("a pause hid an earlier receipt")
	}
	s.OK(os.Remove(filepath.Join(s.dir, PauseFile)))
	s.wantIn(s.call(answers{"name": "b"}, unused)["status"], "submitted")

	s.load("    paused: true\n")
	s.wantIn(s.submit(answers{"name": "c"})["error"], "not taking requests")
}

func TestCorrectedTargetGetsWhatWasWaitingAndLogsHoldNothingPersonal(t *testing.T) {
	s := newShop(t, "    notify: [{webhook: HOOK/first}, {webhook: HOOK/wrong}]\n")
	receipt := s.submit(answers{"email": "yamada@example.com", "where": "東京都港区芝公園"})["receipt"]
	s.OK(s.store.Drain(t.Context()))
	failed, _ := s.forms.Failed(t.Context(), Request{})
	s.server.Flush()
	s.wantIn(s.log.String(), "404", `"model":"PCX"`)
	for _, personal := range []string{"山田", "1234-5678", "yamada", "芝公園"} {
		if strings.Contains(s.log.String()+failed[0].LastError, personal) {
			t.Errorf("%s is in the log:\n%s", personal, &s.log)
		}
	}

	s.load("    notify: [{webhook: HOOK/first}, {webhook: HOOK/corrected, format: slack}]\n")
	s.OK(s.store.Drain(t.Context()))
	if len(s.posts) != 2 {
		t.Fatalf("posts: %q", s.posts)
	}
	s.wantIn(s.posts[1], "/corrected ", receipt, "name: 山田太郎", "価格: 100000")
}

func TestOnlyAFormThatNotifiesIsDestructive(t *testing.T) {
	for more, want := range map[string]bool{"": false, "    notify: [{mail: a@shop.example}]\n": true, "notify: [{mail: a@shop.example}]\n": true} {
		if hints := newShop(t, more).server.Listing().Tool("visit").Hints(); hints.Destructive != want || hints.OpenWorld != want {
			t.Errorf("%q: got %+v", more, hints)
		}
	}
}

func TestTestMessageGoesToEveryTarget(t *testing.T) {
	s := newShop(t, "    notify: [{webhook: HOOK/chat, format: google_chat}]\nnotify: [{webhook: HOOK/wrong}]\n")
	trials := s.forms.SendTest(t.Context())
	if len(trials) != 2 || len(s.posts) != 1 || trials[1].Problem != "" {
		t.Fatalf("trials %+v, posts %q", trials, s.posts)
	}
	s.wantIn(s.posts[0]+trials[0].Problem, "This is a test", "404")
}
