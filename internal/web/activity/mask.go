package activity

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Mask stands in a stored query for a phone number or mail address.
const Mask = "***"

const (
	// A run of digits is taken for a phone number from this length, which leaves
	// "cb1300 2005" alone; without spaces, from that of a local number.
	spacedPhoneDigits = 9
	localPhoneDigits  = 7

	kanjiDigits = "〇零一二三四五六七八九"
)

// A masker makes queries fit to be stored and counted.
type masker struct{ mail, digits *regexp.Regexp }

func newMasker() masker {
	const digit = `[0-9` + kanjiDigits + `]`
	return masker{
		mail:   regexp.MustCompile(`(?:[a-z0-9!#$%&'*+/=?^_.ー"-]+ ?|[^\x00-\x7f]+)(?:@|\(at\)|\[at\]|アットマーク) ?(?:[a-z0-9.ー-]+|\S+\.[a-z]+)`),
		digits: regexp.MustCompile(`\+?\(?` + digit + `(?:[ ()./_~・ーの−\p{Pd}]{0,3}` + digit + `)+`),
	}
}

// clean folds width, case and spacing, and masks phone numbers and mail addresses.
func (m masker) clean(query string) string {
	query = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(strings.ToValidUTF8(query, "")))
	query = strings.Join(strings.FieldsFunc(query, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	return m.digits.ReplaceAllStringFunc(m.mail.ReplaceAllString(query, Mask), maskPhone)
}

func maskPhone(run string) string {
	if countDigits(run) >= spacedPhoneDigits {
		return Mask
	}
	words := strings.Split(run, " ")
	for i, word := range words {
		if countDigits(word) >= localPhoneDigits {
			words[i] = Mask
		}
	}
	return strings.Join(words, " ")
}

func countDigits(text string) (n int) {
	for _, r := range text {
		if unicode.IsDigit(r) || strings.ContainsRune(kanjiDigits, r) {
			n++
		}
	}
	return n
}
