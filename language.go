package madoguchi

import (
	"fmt"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// Language selects the wording of messages that customers and owners read.
// The zero value is English.
type Language string

// The languages that messages exist in.
const (
	English  Language = "en"
	Japanese Language = "ja"
)

// Pick returns the wording for l.
func (l Language) Pick(english, japanese string) string {
	if l == Japanese {
		return japanese
	}
	return english
}

// Sprintf is fmt.Sprintf in the wording for l. Both formats take the same arguments.
func (l Language) Sprintf(english, japanese string, args ...any) string {
	if slices.ContainsFunc(args, hasWordings) {
		return bilingual.Sprintf(english, japanese, args...).In(l)
	}
	return fmt.Sprintf(l.Pick(english, japanese), args...) // results are worded here too, so only one is made
}

func hasWordings(arg any) bool {
	switch arg.(type) {
	case bilingual.Text, error:
		return true
	}
	return false
}

// Errorf is [Errorf] in the wording for l. Both formats take the same arguments.
func (l Language) Errorf(code Code, english, japanese string, args ...any) *Error {
	return &Error{Code: code, Message: l.Sprintf(english, japanese, args...)}
}
