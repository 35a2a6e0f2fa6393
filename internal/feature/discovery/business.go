package discovery

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/shop"
)

const (
	schemaOrg = "https://schema.org"
	// exceptionDays is how far ahead holidays and special hours are given.
	exceptionDays = 60

	midnight calendar.Clock = 24 * 60
)

type business struct {
	Context     string         `json:"@context"`
	Type        string         `json:"@type"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	URL         string         `json:"url"`
	Phone       string         `json:"telephone,omitempty"`
	Email       string         `json:"email,omitempty"`
	Address     *postalAddress `json:"address,omitempty"`
	Hours       []openingHours `json:"openingHoursSpecification,omitempty"`
}

type postalAddress struct {
	Type   string `json:"@type"`
	Street string `json:"streetAddress"`
}

type openingHours struct {
	Type    string   `json:"@type"`
	Days    []string `json:"dayOfWeek,omitempty"`
	Opens   string   `json:"opens"`
	Closes  string   `json:"closes"`
	From    string   `json:"validFrom,omitempty"`
	Through string   `json:"validThrough,omitempty"`
}

// describe returns a page's schema.org data, or nil.
func (d *discovery) describe(r *http.Request, subject any) any {
	if item, ok := subject.(catalog.ShownItem); ok {
		if p := d.product(r, item); p != nil {
			return p
		}
	}
	if r.URL.Path == "/" && d.publicTool(shop.ToolName) != nil {
		return d.business(r)
	}
	return nil
}

func (d *discovery) business(r *http.Request) business {
	cfg, contact := d.site.Config, d.frame.Contact
	b := business{
		Context: schemaOrg, Type: "Organization", Name: cmp.Or(cfg.Title, cfg.Name), Description: cfg.Description,
		URL: d.Address(r) + "/", Phone: contact.Phone, Email: contact.Email,
	}
	if contact.Address != "" {
		b.Address = &postalAddress{"PostalAddress", contact.Address}
	}
	if d.ShopDays != nil && d.ShopDays.Week() != nil {
		b.Hours = hoursOf(d.ShopDays, date.Today(time.Now()))
	}
	if b.Address != nil || b.Hours != nil {
		b.Type = "LocalBusiness"
	}
	return b
}

// hoursOf gives the usual week, and then each coming day that differs from it.
func hoursOf(days *calendar.Calendar, today date.Date) (list []openingHours) {
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		for _, span := range days.UsualHours(calendar.DayKind(weekday)) {
			hours, name := clockHours(span), ((weekday + time.Weekday(span.From/midnight)) % 7).String()
			at := slices.IndexFunc(list, func(h openingHours) bool { return h.Opens == hours.Opens && h.Closes == hours.Closes })
			if at < 0 {
				at, list = len(list), append(list, hours)
			}
			list[at].Days = append(list[at].Days, name)
		}
	}
	for day := today; day < today+exceptionDays; day++ {
		spans := days.Hours(day)
		if slices.Equal(spans, days.UsualHours(calendar.DayKind(day.Weekday()))) {
			continue
		}
		if len(spans) == 0 {
			spans = []calendar.Span{{}} // 00:00 to 00:00 means closed
		}
		for _, span := range spans {
			hours := clockHours(span)
			hours.From = (day + date.Date(span.From/midnight)).String()
			hours.Through = hours.From
			list = append(list, hours)
		}
	}
	return list
}

// clockHours writes 26:00 as 02:00, as search engines ask. Hours that would close
// at 00:00 or when they open end a minute sooner, since those could mean closed.
func clockHours(span calendar.Span) openingHours {
	if span.To == midnight || span.To-span.From == midnight {
		span.To--
	}
	return openingHours{Type: "OpeningHoursSpecification", Opens: (span.From % midnight).String(), Closes: (span.To % midnight).String()}
}
