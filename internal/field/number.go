package field

import (
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

func integerType() Type {
	return numberType("integer", "", madoguchi.Integer, (*Field).cleanInteger)
}

func decimalType() Type {
	return numberType("decimal", "number", madoguchi.Number, (*Field).cleanDecimal)
}

func booleanType() Type {
	return Type{Name: "boolean", JSON: madoguchi.Boolean, declare: func(*Field, *madoguchi.Field) string { return "" }}
}

func numberType(name, alias string, json madoguchi.Type, clean func(*Field, string) (string, error)) Type {
	return Type{
		Name: name, Alias: alias, JSON: json, Keys: []string{"min", "max", "unit"},
		check: func(spec *Spec) (string, error) {
			if spec.Min != nil && spec.Max != nil && *spec.Min > *spec.Max {
				return "max", bilingual.Error("max is less than min", "max が min より小さくなっています")
			}
			return "", nil
		},
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.Min, arg.Max = f.Min, f.Max
			arg.Normalize = f.normalizer(func(text string) (string, error) { return clean(f, text) })
			if f.Unit == "" {
				return ""
			}
			return "In " + f.Unit + "."
		},
		// A spreadsheet shows a longer number rounded.
		cell: func(value string) (string, bool) { return value, len(value) <= 11 },
	}
}

func (f *Field) cleanInteger(text string) (string, error) {
	_, fraction, _ := strings.Cut(f.withoutUnit(text), ".")
	if len(fraction) == len("000") && strings.TrimFunc(fraction, isDigit) == "" {
		return "", bilingual.Error("Please write a whole number without a dot, which may mean thousands or decimals.",
			"ピリオドは桁区切りとも小数点とも読めるため、付けずに整数で入力してください。")
	}
	return f.cleanDecimal(text)
}

// cleanDecimal leaves what it cannot read for the core to judge.
func (f *Field) cleanDecimal(text string) (string, error) {
	text = f.withoutUnit(text)
	isMoney, countsYen := strings.ContainsAny(text, `円¥\`), f.Unit == "円" || strings.EqualFold(f.Unit, "yen")
	if number, ok := quantity.Number(text); ok && (countsYen || !isMoney) {
		return number, nil
	}
	return text, nil
}

// withoutUnit drops the field's own unit and no other, since 12 miles are not 12 km.
func (f *Field) withoutUnit(text string) string {
	return strings.TrimSpace(strings.TrimSuffix(strings.ToLower(oneLine(text)), strings.ToLower(oneLine(f.Unit))))
}

// textOf spells one of the core's scalar values. A number has no exponent.
func textOf(argument any) string {
	switch value := argument.(type) {
	case int64:
		return strconv.FormatInt(value, 10)
	case bool:
		return strconv.FormatBool(value)
	case madoguchi.Decimal:
		if !strings.ContainsAny(string(value), "eE") {
			return string(value)
		}
		digits, _ := value.Rat().FloatPrec()
		return value.Rat().FloatString(digits)
	}
	text, _ := argument.(string)
	return text
}
