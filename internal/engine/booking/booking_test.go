package booking

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func friday() date.Date { return date.Of(2027, 1, 15) }

// weekly returns hours that start on friday and repeat after the last.
func weekly(days ...string) Hours {
	var all [][]calendar.Span
	for _, text := range days {
		spans, err := calendar.ParseSpans(text)
		if err != nil {
			panic(err)
		}
		all = append(all, spans)
	}
	return func(day date.Date) []calendar.Span { return all[(int(day-friday())+700*len(all))%len(all)] }
}

func hold(span, staff string, party int) Hold {
	s := weekly(span)(friday())[0]
	return Hold{Interval{On(friday(), s.From), On(friday(), s.To)}, staff, party}
}

// layOut gives the day only the holds that it asks for.
func layOut(r *Rules, day date.Date, holds []Hold) *Day {
	d, _ := r.Day(day, func(window Interval) ([]Hold, error) {
		return slices.DeleteFunc(slices.Clone(holds), func(h Hold) bool { return !h.Overlaps(window) }), nil
	})
	return d
}

func TestTimes(t *testing.T) {
	two := []Staff{{Name: "a"}, {Name: "b", Hours: weekly("12:00-18:00")}}
	for name, c := range map[string]struct {
		rules Rules
		wish  Wish
		holds []Hold
		day   date.Date // from friday
		want  string
	}{
		"the service ends by closing time":    {rules: Rules{Hours: weekly("10:00-12:30")}, want: "10:00 11:00"},
		"the buffer may pass closing time":    {rules: Rules{Hours: weekly("10:00-12:00"), Buffer: 30}, want: "10:00 11:00"},
		"length and step are separate":        {rules: Rules{Step: 30}, wish: Wish{Length: 150}, want: "10:00 10:30 11:00 11:30"},
		"an interval excludes its end":        {holds: []Hold{hold("11:00-12:00", "", 1)}, want: "10:00 12:00 13:00"},
		"an overlap needs no equal start":     {holds: []Hold{hold("10:59-11:01", "", 1)}, want: "12:00 13:00"},
		"a buffer counts once, after its own": {rules: Rules{Step: 10, Buffer: 10}, holds: []Hold{hold("11:10-12:50", "", 1)}, want: "10:00 12:50 13:00"},
		"the buffer of the day before counts": {holds: []Hold{{Interval{On(friday()-1, 1200), On(friday(), 601)}, "", 1}}, want: "11:00 12:00 13:00"},
		"a buffer looks past closing time":    {rules: Rules{Buffer: 10}, holds: []Hold{hold("14:05-15:00", "", 0)}, want: "10:00 11:00 12:00"},
		"23:59 keeps the last time":           {rules: Rules{Hours: weekly("22:00-23:59")}, want: "22:00 23:00"},
		"hours that touch are joined":         {rules: Rules{Hours: weekly("10:00-10:30, 10:30-12:00")}, want: "10:00 11:00"},
		"a break starts the steps afresh":     {rules: Rules{Hours: weekly("9:00-10:00, 10:15-11:15")}, want: "09:00 10:15"},
		"the night belongs to its evening":    {rules: Rules{Hours: weekly("23:00-26:00", "休み")}, want: "23:00 24:00 25:00"},
		"and is closed with its evening":      {rules: Rules{Hours: weekly("休み", "23:00-25:00")}, day: 1, want: "23:00 24:00"},
		"a booking may cross midnight":        {rules: Rules{Hours: weekly("23:00-24:00", "0:00-1:00")}, wish: Wish{Length: 120}, want: "23:00"},
		"seats are counted at the peak": {
			rules: Rules{Seats: 4}, wish: Wish{Length: 120, Party: 2},
			holds: []Hold{hold("10:00-11:00", "", 2), hold("11:00-12:00", "", 2), hold("13:00-14:00", "", 3)}, want: "10:00 11:00",
		},
		"a party larger than the room": {rules: Rules{Seats: 4}, wish: Wish{Party: 5}},
		"a block takes every seat":     {rules: Rules{Seats: 4}, holds: []Hold{hold("10:00-13:00", "", 0)}, want: "13:00"},
		"staff keep their own hours":   {rules: Rules{Staff: two}, wish: Wish{Staff: "b"}, want: "12:00 13:00"},
		"anyone who is free will do":   {rules: Rules{Staff: two}, holds: []Hold{hold("11:00-14:00", "a", 1)}, want: "10:00 12:00 13:00"},
		"a closure holds for staff":    {rules: Rules{Hours: weekly("休み"), Staff: two}, wish: Wish{Staff: "b"}},
		"a renamed person's booking":   {rules: Rules{Staff: two}, holds: []Hold{hold("10:00-13:00", "old", 1)}, want: "13:00"},
		"notice":                       {rules: Rules{Notice: 12 * 60}, want: "12:00 13:00"},
		"the last day of the horizon":  {day: 3, want: "10:00 11:00 12:00 13:00"},
		"past the horizon":             {day: 4},
	} {
		r, wish := c.rules, c.wish
		if r.Hours == nil {
			r.Hours = weekly("10:00-14:00")
		}
		if r.Step == 0 {
			r.Step = 60
		}
		r.Seats, r.Horizon = max(r.Seats, 1), 3
		wish.Length, wish.Party = max(wish.Length, 60), max(wish.Party, 1)
		got := fmt.Sprint(layOut(&r, friday()+c.day, c.holds).Times(wish, On(friday(), 0)))
		if got != "["+c.want+"]" {
			t.Errorf("%s: got %s, want [%s]", name, got, c.want)
		}
	}
}

// reference decides minute by minute, and shares no code with Day.
type reference struct {
	*Rules
	holds []Hold
}

func isOpenAt(hours Hours, m Minutes) bool {
	for _, day := range []date.Date{m.Date() - 1, m.Date()} {
		for _, span := range hours(day) {
			if On(day, span.From) <= m && m < On(day, span.To) {
				return true
			}
		}
	}
	return false
}

func (r reference) peopleAt(staff string, m Minutes) (people int) {
	for _, h := range r.holds {
		if h.From <= m && m < h.To && (h.Staff == staff || h.Staff == "") {
			people += h.Party
			if h.Party == 0 {
				return 1000
			}
		}
	}
	return people
}

func (r reference) canServe(staff Staff, wish Wish, start Minutes) bool {
	for m := start; m < start+wish.Length+r.Buffer; m += 5 { // every figure of the test is a multiple of 5
		present := isOpenAt(r.Hours, m) && (staff.Hours == nil || isOpenAt(staff.Hours, m))
		if m < start+wish.Length && !present || r.peopleAt(staff.Name, m)+wish.Party > r.Seats {
			return false
		}
	}
	return true
}

func (r reference) times(day date.Date, wish Wish, now Minutes) (times []calendar.Clock) {
	staff := r.Staff
	if staff == nil {
		staff = []Staff{{}}
	}
	for _, span := range r.Hours(day) {
		for c := span.From; c < span.To; c += calendar.Clock(r.Step) {
			start := On(day, c)
			inTime := start > now && start-now >= r.Notice && day <= now.Date()+date.Date(r.Horizon)
			if inTime && slices.ContainsFunc(staff, func(s Staff) bool {
				return (wish.Staff == "" || wish.Staff == s.Name) && r.canServe(s, wish, start)
			}) {
				times = append(times, c)
			}
		}
	}
	return times
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func randomRules(random *rand.Rand) *Rules {
	hours := func() Hours {
		if random.IntN(4) == 0 {
			return weekly(pick(random, "0:00-3:00, 21:00-24:00", "24時間"), pick(random, "0:00-2:00", "休み", "22:00-24:00"))
		}
		days := []string{"10:00-14:00", "9:00-12:00, 13:15-16:00", "20:00-26:00", "休み", "11:00-24:00"}
		return weekly(pick(random, days...), pick(random, days...), pick(random, days...))
	}
	r := &Rules{
		Hours: hours(), Seats: 1, Step: pick[Minutes](random, 15, 30, 45, 60), Buffer: pick[Minutes](random, 0, 10, 45),
		Notice: pick[Minutes](random, 0, 120, 1440), Horizon: 1 + random.IntN(3),
	}
	if random.IntN(2) == 0 {
		r.Seats += random.IntN(6)
	} else {
		r.Staff = []Staff{{Name: "a"}, {Name: "b", Hours: hours()}, {Name: "c"}}[:1+random.IntN(3)]
	}
	return r
}

func TestAgainstABruteForceReference(t *testing.T) {
	var booked int
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		model := reference{Rules: randomRules(random)}
		now := On(friday(), 0) + Minutes(random.IntN(1440))
		for range 40 {
			day := friday() + date.Date(random.IntN(4)-1)
			wish := Wish{Length: pick[Minutes](random, 20, 60, 95, 180), Party: 1 + random.IntN(model.Seats)}
			if model.Staff != nil && random.IntN(2) == 0 {
				wish.Staff = pick(random, model.Staff...).Name
			}
			d := layOut(model.Rules, day, model.holds)
			times := d.Times(wish, now)
			if want := model.times(day, wish, now); !slices.Equal(times, want) {
				t.Fatalf("seed %d, %v, %+v:\n got %v\nwant %v", seed, day, wish, times, want)
			}
			start := On(day, calendar.Clock(5*random.IntN(26*12)))
			if len(times) > 0 && random.IntN(4) > 0 {
				start = On(day, pick(random, times...))
			}
			staff, verdict := d.Place(wish, start, now)
			if listed := slices.Contains(times, start.Clock(day)); listed != (verdict == Free) {
				t.Fatalf("seed %d: %v is listed: %v, but its verdict is %d", seed, start, listed, verdict)
			}
			switch action := random.IntN(10); {
			case action == 0 && len(model.holds) > 0:
				model.holds = model.holds[1:]
			case action == 1:
				model.holds = append(model.holds, Hold{Interval: Interval{start, start + 60}, Staff: wish.Staff})
			case verdict == Free:
				if model.BusinessDay(start) != day || !model.canServe(Staff{Name: staff}, wish, start) {
					t.Fatalf("seed %d: %q cannot take %v on %v", seed, staff, start, day)
				}
				model.holds = append(model.holds, Hold{Interval{start, start + wish.Length + model.Buffer}, staff, wish.Party})
				booked++
			}
		}
	}
	if booked < 1000 {
		t.Errorf("only %d bookings were made", booked)
	}
}

func TestVerdicts(t *testing.T) {
	rules := &Rules{Hours: weekly("10:00-14:00"), Staff: []Staff{{Name: "a"}, {Name: "b"}}, Step: 30, Notice: 60, Horizon: 1}
	d := layOut(rules, friday(), []Hold{hold("12:00-13:00", "", 0)})
	now := On(friday(), 9*60+30)
	for clock, want := range map[calendar.Clock][2]Verdict{ // for a customer, and for the owner
		600: {TooSoon, Free}, 630: {Free, Free}, 640: {OffStep, Free}, 690: {Taken, Taken}, 810: {Overruns, Overruns}, 840: {Closed, Closed},
	} {
		for i, byOwner := range []bool{false, true} {
			staff, got := d.Place(Wish{Length: 60, Party: 1, Prefer: "b", ByOwner: byOwner}, On(friday(), clock), now)
			if got != want[i] || got == Free && staff != "b" {
				t.Errorf("%v, by the owner %v: %q, verdict %d", clock, byOwner, staff, got)
			}
		}
	}
}

func TestParseStart(t *testing.T) {
	for want, texts := range map[string]string{
		"2027-01-16 14:00": "2027-01-16 14:00|2027-01-16T14:00|2027-01-16T14:00:00+09:00|2027-01-16T05:00:00Z|2027-01-16 14:00:00|" +
			"土曜14時|土曜日の14時から|明日の午後2時|tomorrow at 2pm|１月１６日　１４：００|1/16 14:00|2027年1月16日(土) 14時|2027/1/16 2:00 PM",
		"2027-01-16 01:30": "2027-01-15 25:30|今日 25時半|2027-01-16 1:30",
		"":                 "2027-01-16|14:00|1/16|2027-01-16 14|2027-02-30 14:00|2027-01-16 14:61|2027-01-16T14:00:30|2027-01-16 14:00-15:00|",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got, err := ParseStart(text, friday()); (err != nil) != (want == "") || err == nil && got.String() != want {
				t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
			}
		}
	}
}

func FuzzParseStart(f *testing.F) {
	f.Add("2027-01-16T14:00+09:00")
	f.Add("来週の火曜 午後2時半")
	f.Fuzz(func(t *testing.T, text string) {
		start, err := ParseStart(text, friday())
		if err != nil || start.Date().Check() != nil {
			return
		}
		if again, err := ParseStart(start.String(), friday()); again != start {
			t.Errorf("%q gives %v, which gives %v, %v", text, start, again, err)
		}
	})
}
