package config

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
)

// ShopTool is the name of the tool that `shop:` adds.
const ShopTool = "get_shop_info"

// Shop is what a customer may ask about the business itself. All of it is public.
type Shop struct {
	Place
	Phone    string            `yaml:"phone" doc:"The number that customers call."`
	Email    string            `yaml:"email" doc:"The address that customers write to."`
	Address  string            `yaml:"address" doc:"Where the shop is."`
	Hours    Hours             `yaml:"hours" doc:"Opening hours by days, such as 月-金: 10:00-20:00. A list gives a break."`
	Calendar string            `yaml:"calendar" doc:"The calendar that has its closed days and special hours."`
	Facts    map[string]string `yaml:"facts" doc:"Anything else that customers ask, by topic, such as 駐車場: 店の裏に2台."`
}

func (s *Shop) validate(c *Config) error {
	if s.Calendar != "" && c.Calendars.Get(s.Calendar) == nil {
		if builtIn := calendar.BuiltIn(calendar.Holidays{}); builtIn[s.Calendar] == nil {
			return s.At("calendar").Unknown("calendar", "カレンダー", s.Calendar, append(c.Calendars.Names(), builtIn.Names()...))
		}
	}
	_, err := s.Hours.Week(s.At("hours"))
	return err
}

// Contact returns a line to put after a message that sends a customer to the shop. It
// starts with a line break. It is "" if there is no way, or if `tools:` keeps the details from some callers.
func (c *Config) Contact() string {
	if c == nil || c.Shop == nil {
		return ""
	}
	if tool := c.Tools.Get(ShopTool); tool != nil && (tool.Off() || tool.Scope != "" || tool.Public != nil && !*tool.Public) {
		return ""
	}
	return c.Shop.Contact(c.Language)
}

// Contact is [Config.Contact] for a caller who may see the shop's details.
func (s *Shop) Contact(language bilingual.Language) string {
	ways := slices.DeleteFunc([]string{s.Phone, s.Email}, func(way string) bool { return way == "" })
	if len(ways) == 0 {
		return ""
	}
	return "\n" + bilingual.Sprintf("To contact the shop: %s", "お店の連絡先: %s", strings.Join(ways, " / ")).In(language)
}

// Hours are opening hours by days, as the owner wrote them.
type Hours map[string][]string

// Week reads the hours that stand at a place. It returns nil if there are none.
func (h Hours) Week(at Place) (*calendar.Week, error) {
	if len(h) == 0 {
		return nil, nil
	}
	week, key, err := calendar.ParseWeek(h)
	if key != "" {
		at = at.At(key)
	}
	return week, at.Explain(err)
}
