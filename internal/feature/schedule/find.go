package schedule

import (
	"cmp"
	"context"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// maxDays is the most days that one call lists.
const maxDays = 31

// Times are the free times of some days.
type Times struct {
	Days     []DayTimes `json:"days"`
	NextFree *DayTimes  `json:"next_free,omitzero" jsonschema:"If those days have no time: the next day that has."`
	Minutes  int        `json:"minutes" jsonschema:"How long the booking lasts."`
	Today    string     `json:"today"`
	Offset   string     `json:"utc_offset"`
	LastDate string     `json:"last_date" jsonschema:"The last day that can be booked."`
}

// DayTimes are the free starts of one business day.
type DayTimes struct {
	Date    string   `json:"date"`
	Weekday string   `json:"weekday"`
	Closed  bool     `json:"closed,omitzero"`
	Times   []string `json:"times" jsonschema:"25:00 is 01:00 in the night after the date."`
}

func (s *Schedule) addFindTool() error {
	items, err := s.itemsField()
	if err != nil {
		return err
	}
	arguments := []madoguchi.Field{
		DateArgument(s.lang, "The first day, as YYYY-MM-DD. Default today."),
		{Name: "days", Title: s.lang.Pick("Days", "日数"), Type: madoguchi.Integer, Default: "1", Min: new(1.0), Max: new(float64(maxDays))},
	}
	if items != nil {
		argument := items.Argument()
		argument.Description = "What will be booked, as in the form. It sets the length."
		arguments = append(arguments, argument)
	}
	name := s.entry.FindTool()
	s.site.Pages(func(views pages.Views) {
		views.Tools[name] = pages.View{Icon: "calendar", ForAssistants: true, Unlisted: len(s.takers) > 0}
	})
	return madoguchi.AddDynamicTool(s.site.Server, madoguchi.Tool{
		Name: name, Title: s.lang.Pick("Free times", "空き時間"), Category: "schedule",
		Description: strings.TrimSpace(s.entry.Description + " Lists the start times that can be booked, in Japan time. It holds none."),
		Fields:      append(arguments, s.wishArguments()...),
	}, func(ctx context.Context, args madoguchi.Args) (Times, error) { return s.find(ctx, args, items) })
}

// DateArgument declares an optional argument that [Set.DateOf] reads.
func DateArgument(lang madoguchi.Language, description string) madoguchi.Field {
	return madoguchi.Field{Name: "date", Title: lang.Pick("Date", "日付"), Description: description, Optional: true, MaxLength: 60, Format: "date"}
}

// DateOf reads the date that a caller gave, as people say it. The default is today.
func (set *Set) DateOf(text string) (date.Date, error) {
	today := set.now().Date()
	if text == "" {
		return today, nil
	}
	day, err := date.ParseAhead(text, today)
	if err != nil {
		return 0, madoguchi.Errorf(madoguchi.Invalid, "date: %s", bilingual.Of(err).In(set.lang))
	}
	return day, nil
}

// wishArguments declares the choice of staff, or the size of the party.
func (s *Schedule) wishArguments() []madoguchi.Field {
	switch {
	case len(s.entry.Staff) > 0:
		return []madoguchi.Field{{
			Name: config.StaffField, Title: s.staffLabel(), Description: "Only if the customer asks for one.",
			Enum: s.entry.StaffNames(), Optional: true,
		}}
	case s.entry.Seats > 0:
		return []madoguchi.Field{{
			Name: config.PartyField, Title: s.partyLabel(), Description: "How many people come.",
			Type: madoguchi.Integer, Default: "1", Min: new(1.0), Max: new(float64(s.entry.Seats)),
		}}
	}
	return nil
}

func (set *Set) staffLabel() string { return set.lang.Pick("With", "担当") }
func (set *Set) partyLabel() string { return set.lang.Pick("People", "人数") }

// wishOf returns what a call's arguments ask for. minutes are those of its items.
func (s *Schedule) wishOf(args madoguchi.Args, minutes int) booking.Wish {
	wish := booking.Wish{Length: cmp.Or(booking.Minutes(minutes), s.entry.Length.Count()), Party: 1}
	if len(s.entry.Staff) > 0 {
		wish.Staff = args.String(config.StaffField)
	} else if s.entry.Seats > 0 {
		wish.Party = int(max(args.Int(config.PartyField), 1))
	}
	return wish
}

func (s *Schedule) find(ctx context.Context, args madoguchi.Args, items *field.Field) (Times, error) {
	first, err := s.DateOf(args.String("date"))
	if err != nil {
		return Times{}, err
	}
	var chosen field.Value
	if lines, _ := args.Value(itemsArgument).([]any); len(lines) > 0 {
		if chosen, err = items.Resolve(ctx, lines); err != nil {
			return Times{}, err
		}
	}
	busy, err := s.fetchBusy(ctx)
	if err != nil {
		return Times{}, err
	}
	v, err := s.quickView(ctx, busy)
	if err != nil {
		return Times{}, s.Explain(err)
	}
	times, err := v.list(ctx, s.wishOf(args, chosen.Minutes), first, int(args.Int("days")))
	return times, s.Explain(err)
}

func (v *view) list(ctx context.Context, wish booking.Wish, first date.Date, days int) (Times, error) {
	result := Times{
		Days: make([]DayTimes, 0, days), Minutes: int(wish.Length),
		Today: v.now.Date().String(), Offset: "+09:00", LastDate: v.lastDay().String(),
	}
	last, anyFree := min(first+date.Date(days-1), date.Max), false
	for day := first; day <= last; day++ {
		if !v.canBook(day) {
			result.Days = append(result.Days, v.dayTimes(day, nil))
			continue
		}
		laidOut, err := v.day(ctx, day)
		if err != nil {
			return Times{}, err
		}
		listed := v.dayTimes(day, laidOut.Times(wish, v.now))
		listed.Closed = !laidOut.IsOpen()
		result.Days, anyFree = append(result.Days, listed), anyFree || len(listed.Times) > 0
	}
	if anyFree {
		return result, nil
	}
	day, times, err := v.nextFree(ctx, wish, last+1)
	if len(times) > 0 {
		result.NextFree = new(v.dayTimes(day, times))
	}
	return result, err
}

func (v *view) dayTimes(day date.Date, clocks []calendar.Clock) DayTimes {
	listed := DayTimes{Date: day.String(), Weekday: weekdayText(day).In(v.lang), Times: make([]string, len(clocks))}
	for i, clock := range clocks {
		listed.Times[i] = clock.String()
	}
	return listed
}
