package tax

import (
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// Class is a kind of goods that has a rate of its own.
type Class int

// The classes. Food and newspapers share the reduced rate by law, but a change
// to one need not touch the other.
const (
	Standard  Class = iota
	Reduced         // food and drink
	Newspaper       // by subscription
)

// A Change sets the rate of one class for a period.
type Change struct {
	Class Class
	Rate  Rate
	From  date.Date
	Until *date.Date // the last day; nil if there is none
}

// Schedule is the built-in rates with an owner's changes laid over them, in the
// order of their first days. Of two that apply, the later one wins. The zero
// value has only the built-in rates.
type Schedule []Change

// On returns the rate in force on a day.
func (s Schedule) On(day date.Date, class Class) Rate {
	if rate, changed := s.changedOn(day, class); changed {
		return rate
	}
	switch {
	case day >= date.Of(2019, time.October, 1) && class == Standard:
		return 10 * Percent
	case day >= date.Of(2014, time.April, 1):
		return 8 * Percent
	case day >= date.Of(1997, time.April, 1):
		return 5 * Percent
	case day >= date.Of(1989, time.April, 1):
		return 3 * Percent
	}
	return 0
}

func (s Schedule) changedOn(day date.Date, class Class) (Rate, bool) {
	for _, change := range slices.Backward(s) {
		applies := change.From <= day && (change.Until == nil || day <= *change.Until)
		if applies && change.Class == class {
			return change.Rate, true
		}
	}
	return 0, false
}

// InForce reports whether some class pays this rate on a day.
func (s Schedule) InForce(day date.Date, rate Rate) bool {
	return rate == s.On(day, Standard) || rate == s.On(day, Reduced) || rate == s.On(day, Newspaper)
}

// ReducedInDoubt reports whether a day is in the two years for which a bill
// would tax food and drink at 1%, and the owner has not said which rate holds.
func (s Schedule) ReducedInDoubt(day date.Date) bool {
	_, changed := s.changedOn(day, Reduced)
	return !changed && date.Of(2027, time.April, 1) <= day && day <= date.Of(2029, time.March, 31)
}

// Describe states the rates for a tool's description. It names dates rather than
// today's rates, since clients keep descriptions for a long time.
func (s Schedule) Describe() bilingual.Text {
	if len(s) == 0 {
		return bilingual.Text{
			EN: "Since 2019-10-01 the standard rate is 10% and the reduced rate 8%, unless the result warns of a change.",
			JA: "2019-10-01 以降は標準10%、軽減8%（変更の可能性は結果に注記する）。",
		}
	}
	names := [...]bilingual.Text{
		Standard:  {EN: "the standard rate", JA: "標準税率"},
		Reduced:   {EN: "food and drink", JA: "飲食料品"},
		Newspaper: {EN: "newspapers", JA: "新聞"},
	}
	var en, ja []string
	for _, change := range s {
		var until bilingual.Text
		if change.Until != nil {
			until = bilingual.Sprintf(" to %s", " %s まで", *change.Until)
		}
		text := bilingual.Sprintf("%[1]s %[2]s%% from %[3]s%[4]s", "%[1]sは %[3]s から%[4]s%[2]s%%",
			names[change.Class], change.Rate, change.From, until)
		en, ja = append(en, text.EN), append(ja, text.JA)
	}
	return bilingual.Text{
		EN: "Dated rates: " + strings.Join(en, "; ") + ". On other days since 2019-10-01, 10% and reduced 8%.",
		JA: strings.Join(ja, "、") + "。それ以外の日（2019-10-01 以降）は標準10%、軽減8%。",
	}
}
