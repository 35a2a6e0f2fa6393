package schedule_test

import (
	"strings"
	"testing"
	"time"
)

func (s *salon) bookPriced() result {
	return s.confirm("priced", customer(1, "DAY2 10:00", arguments{"menu": []arguments{{"id": "Cut"}, {"id": "Coupon"}}}))
}

func TestAMoveTakesTheSurchargesOfItsDay(t *testing.T) {
	s := newSalon(t, "buffer: 0m")
	r := s.bookPriced()
	s.want(r.text, `"total":3300`)
	s.work()

	s.want(s.call("move_request", r.own(arguments{"start": "DAY4 10:00"})).text, "will be moved", "!Total")
	s.want(s.call("move_request", r.own(arguments{"start": "DAY3 10:00"})).text, "Peak (10%): 400 yen", "Fee: 500 yen", "4,290")
	s.want(s.call("get_request", r.own(nil)).text, "3,300", "!Peak")

	s.confirm("move_request", r.own(arguments{"start": "DAY3 10:00"}))
	s.want(s.work(), "request.moved", `"total":4290`, `"id":"Cut"`)
	s.confirm("move_request", r.own(arguments{"start": "DAY2 11:00"}))
	s.want(s.call("get_request", r.own(nil)).text, "3,300", "!Peak", "!Fee")
}

func TestChangesPastTheDailyCapComeInADigest(t *testing.T) {
	onBothEngines(t, "buffer: 0m", func(s *salon) {
		s.Pass(time.Until(time.Now().Truncate(oneDay).Add(oneDay))) // to 09:00, to stay within one day
		r := s.bookPriced()
		for _, start := range []string{"DAY4 10:00", "DAY4 11:00", "DAY4 12:00", "DAY4 13:00"} {
			s.want(s.confirm("move_request", r.own(arguments{"start": start})).text, `"booked"`)
		}
		s.want(s.confirm("cancel_request", r.own(nil)).text, `"cancelled"`)
		posts := s.work()
		s.Pass(10 * time.Minute)
		posts += s.work()
		if strings.Count(posts, "request.moved") != 1 || strings.Count(posts, "request.digest") != 1 {
			s.Errorf("want one move and one digest, got\n%s", posts)
		}
		s.want(posts, "!request.cancelled", `"status":"cancelled"`)
	})
}

func TestHoursAfterMidnightHaveTheSurchargesOfTheDayBefore(t *testing.T) {
	s := newSalon(t, `hours: {月-日: "18:00-26:00"}`)
	r := s.confirm("priced", customer(1, "DAY2 25:00", arguments{"menu": []arguments{{"id": "Cut"}}}))
	s.want(r.text, `"total":4400`)
	s.want(s.call("move_request", r.own(arguments{"start": "DAY3 25:00"})).text, "Peak")
}
