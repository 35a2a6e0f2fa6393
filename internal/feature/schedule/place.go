package schedule

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// A refusal offers this many times of the day that was asked for, and of the next that has any.
const (
	sameDayOffers = 4
	nextDayOffers = 2
)

// place returns who takes a wish, or a refusal that offers the nearest free times.
// The refusal is about the named argument, and says nothing of what is in the way.
func (v *view) place(ctx context.Context, wish booking.Wish, start booking.Minutes, argument string) (staff string, err error) {
	day, err := v.day(ctx, v.rules.BusinessDay(start))
	if err != nil {
		return "", err
	}
	staff, verdict := day.Place(wish, start, v.now)
	if verdict == booking.Free {
		return staff, nil
	}
	nearest, err := v.nearest(ctx, wish, day.Date, start.Clock(day.Date))
	if err != nil {
		return "", err
	}
	offer := v.lang.Pick("No other time is free. Please contact the shop.", "ほかに空いている日時がありません。お店にお問い合わせください。")
	if len(nearest) > 0 {
		offer = v.lang.Sprintf("The nearest free times: %s.", "近くの空いている日時: %s", strings.Join(nearest, ", "))
	}
	code := madoguchi.Invalid
	if verdict == booking.Taken || len(nearest) == 0 { // other arguments would not help
		code = madoguchi.Conflict
	}
	refusal := madoguchi.Errorf(code, "%s %s", v.reason(verdict, wish).In(v.lang), offer)
	refusal.Problems = []madoguchi.Problem{{Field: argument, Message: refusal.Message}}
	return "", refusal
}

func (v *view) reason(verdict booking.Verdict, wish booking.Wish) bilingual.Text {
	switch {
	case verdict == booking.TooSoon && v.rules.Notice > 0:
		return bilingual.Sprintf("That time is too soon: bookings close %s before their start.",
			"その日時は受付を終了しました（ご予約は開始の %s前までです）。", lengthText(v.rules.Notice))
	case verdict == booking.TooSoon:
		return bilingual.Text{EN: "That time has passed.", JA: "その日時は過ぎています。"}
	case verdict == booking.TooFar:
		return bilingual.Sprintf("That is too far ahead: bookings are taken up to %s.", "ご予約は %s の分まで受け付けています。", v.lastDay().Text())
	case verdict == booking.Closed:
		return bilingual.Text{EN: "We are closed at that time.", JA: "その日時は営業時間外です。"}
	case verdict == booking.OffStep:
		return bilingual.Sprintf("Bookings start every %s from opening.", "ご予約の開始時刻は、開店から %sごとです。", lengthText(v.rules.Step))
	case verdict == booking.Overruns:
		return bilingual.Sprintf("This takes %s, and would not end by closing time.", "所要時間が %sのため、営業時間内に終わりません。", lengthText(wish.Length))
	}
	return bilingual.Text{EN: "Sorry, that time is not free.", JA: "申し訳ありませんが、その日時は空いていません。"}
}

func (v *view) nearest(ctx context.Context, wish booking.Wish, asked date.Date, clock calendar.Clock) (offers []string, err error) {
	distance := func(c calendar.Clock) calendar.Clock { return max(c-clock, clock-c) }
	from := min(asked, v.lastDay())
	for _, most := range []int{sameDayOffers, nextDayOffers} {
		day, times, err := v.nextFree(ctx, wish, from)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(times, func(a, b calendar.Clock) int { return cmp.Compare(distance(a), distance(b)) })
		for _, c := range slices.Sorted(slices.Values(times[:min(most, len(times))])) {
			offers = append(offers, booking.On(day, c).String())
		}
		from = day + 1
	}
	return offers, nil
}

// nextFree returns the first day from a date on that has free times. They are
// empty if no day within the horizon has any.
func (v *view) nextFree(ctx context.Context, wish booking.Wish, from date.Date) (date.Date, []calendar.Clock, error) {
	wish.ByOwner = false // the owner, too, is offered only times to come
	for day := max(from, v.firstDay()); day <= v.lastDay(); day++ {
		if times, err := v.times(ctx, wish, day); len(times) > 0 || err != nil {
			return day, times, err
		}
	}
	return v.lastDay(), nil, nil
}

func (v *view) times(ctx context.Context, wish booking.Wish, day date.Date) ([]calendar.Clock, error) {
	laidOut, err := v.day(ctx, day)
	if err != nil {
		return nil, err
	}
	return laidOut.Times(wish, v.now), nil
}

// take locks the schedule, and stores a booking at a time if that is free. It must
// run in a transaction. busy was fetched before that began.
func (s *Schedule) take(ctx context.Context, b *Booking, wish booking.Wish, start booking.Minutes, busy busyTimes, argument string) error {
	if err := lock(ctx, s.store, s.entry.Key); err != nil {
		return err
	}
	staff, err := s.exactView(busy, b.ID).place(ctx, wish, start, argument)
	if err != nil {
		return err
	}
	b.Start, b.End, b.freeAt = start, start+wish.Length, start+wish.Length+s.rules.Buffer
	b.Staff, b.askedFor, b.Party = staff, wish.Staff, wish.Party
	if s.entry.Approve && !wish.ByOwner {
		b.State = Pending
	}
	if err := save(ctx, s.store, b); err != nil {
		return err
	}
	return s.queueExpiry(ctx, b)
}
