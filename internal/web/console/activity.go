package console

import (
	"fmt"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
)

const (
	chartDays    = 30
	trailPerPage = 20
	// maxTrailPages bounds how far back the page reads.
	maxTrailPages = 500
)

// A dayRow is one day's activity, with the requests that the sections took.
type dayRow struct {
	activity.Day
	Requests int64
}

func (v *Visit) days() ([]dayRow, error) {
	days, err := v.Activity.Days(v.Ctx, chartDays)
	if err != nil {
		return nil, err
	}
	rows := make([]dayRow, len(days))
	for i, day := range days {
		rows[i].Day = day
	}
	for _, section := range v.sections {
		if section.RequestsByDay == nil {
			continue
		}
		counts, err := section.RequestsByDay(v.Ctx, days[0].Date)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			rows[i].Requests += counts[rows[i].Date]
		}
	}
	return rows, nil
}

// A measure is one of the things counted by day.
type measure struct {
	Key, Name string
	Tone      string
	of        func(dayRow) int64
	Total     int64
}

func (c *console) measures(days []dayRow) []measure {
	measures := []measure{
		{Key: "calls", Name: c.Language.Pick("Calls", "呼び出し"), of: func(d dayRow) int64 { return d.Calls }},
		{Key: "requests", Name: c.Language.Pick("Requests", "依頼"), Tone: "good", of: func(d dayRow) int64 { return d.Requests }},
		{Key: "misses", Name: c.Language.Pick("Misses", "該当なし"), Tone: "warn", of: func(d dayRow) int64 { return d.Misses }},
		{Key: "errors", Name: c.Language.Pick("Errors", "エラー"), Tone: "bad", of: func(d dayRow) int64 { return d.Errors }},
		{Key: "limited", Name: c.Language.Pick("Rate-limited callers", "制限した相手"), Tone: "plain", of: func(d dayRow) int64 { return d.LimitedCallers }},
	}
	for i := range measures {
		for _, day := range days {
			measures[i].Total += measures[i].of(day)
		}
	}
	return measures
}

// A chart is drawn in percentages, so that it fits any width while its text keeps its size.
type chart struct {
	Top, Middle int64
	Bars        []bar
}

type bar struct {
	X, Y, Width, Height, Centre string
	Day                         string
	Value                       int64
	Labelled                    bool
}

func chartOf(days []dayRow, m measure) chart {
	var highest int64
	for _, day := range days {
		highest = max(highest, m.of(day))
	}
	c := chart{Top: roundUp(highest)}
	c.Middle = c.Top / 2
	percent := func(n float64) string { return fmt.Sprintf("%.2f%%", n) }
	slot := 100 / float64(len(days))
	for i, day := range days {
		height := 100 * float64(m.of(day)) / float64(c.Top)
		if height > 0 {
			height = max(height, 1) // or one call among thousands would not show
		}
		_, month, dayOfMonth := day.Date.Parts()
		c.Bars = append(c.Bars, bar{
			X: percent((float64(i) + .15) * slot), Width: percent(.7 * slot), Centre: percent((float64(i) + .5) * slot),
			Y: percent(100 - height), Height: percent(height),
			Day: fmt.Sprintf("%d/%d", month, dayOfMonth), Value: m.of(day), Labelled: (len(days)-1-i)%7 == 0,
		})
	}
	return c
}

// roundUp returns a round number, not below n, whose half is whole.
func roundUp(n int64) int64 {
	for unit := int64(1); ; unit *= 10 {
		for _, step := range []int64{2, 4, 6, 8, 10} {
			if step*unit >= n {
				return step * unit
			}
		}
	}
}

type activityPage struct {
	Measures []measure
	Shown    measure
	Chart    chart
	Days     []dayRow // the latest first
	Trail    []store.AuditRecord
	Pager    Pager
}

func (v *Visit) activity() error {
	if err := v.Activity.Save(v.Ctx); err != nil {
		return err
	}
	days, err := v.days()
	if err != nil {
		return err
	}
	page := activityPage{Measures: v.measures(days), Days: days}
	page.Shown = page.Measures[max(slices.IndexFunc(page.Measures, func(m measure) bool { return m.Key == v.Value("show") }), 0)]
	page.Chart = chartOf(days, page.Shown)
	slices.Reverse(page.Days)

	// One record beyond the page asked for tells whether there is another.
	offset, _ := v.Page(maxTrailPages*trailPerPage, trailPerPage)
	trail, err := v.Store.AuditTrail(v.Ctx, offset+trailPerPage+1)
	if err != nil {
		return err
	}
	offset, page.Pager = v.Page(min(len(trail), maxTrailPages*trailPerPage), trailPerPage)
	page.Trail = trail[offset:min(offset+trailPerPage, len(trail))]
	return v.Render(activityRoute, "activity", web.Page{Title: v.Language.Pick("Activity", "利用状況"), Data: page})
}
