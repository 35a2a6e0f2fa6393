package madoguchi

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// fromText decodes a JSON string. Models and forms quote values of every type,
// so any type is accepted as text; a number is never accepted for a string,
// since its leading zeros are already lost.
func (d *decoder) fromText(f *Field, text []byte) bool {
	if f.takesBlankAsAbsent() && len(bytes.TrimSpace(text)) == 0 {
		return false // a form's empty box, or a model's way to leave something out
	}
	if f.Type == String && f.MaxLength > 0 && len(text) > f.MaxLength && utf8.RuneCount(text) > f.MaxLength {
		return d.mismatch(f)
	}
	if f.Normalize != nil {
		normal, err := f.Normalize(string(text))
		if err != nil {
			return d.problem("%s", "%s", err.Error())
		}
		text = []byte(normal)
	}
	switch f.Type {
	case String:
		return d.text(f, text)
	case Integer, Number:
		if number, ok := parseDecimal(string(text)); ok {
			return d.number(f, []byte(number))
		}
	case Boolean:
		if word := foldChoice(string(text)); word == "true" || word == "false" {
			return d.keep([]byte(word))
		}
	case Array, Object:
		return d.quoted(f, text)
	case Any:
		return d.keep(wire.AppendString(nil, string(text)))
	}
	return d.mismatch(f)
}

// takesBlankAsAbsent is false for a string with no rules, which may well be
// empty, and for a required one, whose own rules then say what is wrong.
func (f *Field) takesBlankAsAbsent() bool {
	hasRules := f.Enum != nil || f.Normalize != nil || f.Check != nil || f.MinLength > 0
	return f.Type != String || f.Optional && hasRules
}

func (d *decoder) text(f *Field, text []byte) bool {
	if f.MinLength > 0 && len(text) < f.MinLength*utf8.UTFMax && utf8.RuneCount(text) < f.MinLength {
		return d.mismatch(f)
	}
	if f.Enum == nil || slices.Contains(f.Enum, string(text)) {
		return d.keep(text)
	}
	folded := foldChoice(string(text))
	fits := slices.DeleteFunc(slices.Clone(f.Enum), func(choice string) bool { return foldChoice(choice) != folded })
	if len(fits) != 1 {
		return d.mismatch(f)
	}
	return d.keep([]byte(fits[0]))
}

// foldChoice keeps inner spaces, which may be all that tells two choices apart.
func foldChoice(text string) string { return strings.ToLower(fold.Width(text)) }

// number takes a JSON number.
func (d *decoder) number(f *Field, text []byte) bool {
	plain, err := strconv.Atoi(string(text))
	whole, size := int64(plain), float64(plain)
	if err != nil {
		if !Decimal(text).withinBounds() {
			return d.problem("has too many digits", "桁数が多すぎます")
		}
		size, _ = strconv.ParseFloat(string(text), 64) // out of range gives an infinity, which compares rightly
	}
	switch {
	case f.Min != nil && size < *f.Min, f.Max != nil && size > *f.Max:
		return d.mismatch(f)
	case f.Type == Number:
		return d.keep(text)
	case err != nil: // such as 5.0 and 1e3
		exact := Decimal(text).Rat()
		if !exact.IsInt() {
			return d.mismatch(f)
		} else if !exact.Num().IsInt64() {
			return d.problem("is too large for a 64-bit integer", "64ビット整数の範囲を超えています")
		}
		whole = exact.Num().Int64()
	}
	d.out = packInteger(d.out, whole)
	return true
}
