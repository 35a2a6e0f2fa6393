package calendar

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// A closedWeekday is the nth such weekday of each month, or every one if nth is 0.
type closedWeekday struct {
	weekday time.Weekday
	nth     int
	holiday holidayRule
}

// A holidayRule says what happens when a closed weekday is a holiday.
type holidayRule int

const (
	staysClosed       holidayRule = iota
	opens                         // 祝日の場合は営業
	closesNextDay                 // 祝日の場合は翌日休
	closesNextWorkday             // 祝日の場合は翌平日休
)

// parseClosedWeekdays reads a list such as [水曜, 第2・第4火曜, 月曜（祝日の場合は翌日休）].
// A rule for holidays that stands alone applies to the whole list.
func parseClosedWeekdays(texts []string) (all []closedWeekday, err error) {
	forAll := staysClosed
	for _, text := range texts {
		days, remark, _ := strings.Cut(date.Fold(text), "(")
		if rule, alone := parseHolidayRule(days + remark); alone {
			forAll = rule
			continue
		}
		closed, ok := parseNthWeekdays(days)
		rule, known := parseHolidayRule(remark)
		if !ok || remark != "" && !known {
			return nil, bilingual.Error("%q is not a weekday. Write each like wed, 水曜, 2nd tue, 第2・第4火曜 or 月曜（祝日の場合は翌日休）.",
				"%q は曜日として読み取れません。水曜、第2・第4火曜、月曜（祝日の場合は翌日休）、wed のように1つずつ書いてください。", text)
		}
		for _, c := range closed {
			all = append(all, closedWeekday{c.weekday, c.nth, rule})
		}
	}
	for i := range all {
		if all[i].holiday == staysClosed {
			all[i].holiday = forAll
		}
	}
	return all, nil
}

func parseHolidayRule(text string) (holidayRule, bool) {
	text, ok := cutAnyPrefix(strings.Trim(text, " ()※"), "祝", "if a holiday", "if holiday", "on holidays")
	says := func(words ...string) bool {
		return ok && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	switch {
	case says("翌平日", "next weekday"):
		return closesNextWorkday, true
	case says("翌日", "next day"):
		return closesNextDay, true
	case says("営業", "除く", "open"):
		return opens, true
	}
	return staysClosed, false
}

func ordinal(n int) string { return [...]string{1: "1st", "2nd", "3rd", "4th", "5th"}[n] }

// parseNthWeekdays reads one weekday, after any numbers of weeks: 水曜, 第2・4火曜, 1st and 3rd tue.
func parseNthWeekdays(text string) (closed []closedWeekday, ok bool) {
	var weeks []int
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		if rest, skipped := cutAnyPrefix(text, "毎週", "毎月", "第", "and ", "&", "・", ",", "、", " "); skipped {
			text = rest
		} else if at := slices.Index([]rune("12345一二三四五"), first); at >= 0 {
			weeks = append(weeks, at%5+1)
			text, _ = cutAnyPrefix(text[size:], "st", "nd", "rd", "th")
		} else {
			break
		}
	}
	weekday, ok := date.ParseWeekday(text)
	if weeks == nil {
		weeks = []int{0}
	}
	for _, nth := range weeks {
		closed = append(closed, closedWeekday{weekday: weekday, nth: nth})
	}
	return closed, ok
}

func (w closedWeekday) fallsOn(d date.Date) bool {
	_, _, day := d.Parts()
	return d.Weekday() == w.weekday && (w.nth == 0 || (day+6)/7 == w.nth)
}

// moveOff applies the rule for holidays to one holiday on which w falls.
func (w closedWeekday) moveOff(holiday date.Date, holidays Holidays, days *daySet) {
	next := holiday + 1
	if w.holiday == closesNextWorkday {
		for holidays.Name(next) != "" || Weekdays(next, next) == 0 {
			next++
		}
	}
	days.set(holiday, holiday, true)
	if w.holiday != opens {
		days.set(next, next, false)
	}
}

func (w closedWeekday) text() bilingual.Text {
	en, ja := w.weekday.String(), date.WeekdayKanji(w.weekday)+"曜日"
	days := bilingual.Text{EN: en + "s", JA: ja}
	if w.nth != 0 {
		days = bilingual.Text{EN: "the " + ordinal(w.nth) + " " + en + " of each month", JA: "第" + strconv.Itoa(w.nth) + ja}
	}
	remark := [...]bilingual.Text{
		opens:             {EN: " (but open if a holiday)", JA: "（祝日の場合は営業）"},
		closesNextDay:     {EN: " (if a holiday, the next day instead)", JA: "（祝日の場合は翌日）"},
		closesNextWorkday: {EN: " (if a holiday, the next weekday instead)", JA: "（祝日の場合は翌平日）"},
	}[w.holiday]
	return bilingual.Sprintf("%s%s", "%s%s", days, remark)
}
