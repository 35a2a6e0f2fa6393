package schedule

import (
	"fmt"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func lengthText(m booking.Minutes) bilingual.Text {
	switch {
	case m == 60:
		return bilingual.Text{EN: "1 hour", JA: "1 時間"}
	case m%60 == 0:
		return bilingual.Sprintf("%d hours", "%d 時間", m/60)
	}
	return bilingual.Sprintf("%d minutes", "%d 分", m)
}

func weekdayText(day date.Date) bilingual.Text {
	return bilingual.Text{EN: day.Weekday().String()[:3], JA: date.WeekdayKanji(day.Weekday())}
}

// dayText returns Tue 2027-01-12, or 2027年1月12日（火）.
func dayText(day date.Date) bilingual.Text {
	weekday := weekdayText(day)
	return bilingual.Text{EN: weekday.EN + " " + day.String(), JA: day.Japanese() + "（" + weekday.JA + "）"}
}

// shortDate returns 1/12.
func shortDate(day date.Date) string {
	_, month, dayOfMonth := day.Parts()
	return fmt.Sprintf("%d/%d", month, dayOfMonth)
}

// clocksText returns 14:00-15:30, by the clock of a business day.
func clocksText(day date.Date, from, to booking.Minutes) string {
	return from.Clock(day).String() + "-" + to.Clock(day).String()
}

func spanText(from, to booking.Minutes) bilingual.Text {
	day := from.Date()
	return bilingual.Sprintf("%s %s", "%s%s", dayText(day), clocksText(day, from, to))
}

// When returns the day and the hours of a booking, for a person.
func (b *Booking) When() bilingual.Text { return spanText(b.Start, b.End) }

// Name returns a state as the owner and the customer read it.
func (s State) Name() bilingual.Text {
	return map[State]bilingual.Text{
		Booked:    {EN: "Confirmed", JA: "予約確定"},
		Pending:   {EN: "Awaiting approval", JA: "承認待ち"},
		NoShow:    {EN: "No-show", JA: "来店なし"},
		Cancelled: {EN: "Cancelled", JA: "キャンセル済み"},
		blocked:   {EN: "Blocked", JA: "予約不可"},
	}[s]
}

// News returns a sentence that tells the customer how a booking stands.
func (b *Booking) News() bilingual.Text {
	switch b.State {
	case Pending:
		return bilingual.Sprintf("%s is held for you, but is not confirmed until the shop approves it.",
			"%s を仮押さえしています。お店の承認後に確定します。", b.When())
	case Cancelled:
		return bilingual.Sprintf("The booking for %s is cancelled.", "%s のご予約はキャンセルされました。", b.When())
	default:
		return bilingual.Sprintf("You are booked for %s.", "%s でご予約を承りました。", b.When())
	}
}
