package invoice

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// ParseRegistration reads a 登録番号, also with spaces, hyphens or full-width
// characters, and returns it as T and 13 digits.
func ParseRegistration(text string) (string, error) {
	bare := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -‐−ー", r) {
			return -1
		}
		return r
	}, strings.ToUpper(fold.Plain(text)))
	digits := strings.TrimPrefix(bare, "T")
	if len(digits) != 13 || strings.Trim(digits, "0123456789") != "" {
		return "", bilingual.Error(
			"A registration number is T followed by 13 digits.", "登録番号は T と13桁の数字で指定してください。")
	}
	return "T" + digits, nil
}

// hasCheckDigit reports whether a parsed registration number starts with the
// check digit of a corporate number (法人番号).
func hasCheckDigit(registration string) bool {
	sum := 0
	for i, digit := range registration[2:] {
		sum += int(digit-'0') * (2 - i%2)
	}
	return int(registration[1]-'0') == 9-sum%9
}
