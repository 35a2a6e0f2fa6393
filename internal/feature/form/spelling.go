package form

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// The functions here give each answer one spelling, and giving them that spelling
// changes nothing. Their errors are sentences for the customer, and never quote
// the answer.

// cleanText narrows full-width digits and letters, widens half-width kana, and
// drops control and direction marks. Unlike NFKC, it leaves names as written:
// 神 and ㈱ stay.
func cleanText(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var out []rune
	for _, r := range text {
		switch {
		case strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r):
			out = append(out, '\n')
		case r == '\t':
			out = append(out, ' ')
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control), r == '\u200b', r == '\ufeff':
		case (r == 'ﾞ' || r == 'ﾟ') && len(out) > 0 && unicode.Is(unicode.Katakana, out[len(out)-1]):
			out = append(out[:len(out)-1], []rune(norm.NFKC.String(string([]rune{out[len(out)-1], r})))...)
		case r >= '０' && r <= 'ﾟ' && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			out = append(out, width.LookupRune(r).Folded())
		default:
			out = append(out, r)
		}
	}
	return strings.TrimSpace(string(out))
}

// fold is for answers in which width and spacing mean nothing.
func fold(text string) string {
	return strings.Join(strings.Fields(norm.NFKC.String(cleanText(text))), " ")
}

// looseKey makes two spellings of a word equal.
func looseKey(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return -1
		case r >= 'ぁ' && r <= 'ゖ':
			return r + 'ァ' - 'ぁ'
		}
		return unicode.ToLower(r)
	}, fold(text))
}

// isDash includes the long vowel mark, which Japanese keyboards give for a hyphen.
func isDash(r rune) bool { return unicode.Is(unicode.Dash, r) || r == 'ー' || r == '─' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// phoneDigits drops separators, and the words around a number: 携帯, (自宅), です.
// Unknown Latin letters stay, since they may stand for digits.
func phoneDigits(text string) string {
	text = strings.ToLower(fold(text))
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

// cleanEmail allows the stray dots of old Japanese mobile addresses, which
// net/mail refuses.
func cleanEmail(text string) (string, error) {
	local, domain, _ := strings.Cut(plainMarks(fold(text)), "@")
	if label := strings.LastIndexAny(local, ":<「"); label >= 0 { // mailto:, メール:, Name <
		local = strings.TrimLeft(local[label:], ":<「")
	}
	const closing = " .,、>」"
	domain = strings.TrimSuffix(strings.Trim(domain, closing), "です")
	local, domain = strings.TrimSpace(local), strings.ToLower(strings.Trim(domain, closing))
	madeOf := func(part, marks string) bool {
		return part != "" && !strings.ContainsFunc(part, func(r rune) bool {
			return !unicode.IsLetter(r) && !isDigit(r) && !strings.ContainsRune(marks, r)
		})
	}
	// Only a domain's name may be in Japanese. Elsewhere that is a slip of the keyboard.
	labels := strings.Split(domain, ".")
	if !madeOf(local, ".!#$%&'*+/=?^_`{|}~-") || len(labels) < 2 || slices.ContainsFunc(labels, func(l string) bool { return !madeOf(l, "-") }) ||
		strings.ContainsFunc(local+labels[len(labels)-1], func(r rune) bool { return r > unicode.MaxASCII }) {
		return "", bilingual.Error("Please give one mail address, such as name@example.com.",
			"メールアドレスは、name@example.com の形で 1 件だけ入力してください。")
	}
	return local + "@" + domain, nil
}

// plainMarks undoes what a Japanese keyboard makes of the dots and hyphens in a
// mail address. After kana, ー is a long vowel.
func plainMarks(text string) string {
	marks := []rune(strings.ReplaceAll(text, "。", "."))
	for i, r := range marks {
		if isDash(r) && (r != 'ー' || i > 0 && marks[i-1] <= unicode.MaxASCII) {
			marks[i] = '-'
		}
	}
	return string(marks)
}

// cleanAddress puts an address on one line, with plain hyphens between numbers.
func cleanAddress(text string) string {
	address := []rune(fold(text))
	for i := 1; i+1 < len(address); i++ {
		if isDash(address[i]) && isDigit(address[i-1]) && isDigit(address[i+1]) {
			address[i] = '-'
		}
	}
	return string(address)
}

// contactKey returns the spelling under which a phone number or mail address is
// counted and erased.
func contactKey(text string) (string, bool) {
	if phone, err := cleanPhone(text); err == nil {
		return phone, true
	}
	email, err := cleanEmail(text)
	return strings.ToLower(email), err == nil
}
