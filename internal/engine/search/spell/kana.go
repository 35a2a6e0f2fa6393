package spell

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	kanaShift       = 'ア' - 'あ'
	voicingMark     = '\u3099'
	halfVoicingMark = '\u309A'
)

// The consonant and the vowel of each katakana from ァ to ヺ. S is sh, C is ch
// and T is ts; a space is none.
const (
	consonants = "          kgkgkgkgkgszSjszszsztdCj Tztdtdnnnnnhbphbpfbphbphbpmmmmmyyyyyyrrrrrww   nbkkbbbb"
	vowels     = "aaiiuueeooaaiiuueeooaaiiuueeooaaii uueeooaiueoaaaiiiuuueeeoooaiueoaauuooaiueoaaieo uaeaieo"
)

func isKana(r rune) bool { return 'ァ' <= r && r <= 'ヺ' }

func vowelOf(r rune) byte {
	if !isKana(r) {
		return ' '
	}
	return vowels[r-'ァ']
}

// Dependent reports whether r cannot begin a word: a small kana or a long mark.
func Dependent(r rune) bool { return r == 'ー' || r == 'ッ' || isSmall(r) }

func isSmall(r rune) bool {
	switch r {
	case 'ァ', 'ィ', 'ゥ', 'ェ', 'ォ', 'ャ', 'ュ', 'ョ', 'ヮ':
		return true
	}
	return false
}

// Unvoiced returns a katakana without its voicing mark.
func Unvoiced(r rune) rune {
	switch {
	case 'カ' <= r && r <= 'ヂ':
		return r - (r-'カ')%2
	case 'ツ' <= r && r <= 'ド':
		return r - (r-'ツ')%2
	case 'ハ' <= r && r <= 'ポ':
		return r - (r-'ハ')%3
	}
	return r
}

func withMark(r, mark rune) rune {
	composed, _ := utf8.DecodeRuneInString(norm.NFC.String(string([]rune{r, mark})))
	return composed
}

// paired returns the partner of r in a string of pairs, or r itself.
func paired(pairs string, r rune) rune {
	const width = 3 // of every character in such a string
	if i := strings.IndexRune(pairs, r); i >= 0 && i%(2*width) == 0 {
		r, _ = utf8.DecodeRuneInString(pairs[i+width:])
	}
	return r
}

// Beats returns the first n beats of t. A long mark is a beat only if long is set.
func (t Text) Beats(n int, long bool) Text {
	var beats Text
	for _, c := range t {
		switch {
		case c.R == 'ッ' || c.R == 'ー' && !long:
			continue
		case !isSmall(c.R):
			n--
		}
		if n < 0 {
			break
		}
		beats = append(beats, c)
	}
	return beats
}
