package schedule_test

import (
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/japan"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/order"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/schedule"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/selfservice"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/shop"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// In salonConfig, MORE is further keys of the schedule and DAYn is n days from today.
const salonConfig = `
language: en
title: Salon
url: https://salon.example
retention: 1d
mail: {from: salon@salon.example, sendmail: ./sendmail}
shop: {hours: {月-日: "10:00-14:00"}, calendar: shop}
calendars:
  shop: {open_on_holidays: true, closed_dates: [DAY6], special_hours: {DAY7: "12:00-13:00"}}
catalogs:
  menu: {file: menu.csv, name: name, minutes: minutes, price: price}
forms:
  book:
    per_customer: 0
    notify: [{webhook: SERVER/hook}]
    fields:
      menu: {type: items, optional: true}
      start: slot
      name: text
      phone: phone
      email: {type: email, optional: true}
  priced:
    daily_cap: 2
    notify: [{webhook: SERVER/hook}]
    fields: {menu: items, start: slot, name: text, phone: phone}
    total: {tax: add, surcharges: [{name: Peak, dates: [DAY3], price: 10%}, {name: Fee, dates: [DAY3], price: 500, per: item}]}
  ask: {self_service: true, fields: [name]}
  plain: {fields: [name]}
schedules:
  chair: {step: 60m, MORE}
`

// TestMain lets this program be the child process that indexes the menu.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == catalog.WorkerCommand {
		catalog.Work()
		return
	}
	m.Run()
}

const oneDay = 24 * time.Hour

type arguments map[string]any

// A salon is the features that take a booking, on a store whose clock a test can move.
type salon struct {
	*storetest.Database
	today  date.Date
	dir    string
	store  *store.Store
	forms  *form.Forms
	server *madoguchi.Server
	log    testenv.Buffer

	mu       sync.Mutex
	posts    []string
	calendar string // what SERVER/calendar serves; it fails if this is empty
	fetches  int
}

func parts() []store.Part { return []store.Part{form.Part{}, schedule.StorePart{}} }

func newSalon(t *testing.T, more string) *salon {
	return salonOn(storetest.SQLite(t, parts()...), more)
}

func onBothEngines(t *testing.T, more string, test func(*salon)) {
	storetest.OnBothEngines(t, func(db *storetest.Database) { test(salonOn(db, more)) }, parts()...)
}

func (s *salon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if body, _ := io.ReadAll(r.Body); r.URL.Path == "/hook" {
		s.posts = append(s.posts, string(body))
	} else if s.fetches++; s.calendar == "" {
		http.Error(w, "down", http.StatusInternalServerError)
	} else {
		fmt.Fprint(w, s.calendar)
	}
}

func salonOn(db *storetest.Database, more string) *salon {
	s := &salon{Database: db, dir: db.TempDir(), today: date.Today(time.Now())}
	outside := httptest.NewServer(s)
	db.Cleanup(outside.Close)
	s.OK(os.WriteFile(filepath.Join(s.dir, "menu.csv"), []byte("name,minutes,price\nCut,60,4000\nSpa,90,3000\nCoupon,,▲1000\n"), 0o600))
	script := "#!/bin/sh\ncat > \"$(mktemp '" + s.dir + "/mail.XXXXXX')\"\n"
	s.OK(os.WriteFile(filepath.Join(s.dir, "sendmail"), []byte(script), 0o700))
	text := s.dated(strings.ReplaceAll(strings.Replace(salonConfig, "MORE", more, 1), "SERVER", outside.URL))
	cfg, err := config.Parse(filepath.Join(s.dir, "madoguchi.yaml"), []byte(text))
	s.OK(err)

	log := slog.New(slog.NewTextHandler(&s.log, nil))
	db.Options.Retention = cfg.Retention.Duration
	s.store = db.Open()
	s.server = madoguchi.NewServer(madoguchi.Options{Ledger: s.store, Audit: &s.log, Logger: log})
	b := &site.Builder{Config: cfg, Log: log, Store: s.store, Server: s.server, Live: s.server}
	b.Outbox, err = outbox.New(cfg, s.store)
	s.OK(err)
	calendars, err := japan.Setup(b)
	s.OK(err)
	shopDays, err := shop.Setup(b, calendars)
	s.OK(err)
	catalogs, err := catalog.Setup(s.Context(), b, nil)
	s.OK(err)
	s.forms, err = form.Setup(b, calendars, shopDays, catalogs)
	s.OK(err)
	schedules, err := schedule.Setup(b, calendars, shopDays, s.forms)
	s.OK(err)
	_, err = order.Setup(b, calendars, shopDays, catalogs, s.forms, schedules)
	s.OK(err)
	s.OK(s.forms.AddTools(b))
	s.OK(selfservice.Setup(b, s.forms, schedules))
	for _, start := range append(b.Added.OnServe, b.Outbox.Serve) {
		start()
	}
	return s
}

// dated replaces each DAYn by its date, and each ICSn by that date without dashes.
// They must start a word, since a random key may hold the same letters.
func (s *salon) dated(text string) string {
	return regexp.MustCompile(`\b(DAY|ICS)\d`).ReplaceAllStringFunc(text, func(name string) string {
		day := (s.today + date.Date(name[3]-'0')).String()
		if name[0] == 'I' {
			return strings.ReplaceAll(day, "-", "")
		}
		return day
	})
}

type result struct {
	schedule.Times
	Status  string `json:"status"`
	Receipt string `json:"receipt"`
	Key     string `json:"request_key"`
	Token   string `json:"confirmation_token"`
	Start   string `json:"start"`
	Staff   string `json:"staff"`

	text string // the whole result, or the error
}

func (r result) own(more arguments) arguments {
	own := arguments{"receipt": r.Receipt, "request_key": r.Key}
	maps.Copy(own, more)
	return own
}

func (s *salon) call(tool string, args arguments) (r result) {
	raw, err := json.Marshal(args)
	s.OK(err)
	request := &madoguchi.Request{Name: tool, Arguments: []byte(s.dated(string(raw))), Caller: madoguchi.Caller{Local: true}}
	reply, err := s.server.Call(s.Context(), request)
	if err != nil {
		return result{text: string(madoguchi.AsError(err).Code) + ": " + err.Error()}
	}
	s.OK(json.Unmarshal(reply.Structured, &r))
	r.text = string(reply.Structured)
	return r
}

// preview returns the function that confirms. If the preview fails, that returns the failure.
func (s *salon) preview(tool string, args arguments) func() result {
	first := s.call(tool, args)
	return func() result {
		if first.Token == "" {
			return first
		}
		args["confirmation_token"] = first.Token
		return s.call(tool, args)
	}
}

func (s *salon) confirm(tool string, args arguments) result { return s.preview(tool, args)() }

func customer(n int, start string, more ...arguments) arguments {
	args := arguments{"start": start, "name": fmt.Sprint("Hanako", n), "phone": fmt.Sprintf("090-1111-%04d", n)}
	for _, m := range more {
		maps.Copy(args, m)
	}
	return args
}

func (s *salon) book(n int, start string, more ...arguments) result {
	s.Helper()
	r := s.confirm("book", customer(n, start, more...))
	if r.Receipt == "" {
		s.Fatalf("%s was not booked: %s", start, r.text)
	}
	return r
}

func (s *salon) wantFree(args arguments, want string) {
	s.Helper()
	r := s.call("find_chair_times", args)
	if len(r.Days) == 0 || strings.Join(r.Days[0].Times, " ") != want {
		s.Errorf("%v: want [%s], got %s", args, want, r.text)
	}
}

// want looks for each part in text, and for the absence of one that starts with !.
func (s *salon) want(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(s.dated(part), "!"); strings.Contains(text, part) == absent {
			s.Errorf("%q should be there: %v, in\n%s", part, !absent, text)
		}
	}
}

// work runs the jobs that are due by the store's clock, and returns what the owner was sent.
func (s *salon) work() string {
	due := s.store.Now().UTC().Add(time.Minute).Format(time.DateTime)
	_, err := s.store.Exec(s.Context(), `UPDATE river_job SET scheduled_at = '2020-01-01 00:00:00' WHERE scheduled_at < '`+due+`+00'`)
	s.OK(err)
	s.OK(s.store.Drain(s.Context()))
	s.mu.Lock()
	defer s.mu.Unlock()
	posts := strings.Join(s.posts, "\n")
	s.posts = nil
	return posts
}
