// Package spell knows the ways in which one word can be written: width, case,
// kana, variant kanji, romaji, and the sound of Latin words in katakana. It
// needs no dictionary.
package spell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Kind is the script of a character.
type Kind uint8

// The scripts. Letter stands for every alphabet.
const (
	Letter Kind = iota
	Digit
	Hiragana
	Katakana
	Kanji
)

// Japanese reports whether k is kana or kanji.
func (k Kind) Japanese() bool { return k >= Hiragana }

// Kana reports whether k is hiragana or katakana.
func (k Kind) Kana() bool { return k == Hiragana || k == Katakana }

// Gap is what separates a character from the one before.
type Gap uint8

// The gaps, from the narrowest to the widest.
const (
	NoGap  Gap = iota
	Point      // a decimal point
	Hyphen     // also a dot or other symbol, as in a model number
	Space
	Comma // between the members of a list
	Stop  // the end of a sentence, or a bracket
)

// Char is one significant character of a text.
type Char struct {
	R        rune  // in lower case, katakana and the common form of a kanji
	From, To int32 // its bytes in the original text
	Kind     Kind
	Gap      Gap
	Upper    bool // it was a capital
	Aside    bool // it is inside brackets
}

// Text is a string with width, case and kana folded and punctuation set aside.
type Text []Char

// MaxLength is the number of characters that Parse keeps.
const MaxLength = 255

// Parse folds s, reusing the storage of buf.
func Parse(buf Text, s string) Text {
	p := parser{text: buf[:0]}
	for i := 0; i < len(s) && len(p.text) < MaxLength; {
		r, size := utf8.DecodeRuneInString(s[i:])
		p.from, p.to = int32(i), int32(i+size)
		if parts := decomposition(r, s[i:]); parts == nil {
			p.add(r)
		} else {
			for _, part := range string(parts) {
				p.add(part)
			}
		}
		i += size
	}
	text := p.text[:min(len(p.text), MaxLength)]
	text.fixLookAlikes()
	return text
}

func decomposition(r rune, s string) []byte {
	if r < 0xA0 || 'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ー' || '一' <= r && r <= 0x9FFF {
		return nil
	}
	switch r {
	case '゛':
		return []byte(string(voicingMark))
	case '゜':
		return []byte(string(halfVoicingMark))
	case '™', '´':
		return nil // they would become letters or a space
	}
	return norm.NFKD.PropertiesString(s).Decomposition()
}

type parser struct {
	text     Text
	gap      Gap
	depth    int // of brackets
	from, to int32
}

func (p *parser) add(r rune) {
	switch {
	case 'ぁ' <= r && r <= 'ゖ':
		p.push(r+kanaShift, Hiragana)
	case 'ァ' <= r && r <= 'ヺ':
		p.push(r, Katakana)
	case '0' <= r && r <= '9':
		p.addDigit(r)
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		p.push(r|0x20, Letter)
		p.text[len(p.text)-1].Upper = r < 'a'
	case r == ' ':
		p.widen(Space)
	case '一' <= r && r <= 0x9FFF || r > 0x2E7F && unicode.Is(unicode.Han, r):
		p.push(commonKanji(r), Kanji)
	default:
		p.addOther(r)
	}
}

func (p *parser) addDigit(r rune) {
	if last := p.last(); p.gap == Point && (last == nil || last.Kind != Digit) {
		p.gap = Hyphen
	}
	p.push(r, Digit)
}

func (p *parser) addOther(r rune) {
	last := p.last()
	afterKana := last != nil && last.Kind.Kana() && p.gap == NoGap
	switch {
	case strings.ContainsRune("ー-‐‑‒–—―−─━~〜", r):
		if afterKana {
			p.push('ー', last.Kind)
		} else {
			p.widen(Hyphen)
		}
	case r == voicingMark || r == halfVoicingMark:
		if afterKana {
			last.R, last.To = withMark(last.R, r), p.to
		}
	case r == 'ゝ' || r == 'ヽ':
		if afterKana {
			p.push(Unvoiced(last.R), last.Kind)
		}
	case strings.ContainsRune("'’`´", r) || unicode.In(r, unicode.Mn, unicode.Cf):
		// Apostrophes, accents and invisible characters do not part a word.
	case unicode.IsLetter(r):
		p.push(unicode.ToLower(r), Letter)
	default:
		p.widen(p.punctuation(r))
	}
}

func (p *parser) punctuation(r rune) Gap {
	switch {
	case strings.ContainsRune("([{<〈《【〔", r):
		p.depth++
		return Stop
	case strings.ContainsRune(")]}>〉》】〕", r):
		p.depth = max(p.depth-1, 0)
		return Stop
	case strings.ContainsRune("。!?;\n", r):
		return Stop
	case strings.ContainsRune("、,・/&|", r):
		return Comma
	case r == '.':
		return Point
	case strings.ContainsRune("_:+#*=", r):
		return Hyphen
	}
	return Space
}

func (p *parser) widen(gap Gap) { p.gap = max(p.gap, gap) }

func (p *parser) last() *Char {
	if len(p.text) == 0 {
		return nil
	}
	return &p.text[len(p.text)-1]
}

func (p *parser) push(r rune, kind Kind) {
	if p.gap == Point && kind != Digit {
		p.gap = Hyphen
	}
	p.text = append(p.text, Char{R: r, From: p.from, To: p.to, Kind: kind, Gap: p.gap, Aside: p.depth > 0})
	p.gap = NoGap
}

// String returns the folded characters, with all kana as katakana.
func (t Text) String() string {
	var b strings.Builder
	b.Grow(3 * len(t))
	for i, c := range t {
		if c.Gap == Point && i > 0 {
			b.WriteByte('.')
		}
		b.WriteRune(c.R)
	}
	return b.String()
}

// Written is like String, but keeps hiragana, as a dictionary has it.
func (t Text) Written() string {
	var b strings.Builder
	b.Grow(3 * len(t))
	for _, c := range t {
		b.WriteRune(c.Written())
	}
	return b.String()
}

// Written returns R, as hiragana if it was.
func (c Char) Written() rune {
	if c.Kind == Hiragana && c.R != 'ー' {
		return c.R - kanaShift
	}
	return c.R
}

// Hash stands for String.
func (t Text) Hash() uint32 {
	h := uint32(2166136261)
	for i, c := range t {
		if c.Gap == Point && i > 0 {
			h = (h ^ '.') * 16777619
		}
		h = (h ^ uint32(c.R)) * 16777619
		h ^= h >> 15
	}
	return h
}

// All reports whether every character is of one kind.
func (t Text) All(kind Kind) bool { return t.Count(kind) == len(t) }

// Count returns the number of characters of one kind.
func (t Text) Count(kind Kind) int {
	n := 0
	for i := range t {
		if t[i].Kind == kind {
			n++
		}
	}
	return n
}

// RunEnd returns the end of the unbroken run of one script that includes i.
func (t Text) RunEnd(i int) int {
	for i++; i < len(t) && t.Continues(i); i++ {
	}
	return i
}

// Continues reports whether the character at i carries on the run before it.
func (t Text) Continues(i int) bool {
	return 0 < i && i < len(t) && t[i].Gap <= Point && t[i].Kind == t[i-1].Kind
}

// Match returns the end of a word that is written at a position, or 0. The word
// is given as Written gives it. One in Latin letters must be whole, and may be
// several words with their spaces.
func (t Text) Match(from int, word string) int {
	if from < 0 || from >= len(t) || t[from].Kind == Letter && t.Continues(from) {
		return 0
	}
	i := from
	for _, r := range word {
		switch {
		case r == ' ':
		case i == len(t) || t[i].Written() != r:
			return 0
		default:
			i++
		}
	}
	if i == from || t[i-1].Kind == Letter && t.Continues(i) {
		return 0
	}
	return i
}
