package field

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

func emailType() Type {
	return Type{
		Name: "email", JSON: madoguchi.String, Personal: true, Contact: true,
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.MinLength, arg.MaxLength = 1, 254
			arg.Format, arg.Normalize = "email", f.normalizer(cleanEmail)
			return "A mail address."
		},
		// Escaped, so that an address can add no header to the mail.
		link: func(address string) string {
			return "mailto:" + strings.ReplaceAll(url.QueryEscape(address), "%40", "@")
		},
	}
}

// cleanEmail allows the stray dots of old Japanese mobile addresses, which
// net/mail refuses.
func cleanEmail(text string) (string, error) {
	local, domain, _ := strings.Cut(plainMarks(oneLine(text)), "@")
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
	labels := strings.Split(domain, ".")
	goodLocal := madeOf(local, ".!#$%&'*+/=?^_`{|}~-")
	goodDomain := len(labels) >= 2 && !slices.ContainsFunc(labels, func(label string) bool { return !madeOf(label, "-") })
	// Only a domain's name may be in Japanese. Elsewhere that is a slip of the keyboard.
	slip := strings.ContainsFunc(local+labels[len(labels)-1], func(r rune) bool { return r > unicode.MaxASCII })
	if !goodLocal || !goodDomain || slip {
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
