package field

import (
	"slices"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

func phoneType() Type {
	return Type{
		Name: "phone", JSON: madoguchi.String, Personal: true, Contact: true,
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.MinLength, arg.MaxLength = 1, 40
			arg.Format, arg.Normalize = "tel", f.normalizer(cleanPhone)
			return "A phone number, with its area code."
		},
		cell: phoneCell,
		link: phoneLink,
	}
}

// ContactKey returns the spelling under which a phone number or a mail address is
// counted and erased. ok is false if text is neither.
func ContactKey(text string) (key string, ok bool) {
	if phone, err := cleanPhone(text); err == nil {
		return phone, true
	}
	email, err := cleanEmail(text)
	return strings.ToLower(email), err == nil
}

// phoneDigits drops separators, and the words around a number: 携帯, (自宅), です.
// Unknown Latin letters stay, since they may stand for digits.
func phoneDigits(text string) string {
	text = strings.ToLower(oneLine(text))
	if strings.Contains(text, "+") {
		text = strings.Replace(text, "(0)", "", 1) // which is dialled only at home
	}
	text = strings.NewReplacer("telephone", "", "phone", "", "tel", "", "mobile", "", "cell", "").Replace(text)
	text = strings.Map(func(r rune) rune {
		if isDash(r) || strings.ContainsRune(" ()[]〔〕./,、_~・の", r) {
			return -1
		}
		if digit := slices.Index([]rune("〇一二三四五六七八九"), r); digit >= 0 {
			return '0' + rune(digit)
		}
		return r
	}, text)
	return strings.TrimFunc(text, func(r rune) bool { return !isDigit(r) && r != '+' && !unicode.Is(unicode.Latin, r) })
}

// cleanPhone returns a Japanese number as it is dialled at home, and any other
// as + and digits.
func cleanPhone(text string) (string, error) {
	digits, abroad := strings.CutPrefix(phoneDigits(text), "+")
	if strings.HasPrefix(digits, "0081") { // as dialled from most other countries
		digits = digits[2:]
	}
	if national, ok := strings.CutPrefix(digits, "81"); ok && (abroad || len(digits) > 10) {
		digits, abroad = "0"+strings.TrimPrefix(national, "0"), false
	}
	switch {
	case strings.ContainsFunc(digits, func(r rune) bool { return !isDigit(r) }), len(digits) < 8:
	case abroad && len(digits) <= 15 && digits[0] != '0':
		return "+" + digits, nil
	case !abroad && digits[0] == '0' && digits[1] != '0':
		if grouped, ok := groupPhone(digits); ok {
			return grouped, nil
		}
	}
	return "", bilingual.Error(
		"Please give one phone number with its area code and no extension, such as 090-1234-5678, or with + and the country code outside Japan.",
		"電話番号は、090-1234-5678 のように市外局番から、内線を付けずに 1 件だけ入力してください（海外の番号は + と国番号から）。")
}

// groupPhone checks a number's length, and adds hyphens where its first digits
// settle their places. Other area codes have three to five digits.
func groupPhone(digits string) (string, bool) {
	first, second, length := 0, 0, 10
	switch prefix := digits[:4]; {
	case prefix == "0800":
		first, second, length = 4, 7, 11
	case prefix == "0120" || prefix == "0570":
		first, second = 4, 7
	case digits[2] == '0' && strings.ContainsAny(digits[1:2], "256789"):
		first, second, length = 3, 7, 11
	case digits[1] == '3' || digits[1] == '6':
		first, second = 2, 6
	}
	if len(digits) != length || first == 0 {
		return digits, len(digits) == length
	}
	return digits[:first] + "-" + digits[first:second] + "-" + digits[second:], true
}

func phoneCell(phone string) (string, bool) {
	if strings.Contains(phone, "-") {
		return phone, true
	}
	// A hyphen keeps the leading zero, and one always stands before the last four digits.
	if last := len(phone) - 4; last > 0 && phone[0] == '0' {
		return phone[:last] + "-" + phone[last:], true
	}
	return phone, false
}

func phoneLink(phone string) string {
	return "tel:" + strings.Map(func(r rune) rune {
		if r == '+' || isDigit(r) {
			return r
		}
		return -1
	}, phone)
}
