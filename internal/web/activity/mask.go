package activity

import (
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/mask"
)

// Mask stands in a stored query for a phone number or mail address.
const Mask = mask.Sign

// clean makes a query fit to be stored and counted. It folds width, case and
// spacing, and masks phone numbers and mail addresses.
func clean(query string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, strings.ToValidUTF8(query, ""))
	return mask.Contacts(strings.ToLower(fold.Plain(visible)))
}
