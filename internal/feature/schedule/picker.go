package schedule

import (
	"html/template"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

const daysInWeek = 7

// A Picker is the part of a form in which a customer picks a day and taps a time.
// It needs no script: a day is a button that posts [pages.ShowButton].
type Picker struct {
	Name, Label    string
	Value, Problem string
	Required       bool
	Shown          string // the day whose button was pressed, if any
	// Find lists a week. Its error is for the customer.
	Find func(first date.Date) (Times, error)
}

type pickerPage struct {
	Picker
	Week           []pickerDay
	Earlier, Later string // the first days of the weeks around it, if they can be booked
	Heading        string
	Times          []pickerTime
	Minutes        int
}

type pickerDay struct {
	Date, Short, Weekday string
	Free, Closed, Chosen bool
}

type pickerTime struct {
	Value, Clock string
	Chosen       bool
}

// Render lays out a picker, at the day that was pressed, the time that was chosen,
// or else the first day that has a free time.
func (set *Set) Render(site *web.Site, r *http.Request, p Picker) template.HTML {
	today := set.now().Date()
	day := today
	if start, err := booking.ParseStart(p.Value, today); err == nil {
		day = start.Date()
	}
	if shown, err := date.Parse(p.Shown); err == nil {
		day = shown
	}
	day = min(max(day, today), today+booking.MaxHorizon)
	weekOf := func(day date.Date) date.Date { return day - (day-today)%daysInWeek }

	times, err := p.Find(weekOf(day))
	if untouched := p.Shown == "" && p.Value == ""; untouched && times.NextFree != nil {
		day, _ = date.Parse(times.NextFree.Date)
		times, err = p.Find(weekOf(day))
	}
	page := pickerPage{Picker: p, Minutes: times.Minutes}
	if err != nil {
		page.Problem = err.Error()
	} else {
		set.fillWeek(&page, times, weekOf(day), day)
	}
	return site.Templates(templateFiles, nil).Part(r, "picker", "picker", page)
}

func (set *Set) fillWeek(page *pickerPage, times Times, first, day date.Date) {
	hasTimes := func(d DayTimes) bool { return len(d.Times) > 0 }
	if i := slices.IndexFunc(times.Days, hasTimes); i >= 0 && !hasTimes(times.Days[day-first]) {
		day = first + date.Date(i)
	}
	for i, listed := range times.Days {
		d := first + date.Date(i)
		page.Week = append(page.Week, pickerDay{listed.Date, shortDate(d), listed.Weekday, hasTimes(listed), listed.Closed, d == day})
	}
	page.Heading = dayText(day).In(set.lang)
	for _, clock := range times.Days[day-first].Times {
		value := day.String() + " " + clock
		page.Times = append(page.Times, pickerTime{value, clock, value == page.Value})
	}
	if first.String() > times.Today {
		page.Earlier = (first - daysInWeek).String()
	}
	if next := (first + daysInWeek).String(); next <= times.LastDate {
		page.Later = next
	}
}

// findArguments are those of the schedule's tool, taken from a form as it is filled in.
type findArguments struct {
	Date  string           `json:"date"`
	Days  int              `json:"days"`
	Items []jsontext.Value `json:"items,omitempty"`
	Staff jsontext.Value   `json:"staff,omitzero"`
	Party jsontext.Value   `json:"party,omitzero"`
}

// showPicker replaces a slot's box, unless the visitor may not list free times.
func (s *Schedule) showPicker(v *pages.Visit, box *pages.Control, entry *config.Form) {
	if v.Tool(s.entry.FindTool()) == nil {
		return
	}
	ask := func(arguments findArguments, first date.Date) (Times, error) {
		arguments.Date, arguments.Days = first.String(), daysInWeek
		text, _ := json.Marshal(arguments) // its parts are valid JSON
		times, failure := pages.ReadJSON[Times](v, s.entry.FindTool(), text, false)
		if failure != nil {
			return times, failure
		}
		return times, nil
	}
	find := func(first date.Date) (Times, error) {
		times, err := ask(s.argumentsFrom(v.Filled, entry), first)
		if err != nil && madoguchi.AsError(err).Code == madoguchi.Invalid { // that is marked at its own box
			return ask(findArguments{}, first)
		}
		return times, err
	}
	box.HTML = s.Render(v.Site, v.R, Picker{
		Name: box.Name, Label: box.Label, Value: box.Value, Problem: box.Problem, Required: box.Required, Shown: v.Shown, Find: find,
	})
}

func (s *Schedule) argumentsFrom(filled jsontext.Value, entry *config.Form) (arguments findArguments) {
	var members map[string]jsontext.Value
	_ = json.Unmarshal(filled, &members) // the page has encoded it
	if len(s.entry.Staff) > 0 {
		arguments.Staff = members[config.StaffField]
	} else if s.entry.Seats > 0 {
		arguments.Party = members[config.PartyField]
	}
	for _, declared := range entry.Fields {
		switch value := members[declared.Key]; {
		case value == nil || s.timedCatalogs(declared) == nil:
		case value.Kind() == '"':
			arguments.Items = append(arguments.Items, jsontext.Value(`{"id":`+string(value)+`}`))
		default:
			var lines []jsontext.Value
			_ = json.Unmarshal(value, &lines)
			arguments.Items = append(arguments.Items, lines...)
		}
	}
	return arguments
}
