// Package mask hides phone numbers and mail addresses in free text that is
// about to be logged. It knows how Japanese customers type them: in either
// width, in kanji, and with spaces, dashes or の between the parts.
//
// Where it cannot tell a phone number from another long number, it hides it.
package mask

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Sign stands in place of what is hidden.
const Sign = "***"

// Contacts replaces each phone number and mail address in text by [Sign]. The
// rest of such a text is returned in its NFKC form. A text that has none is
// returned as it is, and usually without allocating.
func Contacts(text string) string {
	if !mayHoldContact(text) {
		return text
	}
	plain := strings.Map(dropInvisible, norm.NFKC.String(text))
	if masked := maskPhones(maskMail(plain)); masked != plain {
		return masked
	}
	return text
}

// mayHoldContact is one quick pass that clears nearly every text.
func mayHoldContact(text string) bool {
	digits := 0 // since the last letter
	for _, r := range text {
		switch {
		case isDigit(r), r >= utf8.RuneSelf && unicode.IsNumber(r):
			if digits++; digits >= localPhoneDigits {
				return true
			}
		case mayStartAtSign(r):
			return true
		case digits > 0 && unicode.IsLetter(r) && !strings.ContainsRune("のーｰ", r):
			digits = 0
		}
	}
	return strings.Contains(text, spelledAt) || strings.Contains(text, "ｱｯﾄﾏｰｸ")
}

func mayStartAtSign(r rune) bool {
	switch r {
	case '@', '＠', '﹫', '(', '（', '[', '［':
		return true
	}
	return false
}

func dropInvisible(r rune) rune {
	if unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}
