package text

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func TestUnicodeGraphemeCases(t *testing.T) {
	file, err := os.ReadFile(testenv.Shared(t, "japan/GraphemeBreakTest.txt"))
	if err != nil {
		t.Fatal(err)
	}
	cases := 0
	for line := range strings.Lines(string(file)) {
		line, _, _ = strings.Cut(line, "#")
		if line == "" {
			continue
		}
		cases++
		// Counting every prefix pins each boundary, not just their number.
		s, want := "", 0
		for field := range strings.FieldsSeq(line) {
			if field == "÷" {
				want++
			} else if r, err := strconv.ParseInt(field, 16, 32); err == nil {
				if s += string(rune(r)); Count(s).Graphemes != want {
					t.Errorf("%s: %+q has %d graphemes, want %d", line, s, Count(s).Graphemes, want)
				}
			}
		}
	}
	if cases != 766 {
		t.Errorf("read %d cases, want 766", cases)
	}
}

func TestPlainCharactersCountAsAnyOther(t *testing.T) {
	for r := range rune(0x10000) {
		if !isPlain(r) {
			continue
		}
		s := strings.Repeat(string(r), 3)
		var slow counter
		for clusters := graphemes.FromString(s); clusters.Next(); {
			slow.addCluster(clusters.Value())
		}
		if slow.endLine(); Count(s) != slow.Counts {
			t.Errorf("%U: %+v, want %+v", r, Count(s), slow.Counts)
		}
	}
}

func TestUnitsOfText(t *testing.T) {
	for s, want := range map[string][3]int{
		"ｶﾞ": {1, 2, 2}, "か\u3099": {1, 2, 2}, "葛\U000E0100": {1, 2, 3}, "𠮷": {1, 1, 2},
		"👨\u200d👩\u200d👧\u200d👦": {1, 7, 11}, "🇯🇵": {1, 2, 4}, "\r\n": {1, 2, 2}, "\uFA19": {1, 1, 1}, "": {},
	} {
		if c := Count(s); [3]int{c.Graphemes, c.CodePoints, c.UTF16Units} != want {
			t.Errorf("%+q: %+v, want %v", s, c, want)
		}
	}
}

func TestWidthsAndSpaces(t *testing.T) {
	c := Count("ｶﾞa é¥\r\n①○α×\u3000🇯🇵1\uFE0F\u20E3\n")
	if c.HalfWidth != 5 || c.FullWidth != 7 || c.LineBreaks != 2 || c.Spaces != 4 || c.Lines != 2 {
		t.Errorf("got %+v", c)
	}
}

func TestManuscriptPagesGoByLayout(t *testing.T) {
	for s, want := range map[string][2]int{
		strings.Repeat("あ\n", 21): {2, 1}, strings.Repeat("あ", 400) + "\n": {1, 1}, strings.Repeat("あ", 401): {2, 2}, "": {},
	} {
		if c := Count(s); [2]int{c.ManuscriptPages(), c.ManuscriptPagesByCount()} != want {
			t.Errorf("%+v, want pages %v", c, want)
		}
	}
}

func TestShiftJIS(t *testing.T) {
	for s, want := range map[string]int{"ｶﾞ": 2, "①○α×": 8, "髙﨑㈱㍻\uFF5E\uFF0D": 12, strings.Repeat("aあ", 5000): 15000} {
		if got := ShiftJIS(s); got.Bytes != want || got.Missing != 0 {
			t.Errorf("%.20q: %+v, want %d bytes", s, got, want)
		}
	}
	const missing = "\u301C\u2212\u2014\u00A5‖¢é㋿𠮷"
	if got := ShiftJIS(missing + "あ" + missing); string(got.Listed) != missing || got.Missing != 18 {
		t.Errorf("got %+v", got)
	}
}
