package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// Clock is a time of a business day, in minutes from its first midnight. It may
// pass 24:00: 26:00 is two in the morning, and still belongs to the day before.
type Clock int

// The clocks at which a day, and the latest business day, end.
const (
	Midnight Clock = 24 * 60
	maxClock Clock = 2 * Midnight
)

// String returns the clock as 09:30 or 26:00.
func (c Clock) String() string { return fmt.Sprintf("%02d:%02d", c/60, c%60) }

// On returns the instant at which the clock of a business day shows c.
func (c Clock) On(day date.Date) time.Time { return day.Start().Add(time.Duration(c) * time.Minute) }

// ParseClock reads 9:30, 9時半, 9時30分, 午後2時, 2pm, 26:00 or 翌2:00.
func ParseClock(text string) (Clock, bool) {
	text = strings.ReplaceAll(date.Fold(text), " ", "")
	text, nextDay := cutAnyPrefix(text, "翌日", "翌朝", "翌")
	text, morning := cutMarker(text, "午前", "am", "a.m.")
	text, afternoon := cutMarker(text, "午後", "pm", "p.m.")
	text = strings.NewReplacer("正午", "12", "時半", ":30", "時", ":", "分", "").Replace(text)
	hourText, minuteText, _ := strings.Cut(text, ":")
	hour, hourErr := strconv.ParseUint(hourText, 10, 8)
	minute, minuteErr := strconv.ParseUint(cmp.Or(minuteText, "0"), 10, 8)
	twelveHour := morning || afternoon
	if hourErr != nil || minuteErr != nil || minute > 59 || twelveHour && hour > 12 || morning && afternoon {
		return 0, false
	}
	if twelveHour {
		hour %= 12
	}
	clock := Clock(hour*60 + minute) //nolint:gosec // each has 8 bits
	if afternoon {
		clock += Midnight / 2
	}
	if nextDay {
		clock += Midnight
	}
	return clock, clock <= maxClock
}

func cutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return rest, true
		}
	}
	return text, false
}

// cutMarker takes one of the markers off either end of text.
func cutMarker(text string, markers ...string) (string, bool) {
	for _, marker := range markers {
		if rest, ok := strings.CutSuffix(text, marker); ok {
			return rest, true
		}
	}
	return cutAnyPrefix(text, markers...)
}

// A Span is a stretch of opening hours. It includes From and excludes To.
type Span struct{ From, To Clock }

// String returns the span as 10:00-20:00.
func (s Span) String() string { return s.From.String() + "-" + s.To.String() }

// ParseSpans reads one day's hours. Each text holds one or more spans, such as
// "9:00-13:00, 14:00-18:00", or says 24時間 or 休み. The result is in order, with
// spans that touch joined, and empty for a closed day.
func ParseSpans(texts ...string) ([]Span, error) {
	var spans []Span
	for _, text := range texts {
		text = replaceDashes(date.Fold(text))
		switch strings.ReplaceAll(text, " ", "") {
		case "休", "休み", "休業", "休業日", "休診", "休診日", "定休", "定休日", "closed":
			if len(texts) == 1 {
				return nil, nil
			}
		case "24時間", "24時間営業", "終日", "24h", "24hours":
			text = "0-24"
		}
		for _, part := range splitSpans(text) {
			span, err := parseSpan(part)
			if err != nil {
				return nil, err
			}
			spans = append(spans, span)
		}
	}
	if len(spans) == 0 {
		return nil, bilingual.Error("Write hours such as 10:00-20:00, or closed.", "10:00-20:00 のような時間か、「休み」と書いてください。")
	}
	return joinSpans(spans), nil
}

func replaceDashes(text string) string {
	return strings.NewReplacer("〜", "-", "~", "-", "..", "-", " to ", "-", "から", "-", "まで", "").Replace(text)
}

// splitSpans cuts at commas and their like, and at a space between two whole spans.
func splitSpans(text string) (parts []string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",、/・;\n", r) }) {
		if strings.Count(part, "-") > 1 {
			parts = append(parts, strings.Fields(strings.ReplaceAll(part, " - ", "-"))...)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

func parseSpan(text string) (Span, error) {
	fromText, toText, _ := strings.Cut(text, "-")
	from, fromOK := ParseClock(fromText)
	to, toOK := ParseClock(toText)
	if !fromOK || !toOK {
		return Span{}, bilingual.Error("%q is not hours such as 10:00-20:00. Put remarks under `facts`.",
			"%q は 10:00-20:00 のような時間として読み取れません。補足は `facts` に書いてください。", strings.TrimSpace(text))
	}
	if to == Midnight-1 { // 23:59 is written for "until the day ends"
		to = Midnight
	}
	// 17:00-2:00 can only end at night. 9:00-5:00 may mean the afternoon, so it is refused.
	if startsAfterNoon := from >= Midnight/2; to < from && (startsAfterNoon || to == 0) && to <= Midnight/2 {
		to += Midnight
	}
	if to <= from || to-from > Midnight {
		return Span{}, bilingual.Error("%q does not end within a day of its start. Use the 24-hour clock, as in 9:00-17:00 or 10:00-26:00.",
			"%q の終わりの時刻が正しくありません。9:00-17:00 や 10:00-26:00 のように 24 時間制で書いてください。", strings.TrimSpace(text))
	}
	return Span{from, to}, nil
}

func joinSpans(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	joined := spans[:1]
	for _, span := range spans[1:] {
		if last := &joined[len(joined)-1]; span.From <= last.To {
			last.To = max(last.To, span.To)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}
