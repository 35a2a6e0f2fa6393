// Package unit converts between metric, imperial and Japanese units in exact
// fractions. Its errors are worded for callers; see bilingual.Of.
package unit

import (
	"math/big"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
)

// Kind is what a unit measures.
type Kind int

// The kinds.
const (
	Length Kind = iota
	Area
	Volume
	Mass
	Temperature
	Speed
)

// Text names the kind.
func (k Kind) Text() bilingual.Text {
	return [...]bilingual.Text{
		Length: {EN: "length", JA: "長さ"}, Area: {EN: "area", JA: "面積"}, Volume: {EN: "volume", JA: "体積"},
		Mass: {EN: "mass", JA: "質量"}, Temperature: {EN: "temperature", JA: "温度"}, Speed: {EN: "speed", JA: "速さ"},
	}[k]
}

func (k Kind) base() string {
	return [...]string{Length: "m", Area: "m²", Volume: "L", Mass: "g", Temperature: "K", Speed: "m/s"}[k]
}

// Unit is one unit of measure.
type Unit struct {
	Name string
	Kind Kind
	size *big.Rat // in base units
}

// Pair finds two units of one kind, by symbol or by English or Japanese name.
func (x Index) Pair(fromName, toName string) (from, to Unit, err error) {
	froms, tos := x.lookup(fromName), x.lookup(toName)
	switch {
	case froms == nil:
		return Unit{}, Unit{}, errUnknown(bilingual.Text{EN: "from", JA: "変換元"}, tos)
	case tos == nil:
		return Unit{}, Unit{}, errUnknown(bilingual.Text{EN: "to", JA: "変換先"}, froms)
	}
	for _, f := range froms {
		for _, t := range tos {
			switch {
			case f.Kind != t.Kind:
			case from.size == nil:
				from, to = f, t
			case new(big.Rat).Quo(f.size, t.size).Cmp(new(big.Rat).Quo(from.size, to.size)) != 0:
				return Unit{}, Unit{}, bilingual.Error("This is ambiguous: it could be %s (%s to %s) or %s (%s to %s). Name the units in one of those ways.",
					"%s（%s→%s）か%s（%s→%s）か決められません。どちらかの書き方で単位を指定してください。",
					from.Kind.Text(), from.Name, to.Name, f.Kind.Text(), f.Name, t.Name)
			}
		}
	}
	if from.size != nil {
		return from, to, nil
	}
	from, to = froms[0], tos[0]
	return Unit{}, Unit{}, bilingual.Error("%s measures %s and %s measures %s, so they cannot be converted. Choose two units of one kind.",
		"%sは%s、%sは%sの単位なので換算できません。同じ種類の単位を選んでください。", from.Name, from.Kind.Text(), to.Name, to.Kind.Text())
}

// errUnknown lists the units that would suit the other side of the conversion.
func errUnknown(side bilingual.Text, others []Unit) error {
	var names []string
	for _, u := range find(func(d *definition) bool { return others == nil || d.kind == others[0].Kind }) {
		names = append(names, u.Name)
	}
	return bilingual.Error("The unit to convert %s is unknown or ambiguous. Use one of: %s; or a length's square, cube or speed, like km², ft³ or m/min.",
		"%sの単位が不明か、あいまいです。次の単位が使えます: %s。km²、ft³、m/min のような形も使えます。", side, strings.Join(names, ", "))
}

// Convert returns a value of one unit in another of its kind.
func Convert(value *big.Rat, from, to Unit) (*big.Rat, error) {
	r := new(big.Rat)
	if from.Kind != Temperature {
		return r.Quo(r.Mul(value, from.size), to.size), nil
	}
	if r.Sub(value, from.absoluteZero()).Sign() < 0 {
		return nil, bilingual.Error("That is below absolute zero (-273.15 °C), so there is no such temperature.", "絶対零度（-273.15 °C）より低い温度はありません。")
	}
	return r.Add(r.Quo(r.Mul(r, from.size), to.size), to.absoluteZero()), nil
}

func (u Unit) absoluteZero() *big.Rat {
	switch u.Name {
	case "°C":
		return big.NewRat(-27315, 100)
	case "°F":
		return big.NewRat(-45967, 100)
	}
	return new(big.Rat)
}

// Definition states the unit exactly, such as "1 坪 = 400/121 m²". It is empty
// for a base unit.
func (u Unit) Definition() string {
	switch u.Name {
	case u.Kind.base():
		return ""
	case "°C":
		return "°C = K − 273.15"
	case "°F":
		return "°F = K × 9/5 − 459.67"
	}
	const longest = 30
	size, exact := decimal.Round(u.size, longest)
	if !exact {
		size = u.size.RatString()
	}
	return "1 " + u.Name + " = " + size + " " + u.Kind.base()
}

// Caution says what else the unit's name can mean. It is empty for most units.
func (u Unit) Caution() bilingual.Text {
	switch u.Name {
	case "畳":
		return bilingual.Text{
			EN: "Mats differ in size. 1.62 m² is the least that a property advert may call one 畳, so round mats down in an advert. For real mats use 京間, 中京間, 江戸間 or 団地間.",
			JA: "畳の大きさは地域で異なります。1.62 m² は不動産広告で1畳と表示できる下限なので、広告では畳数を切り捨ててください。実際の畳には 京間、中京間、江戸間、団地間 を指定できます。",
		}
	case "斤":
		return bilingual.Text{EN: "A 斤 of bread is another unit, of at least 340 g.", JA: "食パンの1斤（340 g 以上）は別の単位です。"}
	case "US fl oz", "US pt", "US qt", "US gal":
		return bilingual.Text{EN: "This is the US liquid measure. The imperial ones are UK gal, UK qt, UK pt and UK fl oz.", JA: "米国の液量単位です。英国の単位は UK gal、UK qt、UK pt、UK fl oz と指定してください。"}
	case "US tsp", "US tbsp":
		return bilingual.Text{EN: "This is the US measure. The Japanese ones are 小さじ (5 mL) and 大さじ (15 mL).", JA: "米国の単位です。日本の計量は 小さじ（5 mL）、大さじ（15 mL）と指定してください。"}
	case "t":
		return bilingual.Text{EN: "This is the metric ton. The others are US ton and UK ton.", JA: "メートル法のトンです。米トン、英トンも指定できます。"}
	}
	return bilingual.Text{}
}
