package unit

import (
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
)

// An Index finds units by their names and aliases. It is read-only.
type Index map[string][]Unit

// NewIndex returns the index of all units.
func NewIndex() Index {
	x := Index{}
	for i := range definitions {
		d := &definitions[i]
		u := d.unit()
		for _, name := range append(strings.Fields(d.aliases), d.name) {
			if !slices.Contains(x[name], u) {
				x[name] = append(x[name], u)
			}
		}
	}
	return x
}

// lookup returns every unit that a name can mean, at most one of each kind.
func (x Index) lookup(name string) []Unit {
	const longestName = 100
	if len(name) > longestName {
		return nil
	}
	name = fold(name)
	if units := x[name]; units != nil {
		return units
	}
	if name == "Mm" || name == "Mg" { // mega, not milli
		return nil
	}
	name = respell(strings.ToLower(name))
	if units := named(name); units != nil {
		return units
	}
	for _, country := range [...]string{"us", "uk"} { // gal (US)
		if measure, ok := strings.CutSuffix(name, country); ok {
			return named(country + measure)
		}
	}
	if units := x[text.Hiragana(name)]; units != nil {
		return units
	}
	return derived(name)
}

// fold opens ㎡ and ℃, and drops what only separates words.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case ' ', '_', '-', '.', '^', '(', ')', '・', '\u030A': // the last is what remains of ˚
			return -1
		case '∕', '⁄':
			return '/'
		case 'ō':
			return 'o'
		case 'ū':
			return 'u'
		}
		return r
	}, norm.NFKC.String(name))
}

// respell brings a lower-case name to the spelling of the table.
func respell(name string) string {
	for _, pair := range [...][2]string{
		{"metre", "meter"}, {"litre", "liter"}, {"imperial", "uk"}, {"imp", "uk"},
		{"degrees", ""}, {"degree", ""}, {"deg", ""}, {"°", ""}, {"per", "/"},
	} {
		name = strings.Replace(name, pair[0], pair[1], 1)
	}
	for _, mat := range [...]string{"畳", "帖", "tatami"} { // 京間畳, 畳(京間)
		if size := strings.Replace(name, mat, "", 1); strings.HasSuffix(size, "間") && size != "間" || strings.HasSuffix(size, "ma") {
			name = size
		}
	}
	return name
}

// named ignores case and a plural s.
func named(name string) []Unit {
	singular := name
	if len(name) > len("kms") {
		singular = strings.TrimSuffix(name, "s")
	}
	return find(func(d *definition) bool {
		return strings.EqualFold(d.name, singular) || hasWord(d.aliases, name) || hasWord(d.aliases, singular)
	})
}

func find(matches func(*definition) bool) (units []Unit) {
	for i := range definitions {
		if d := &definitions[i]; matches(d) {
			units = append(units, d.unit())
		}
	}
	return units
}

func (d *definition) unit() Unit { return Unit{d.name, d.kind, big.NewRat(d.num, d.den)} }

func hasWord(words, word string) bool {
	if word == "" || !strings.Contains(words, word) {
		return false
	}
	for w := range strings.SplitSeq(words, " ") {
		if w == word {
			return true
		}
	}
	return false
}

// derived reads the square, the cube or a speed of any length.
func derived(name string) []Unit {
	for _, form := range [...]struct {
		kind               Kind
		symbol             string
		power              int
		num, den           int64
		prefixes, suffixes string
	}{
		{Area, "²", 2, 1, 1, "square sq 平方", "2"},
		{Volume, "³", 3, 1000, 1, "cubic cu 立方", "3"},
		{Speed, "/h", 1, 1, 3600, "時速 毎時", "/h /hr /hour /時 毎時"},
		{Speed, "/min", 1, 1, 60, "分速 毎分", "/min /minute /分 毎分"},
		{Speed, "/s", 1, 1, 1, "秒速 毎秒", "/s /sec /second /秒 毎秒"},
	} {
		length, ok := lengthWithin(name, form.prefixes, form.suffixes)
		if !ok {
			continue
		}
		size := big.NewRat(form.num, form.den)
		for range form.power {
			size.Mul(size, length.size)
		}
		return []Unit{{length.Name + form.symbol, form.kind, size}}
	}
	return nil
}

func lengthWithin(name, prefixes, suffixes string) (Unit, bool) {
	stem := name
	for prefix := range strings.SplitSeq(prefixes, " ") {
		if stem == name {
			stem = strings.TrimPrefix(name, prefix)
		}
	}
	for suffix := range strings.SplitSeq(suffixes, " ") {
		if stem == name {
			stem = strings.TrimSuffix(name, suffix)
		}
	}
	if stem == name {
		return Unit{}, false
	}
	units := named(stem)
	if len(units) == 0 || units[0].Kind != Length {
		return Unit{}, false
	}
	return units[0], true
}
