package form

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const day = 24 * time.Hour

var owner = store.Actor{Name: "owner", Via: "test"}

// submitTogether has three processes make n submissions at once, and returns the receipts.
func (s *shop) submitTogether(n int, answers func(i int) []Answer) []string {
	processes := []*shop{s, shopOn(s.Database, ""), shopOn(s.Database, "")}
	receipts := make([]string, n)
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() {
			forms := processes[i%3].forms
			receipts[i], _ = forms.Submit(s.Context(), &Submission{Form: &forms.cfg.Forms[0], Answers: answers(i)})
		})
	}
	running.Wait()
	return receipts
}

func TestIdenticalSubmissionsAreOneRequest(t *testing.T) {
	onBothEngines(t, "", func(s *shop) {
		receipts := s.submitTogether(30, func(int) []Answer { return []Answer{{Name: "name", Value: "taro"}} })
		if len(slices.Compact(receipts)) != 1 || receipts[0] == "" {
			s.Errorf("receipts: %v", receipts)
		}
		s.WantRows(s.store, "requests", 1)
		s.WantRows(s.store, "audit", 1)
	})
}

func TestARepeatIsANewRequestAfterADayOrOnceDone(t *testing.T) {
	s := newShop(t, "")
	first := s.submit(nil)["receipt"]
	s.Pass(day - time.Minute)
	s.price = 1
	repeat := s.submit(nil)
	if repeat["receipt"] != first {
		t.Error("a new price made a new request")
	}
	s.wantIn(repeat["message"]+repeat["repeated"], "nothing new was stored", "true")
	s.Pass(2 * time.Minute)
	second := s.submit(nil)["receipt"]
	s.OK(s.forms.Mark(t.Context(), owner, StatusDone, Request{Receipt: second}))
	s.submit(nil)
	s.WantRows(s.store, "requests", 3)
}

func TestCustomersWhoGiveNoNameAreNeverTakenForEachOther(t *testing.T) {
	onBothEngines(t, "", func(s *shop) {
		s.submitTogether(3, func(int) []Answer {
			return []Answer{{Name: "note", Type: "text", Value: "two, please", Personal: true}}
		})
		s.WantRows(s.store, "requests", 3)
	})
}

func TestContactLimitHoldsAcrossProcessesForADay(t *testing.T) {
	onBothEngines(t, "", func(s *shop) {
		s.submitTogether(20, func(i int) []Answer {
			return []Answer{{Name: "name", Value: fmt.Sprint(i)}, {Name: "phone", Type: "phone", Value: "090-1234-5678"}}
		})
		s.WantRows(s.store, "requests", 5)
		s.Pass(day - time.Minute)
		s.wantIn(s.submit(nil)["error"], "reached its limit")
		s.Pass(2 * time.Minute)
		s.wantIn(s.submit(nil)["status"], "submitted")
	})
}

func TestFilters(t *testing.T) {
	onBothEngines(t, "", func(s *shop) {
		first := s.submit(nil)["receipt"]
		s.Pass(2 * day)
		second := s.submit(answers{"note": "Cheap WATCHES"})["receipt"]
		s.OK(s.forms.Mark(s.Context(), owner, StatusDone, Request{Receipt: first}))
		var since, until Filter
		s.OK(since.SetPeriod(today(s.store), ""))
		s.OK(until.SetPeriod("", LocalTime(s.requests()[1].Created)))
		for filter, want := range map[Filter][]string{
			{}: {second, first}, {Status: StatusDone}: {first}, {Limit: 1, Offset: 1}: {first}, {Form: "other"}: nil,
			since: {second}, until: {first}, {Containing: "ｗａｔｃｈ"}: {second}, {Containing: "phone"}: nil,
			{Containing: "山田", Offset: 1, Limit: 5}: {first},
		} {
			requests, err := s.forms.Requests(s.Context(), filter)
			if err != nil || !slices.EqualFunc(requests, want, func(r Request, receipt string) bool { return r.Receipt == receipt }) {
				s.Errorf("%+v: got %v, %v, want %v", filter, requests, err, want)
			}
		}
	})
}

func FuzzParseSpan(f *testing.F) {
	f.Add("2027-01-04T09:30")
	f.Add("２０２７/1/4")
	f.Fuzz(func(t *testing.T, text string) {
		if start, end, err := parseSpan(text); err == nil && (end.Before(start) || end.Sub(start) > day+time.Hour) {
			t.Errorf("%q is %v to %v", text, start, end)
		}
	})
}
