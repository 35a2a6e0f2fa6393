package mask

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const spelledAt = "アットマーク"

func maskMail(text string) string {
	var masked strings.Builder
	copied := 0 // masked holds the text up to here
	for at := 0; at < len(text); at++ {
		size := atSignSize(text[at:])
		if size == 0 {
			continue
		}
		before, after := localPartSize(text[copied:at]), domainSize(text[at+size:])
		if before > 0 && after > 0 {
			masked.WriteString(text[copied:at-before] + Sign)
			copied = at + size + after
			at = copied - 1
		}
	}
	return masked.String() + text[copied:]
}

// atSignSize returns the length of the @, however spelled, that text starts with, or 0.
func atSignSize(text string) int {
	for _, sign := range [...]string{"@", "(at)", "[at]", spelledAt} {
		if len(text) >= len(sign) && strings.EqualFold(text[:len(sign)], sign) {
			return len(sign)
		}
	}
	return 0
}

// localPartSize returns the length of the name that text ends with: ASCII and
// perhaps a space, or else Japanese.
func localPartSize(text string) int {
	name := strings.TrimSuffix(text, " ")
	start := len(strings.TrimRightFunc(name, isInLocalPart))
	if start == len(name) || strings.Trim(name[start:], "ー") == "" {
		start = len(strings.TrimRightFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }))
	}
	return len(text) - start
}

// domainSize returns the length of the domain that text starts with, perhaps after a space.
func domainSize(text string) int {
	domain := strings.TrimPrefix(text, " ")
	rest := strings.TrimLeftFunc(domain, isInDomain)
	if rest != domain {
		return len(text) - len(rest)
	}
	// A Japanese domain is known by its ending, such as .jp.
	end := strings.IndexFunc(domain, func(r rune) bool { return r == '.' || r == '@' || unicode.IsSpace(r) })
	if end <= 0 || domain[end] != '.' {
		return 0
	}
	if rest = strings.TrimLeftFunc(domain[end+1:], isInDomain); rest == domain[end+1:] {
		return 0
	}
	return len(text) - len(rest)
}

func isInLocalPart(r rune) bool { return isInDomain(r) || strings.ContainsRune(`!#$%&'*+/=?^_"`, r) }

// isInDomain counts ー, which a Japanese keyboard gives for a hyphen.
func isInDomain(r rune) bool {
	alphanumeric := r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
	return alphanumeric || r == '.' || r == '-' || r == 'ー'
}
