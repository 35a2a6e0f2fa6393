package field

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

const defaultMaxText = 1000

func textType() Type {
	return Type{
		Name: "text", Alias: "string", JSON: madoguchi.String, Keys: []string{"max_length"}, FreeText: true,
		declare: declareText,
	}
}

func declareText(f *Field, arg *madoguchi.Field) string {
	arg.MaxLength = cmp.Or(f.MaxLength, defaultMaxText)
	if f.env.Verbatim {
		if f.Optional {
			// Models send "" for what they mean to leave out. The core reads it so
			// for an optional argument that has a Normalize.
			arg.Normalize = infallible(func(text string) string { return text })
		}
		return ""
	}
	arg.MinLength, arg.Normalize = 1, infallible(cleanText)
	isRemark := f.MaxLength == 0 && f.Optional
	if f.MaxLength > 200 || isRemark {
		arg.Format = "multiline"
	}
	return ""
}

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

// oneLine is for answers in which width and spacing mean nothing.
func oneLine(text string) string { return fold.Plain(cleanText(text)) }

// looseKey makes two spellings of a word equal, whatever their case, spaces or kana.
func looseKey(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ぁ' && r <= 'ゖ' {
			return r + 'ァ' - 'ぁ'
		}
		return r
	}, fold.Key(cleanText(text)))
}

// isDash includes the long vowel mark, which Japanese keyboards give for a hyphen.
func isDash(r rune) bool { return unicode.Is(unicode.Dash, r) || r == 'ー' || r == '─' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
