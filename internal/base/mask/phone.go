package mask

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// Digits with spaces between them are taken for a phone number from this
	// count, which leaves "cb1300 2005" alone.
	spacedPhoneDigits = 9
	// Without spaces, from that of a number with no area code.
	localPhoneDigits = 7

	maxSeparators = 3 // between two digits of one number
)

func maskPhones(text string) string {
	var masked strings.Builder
	for {
		first := strings.IndexFunc(text, isDigit)
		if first < 0 {
			return masked.String() + text
		}
		start := len(strings.TrimSuffix(strings.TrimSuffix(text[:first], "("), "+"))
		end := first + numberSize(text[first:])
		masked.WriteString(text[:start] + maskNumber(text[start:end]))
		text = text[end:]
	}
}

// numberSize returns the length of the digits, and the separators between them, that text starts with.
func numberSize(text string) (size int) {
	separators := 0
	for i, r := range text {
		switch {
		case isDigit(r):
			size, separators = i+utf8.RuneLen(r), 0
		case isSeparator(r) && separators < maxSeparators:
			separators++
		default:
			return size
		}
	}
	return size
}

// maskNumber hides a run of digits and separators, or those of its words that are long. Dates stay.
func maskNumber(number string) string {
	words := strings.Split(number, " ")
	digits := 0
	for i, word := range words {
		if isDate(word) {
			continue
		}
		count := countDigits(word)
		digits += count
		if count >= localPhoneDigits {
			words[i] = Sign
		}
	}
	if digits >= spacedPhoneDigits {
		return Sign
	}
	return strings.Join(words, " ")
}

// isDate asks for a year from 1900, since 0120-12-12 is no date.
func isDate(word string) bool {
	separator := strings.IndexAny(word, "-/.")
	if separator != len("2006") {
		return false
	}
	date, err := time.Parse("2006-1-2", strings.ReplaceAll(word, word[separator:separator+1], "-"))
	return err == nil && date.Year() >= 1900
}

func countDigits(text string) (count int) {
	for _, r := range text {
		if isDigit(r) {
			count++
		}
	}
	return count
}

func isDigit(r rune) bool {
	switch r {
	case '〇', '零', '一', '二', '三', '四', '五', '六', '七', '八', '九':
		return true
	}
	return '0' <= r && r <= '9'
}

func isSeparator(r rune) bool {
	return strings.ContainsRune(" ()./_~・ーの−", r) || unicode.Is(unicode.Pd, r)
}
