package table

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

func cleanAll(cells []string) []string {
	for i, cell := range cells {
		cells[i] = clean(cell)
	}
	return cells
}

// clean trims a cell and drops what cannot be seen.
func clean(cell string) string {
	// Composing would also replace variant kanji in names, so only text with
	// loose accents or voicing marks, as macOS writes them, is composed.
	if strings.ContainsFunc(cell, isLooseMark) {
		cell = norm.NFC.String(cell)
	}
	cell = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\ufeff' || r == '\u200b' {
			return -1
		}
		return r
	}, cell))
	if inner, ok := strings.CutPrefix(cell, `="`); ok && strings.IndexByte(inner, '"') == len(inner)-1 {
		return strings.TrimSuffix(inner, `"`) // ="007" is how exports keep leading zeros
	}
	return cell
}

func isLooseMark(r rune) bool {
	return r >= 0x300 && r <= 0x36f || r == 0x3099 || r == 0x309a
}

// SameName reports whether two names differ only in width, case and spacing.
func SameName(a, b string) bool { return a == b || fold.Key(a) == fold.Key(b) }

// tidy undoes a title's layout: breaks, and spaces between Japanese letters.
func tidy(title string) string {
	var out []rune
	for _, word := range strings.Fields(title) {
		letters := []rune(word)
		if len(out) > 0 && out[len(out)-1] < 0x3000 && letters[0] < 0x3000 {
			out = append(out, ' ')
		}
		out = append(out, letters...)
	}
	return string(out)
}

func isDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func isNumber(cell string) bool {
	_, ok := quantity.Number(cell)
	return ok
}

// isFigure reports whether a cell is a number, a date or a code of digits.
func isFigure(cell string) bool {
	return isNumber(cell) || strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter)
}

func isSpreadsheetError(cell string) bool {
	return strings.HasPrefix(cell, "#") &&
		slices.Contains([]string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}, cell)
}

func endsInDigit(text string) bool { return text != "" && isDigits(text[len(text)-1:]) }

// isAmount reports whether a cell is a figure, or a price with words around it, such as 6,600円～.
func isAmount(cell string) bool {
	if isFigure(cell) {
		return true
	}
	if !strings.ContainsAny(cell, "円¥￥$€£") {
		return false
	}
	q, ok := quantity.Parse(strings.TrimPrefix(strings.TrimPrefix(cell, "税込"), "税抜"))
	return ok && !isSentence(q.Unit)
}

// isStandIn reports whether a word is one that people write in place of a figure.
func isStandIn(word string) bool {
	word = fold.Key(word)
	if isPhone := strings.HasPrefix(word, "0") && strings.Count(word, "-") == 2; isPhone {
		return false
	}
	return !strings.ContainsFunc(word, unicode.IsLetter) || isDitto(word) ||
		strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsAny(word, "円万税¥$€£~〜") ||
		containsAny(word, "相談 応談 要予約 要確認 問 尋 見積 時価 別途 未 不 無 なし 切 終了 完売 休止 準備中 による より サービス オープン "+
			"ask call sold n/a tb free quote varies request market included")
}

// IsSize reports whether a name is only a size, a quantity or the like, such as 300g, M or 大人,
// and so means nothing without the heading above it.
func IsSize(name string) bool {
	const longest = 30
	if len(name) > longest {
		return false
	}
	if q, ok := quantity.Parse(name); ok {
		return isUnit(strings.TrimSuffix(strings.TrimSuffix(q.Unit, "り"), "入"))
	}
	const sizes = `ss xs s m l ll xl 2l 3l 大 中 小 並 特大 大盛 大盛り 並盛 ショート ミディアム ロング シングル ダブル ホット アイス
		グラス ボトル 大人 子供 子ども 小人 平日 休日 土日祝 small medium large regular short long hot iced glass bottle adult child`
	return isAmong(strings.TrimSuffix(fold.Key(name), "サイズ"), sizes)
}
