package madoguchi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// problem records what is wrong with the present value, and returns false: the
// value is absent.
func (d *decoder) problem(english, japanese string, args ...any) bool {
	d.problems = append(d.problems, Problem{Message: d.language.Sprintf(english, japanese, args...)})
	return false
}

// place puts the problems from first on inside a step, ".name" or "[2]". It is
// done on the way out, so that right arguments pay nothing for their places.
func (d *decoder) place(first int, step string) {
	for i := first; i < len(d.problems); i++ {
		d.problems[i].Field = step + d.problems[i].Field
	}
}

func elementStep(index int) string { return "[" + strconv.Itoa(index) + "]" }

func (d *decoder) mismatch(f *Field) bool {
	return d.problem("must be %s", "%sで指定してください", f.expectation(d.language))
}

func (d *decoder) unknownMember(fields []Field, name string) {
	d.raw()
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].Name
	}
	defer d.place(len(d.problems), "."+cmp.Or(wire.Clip(name, maxNameLength), `""`))
	if len(names) == 0 {
		d.problem("is not known; no arguments are taken", "この項目はありません（引数は不要です）")
		return
	}
	d.problem("is not known; the names are %s", "この項目はありません（使える項目: %s）", strings.Join(names, ", "))
}

// expectation says what a right value looks like.
func (f *Field) expectation(l Language) string {
	switch f.Type {
	case String:
		if f.Enum != nil {
			return fmt.Sprintf(l.Pick(`one of "%s"`, "「%s」のいずれか"), strings.Join(f.Enum, l.Pick(`", "`, "」「")))
		}
		return bounded(l, l.Pick("a string", "文字列"), length(f.MinLength), length(f.MaxLength), l.Pick(" characters", "文字"))
	case Integer:
		return bounded(l, l.Pick("an integer", "整数"), limit(f.Min), limit(f.Max), "")
	case Number:
		return bounded(l, l.Pick("a number", "数値"), limit(f.Min), limit(f.Max), "")
	case Boolean:
		return l.Pick("true or false", "trueかfalse")
	case Array:
		return bounded(l, l.Pick("an array", "配列"), length(f.MinLength), length(f.MaxLength), l.Pick(" elements", "件"))
	case Object:
		return l.Pick("an object", "オブジェクト")
	default:
		return l.Pick("a JSON value", "JSONの値")
	}
}

func bounded(l Language, noun, least, most, unit string) string {
	switch {
	case least != "" && most != "":
		return l.Pick(noun+" of "+least+" to "+most+unit, least+"〜"+most+unit+"の"+noun)
	case least != "":
		return l.Pick(noun+" of "+least+" or more"+unit, least+unit+"以上の"+noun)
	case most != "":
		return l.Pick(noun+" of at most "+most+unit, most+unit+"以下の"+noun)
	}
	return noun
}

func length(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func limit(bound *float64) string {
	if bound == nil {
		return ""
	}
	return strconv.FormatFloat(*bound, 'f', -1, 64)
}

// checkMembers runs each Field.Check on args and what they hold.
func (d *decoder) checkMembers(ctx context.Context, args Args) error {
	for f, value := range args.present() {
		if first := len(d.problems); first < maxProblems && f.hasCheck() {
			if err := d.check(ctx, f, value); err != nil {
				return err
			}
			d.place(first, "."+f.Name)
		}
	}
	return nil
}

func (d *decoder) check(ctx context.Context, f *Field, value packed) error {
	switch f.Type {
	case Object:
		return d.checkMembers(ctx, Args{fields: f.Fields, values: value})
	case Array:
		for i, element := range value.parts() {
			if first := len(d.problems); first < maxProblems {
				if err := d.check(ctx, f.Items, element); err != nil {
					return err
				}
				d.place(first, elementStep(i))
			}
		}
		return nil
	}
	err := f.Check(ctx, string(value))
	if e, ok := errors.AsType[*Error](err); ok && e.Code != Invalid && e.Code != NotFound {
		return err
	} else if err != nil {
		d.problem("%s", "%s", err.Error())
	}
	return nil
}

func (f *Field) hasCheck() bool {
	for i := range f.Fields {
		if f.Type == Object && f.Fields[i].hasCheck() {
			return true
		}
	}
	return f.Check != nil || f.Type == Array && f.Items.hasCheck()
}

func invalidArguments(l Language, problems []Problem) *Error {
	var message strings.Builder
	message.WriteString(l.Pick("Invalid arguments. Correct these and call again:", "入力に誤りがあります。次の点を直してもう一度お試しください:"))
	for i := range problems {
		p := &problems[i]
		p.Field = cmp.Or(strings.TrimPrefix(p.Field, "."), "arguments")
		fmt.Fprintf(&message, "\n- %s: %s", p.Field, p.Message)
	}
	return &Error{Code: Invalid, Message: message.String(), Problems: problems}
}
