package spell

import "strings"

// FromRomaji reads the letters t[from:to] as romaji, Hepburn or not, and appends
// the kana to buf. From and To of each kana are positions in t, and kana that
// were written by the same letters share them. It reports false, leaving buf as
// it was, if the letters are not romaji.
func FromRomaji(buf, t Text, from, to int) (Text, bool) {
	var storage [32]byte
	word := storage[:0]
	for i, c := range t[from:to] {
		if c.R > 'z' {
			return buf, false
		}
		if c.R == 'n' && from+i+1 < to && t[from+i+1].From > c.To {
			c.R = 'N' // an apostrophe follows
		}
		word = append(word, byte(c.R))
	}
	kana := buf
	for i := 0; i < len(word); {
		first, second, size := syllable(word, i)
		if size == 0 {
			return buf, false
		}
		c := Char{R: first, Kind: Hiragana, From: int32(from + i), To: int32(from + i + size), Gap: t[from+i].Gap}
		kana = append(kana, c)
		if second != 0 {
			c.R, c.Gap = second, NoGap
			kana = append(kana, c)
		}
		i += size
	}
	return kana, true
}

// syllable returns the one or two kana at word[i], and how many letters they take.
func syllable(word []byte, i int) (first, second rune, size int) {
	at := func(j int) byte {
		if 0 <= j && j < len(word) {
			return word[j]
		}
		return ' '
	}
	c, next := word[i], at(i+1)
	open := isVowel(next) || next == 'y'
	switch {
	case c == 'n' && next == 'n' && !isVowel(at(i+2)) && at(i+2) != 'y':
		return 'ン', 0, 2
	case c == 'N', c == 'n' && !open, c == 'm' && (next == 'b' || next == 'p' || next == 'm'):
		return 'ン', 0, 1
	case c == 'h' && at(i-1) == 'o' && !open:
		return 'ウ', 0, 1
	case c == next && !isVowel(c), c == 't' && next == 'c':
		return 'ッ', 0, 1
	}
	for size = 1; size <= 3 && !isVowel(at(i+size-1)); size++ {
	}
	if size > 3 {
		return 0, 0, 0
	}
	first, second = kanaFor(string(word[i:min(i+size-1, len(word))]), at(i+size-1))
	if first == 0 {
		return 0, 0, 0
	}
	return first, second, size
}

func isVowel(c byte) bool { return c == 'a' || c == 'i' || c == 'u' || c == 'e' || c == 'o' }

func kanaFor(consonant string, vowel byte) (first, second rune) {
	column := strings.IndexByte("aiueo", vowel)
	pick := func(row string) rune { return []rune(row)[column] }
	glide := func(base rune, row string) (rune, rune) {
		if small := pick(row); small != '・' {
			return base, small
		}
		return base, 0
	}
	switch consonant {
	case "sh":
		return glide('シ', "ャ・ュェョ")
	case "ch", "cy":
		return glide('チ', "ャ・ュェョ")
	case "j", "jy":
		return glide('ジ', "ャ・ュェョ")
	case "ts":
		return glide('ツ', "ァィ・ェォ")
	case "dz":
		return glide('ズ', "ァィ・ェォ")
	case "f":
		return glide('フ', "ァィ・ェォ")
	}
	if row := kanaRow(consonant); row != "" {
		return pick(row), 0
	}
	if base, palatal := strings.CutSuffix(consonant, "y"); palatal && kanaRow(base) != "" {
		return glide([]rune(kanaRow(base))[1], "ャィュェョ")
	}
	return 0, 0
}

func kanaRow(consonant string) string {
	const rowSize = len("アイウエオ")
	const rows = "カキクケコガギグゲゴサシスセソザジズゼゾタチツテトダヂヅデドナニヌネノ" +
		"ハヒフヘホバビブベボパピプペポマミムメモヤイユエヨラリルレロワイウエヲ"
	if consonant == "" {
		return "アイウエオ"
	}
	if i := strings.IndexByte("kgsztdnhbpmyrw", consonant[0]); i >= 0 && len(consonant) == 1 {
		return rows[i*rowSize : (i+1)*rowSize]
	}
	return ""
}
