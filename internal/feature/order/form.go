package order

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	engine "github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// A totalledForm is a form with a `total`.
type totalledForm struct {
	*Orders
	entry *config.Form
	rules engine.Rules
	items []*field.Field
	day   *field.Field // gives the day of supply; may be nil
}

func (o *Orders) newTotalledForm(entry *config.Form, env field.Env) (f *totalledForm, err error) {
	total := entry.Total
	f = &totalledForm{Orders: o, entry: entry, rules: engine.Rules{
		Tax: tax.Add, Rounding: tax.Rounding(total.Rounding), Rates: o.cfg.TaxSchedule(),
		Shipping: int64(total.Shipping), FreeFrom: int64(total.FreeFrom),
	}}
	if total.Tax == "included" {
		f.rules.Tax = tax.Extract
	}
	for _, s := range total.Surcharges {
		applies, err := daysOf(s, env.Calendars[calendar.Standard].Holidays())
		if err != nil {
			return nil, err
		}
		price, _ := engine.ReadPrice(s.Price, "") // the config's checks have read it
		f.rules.Surcharges = append(f.rules.Surcharges, engine.Surcharge{Name: s.Name, On: applies, Price: price, PerItem: s.Per == "item"})
	}
	if f.items, err = buildItemsFields(entry, env); err != nil {
		return nil, err
	}
	if declared := entry.DayField(); declared != nil {
		f.day, err = declared.Build(env)
	}
	return f, err
}

func buildItemsFields(entry *config.Form, env field.Env) (fields []*field.Field, err error) {
	for _, declared := range entry.ItemsFields() {
		built, err := declared.Build(env)
		if err != nil {
			return nil, err
		}
		fields = append(fields, built)
	}
	return fields, nil
}

// daysOf returns whether a surcharge applies on a day.
func daysOf(s config.Surcharge, holidays calendar.Holidays) (func(date.Date) bool, error) {
	days, _ := calendar.ParseDays(s.Days) // none, if there are only dates
	others, err := calendar.New(calendar.Definition{ClosedDates: s.Dates, OpenOnHolidays: true}, holidays)
	if err != nil {
		return nil, s.At("dates").Explain(err)
	}
	return func(day date.Date) bool {
		return days.Has(calendar.DayKind(day.Weekday())) || !others.IsOpen(day) ||
			days.Has(calendar.OnHoliday) && holidays.Name(day) != "" ||
			days.Has(calendar.OnHolidayEve) && holidays.Name(day+1) != ""
	}, nil
}

// price adds up lines. dayText starts with the day of supply, or is "". A day that
// has passed counts as none, or a caller could choose an older tax rate.
func (f *totalledForm) price(lines []engine.Line, dayText string) (Quote, error) {
	today := date.Today(f.store.Now())
	day, err := date.Parse(dayText[:min(len(dayText), len(time.DateOnly))])
	isKnown := err == nil && day >= today
	day = f.businessDay(day, dayText)
	if !isKnown {
		day = today
	}
	bill, err := f.rules.Add(lines, day, isKnown)
	if err != nil {
		refusal := madoguchi.Errorf(madoguchi.Invalid, "%s", bilingual.Of(err).In(f.lang))
		if mistake, ok := errors.AsType[engine.LineError](err); ok {
			return Quote{}, field.Blame(f.lang, mistake.Path+".quantity", refusal)
		}
		return Quote{}, refusal
	}
	q := f.quoteOf(bill)
	if isKnown {
		q.Date = day.String()
	}
	return q, nil
}

// businessDay returns the day before for a slot that lies in that day's late hours.
func (f *totalledForm) businessDay(day date.Date, dayText string) date.Date {
	if slot := f.entry.Slot(); slot != nil && len(dayText) > len(time.DateOnly) {
		if opened, ok := f.schedules.BusinessDay(slot.Schedule, dayText); ok {
			return opened
		}
	}
	return day
}

// addTotal is the form's step.
func (f *totalledForm) addTotal(_ context.Context, sub *form.Submission, _ madoguchi.Args) (err error) {
	var lines []engine.Line
	var dayText string
	isPersonal := false // the total repeats the items and the day
	for i, a := range sub.Answers {
		if f.day != nil && a.Name == f.day.Name {
			dayText, isPersonal = a.Value, isPersonal || a.Personal
		}
		if lines = append(lines, a.Lines...); len(a.Lines) > 0 {
			isPersonal = isPersonal || a.Personal
			if sub.Answers[i].Quote, err = withoutRows(a.Quote); err != nil {
				return err
			}
		}
	}
	if len(lines) == 0 {
		return nil
	}
	q, err := f.price(lines, dayText)
	if err != nil {
		return err
	}
	sub.Notes = slices.Concat(sub.Notes, q.Notes, warningsOf(lines))
	answers, err := f.answersOf(q, isPersonal)
	sub.Answers = append(sub.Answers, answers...)
	return err
}

// answersOf returns the breakdown and the total, as a request holds them.
func (f *totalledForm) answersOf(q Quote, isPersonal bool) ([]form.Answer, error) {
	stored, err := json.Marshal(q)
	answers := []form.Answer{
		{Name: config.BreakdownAnswer, Label: f.lang.Pick("Breakdown", "明細"), Type: "text", Value: q.breakdown(f.lang)},
		f.totalAnswer(q, stored),
	}
	for i := range answers {
		answers[i].Derived, answers[i].Personal = true, isPersonal
	}
	return answers, err
}

// withoutRows leaves the rows to the quote's lines, so that a notice does not list each item three times.
func withoutRows(detail []byte) ([]byte, error) {
	var chosen field.Chosen
	if err := json.Unmarshal(detail, &chosen); err != nil {
		return nil, err
	}
	chosen.Rows = nil
	return json.Marshal(chosen)
}

// totalAnswer is an integer only if the total is final, so that a spreadsheet or a
// program cannot take a minimum for one.
func (f *totalledForm) totalAnswer(q Quote, stored []byte) form.Answer {
	a := form.Answer{
		Name: config.TotalAnswer, Label: f.lang.Pick("Total (yen, with tax)", "合計（税込・円）"),
		Type: "text", Value: q.totalText(f.lang), Quote: stored,
	}
	if q.isFinal() {
		a.Type, a.Value = "integer", strconv.FormatInt(*q.Total, 10)
	}
	return a
}

// warningsOf says which catalogs may be out of date. The text changes by the
// minute, so it is never part of what a confirmation is bound to.
func warningsOf(lines []engine.Line) (warnings []string) {
	for _, line := range lines {
		if warning := line.Item.Warning; warning != "" && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// arguments are those of the quote tool: the form's items, and its day.
func (f *totalledForm) arguments() (arguments []madoguchi.Field) {
	for _, items := range f.items {
		argument := items.Argument()
		argument.Description = "As in " + f.entry.Key + "."
		arguments = append(arguments, argument)
	}
	if f.day == nil {
		return arguments
	}
	day := f.day.Argument()
	day.Optional, day.Description, day.Check = true, "The day, if known.", nil // quote checks it
	return append(arguments, day)
}

func (f *totalledForm) addQuoteTool(server *madoguchi.Server, access madoguchi.Access) error {
	return madoguchi.AddDynamicTool(server, madoguchi.Tool{
		Name: f.entry.QuoteTool(), Title: f.lang.Sprintf("Total for %s", "%sの見積り", cmp.Or(f.entry.Title, f.entry.Key)),
		Description: "Adds up items at the shop's prices, with tax. Use it for any total. Sends nothing.",
		Category:    "form", Access: access, Fields: f.arguments(),
	}, f.quote)
}

func (f *totalledForm) quote(ctx context.Context, args madoguchi.Args) (Quote, error) {
	var lines []engine.Line
	for _, items := range f.items {
		value, err := items.Resolve(ctx, args.Value(items.Name))
		if err != nil {
			return Quote{}, err
		}
		lines = append(lines, value.Lines...)
	}
	if len(lines) == 0 {
		return Quote{}, f.lang.Errorf(madoguchi.Invalid, "Give at least one item.", "品目をひとつ以上指定してください。")
	}
	dayText, err := f.dayOf(ctx, args)
	if err != nil {
		return Quote{}, err
	}
	q, err := f.price(lines, dayText)
	q.Notes = slices.Concat(q.Notes, field.NotesOf(lines), warningsOf(lines))
	return q, err
}

// dayOf also takes a slot's day without its time.
func (f *totalledForm) dayOf(ctx context.Context, args madoguchi.Args) (string, error) {
	if f.day == nil || strings.TrimSpace(args.String(f.day.Name)) == "" {
		return "", nil
	}
	text := args.String(f.day.Name)
	if day, err := date.ParseAhead(text, date.Today(f.store.Now())); err == nil && f.day.Type != "date" {
		return day.String(), nil
	}
	value, err := f.day.Resolve(ctx, text)
	if err != nil {
		return "", field.Blame(f.lang, f.day.Name, err)
	}
	return value.Text, nil
}
