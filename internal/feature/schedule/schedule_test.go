package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const wholeDay = "10:00 11:00 12:00 13:00"

func owner() store.Actor { return store.Actor{Name: "owner", Via: "test"} }

func TestFreeTimes(t *testing.T) {
	s := newSalon(t, `staff: [Sato, {name: Suzuki, hours: {月-日: "12:00-18:00"}, closed_dates: [DAY4]}], horizon: 8d`)
	both := []arguments{{"id": "Cut"}, {"id": "Spa"}}
	s.wantFree(arguments{"date": "DAY3"}, wholeDay)
	s.wantFree(arguments{"date": "DAY3", "items": both}, "10:00 11:00")
	s.wantFree(arguments{"date": "DAY3", "staff": "Suzuki"}, "12:00 13:00")
	s.wantFree(arguments{"date": "DAY4", "staff": "Suzuki"}, "")
	s.wantFree(arguments{"date": "DAY7"}, "12:00")
	s.wantFree(arguments{"date": "DAY9"}, "")
	s.want(s.call("find_chair_times", arguments{"date": "DAY6"}).text,
		`"closed":true`, `"next_free":{"date":"DAY7"`, `"today":"DAY0"`, "+09:00", `"weekday":"`+(s.today + 6).Weekday().String()[:3])
	if s.store.Exists() {
		t.Error("listing made a store")
	}

	s.book(1, "DAY3 10:00", arguments{"menu": both})
	s.wantFree(arguments{"date": "DAY3", "staff": "Sato"}, "13:00")
	for start, reason := range map[string]string{
		"DAY3 11:00": "conflict: Sorry, that time is not free. The nearest free times: DAY3 12:00, DAY3 13:00, DAY4 10:00, DAY4 11:00.",
		"DAY3 12:30": "every 1 hour", "DAY6 10:00": "closed", "DAY9 10:00": "up to DAY8", "2020-01-01 10:00": "has passed", "DAY3": "a day and a time",
	} {
		s.want(s.call("book", customer(2, start)).text, reason, "!Hanako", "!R-")
	}
	s.want(s.call("book", customer(2, "DAY4 13:00", arguments{"menu": both})).text, "150 minutes", "closing time")
}

func TestOwnHoursKeepToTheShopsClosures(t *testing.T) {
	s := newSalon(t, `seats: 4, hours: {月-日: ["11:00-13:00", "23:00-26:00"]}`)
	s.wantFree(arguments{"date": "DAY5"}, "11:00 12:00 23:00 24:00 25:00")
	s.wantFree(arguments{"date": "DAY6"}, "")
	s.wantFree(arguments{"date": "DAY7"}, "12:00")
	s.book(1, "DAY6 01:00", arguments{"party": 3})
	s.wantFree(arguments{"date": "DAY5", "party": 2}, "11:00 12:00 23:00 24:00")
	s.book(2, "DAY5 25:00")
	s.want(s.call("book", customer(3, "DAY7 01:00")).text, "closed")
}

func TestAPreviewHoldsNothing(t *testing.T) {
	onBothEngines(t, "staff: [Sato, Suzuki]", func(s *salon) {
		processes := []*salon{s, salonOn(s.Database, "staff: [Sato, Suzuki]")}
		results := make([]result, 12)
		var previewed, running sync.WaitGroup
		previewed.Add(len(results))
		for i := range results {
			running.Go(func() {
				confirm := processes[i%2].preview("book", customer(i, "DAY3 11:00"))
				previewed.Done()
				previewed.Wait()
				results[i] = confirm()
			})
		}
		running.Wait()
		for _, r := range results {
			if r.Receipt == "" {
				s.want(r.text, "conflict", "DAY3 10:00, DAY3 12:00")
			}
		}
		s.WantRows(s.store, "requests", 2)
		s.WantRows(s.store, "notices", 2)
		s.WantRows(s.store, "(SELECT DISTINCT staff FROM bookings) AS taken", 2)
	})
}

// A place is what the model knows of a booking: its hours of DAY3 and DAY4, counted from 0 to 7.
type place struct {
	result
	from, hours, party int
}

func TestBookingMovingAndCancellingAgreeWithAModel(t *testing.T) {
	const seats = 3
	onBothEngines(t, "seats: 3", func(s *salon) {
		processes := []*salon{s, salonOn(s.Database, "seats: 3")}
		random := rand.New(rand.NewPCG(19, 1))
		var places []place
		fits := func(p place) bool {
			for hour := p.from; hour < p.from+p.hours; hour++ {
				people := p.party
				for _, other := range places {
					if other.Receipt != p.Receipt && other.from <= hour && hour < other.from+other.hours {
						people += other.party
					}
				}
				if people > seats || hour/4 != p.from/4 {
					return false
				}
			}
			return true
		}
		startOf := func(hour int) string { return fmt.Sprintf("DAY%d %d:00", 3+hour/4, 10+hour%4) }
		for step := range 120 {
			process := processes[random.IntN(2)]
			p := place{from: random.IntN(8), hours: 1 + random.IntN(2), party: 1 + random.IntN(seats)}
			items := []arguments{{"id": "Cut", "quantity": p.hours}}
			var free []string
			for hour := p.from / 4 * 4; hour < p.from/4*4+4; hour++ {
				if fits(place{from: hour, hours: p.hours, party: p.party}) {
					free = append(free, startOf(hour)[5:])
				}
			}
			process.wantFree(arguments{"date": startOf(p.from)[:4], "items": items, "party": p.party}, strings.Join(free, " "))

			action, i := random.IntN(5), random.IntN(max(len(places), 1))
			switch {
			case action < 2 || len(places) == 0:
				p.result = process.confirm("book", customer(step, startOf(p.from), arguments{"menu": items, "party": p.party}))
				if booked := p.Receipt != ""; booked != fits(p) {
					s.Fatalf("step %d: %+v", step, p)
				} else if booked {
					places = append(places, p)
				}
			case action < 4:
				moved := places[i]
				moved.from = p.from
				r := process.confirm("move_request", moved.own(arguments{"start": startOf(p.from)}))
				if (r.Status == "booked") != (fits(moved) && moved.from != places[i].from) {
					s.Fatalf("step %d: %+v: %s", step, moved, r.text)
				} else if r.Status == "booked" {
					places[i] = moved
				}
				s.want(process.call("get_request", moved.own(nil)).Start, startOf(places[i].from))
			default:
				s.want(process.confirm("cancel_request", places[i].own(nil)).text, `"status":"cancelled"`)
				places = slices.Delete(places, i, i+1)
			}
		}
	})
}

func TestOnlyTheFirstTokenGetsTheKey(t *testing.T) {
	s := newSalon(t, "")
	confirm := s.preview("book", customer(1, "DAY3 10:00"))
	first := confirm()
	s.want(first.text, "https://salon.example/requests/"+first.Receipt+"/", "You are booked for")
	s.want(confirm().text, first.Key)
	s.want(s.book(1, "DAY3 10:00").text, first.Receipt, "nothing new was stored", "!request_key", "!https")

	other := s.book(2, "DAY3 11:00")
	unknown := s.call("get_request", arguments{"receipt": "R-00000-00000", "request_key": first.Key}).text
	for _, tool := range []string{"get_request", "cancel_request"} {
		s.want(s.call(tool, other.own(arguments{"request_key": first.Key})).text, "not_found", unknown)
	}
	s.want(s.call("get_request", first.own(arguments{"request_key": strings.ToLower(first.Key)})).text, "Hanako1", "!Hanako2")
	s.want(s.log.String()+s.work(), "get_request", "!"+first.Key)
}

func TestCancellingAndMoving(t *testing.T) {
	onBothEngines(t, "deadline: 24h", func(s *salon) {
		first := s.book(1, "DAY3 10:00")
		s.want(s.call("get_request", first.own(arguments{"date": "DAY3"})).text, `["10:00","11:00"`, `"change_until":"DAY2 10:00"`)
		move := s.preview("move_request", first.own(arguments{"start": "DAY3 12:00"}))
		second := s.book(2, "DAY3 12:00")
		s.want(move().text, "conflict", "DAY3 13:00")
		s.wantFree(arguments{"date": "DAY3"}, "11:00 13:00")
		s.work()

		cancel := s.preview("cancel_request", first.own(nil))
		s.want(s.confirm("move_request", first.own(arguments{"start": "DAY4 13:00"})).Start, "DAY4 13:00")
		s.want(s.work(), "request.moved", `"moved_from":"DAY3 10:00"`, `"start":"DAY4 13:00"`)
		s.want(cancel().text, "details have changed", "DAY4 13:00")
		s.want(s.book(1, "DAY3 10:00").text, "request_key", "!"+first.Receipt)

		s.want(s.confirm("cancel_request", second.own(nil)).Status, "cancelled")
		s.want(s.work(), "request.cancelled")
		s.want(s.confirm("move_request", second.own(arguments{"start": "DAY5 10:00"})).text, "cancelled already")
		s.OK(s.forms.Mark(s.Context(), owner(), form.StatusNew, form.Request{Receipt: second.Receipt}))
		s.WantRows(s.store, "requests WHERE status = 'cancelled'", 1)
		s.want(s.book(2, "DAY3 12:00").text, "request_key", "!"+second.Receipt)

		s.Pass(time.Until((s.today + 3).Start().Add(13 * time.Hour)))
		s.want(s.confirm("cancel_request", first.own(nil)).text, "too late")
		s.want(s.call("get_request", first.own(nil)).text, `"can_change":false`, `"booked"`)
	})
}

func TestAnyFormCanHaveSelfService(t *testing.T) {
	s := newSalon(t, "")
	s.want(s.confirm("plain", arguments{"name": "Taro"}).text, "submitted", "!request_key")
	r := s.confirm("ask", arguments{"name": "Taro"})
	s.want(s.confirm("move_request", r.own(arguments{"start": "DAY3 10:00"})).text, "no booked time")
	s.want(s.confirm("cancel_request", r.own(nil)).Status, "cancelled")
	s.want(s.call("get_request", r.own(nil)).text, "cancelled", "Taro")
}

func TestFalseBookingsAreLimited(t *testing.T) {
	onBothEngines(t, "per_customer: 2", func(s *salon) {
		first, second := s.book(1, "DAY3 10:00"), s.book(1, "DAY3 11:00")
		s.want(s.confirm("book", customer(1, "DAY3 12:00")).text, "rate_limited")
		s.want(s.confirm("move_request", first.own(arguments{"start": "DAY3 13:00"})).Status, "booked")
		s.OK(s.forms.Mark(s.Context(), owner(), form.StatusSpam, form.Request{Receipt: second.Receipt}))
		s.OK(s.forms.Mark(s.Context(), owner(), form.StatusNew, form.Request{Receipt: second.Receipt}))
		s.wantFree(arguments{"date": "DAY3"}, "10:00 11:00 12:00")
		s.want(s.book(1, "DAY3 11:00").text, "!"+second.Receipt)

		var last result
		for i := range 12 {
			last = s.confirm("move_request", first.own(arguments{"start": fmt.Sprintf("DAY4 1%d:00", i%2)}))
		}
		s.want(last.text, "cannot be moved here any more")
	})
}

func TestAnUnapprovedBookingExpires(t *testing.T) {
	s := newSalon(t, "approve: true, approve_within: 3h")
	r := s.book(1, "DAY3 10:00")
	s.want(r.text, "not confirmed until")
	s.want(s.work(), "Awaiting approval")
	s.want(s.call("get_request", r.own(nil)).Status, "pending")
	s.wantFree(arguments{"date": "DAY3"}, "11:00 12:00 13:00")
	s.Pass(3 * time.Hour)
	s.want(s.work()+s.work(), "request.cancelled")
	s.wantFree(arguments{"date": "DAY3"}, wholeDay)
}

func TestPersonalDataOutlastsTheBookingAndErasingKeepsItsTime(t *testing.T) {
	s := newSalon(t, "")
	late, erased := s.book(1, "DAY4 10:00"), s.book(2, "DAY3 10:00")
	_, err := s.forms.Erase(t.Context(), owner(), erased.Receipt)
	s.OK(err)
	s.want(s.call("get_request", erased.own(nil)).text, "booked", "!Hanako")
	s.wantFree(arguments{"date": "DAY3"}, "11:00 12:00 13:00")
	s.work()
	for hour := range 7 * 24 { // retention does not believe a clock that jumps
		s.Pass(time.Hour)
		s.OK(form.Part{}.Clean(t.Context(), s.store))
		if hour == 3*24 {
			s.want(s.call("get_request", late.own(nil)).text, "Hanako1")
		}
	}
	s.want(s.call("get_request", late.own(nil)).text, "!Hanako1")
}

func TestBusyCalendars(t *testing.T) {
	s := newSalon(t, `staff: [Sato, {name: Suzuki, busy: SERVER/private-KEY/basic.ics}], refresh: 1ns, hours: {月-日: "22:00-26:00"}`)
	serve := func(events ...string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calendar = ""
		for _, event := range events {
			s.calendar += "BEGIN:VEVENT\nUID:a\nSUMMARY:dentist\n" + s.dated(event) + "\nEND:VEVENT\n"
		}
		if events != nil {
			s.calendar = "BEGIN:VCALENDAR\n" + s.calendar + "END:VCALENDAR\n"
		}
	}
	suzuki := arguments{"date": "DAY3", "staff": "Suzuki"}
	s.want(s.call("find_chair_times", suzuki).text, "unavailable")
	serve("DTSTART:ICS3T223000\nDURATION:PT30M", "DTSTART;VALUE=DATE:ICS4\nTRANSP:TRANSPARENT")
	s.wantFree(suzuki, "23:00 24:00 25:00")
	s.wantFree(arguments{"date": "DAY4", "staff": "Suzuki"}, "")
	s.wantFree(arguments{"date": "DAY4"}, "22:00 23:00 24:00 25:00")

	confirm := s.preview("book", customer(1, "DAY3 23:00", arguments{"staff": "Suzuki"}))
	serve("DTSTART:ICS3T230000\nDURATION:PT1H")
	s.want(confirm().text, "conflict", "!dentist")
	serve()
	s.want(s.call("find_chair_times", suzuki).text+confirm().text+s.log.String(), "calendar cannot be read", "!22:00", "!KEY")
}

func TestAFreshCopyIsNotFetchedAgain(t *testing.T) {
	s := newSalon(t, "busy: SERVER/calendar")
	s.calendar = "BEGIN:VCALENDAR\nEND:VCALENDAR\n"
	s.wantFree(arguments{"date": "DAY3"}, wholeDay)
	s.book(1, "DAY3 10:00")
	if s.fetches != 1 {
		t.Errorf("%d fetches", s.fetches)
	}
}

func TestMistakesInTheConfig(t *testing.T) {
	const hours = "shop: {hours: {月: 9-17}}\n"
	for text, want := range map[string]string{
		"schedules: {a: {}}":                                                                 "needs hours",
		hours + "schedules: {a: {staff: [x], seats: 2}}":                                     "not both",
		hours + "schedules: {a: {staff: [x, x]}}":                                            "twice",
		hours + "schedules: {a: {step: 0}}":                                                  "from 1m to 24h",
		hours + "schedules: {a: {length: 90}}":                                               "whole minutes",
		hours + "schedules: {a: {horizon: 36h}}":                                             "whole days",
		hours + "schedules: {a: {busy: secret.ics}}":                                         "https://",
		hours + "forms: {f: {fields: {s: slot}}}":                                            "name one of",
		hours + "schedules: {a: {}}\nforms: {f: {fields: {s: slot, t: slot}}}":               "only one slot",
		hours + "schedules: {a: {staff: [x]}}\nforms: {f: {fields: {s: slot, staff: text}}}": "choices from x",
		hours + "schedules: {a: {buffer: 0, notice: 0m, length: 90分}}":                       "<nil>",
	} {
		_, err := config.Parse(filepath.Join(t.TempDir(), "madoguchi.yaml"), []byte("language: en\n"+text))
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s\ngave %v", text, err)
		}
	}
}
