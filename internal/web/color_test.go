package web

import (
	"encoding/hex"
	"regexp"
	"testing"
)

// Each pair of text and background that site.css makes with an accent colour.
func TestAnyColorCanBeRead(t *testing.T) {
	token := regexp.MustCompile(`--([a-z-]+): #([0-9a-f]{6}|fff);`)
	themes := func(stylesheet string) [2]map[string]Color {
		found := [2]map[string]Color{{}, {}}
		for _, match := range token.FindAllStringSubmatch(stylesheet, -1) {
			theme := found[0]
			if theme[match[1]] != nil {
				theme = found[1]
			}
			theme[match[1]], _ = hex.DecodeString((match[2] + match[2])[:6])
		}
		return found
	}
	own := themes(Stylesheet())
	for n := range 6 * 6 * 6 {
		color := Color{uint8(n / 36 * 51), uint8(n / 6 % 6 * 51), uint8(n % 6 * 51)}
		for i, made := range themes(color.Stylesheet()) {
			soft := made["accent-soft"]
			pairs := [][2]Color{{own[i]["muted"], soft}, {own[i]["text"], soft}}
			for _, background := range []Color{own[i]["page"], own[i]["surface"], own[i]["sunken"], soft, made["on-accent"]} {
				pairs = append(pairs, [2]Color{made["accent"], background}, [2]Color{made["accent-strong"], background})
			}
			for _, pair := range pairs {
				if ratio := pair[0].contrast(pair[1]); ratio < 4.5 {
					t.Errorf("from #%x, #%x on #%x has a contrast of %.2f", color, pair[0], pair[1], ratio)
				}
			}
		}
	}
}
