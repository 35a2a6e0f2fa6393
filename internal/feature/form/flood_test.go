package form

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const claudeAddress = "160.79.104.1"

// flood submits n different requests, and returns the receipts of those that were taken.
func (s *shop) flood(n int, note string) (receipts []string) {
	for range n {
		number := fmt.Sprintf("090%08d", len(s.requests()))
		if receipt := s.submit(answers{"phone": number, "note": note})["receipt"]; receipt != "" {
			receipts = append(receipts, receipt)
		}
	}
	return receipts
}

// toMorning moves the clock to the next 09:00 in Japan, so that a test stays within one day.
func (s *shop) toMorning() { s.Pass(time.Until(time.Now().Truncate(day).Add(day))) }

func TestAFloodSpendsOnlyItsOwnShare(t *testing.T) {
	onBothEngines(t, "    daily_cap: 6\n    notify: [{webhook: HOOK/json}]\n", func(s *shop) {
		s.toMorning()
		wantSingles := func(address string, sent, want int) {
			s.Helper()
			s.from(address)
			taken := len(s.flood(sent, ""))
			posts := strings.Join(s.drain(), "")
			if singles := strings.Count(posts, "request.submitted"); singles != want || taken != sent || strings.Count(posts, `"receipt"`) != sent {
				s.Errorf("%s: %d of %d taken, %d singly, want %d:\n%s", address, taken, sent, singles, want, posts)
			}
		}
		wantSingles(claudeAddress, 25, 6)
		wantSingles("160.79.104.2", 1, 0) // the same range
		wantSingles("192.0.2.1", 4, 3)
		for i := 2; i <= 5; i++ {
			wantSingles(fmt.Sprint("192.0.2.", i), 1, 1)
		}
		wantSingles("192.0.2.6", 1, 0) // six sources have had a notice
		s.WantRows(s.store, "requests WHERE reached_at IS NULL", 0)
		s.WantRows(s.store, "form_sources WHERE source LIKE '%.%'", 0)
		s.Pass(day)
		wantSingles(claudeAddress, 1, 1)
		s.WantRows(s.store, "form_sources", 1)
	})
}

func TestOneAddressIsSlowedUnlessRatesAreOff(t *testing.T) {
	s := newShop(t, "")
	s.toMorning()
	s.from("2001:db8::1")
	if taken := len(s.flood(minPerHour+2, "")); taken != minPerHour {
		t.Errorf("%d were taken", taken)
	}
	s.from("2001:db8::2")
	s.wantIn(s.submit(nil)["error"], "try again in 60 minutes")
	s.Pass(time.Hour)
	s.wantIn(s.submit(nil)["status"], "submitted")

	s.limits.Off = true
	s.load("")
	if taken := len(s.flood(minPerHour+2, "")); taken != minPerHour+2 {
		t.Errorf("%d were taken with rates off", taken)
	}
}

func TestADigestCarriesEveryRequestWithinAQuarterOfAnHour(t *testing.T) {
	onBothEngines(t, "    daily_cap: 1\n    notify: [{webhook: HOOK/chat, format: discord}]\n", func(s *shop) {
		s.toMorning()
		receipts := s.flood(10, strings.Repeat("あ", 1000))
		var due time.Time
		s.OK(s.store.Scan(s.Context(), `SELECT scheduled_at FROM river_job ORDER BY scheduled_at DESC LIMIT 1`, nil, &due))
		const cron = 10 * time.Minute
		if wait := due.Sub(s.store.Now()); wait < time.Minute || wait+cron > 15*time.Minute {
			s.Errorf("the digest is due in %v", wait)
		}
		s.OK(s.forms.Mark(s.Context(), owner, StatusSpam, Request{Receipt: receipts[8]}))
		_, err := s.forms.Erase(s.Context(), owner, receipts[9])
		s.OK(err)

		posts := s.drain()
		all := strings.Join(posts, "")
		s.wantIn(all, "reached its daily cap", "7 more past the daily cap", "(1-3)", "(4-6)", "(7-7)")
		for i, receipt := range receipts {
			if got := strings.Count(all, "Receipt: "+receipt); (got == 1) != (i < 8) || len(posts) != 4 {
				s.Errorf("request %d is in %d of %d messages", i, got, len(posts))
			}
		}
		late := s.flood(1, "")
		s.wantIn(strings.Join(s.drain(), ""), "1 more past the daily cap", late[0])
	})
}
