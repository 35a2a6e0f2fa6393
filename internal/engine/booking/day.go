package booking

import (
	"cmp"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// A Day is one business day with all that is taken on it. It never changes, so
// it may be shared and kept.
type Day struct {
	Date date.Date

	rules     *Rules
	midnight  Minutes
	starts    Interval   // the instants that belong to this business day
	hours     []Interval // its own, from which starts are counted
	open      []Interval // joined with the hours of the days around it
	resources []resource
}

type resource struct {
	name    string
	room    int
	present []Interval
	load    []change // in order of time
}

// A change says how many people are there from an instant until the next change.
type change struct {
	at     Minutes
	people int
}

// openAround returns the hours in which a booking that starts on a day can lie.
// Hours that touch across midnight are joined, so that a booking may cross it.
func openAround(hours Hours, day date.Date) []Interval {
	var open []Interval
	for d := day - 1; d <= day+2; d++ {
		open = append(open, intervalsOf(hours, d)...)
	}
	return Join(open)
}

func intervalsOf(hours Hours, day date.Date) (intervals []Interval) {
	for _, span := range hours(day) {
		intervals = append(intervals, Interval{On(day, span.From), On(day, span.To)})
	}
	return intervals
}

// Join sorts intervals in place, and joins those that touch or overlap.
func Join(intervals []Interval) []Interval {
	slices.SortFunc(intervals, func(a, b Interval) int { return cmp.Compare(a.From, b.From) })
	joined := intervals[:0]
	for _, next := range intervals {
		if last := len(joined) - 1; last >= 0 && next.From <= joined[last].To {
			joined[last].To = max(joined[last].To, next.To)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// Day lays out a business day. taken must return every hold that overlaps the
// interval that it is given; it is not called for a closed day.
func (r *Rules) Day(day date.Date, taken func(Interval) ([]Hold, error)) (*Day, error) {
	d := &Day{Date: day, rules: r, midnight: On(day, 0), hours: intervalsOf(r.Hours, day)}
	if len(d.hours) == 0 {
		return d, nil
	}
	d.starts, d.open = Interval{r.DayStart(day), r.DayStart(day + 1)}, openAround(r.Hours, day)

	closing := d.hours[len(d.hours)-1].To
	lastOpening := d.open[slices.IndexFunc(d.open, func(i Interval) bool { return i.To >= closing })]
	holds, err := taken(Interval{d.hours[0].From, min(lastOpening.To, closing+MaxLength) + r.Buffer})
	if err != nil {
		return nil, err
	}

	for _, staff := range r.Staff {
		present := d.open
		if staff.Hours != nil {
			present = openAround(staff.Hours, day)
		}
		d.resources = append(d.resources, resource{name: staff.Name, room: 1, present: present})
	}
	if len(r.Staff) == 0 {
		d.resources = []resource{{room: r.Seats, present: d.open}}
	}
	d.addHolds(holds)
	return d, nil
}

func (d *Day) addHolds(holds []Hold) {
	for _, hold := range holds {
		takers := d.resources
		if i := d.indexOf(hold.Staff); i >= 0 {
			takers = takers[i : i+1]
		}
		for i := range takers {
			people := cmp.Or(hold.Party, takers[i].room)
			takers[i].load = append(takers[i].load, change{hold.From, people}, change{hold.To, -people})
		}
	}
	for i := range d.resources {
		d.resources[i].load = runningTotal(d.resources[i].load)
	}
}

// runningTotal turns arrivals and departures into the number present, in place.
func runningTotal(steps []change) []change {
	slices.SortFunc(steps, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	totals, people := steps[:0], 0
	for i, step := range steps {
		people += step.people
		if lastAtThisTime := i+1 == len(steps) || steps[i+1].at != step.at; lastAtThisTime {
			totals = append(totals, change{step.at, people})
		}
	}
	return totals
}

func (d *Day) indexOf(staff string) int {
	return slices.IndexFunc(d.resources, func(r resource) bool { return r.name == staff })
}

// IsOpen reports whether the day has any hours.
func (d *Day) IsOpen() bool { return len(d.hours) > 0 }

// Place says whether a wish can start at an instant of this business day, and with whom.
func (d *Day) Place(wish Wish, start, now Minutes) (staff string, verdict Verdict) {
	return d.place(&wish, start, now, now.Date())
}

func (d *Day) place(wish *Wish, start, now Minutes, today date.Date) (staff string, verdict Verdict) {
	rules, service := d.rules, Interval{start, start + wish.Length}
	opening := indexOfCover(d.hours, Interval{start, start + 1})
	switch daysAhead := int(d.Date - today); {
	case !wish.ByOwner && (start <= now || start < now+rules.Notice):
		return "", TooSoon
	case daysAhead > MaxHorizon, !wish.ByOwner && daysAhead > rules.Horizon:
		return "", TooFar
	case opening < 0, start < d.starts.From, start >= d.starts.To:
		return "", Closed
	case !wish.ByOwner && (start-d.hours[opening].From)%rules.Step != 0:
		return "", OffStep
	case wish.Length > MaxLength, indexOfCover(d.open, service) < 0:
		return "", Overruns
	}
	if first := cmp.Or(wish.Staff, wish.Prefer); first != "" {
		if i := d.indexOf(first); i >= 0 && d.resources[i].fits(service, rules.Buffer, wish.Party) {
			return first, Free
		}
	}
	for i := 0; i < len(d.resources) && wish.Staff == ""; i++ {
		if d.resources[i].fits(service, rules.Buffer, wish.Party) {
			return d.resources[i].name, Free
		}
	}
	return "", Taken
}

func indexOfCover(intervals []Interval, inner Interval) int {
	for i, outer := range intervals {
		if outer.From <= inner.From && inner.To <= outer.To {
			return i
		}
	}
	return -1
}

func (r *resource) fits(service Interval, buffer Minutes, party int) bool {
	if party > r.room || indexOfCover(r.present, service) < 0 {
		return false
	}
	i, exact := slices.BinarySearchFunc(r.load, service.From, func(c change, at Minutes) int { return cmp.Compare(c.at, at) })
	if !exact && i > 0 {
		i-- // the change that is in force at the start
	}
	for ; i < len(r.load) && r.load[i].at < service.To+buffer; i++ {
		if r.load[i].people+party > r.room {
			return false
		}
	}
	return true
}

// Times returns the starts, a step apart, at which a wish can be placed.
func (d *Day) Times(wish Wish, now Minutes) (times []calendar.Clock) {
	today := now.Date()
	for _, opening := range d.hours {
		for start := opening.From; start < opening.To; start += d.rules.Step {
			if _, verdict := d.place(&wish, start, now, today); verdict == Free {
				times = append(times, calendar.Clock(start-d.midnight))
			}
		}
	}
	return times
}
