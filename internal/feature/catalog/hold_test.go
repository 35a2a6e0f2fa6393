package catalog

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

// change returns why a file may not replace another that is old, or "".
func (p process) change(t *testing.T, before, after string) string {
	b := builder{Catalog: p.Catalog, good: []byte(before), job: job{Name: "prices.csv", Suspicion: maybeHalfSaved}}
	newest, err := p.parse("prices.csv", []byte(after), nil)
	if err != nil {
		return err.Error()
	}
	if h := b.holdBack([]byte(after), newest); h != nil {
		return h.Error()
	}
	return ""
}

func TestNoCutWithinTheLastRowIsServed(t *testing.T) {
	p := newShop(t, "").start("name: 品名, show: [価格]", Options{})
	const head, last = "品名,価格\r\nりんごの詰め合わせ,100\r\n", "メロン,22500"
	toShiftJIS, toUTF16 := japanese.ShiftJIS.NewEncoder(), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, encode := range map[string]func(string) (string, error){
		"UTF-8": func(text string) (string, error) { return text, nil }, "Shift_JIS": toShiftJIS.String, "UTF-16": toUTF16.String,
	} {
		start, _ := encode(head + "ぶどう,900\r\n")
		whole, _ := encode(head + "ぶどう,900\r\n" + last)
		if why := p.change(t, head+last+"\r\n", whole); why != "" {
			t.Errorf("%s: the whole file: %s", name, why)
		}
		for end := len(start) + 1; end < len(whole); end++ {
			zeroed := whole[:end] + strings.Repeat("\x00", len(whole)-end)
			for _, cut := range []string{whole[:end], zeroed} {
				if cut != whole && p.change(t, head+last+"\r\n", cut) == "" {
					t.Errorf("%s: %q is served", name, cut)
				}
			}
		}
	}
}

func TestOrdinaryEditsAreNotHeldBack(t *testing.T) {
	p := newShop(t, "").start("name: n, show: [price]", Options{})
	const before = "n,price,cost\nApple,100,1\nMelon,22500,2\nMelon,22500,25"
	for name, after := range map[string]string{
		"a new price":               "n,price,cost\nApple,100,1\nMelon,300,2",
		"the last row deleted":      "n,price,cost\nApple,100,1\nMelon,22500,2",
		"the last column removed":   "n,price\nApple,100\nMelon,22500",
		"a cut row with a line end": "n,price,cost\nApple,100,1\nMelon,22,\n",
		"one price blank":           "n,price,cost\nApple,,1\nMelon,22500,2\n",
	} {
		if why := p.change(t, before, after); why != "" {
			t.Errorf("%s: %s", name, why)
		}
	}
}

func FuzzDecodeContent(f *testing.F) {
	f.Add([]byte(`["a","b"]` + "\n" + `["1","2"]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		content, _ := decodeContent(append([]byte(rowsMark), data...))
		for _, row := range content.Rows {
			if len(row) != len(content.Columns) {
				t.Errorf("%q under %q", row, content.Columns)
			}
		}
	})
}
