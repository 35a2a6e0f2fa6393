// Package shop answers for the business itself: how to reach it, when it is open,
// and whatever else the owner has written under `shop:`.
//
// Its hours and closed days become one calendar, which other features take as
// theirs unless their config names another.
package shop

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// ToolName is the name of the feature's one tool.
const ToolName = config.ShopTool

type shop struct {
	*config.Shop
	name     string
	language madoguchi.Language
	days     *calendar.Calendar // nil if the config gives neither hours nor a calendar
	holidays calendar.Holidays
	now      func() time.Time
}

// Setup adds the tool, and the shop's details on every page. It returns the shop's
// days and hours, or nil if the config gives neither.
func Setup(b *site.Builder, calendars calendar.Set) (*calendar.Calendar, error) {
	if b.Config.Shop == nil {
		return nil, nil
	}
	s, err := newShop(b.Config, calendars)
	if err != nil {
		return nil, err
	}
	if err := s.addTool(b.Server); err != nil {
		return nil, s.Wrap(err)
	}
	b.Health(s.examine)
	s.addPages(b)
	if contact := s.Contact(s.language); contact != "" {
		b.Server.Use(sayHowToContact(b.Live, contact))
	}
	return s.days, nil
}

func newShop(c *config.Config, calendars calendar.Set) (*shop, error) {
	s := &shop{
		Shop: c.Shop, name: c.Title, language: c.Language, now: time.Now,
		days: calendars[c.Shop.Calendar], holidays: calendars[calendar.Standard].Holidays(),
	}
	week, err := s.Hours.Week(s.At("hours"))
	if week == nil {
		return s, err
	}
	if s.days == nil {
		s.days = calendar.AlwaysOpen(s.holidays)
	}
	s.days = s.days.WithWeek(week)
	return s, nil
}

// needsContact reports whether a refusal may leave a customer with nothing else to
// try. One that names an argument does not, nor one about credentials or the protocol.
func needsContact(refusal *madoguchi.Error) bool {
	switch refusal.Code {
	case madoguchi.Unavailable, madoguchi.RateLimited, madoguchi.Conflict, madoguchi.NotFound:
		return true
	default:
		return refusal.Code == madoguchi.Invalid && len(refusal.Problems) == 0
	}
}

// sayHowToContact adds contact to every refusal that needs it, so that no feature has to remember it.
func sayHowToContact(live *madoguchi.Server, contact string) madoguchi.Middleware {
	return func(next madoguchi.Handler) madoguchi.Handler {
		return func(ctx context.Context, request *madoguchi.Request) (*madoguchi.Result, error) {
			result, err := next(ctx, request)
			refusal, shown := errors.AsType[*madoguchi.Error](err)
			if !shown || !needsContact(refusal) || strings.Contains(refusal.Message, contact) {
				return result, err
			}
			listing := live.Listing()
			if tool := listing.Tool(ToolName); tool == nil || !listing.Allows(&request.Caller, tool.Access) {
				return result, err
			}
			fuller := *refusal
			fuller.Message += contact
			return result, &fuller
		}
	}
}

func (s *shop) examine(_ context.Context, r *check.Report) {
	const subject = "shop"
	if s.days == nil || s.days.Week() == nil {
		r.Warn(subject, "has no hours, so assistants cannot say when it is open", "営業時間がないため、いつ開いているかを答えられません").
			Fix("Add `shop.hours`.", "`shop.hours` を追加してください。")
		return
	}
	if onHolidays, _ := s.days.Week().Of(calendar.OnHoliday); len(onHolidays) > 0 && s.days.ClosesOnHolidays() {
		r.Fail(subject, "has hours for holidays, but its calendar is closed on them", "祝日の営業時間がありますが、カレンダーでは祝日が休みです").
			Fix("Add `open_on_holidays: true` to the calendar, or remove those hours.", "カレンダーに `open_on_holidays: true` を加えるか、祝日の営業時間を消してください。")
		return
	}
	r.Pass(subject, "is closed on: %s", "休業日: %s", s.days.ClosedDays().In(s.language))
}
