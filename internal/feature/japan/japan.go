// Package japan offers exact Japanese calculations as tools: dates, ages, eras,
// consumption tax, units and character counts.
//
// The arithmetic is in the engines under internal/engine/japan. A tool reads its
// arguments, calls an engine, and words the rule that was applied. A struct's ja
// tags give its fields' titles and descriptions on a Japanese server.
package japan

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/unit"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// Options configure the toolset.
type Options struct {
	Language  madoguchi.Language
	Calendars calendar.Set
	Rates     tax.Schedule
	Now       func() time.Time
}

type toolset struct {
	Options
	closedDays map[string]string // by calendar, in words
	labels     map[string]string
	units      func() unit.Index
	eraRules   [date.Reiwa + 1]string
}

// Add adds the seven tools to a server.
func Add(s *madoguchi.Server, options Options) error {
	t := &toolset{Options: options, closedDays: make(map[string]string, len(options.Calendars)), units: sync.OnceValue(unit.NewIndex)}
	t.labels = t.choiceLabels()
	for name, c := range t.Calendars {
		t.closedDays[name] = c.ClosedDays().In(t.Language)
	}
	for era := date.Meiji; era <= date.Reiwa; era++ {
		t.eraRules[era] = t.eraRule(era)
	}
	return errors.Join(
		add(s, t, t.countCharactersTool(), t.countCharacters),
		add(s, t, t.daysBetweenTool(), t.daysBetween),
		add(s, t, t.addDaysTool(), t.addDays),
		add(s, t, t.calculateAgeTool(), t.calculateAge),
		add(s, t, t.convertEraTool(), t.convertEra),
		add(s, t, t.consumptionTaxTool(), t.consumptionTax),
		add(s, t, t.convertUnitsTool(), t.convertUnits),
	)
}

func add[In, Out any](s *madoguchi.Server, t *toolset, tool madoguchi.Tool, calculate func(In) (*Out, error)) (err error) {
	tool.Category, tool.Log, tool.Inline = "japan", madoguchi.LogNothing, true
	if tool.Fields, err = fieldsOf[In](t.Language); err != nil {
		return err
	}
	field.TakeMoney(tool.Fields, "amount", "rate")
	for i := range tool.Fields {
		if tool.Fields[i].Name == "calendar" {
			tool.Fields[i].Enum = t.Calendars.Names()
			tool.Fields[i].Description += t.describeOwnCalendars()
		}
		if tool.Fields[i].Enum != nil {
			tool.Fields[i].Labels = t.labels
		}
	}
	if t.Language == madoguchi.Japanese {
		if tool.Output, err = fieldsOf[Out](t.Language); err != nil {
			return err
		}
	}
	return madoguchi.AddTool(s, tool, func(_ context.Context, in In) (*Out, error) { return calculate(in) })
}

// describeOwnCalendars says when each of the owner's calendars is closed, since
// a name alone does not tell a model which to choose.
func (t *toolset) describeOwnCalendars() (text string) {
	builtIn := calendar.BuiltIn(calendar.Holidays{})
	for _, name := range t.Calendars.Names() {
		if builtIn[name] == nil {
			text += t.Language.Sprintf(" %s, the owner's own: %s.", "%s は運営者のカレンダーで、休みは%s。", name, t.Calendars[name].ClosedDays())
		}
	}
	return text
}

// fieldsOf derives fields, and reads one more tag for a Japanese server:
// ja:"title: description".
func fieldsOf[T any](language madoguchi.Language) ([]madoguchi.Field, error) {
	fields, err := madoguchi.FieldsOf[T]()
	if language == madoguchi.Japanese {
		translate(&madoguchi.Field{Fields: fields}, reflect.TypeFor[T]())
	}
	return fields, err
}

func translate(f *madoguchi.Field, t reflect.Type) {
	if f.Items != nil {
		f, t = f.Items, t.Elem()
	}
	if f.Fields == nil {
		return
	}
	next := 0
	for _, member := range reflect.VisibleFields(t) {
		if !member.Anonymous {
			inner := &f.Fields[next]
			inner.Title, inner.Description, _ = strings.Cut(member.Tag.Get("ja"), ": ")
			translate(inner, member.Type)
			next++
		}
	}
}

// invalid blames an engine's error on one argument.
func (t *toolset) invalid(argument string, err error) error {
	message := bilingual.Of(err).In(t.Language)
	return &madoguchi.Error{
		Code:     madoguchi.Invalid,
		Message:  argument + ": " + message,
		Problems: []madoguchi.Problem{{Field: argument, Message: message}},
	}
}

func (t *toolset) today() date.Date { return date.Today(t.Now()) }

// date reads a date argument.
func (t *toolset) date(argument, text string) (date.Date, error) {
	d, err := date.ParseOn(text, t.today())
	if err != nil {
		return 0, t.invalid(argument, err)
	}
	return d, nil
}

// dateOrToday reads an optional date argument.
func (t *toolset) dateOrToday(argument, text string) (date.Date, error) {
	if strings.TrimSpace(text) == "" {
		return t.today(), nil
	}
	return t.date(argument, text)
}

func japaneseWeekday(d date.Date) string { return date.WeekdayKanji(d.Weekday()) + "曜日" }
