package calendar

import (
	"maps"
	"math/bits"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// A DayKind is a weekday, numbered as time.Weekday is, or one of the two below.
type DayKind int

// The kinds of day that are no weekday, and how many kinds there are.
const (
	OnHoliday DayKind = iota + 7
	OnHolidayEve
	dayKinds
)

// Name returns the kind's short name.
func (k DayKind) Name() bilingual.Text {
	switch k {
	case OnHoliday:
		return bilingual.Text{EN: "holidays", JA: "祝日"}
	case OnHolidayEve:
		return bilingual.Text{EN: "holiday eves", JA: "祝前日"}
	}
	return bilingual.Text{EN: time.Weekday(k).String()[:3], JA: date.WeekdayKanji(time.Weekday(k))}
}

// Days is a set of kinds of day, a bit each.
type Days uint64

// Has reports whether kind is in the set.
func (d Days) Has(kind DayKind) bool { return d>>kind&1 != 0 }

// ParseDays reads days as owners write them: 月-金, 土日祝, 月・水・金, 平日, 毎日,
// 金土祝前日, mon-fri or "sat, sun, holidays".
func ParseDays(text string) (Days, error) {
	var days Days
	last, inRange := DayKind(-1), false // the weekday just read, and whether a dash follows it
	for rest := replaceDashes(date.Fold(text)); rest != ""; {
		first, size := utf8.DecodeRuneInString(rest)
		if first == '-' || strings.ContainsRune(" ,、・/&とー", first) {
			rest, inRange = rest[size:], inRange || first == '-'
			continue
		}
		var named Days
		named, rest = cutDays(rest)
		kind := DayKind(bits.TrailingZeros64(uint64(named)))
		isWeekday := bits.OnesCount64(uint64(named)) == 1 && kind < OnHoliday
		if named == 0 || inRange && (last < 0 || !isWeekday) {
			return 0, notDays(text)
		}
		for between := last; inRange && between != kind; between = (between + 1) % 7 {
			days |= 1 << between
		}
		days, last, inRange = days|named, -1, false
		if isWeekday {
			last = kind
		}
	}
	if days == 0 || inRange {
		return 0, notDays(text)
	}
	return days, nil
}

func notDays(text string) error {
	return bilingual.Error("%q is not days such as mon-fri, sat, holidays, 平日 or 土日祝.",
		"%q は曜日として読み取れません。月-金、平日、土日祝、毎日のように書いてください。", text)
}

// cutDays reads the word at the start of text. It returns 0 for an unknown one.
func cutDays(text string) (Days, string) {
	const weekend = 1<<time.Saturday | 1<<time.Sunday
	for _, group := range []struct {
		days  Days
		words []string // a word comes before any that is its own beginning
	}{
		{1 << OnHolidayEve, []string{"祝前日", "祝日前日", "祝前", "holiday eves", "holiday eve"}},
		{1 << OnHoliday, []string{"祝祭日", "祝日", "祭日", "祝", "holidays", "holiday"}},
		{everyWeekday &^ weekend, []string{"平日", "weekdays", "weekday"}},
		{weekend, []string{"週末", "weekends", "weekend"}},
		{everyWeekday, []string{"毎日", "全日", "daily", "every day", "everyday"}},
	} {
		if rest, ok := cutAnyPrefix(text, group.words...); ok {
			return group.days, rest
		}
	}
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz.")
	word := text[:len(text)-len(rest)]
	if word == "" {
		_, size := utf8.DecodeRuneInString(text)
		word = text[:size]
		rest, _ = cutAnyPrefix(text[size:], "曜日", "曜")
	}
	if weekday, ok := date.ParseWeekday(word); ok {
		return 1 << weekday, rest
	}
	return 0, text
}

// A Week is the opening hours of each kind of day.
type Week struct {
	named Days // also those named as closed
	spans [dayKinds][]Span
}

// ParseWeek reads hours by days; see [ParseDays] and [ParseSpans]. Where keys share
// a day, the one with fewer days wins, so 水 can be an exception to 平日.
// With an error, it returns the key at fault.
func ParseWeek(hours map[string][]string) (_ *Week, key string, err error) {
	w := &Week{}
	var source [dayKinds]struct { // of each kind's hours
		key  string
		size int
	}
	for _, key := range slices.Sorted(maps.Keys(hours)) {
		days, err := ParseDays(key)
		if err != nil {
			return nil, key, err
		}
		spans, err := ParseSpans(hours[key]...)
		if err != nil {
			return nil, key, err
		}
		size := bits.OnesCount64(uint64(days))
		for kind := range dayKinds {
			switch other := &source[kind]; {
			case !days.Has(kind):
			case !w.named.Has(kind) || size < other.size:
				w.spans[kind], other.key, other.size = spans, key, size
			case size == other.size && !slices.Equal(spans, w.spans[kind]):
				return nil, key, bilingual.Error("%q and %q give the same day different hours.", "%q と %q で、同じ曜日に別の時間が書かれています。", other.key, key)
			}
		}
		w.named |= days
	}
	if w.open() == 0 {
		return nil, "", bilingual.Error("No day has hours.", "営業する曜日がありません。")
	}
	return w, "", nil
}

// Of returns a kind of day's hours, and whether the owner named that kind.
func (w *Week) Of(kind DayKind) (spans []Span, named bool) { return w.spans[kind], w.named.Has(kind) }

func (w *Week) open() (days Days) {
	for kind, spans := range w.spans {
		if len(spans) > 0 {
			days |= 1 << kind
		}
	}
	return days
}

// usual returns the hours that the most kinds of day have.
func (w *Week) usual() (usual []Span) {
	most := 0
	for _, spans := range w.spans {
		count := 0
		for _, other := range w.spans {
			if len(spans) > 0 && slices.Equal(spans, other) {
				count++
			}
		}
		if count > most {
			usual, most = spans, count
		}
	}
	return usual
}
