package schedule

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/icalendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

const (
	// fetchTimeout is short, since a caller waits for the fetch.
	fetchTimeout    = 10 * time.Second
	maxCalendarSize = 32 << 20
)

// A busyCalendar is a calendar of the owner's. Its copy holds only when it is
// busy: no title, and not its address.
type busyCalendar struct {
	schedule *Schedule
	staff    string // whose time it blocks; empty for everyone's
	address  string
	copy     fetch.Copy
	read     atomic.Pointer[busyList]
}

// A busyList is one copy of a calendar, as intervals that are in order and apart.
type busyList struct {
	staff, digest string
	intervals     []booking.Interval
}

// busyTimes are all of a schedule's calendars at one moment.
type busyTimes struct {
	lists    []*busyList
	revision string
}

func (s *Schedule) addCalendars(staff string, addresses []string) {
	for _, address := range addresses {
		c := &busyCalendar{schedule: s, staff: staff, address: address}
		c.copy.Every, c.copy.MaxSize, c.copy.Fetch = s.entry.Refresh.Duration, 4*maxCalendarSize, c.fetch
		c.copy.Path = sync.OnceValue(func() string {
			dir, err := s.site.Config.MakeStateDir("index")
			if err != nil {
				return ""
			}
			sum := sha256.Sum256(fmt.Append(nil, address, s.entry.SkipFreeDays))
			return filepath.Join(dir, fmt.Sprintf("busy.%x.json", sum[:8]))
		})
		s.calendars = append(s.calendars, c)
	}
}

// fetch writes the occurrences of all the days that anybody can book.
func (c *busyCalendar) fetch(ctx context.Context, w io.Writer) error {
	const day = 24 * time.Hour
	s, today := c.schedule, c.schedule.now().Date().Start()
	options := icalendar.Options{
		From: today.Add(-7 * day), To: today.Add((booking.MaxHorizon + 7) * day), Zone: date.Zone(), SkipFreeDays: s.entry.SkipFreeDays,
	}
	data, err := download(ctx, c.address)
	if err != nil {
		return err
	}
	if s.store.Exists() && bytes.Contains(data, []byte(".madoguchi")) {
		if options.OwnSuffix, err = s.uidSuffix(ctx); err != nil {
			return err
		}
	}
	busy, err := icalendar.ReadBusy(data, options)
	if err != nil {
		return err
	}
	return json.MarshalWrite(w, busy)
}

func download(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	client := fetch.NewClient()
	defer client.Close()
	var data bytes.Buffer
	err := client.File(ctx, address, fetch.Limit(&data, maxCalendarSize))
	return data.Bytes(), err
}

// current returns the calendar, fetched again if its copy is stale. After a failure
// it returns the last copy, if there is one, beside the error.
func (c *busyCalendar) current(ctx context.Context) (*busyList, error) {
	state := c.copy.State()
	var problem error
	if c.copy.Due(state) {
		state, problem = c.copy.Refresh(ctx), ctx.Err()
	}
	if state.Problem.EN != "" {
		problem = bilingual.Error("%s", "%s", state.Problem)
	}
	if state.Succeeded.IsZero() {
		return nil, cmp.Or(problem, bilingual.Error("it has not been read yet", "まだ読み込んでいません"))
	}
	if list := c.read.Load(); list != nil && list.digest == state.Digest {
		return list, problem
	}
	list, err := c.readCopy(state)
	if err != nil {
		return nil, err
	}
	c.read.Store(list)
	return list, problem
}

func (c *busyCalendar) readCopy(state fetch.State) (_ *busyList, err error) {
	data := state.Data
	if data == nil {
		if data, err = os.ReadFile(state.Path); err != nil {
			return nil, err
		}
	}
	var occurrences []icalendar.Busy
	if err := json.Unmarshal(data, &occurrences); err != nil {
		return nil, err
	}
	rules, intervals := &c.schedule.rules, make([]booking.Interval, len(occurrences))
	for i, o := range occurrences {
		span := booking.Interval{From: booking.At(o.From), To: booking.At(o.To.Add(time.Minute - 1))}
		if o.AllDay { // it closes business days, with the hours that they have after midnight
			span = booking.Interval{From: rules.DayStart(span.From.Date()), To: rules.DayStart((span.To - 1).Date() + 1)}
		}
		intervals[i] = span
	}
	return &busyList{c.staff, state.Digest, booking.Join(intervals)}, nil
}

// readBusy returns what is known of the schedule's calendars, and why that may not
// be all. It uses the network, so it must not run in a transaction.
func (s *Schedule) readBusy(ctx context.Context) (busy busyTimes, err error) {
	lists, problems := make([]*busyList, len(s.calendars)), make([]error, len(s.calendars))
	var fetching sync.WaitGroup
	for i, c := range s.calendars {
		fetching.Go(func() { lists[i], problems[i] = c.current(ctx) })
	}
	fetching.Wait()
	for i, list := range lists {
		if list != nil {
			busy.lists, busy.revision = append(busy.lists, list), busy.revision+list.digest
		}
		if err == nil {
			err = problems[i]
		}
	}
	return busy, err
}

// fetchBusy is readBusy for a customer, who gets no time from a calendar that cannot be read.
func (s *Schedule) fetchBusy(ctx context.Context) (busyTimes, error) {
	if len(s.calendars) == 0 {
		return busyTimes{}, nil
	}
	busy, err := s.readBusy(ctx)
	if err != nil {
		return busy, s.lang.Errorf(madoguchi.Unavailable,
			"The shop's calendar cannot be read just now, so no time can be offered or booked. Please try again later, or contact the shop directly.",
			"現在お店のカレンダーを確認できないため、空き時間のご案内とご予約ができません。しばらくしてからお試しいただくか、お店に直接ご連絡ください。").Because(err)
	}
	return busy, nil
}

func (b busyTimes) within(window booking.Interval) (holds []booking.Hold) {
	for _, list := range b.lists {
		all := list.intervals
		i := sort.Search(len(all), func(i int) bool { return all[i].To > window.From })
		for ; i < len(all) && all[i].From < window.To; i++ {
			holds = append(holds, booking.Hold{Interval: all[i], Staff: list.staff})
		}
	}
	return holds
}
