package catalog

import (
	"math"
	"strconv"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
)

// A headline is one part of "12 prices changed, 1 item gone, 1 price ×10".
type headline struct {
	Count      int
	Text, Tone string
}

// amount groups the digits of a price that is a number.
func amount(text string) string {
	if number, ok := quantity.Number(text); ok {
		return decimal.GroupDigits(number)
	}
	return text
}

// factor says how far a price moved: +5%, or if that is suspect, ×10 or ÷10.
func factor(c Change) string {
	tenths := func(n float64) string { return strconv.FormatFloat(math.Round(n*10)/10, 'f', -1, 64) }
	switch {
	case c.Factor <= 0:
		return ""
	case c.Suspect && c.Factor > 1:
		return "×" + tenths(c.Factor)
	case c.Suspect:
		return "÷" + tenths(1/c.Factor)
	case c.Factor > 1:
		return "+" + tenths((c.Factor-1)*100) + "%"
	}
	return "−" + tenths((1-c.Factor)*100) + "%"
}

func headlines(d Diff, language madoguchi.Language) []headline {
	var lines []headline
	add := func(n int, tone, noun, en, ja string) {
		if n > 1 {
			noun += "s"
		}
		if n > 0 {
			lines = append(lines, headline{n, language.Pick(noun+" "+en, ja), tone})
		}
	}
	add(len(d.Prices), "", "price", "changed", "価格の変更")
	add(len(d.Added), "good", "item", "added", "品目の追加")
	add(len(d.Gone), "warn", "item", "gone", "なくなる品目")
	add(len(d.Others), "plain", "other detail", "changed", "その他の変更")

	var tenfold, tenth, far, lost int
	for _, change := range d.Prices {
		switch moved := factor(change); {
		case !change.Suspect:
		case moved == "×10":
			tenfold++
		case moved == "÷10":
			tenth++
		case moved == "":
			lost++
		default:
			far++
		}
	}
	add(tenfold, "bad", "price", "×10", "価格が 10 倍")
	add(tenth, "bad", "price", "÷10", "価格が 10 分の 1")
	add(far, "bad", "price", "far from before", "価格が大きく変動")
	add(lost, "bad", "price", "now zero or missing", "価格が 0 や空欄")
	return lines
}
