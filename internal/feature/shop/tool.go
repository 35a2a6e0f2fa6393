package shop

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

type arguments struct {
	Date string `json:"date,omitzero" max:"60" jsonschema:"YYYY-MM-DD, or as the customer says it (明日, 土曜). Default today."`
}

type info struct {
	Name    string            `json:"name,omitzero"`
	Phone   string            `json:"phone,omitzero"`
	Email   string            `json:"email,omitzero"`
	Address string            `json:"address,omitzero"`
	Facts   map[string]string `json:"facts,omitempty" jsonschema:"In the shop's own words, by topic."`

	Now          string `json:"now" jsonschema:"The time in Japan."`
	Today        string `json:"today"`
	TodayWeekday string `json:"today_weekday"`
	OpenNow      *bool  `json:"open_now,omitzero"`
	ClosesAt     string `json:"closes_at,omitzero" jsonschema:"When the shop, open now, closes."`

	Date     string   `json:"date" jsonschema:"The day that was asked about."`
	Weekday  string   `json:"weekday"`
	Holiday  string   `json:"holiday,omitzero" jsonschema:"Its name, if date is a national holiday."`
	Open     *bool    `json:"open_on_date,omitzero"`
	Hours    []string `json:"hours,omitzero" jsonschema:"On date; empty if closed. 26:00 is 02:00 of the next morning."`
	NextOpen string   `json:"next_open,omitzero" jsonschema:"The next time that the shop opens, on or after date."`

	UsualHours []usualHours `json:"usual_hours,omitempty"`
	ClosedDays string       `json:"closed_days,omitzero"`
	Hint       string       `json:"hint,omitzero"`
}

type usualHours struct {
	Days  string   `json:"days"`
	Hours []string `json:"hours"`
}

// maxTopics is how many topics of the facts the description names.
const maxTopics = 15

func (s *shop) addTool(server *madoguchi.Server) error {
	description := "The shop's phone, address, opening hours on any date, whether it is open now, and today's date."
	if topics := slices.Sorted(maps.Keys(s.Facts)); len(topics) > 0 {
		description += " Also its facts, such as: " + strings.Join(topics[:min(len(topics), maxTopics)], ", ") + "."
	}
	return madoguchi.AddTool(server, madoguchi.Tool{
		Name: ToolName, Title: s.language.Pick("Hours and details", "営業時間・店舗情報"), Description: description,
		Category: "shop", Inline: true,
	}, s.info)
}

func (s *shop) info(_ context.Context, in arguments) (*info, error) {
	now := s.now().In(date.Zone()).Truncate(time.Second)
	today := date.Today(now)
	day, err := date.ParseAhead(cmp.Or(strings.TrimSpace(in.Date), "today"), today)
	if err != nil {
		message := bilingual.Of(err).In(s.language)
		problems := []madoguchi.Problem{{Field: "date", Message: message}}
		return nil, &madoguchi.Error{Code: madoguchi.Invalid, Message: "date: " + message, Problems: problems}
	}
	result := &info{
		Name: s.name, Phone: s.Phone, Email: s.Email, Address: s.Address, Facts: s.Facts,
		Now: timeText(now), Today: today.String(), TodayWeekday: s.weekday(today),
		Date: day.String(), Weekday: s.weekday(day), Holiday: s.holidays.Name(day),
	}
	if s.days != nil {
		result.Open, result.ClosedDays = new(s.days.IsOpen(day)), s.days.ClosedDays().In(s.language)
	}
	if s.days == nil || s.days.Week() == nil {
		result.Hint = s.language.Pick("The shop has not given its opening hours. Do not guess them.", "営業時間は登録されていません。推測せず、お店への確認を勧めてください。")
		return result, nil
	}
	result.Hours, result.UsualHours = spanTexts(s.days.Hours(day)), s.usualHours()
	s.addOpenings(result, now, day)
	if !s.holidays.Announced(day.Year()) {
		result.Hint = s.language.Pick("That year's holidays have not been announced, so its hours may change.", "その年の祝日は未発表のため、変わることがあります。")
	}
	return result, nil
}

func (s *shop) addOpenings(result *info, now time.Time, day date.Date) {
	current, ok := s.days.OpeningAfter(now)
	result.OpenNow = new(ok && !current.From.After(now))
	if *result.OpenNow {
		result.ClosesAt = timeText(current.To)
	}
	from := now
	if day.Start().After(now) {
		from = day.Start().Add(-time.Second) // the day may open at midnight
	}
	next, ok := s.days.OpeningAfter(from)
	if ok && !next.From.After(from) { // it is under way, so the one after it is meant
		if next.To.IsZero() {
			return
		}
		next, _ = s.days.OpeningAfter(next.To)
	}
	result.NextOpen = timeText(next.From)
}

// timeText returns "" for the zero time.
func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.In(date.Zone()).Format(time.RFC3339)
}

func (s *shop) weekday(d date.Date) string {
	return s.language.Pick(d.Weekday().String(), date.WeekdayKanji(d.Weekday())+"曜日")
}

// spanTexts never returns nil, so that a closed day is sent as an empty list.
func spanTexts(spans []calendar.Span) []string {
	texts := make([]string, len(spans))
	for i, span := range spans {
		texts[i] = span.String()
	}
	return texts
}

// usualHours groups the kinds of day that have the same hours. It goes by the
// calendar and not by the config's keys, which may name a day that is always closed.
func (s *shop) usualHours() (rows []usualHours) {
	for _, kind := range []calendar.DayKind{1, 2, 3, 4, 5, 6, 0, calendar.OnHoliday, calendar.OnHolidayEve} {
		hours := spanTexts(s.days.UsualHours(kind))
		at := slices.IndexFunc(rows, func(row usualHours) bool { return slices.Equal(row.Hours, hours) })
		switch name := kind.Name().In(s.language); {
		case len(hours) == 0:
		case at < 0:
			rows = append(rows, usualHours{name, hours})
		default:
			rows[at].Days += s.language.Pick(", ", "・") + name
		}
	}
	return rows
}
