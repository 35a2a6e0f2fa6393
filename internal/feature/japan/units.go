package japan

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/unit"
)

func (t *toolset) convertUnitsTool() madoguchi.Tool {
	return madoguchi.Tool{
		Name:  "convert_units",
		Title: t.Language.Pick("Convert units", "単位の換算"),
		Description: t.Language.Pick(
			"Converts length, area, volume, mass, temperature and speed exactly, among metric, imperial and Japanese units (坪, 畳, 京間, 江戸間, 尺, 合, 升, 匁 and more).",
			"長さ、面積、体積、質量、温度、速さを、メートル法、ヤード・ポンド法、尺貫法（坪、畳、京間、江戸間、尺、合、升、匁など）の間で正確に換算します。"),
	}
}

type unitsInput struct {
	Value  madoguchi.Decimal `json:"value" title:"Value" ja:"数値"`
	From   string            `json:"from" title:"From" jsonschema:"A symbol, or an English or Japanese name, like m2, square feet or 坪." ja:"変換元の単位: 記号、日本語名、英語名のどれでもよい（m2、平米、坪など）。"`
	To     string            `json:"to" title:"To" ja:"変換先の単位"`
	Digits int               `json:"significant_digits" default:"12" min:"1" max:"50" title:"Significant digits" ja:"有効数字の桁数"`
}

type unitsResult struct {
	Value    madoguchi.Decimal `json:"value" ja:"換算した値"`
	Unit     string            `json:"unit" ja:"単位"`
	Digits   int               `json:"significant_digits" ja:"有効数字の桁数"`
	Exact    bool              `json:"exact" jsonschema:"Whether rounding lost nothing." ja:"丸め誤差がないかどうか"`
	Fraction string            `json:"fraction" jsonschema:"The value before rounding." ja:"丸める前の値（分数）"`
	Rule     string            `json:"rule" ja:"計算方法"`
	Notes    []string          `json:"notes,omitempty" ja:"注意"`
}

func (t *toolset) convertUnits(in unitsInput) (*unitsResult, error) {
	value, err := decimal.Parse(string(in.Value))
	if err != nil {
		return nil, t.invalid("value", err)
	}
	from, to, err := t.units().Pair(in.From, in.To)
	if err != nil {
		return nil, madoguchi.Errorf(madoguchi.Invalid, "%s", bilingual.Of(err).In(t.Language))
	}
	if value, err = unit.Convert(value, from, to); err != nil {
		return nil, t.invalid("value", err)
	}
	text, exact := decimal.Round(value, in.Digits)
	rounding := t.Language.Sprintf("rounded half up to %d significant digits.", "有効数字%d桁に四捨五入。", in.Digits)
	return &unitsResult{
		Value:    madoguchi.Decimal(text),
		Unit:     to.Name,
		Digits:   in.Digits,
		Exact:    exact,
		Fraction: value.RatString(),
		Rule:     strings.Join(distinct(from.Name+" → "+to.Name, from.Definition(), to.Definition(), rounding), t.Language.Pick("; ", "、")),
		Notes:    distinct(from.Caution().In(t.Language), to.Caution().In(t.Language)),
	}, nil
}

// distinct drops empty sentences, and one that repeats the one before.
func distinct(sentences ...string) []string {
	return slices.Compact(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }))
}
