package date

import (
	"strings"
	"unicode/utf8"
)

// kanjiValue returns what one kanji numeral stands for, or -1.
func kanjiValue(r rune) int {
	switch r {
	case '〇', '○', '◯', '零':
		return 0
	case '一', '壱':
		return 1
	case '二', '弐':
		return 2
	case '三', '参':
		return 3
	case '四':
		return 4
	case '五':
		return 5
	case '六':
		return 6
	case '七':
		return 7
	case '八':
		return 8
	case '九':
		return 9
	case '十', '拾':
		return 10
	case '廿':
		return 20
	case '卅':
		return 30
	case '百':
		return 100
	case '千':
		return 1000
	}
	return -1
}

// A number is a run of numerals. Its width is how many digits it stands for,
// leading zeros included.
type number struct{ value, width int }

const maxWidth = len("20270104")

// cutNumber reads the Arabic or kanji numerals at the start of s.
func cutNumber(s string) (n number, rest string, ok bool) {
	rest = strings.TrimLeft(s, "0123456789")
	if len(rest) == len(s) {
		rest = strings.TrimLeftFunc(s, func(r rune) bool { return kanjiValue(r) >= 0 })
	}
	numerals := s[:len(s)-len(rest)]
	if numerals == "" || utf8.RuneCountInString(numerals) > maxWidth {
		return number{}, s, false
	}
	for _, r := range numerals {
		digit := int(r - '0')
		if r >= utf8.RuneSelf {
			digit = kanjiValue(r)
		}
		if digit > 9 {
			n, ok = withPlaceNames(numerals)
			return n, rest, ok
		}
		n = number{n.value*10 + digit, n.width + 1}
	}
	return n, rest, true
}

// withPlaceNames reads the style of 二千二十四, in which places must descend.
func withPlaceNames(numerals string) (number, bool) {
	total, digit, lastPlace := 0, 0, 10000
	for _, r := range numerals {
		place := kanjiValue(r)
		switch {
		case place == 0, digit != 0 && (place < 10 || place == 20 || place == 30):
			return number{}, false
		case place < 10:
			digit = place
			continue
		case place == 20 || place == 30:
			digit, place = place/10, 10
		}
		if place >= lastPlace {
			return number{}, false
		}
		total, digit, lastPlace = total+max(digit, 1)*place, 0, place
	}
	n := number{value: total + digit}
	for v := n.value; v > 0; v /= 10 {
		n.width++
	}
	return n, true
}
