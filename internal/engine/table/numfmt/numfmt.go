// Package numfmt shows a workbook's value under its number format, as a person
// reading the sheet would take it.
//
// The nfp library splits a format into sections of tokens. The value chooses a
// section, whose placeholders are then filled with digits. The result differs from
// the sheet only where its looks would be lost or misread as text: every date is
// 2024-04-01, a negative number has a sign in place of a colour or brackets, and
// fractions, exponents and kanji numerals are plain decimals.
package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/nfp"
)

// maxCode is the longest format, in bytes. Excel allows 255 characters.
const maxCode = 1024

// Format is a parsed number format. The zero value is General.
type Format struct {
	numbers []section // for positive, negative and zero, unless they have conditions
	text    *section
}

// section is the part of a format between semicolons.
type section struct {
	tokens []nfp.Token
	// operator and limit are its condition, as in [<=999], if it has one.
	operator string
	limit    float64
}

// Parse reads a format's code. What cannot be read is General.
func Parse(code string) Format {
	if len(code) > maxCode {
		return Format{}
	}
	parts := strings.Split(strings.ReplaceAll(code, "G/標準", "General"), `"`)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], ";", "；") // nfp would end the section there
	}
	parser := nfp.NumberFormatParser()
	var f Format
	for i, parsed := range parser.Parse(strings.Join(parts, `"`)) {
		if s := newSection(parsed.Items); i == 3 || s.has(nfp.TokenTypeTextPlaceHolder) {
			f.text = &s
		} else {
			f.numbers = append(f.numbers, s)
		}
	}
	return f
}

// newSection keeps the tokens that show something.
func newSection(tokens []nfp.Token) section {
	var s section
	for _, token := range tokens {
		switch token.TType {
		case nfp.TokenTypeCondition:
			number := strings.TrimLeft(token.TValue, "<=>")
			s.operator = strings.TrimSuffix(token.TValue, number)
			s.limit, _ = strconv.ParseFloat(number, 64)
		case nfp.TokenTypeCurrencyLanguage:
			symbol, _, _ := strings.Cut(strings.Trim(token.TValue, "[]"), "-")
			s.tokens = append(s.tokens, nfp.Token{TType: nfp.TokenTypeLiteral, TValue: strings.TrimPrefix(symbol, "$")})
		case nfp.TokenTypeColor, nfp.TokenTypeSwitchArgument, nfp.TokenTypeUnknown, nfp.TokenTypeAlignment, nfp.TokenTypeRepeatsChar:
		default:
			s.tokens = append(s.tokens, token)
		}
	}
	return s
}

func (s section) has(types ...string) bool {
	return slices.ContainsFunc(s.tokens, func(token nfp.Token) bool { return slices.Contains(types, token.TType) })
}

// literals joins the text that the section shows for any value.
func (s section) literals() string {
	var text strings.Builder
	for _, token := range s.tokens {
		if token.TType == nfp.TokenTypeLiteral {
			text.WriteString(token.TValue)
		}
	}
	return text.String()
}

func (s section) admits(value float64) bool {
	return value < s.limit && strings.Contains(s.operator, "<") ||
		value == s.limit && strings.Contains(s.operator, "=") ||
		value > s.limit && strings.Contains(s.operator, ">")
}

// Text shows a cell that holds text.
func (f Format) Text(text string) string {
	if f.text == nil || text == "" {
		return text
	}
	var shown strings.Builder
	for _, token := range f.text.tokens {
		if token.TType == nfp.TokenTypeTextPlaceHolder {
			shown.WriteString(text)
			text = "" // once is enough, and bounds the length
		} else {
			shown.WriteString(token.TValue)
		}
	}
	return shown.String()
}

// Number shows a cell that holds a finite number. from1904 says that the
// workbook counts its days from 1904.
func (f Format) Number(value float64, from1904 bool) string {
	s, ok := f.sectionFor(value)
	switch {
	case len(f.numbers) == 0:
		return f.Text(general(value))
	case !ok:
		return general(value)
	case s.has(nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes):
		return s.moment(value, from1904)
	}
	shown := strings.TrimSpace(s.number(math.Abs(value)))
	if value >= 0 || !strings.ContainsAny(shown, "123456789") || f.marksNegative(s) {
		return shown
	}
	if f.InBrackets(value) {
		shown = strings.NewReplacer("(", "", ")", "").Replace(shown)
	}
	return "-" + shown
}

// InBrackets reports whether the sheet shows a value in brackets because it is negative.
func (f Format) InBrackets(value float64) bool {
	if value >= 0 {
		return false
	}
	s, ok := f.sectionFor(value)
	return ok && strings.Contains(s.literals(), "(") && !strings.Contains(f.numbers[0].literals(), "(")
}

// sectionFor returns the section that shows a value, unless the format has none for it.
func (f Format) sectionFor(value float64) (section, bool) {
	for i, s := range f.numbers {
		last := i == len(f.numbers)-1
		switch {
		case s.operator != "":
			if s.admits(value) {
				return s, true
			}
		case last, i == 0 && value > 0, i == 0 && value == 0 && len(f.numbers) == 2, i == 1 && value < 0:
			return s, true
		}
	}
	return section{}, false
}

// marksNegative reports whether a section says by itself that a number is
// below zero: by a sign, or by words that other numbers lack, as in 500円引き.
func (f Format) marksNegative(s section) bool {
	usual, ok := f.sectionFor(1)
	return ok && strings.ContainsFunc(s.literals(), func(r rune) bool {
		isMark := strings.ContainsRune("-−－▲△", r) || unicode.IsLetter(r)
		return isMark && !strings.ContainsRune(usual.literals(), r)
	})
}

// Builtin returns the code of a format that a workbook names by number alone, or "".
// The numbers from 27 to 36 and from 50 to 58 are those of Japanese Excel.
func Builtin(id int) string {
	switch id {
	case 1:
		return "0"
	case 2:
		return "0.00"
	case 3, 5, 6, 37, 38:
		return "#,##0"
	case 4, 7, 8, 39, 40:
		return "#,##0.00"
	case 9:
		return "0%"
	case 10:
		return "0.00%"
	case 14, 15, 16, 27, 28, 29, 30, 31, 35, 36, 50, 51, 53, 54, 56, 57, 58:
		return "yyyy-mm-dd"
	case 17:
		return "mmm-yy"
	case 18:
		return "h:mm AM/PM"
	case 19:
		return "h:mm:ss AM/PM"
	case 20:
		return "h:mm"
	case 21:
		return "h:mm:ss"
	case 22:
		return "yyyy-mm-dd hh:mm"
	case 32:
		return `h"時"mm"分"`
	case 33:
		return `h"時"mm"分"ss"秒"`
	case 34, 52, 55:
		return `yyyy"年"m"月"`
	case 41, 42:
		return `#,##0;-#,##0;"-"`
	case 43, 44:
		return `#,##0.00;-#,##0.00;"-"`
	case 45, 47:
		return "mm:ss"
	case 46:
		return "[h]:mm:ss"
	}
	return ""
}
