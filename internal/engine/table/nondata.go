package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// isHeader reports whether a row repeats the header's titles: two of them, or
// one where a new table may start.
func (b *body) isHeader(line int, gap bool) bool {
	cells := b.layout.sheet.rows[line]
	own := b.layout.header.titles[max(b.layout.positions[0], 0)]
	if !gap && !slices.ContainsFunc(own, func(t title) bool {
		return slices.Contains(cells, b.layout.sheet.at(t.origin.line, t.origin.column))
	}) {
		return false
	}
	repeated := 0
	for _, cell := range cells {
		if cell != "" && !isFigure(cell) && b.titles[fold.Key(cell)] {
			repeated++
		}
	}
	return repeated >= min(2, len(b.titles)) && repeated > 0 ||
		gap && repeated == 1 && filled(cells) > 1 && !slices.ContainsFunc(cells, isFigure)
}

// headsFigures reports whether a row starts another table: it follows a blank line
// or a title, has no number, and has different words in two or more columns that
// held figures in the last row read.
func (b *body) headsFigures(line int) bool {
	s, rows := b.layout.sheet, b.table.Rows
	if len(rows) == 0 || rows[len(rows)-1].layout.sheet != s || s.blank(line+1) || filled(s.rows[line-1]) > 1 ||
		rows[len(rows)-1].line == line-1 || slices.ContainsFunc(s.rows[line], isNumber) {
		return false
	}
	words := map[string]bool{}
	for column, above := range s.rows[rows[len(rows)-1].line] {
		if word := s.at(line, column); isFigure(above) && word != "" {
			if isStandIn(word) {
				return false
			}
			words[word] = true
		}
	}
	return len(words) > 1
}

// isStandIn reports whether a word is one that people write in place of a figure.
func isStandIn(word string) bool {
	word = fold.Key(word)
	if isPhone := strings.HasPrefix(word, "0") && strings.Count(word, "-") == 2; isPhone {
		return false
	}
	return !strings.ContainsFunc(word, unicode.IsLetter) || isDitto(word) ||
		strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsAny(word, "円万税¥$€£~〜") ||
		slices.ContainsFunc(strings.Fields("相談 応談 要予約 要確認 問 見積 時価 別途 未 不 無 なし 切 終了 オープン ask call sold n/a tb free quote varies request"),
			func(part string) bool { return strings.Contains(word, part) })
}

// isRemark reports whether a row is one cell of heading or footnote.
func (b *body) isRemark(line int) bool {
	cells := b.layout.sheet.rows[line]
	if filled(cells) != 1 {
		return false
	}
	key := b.layout.positions[0]
	if m, ok := b.merged[point{line, key}]; ok && m.first.line == line && m.last.column > m.first.column {
		titles := b.layout.header.titles
		if m.last.column >= len(titles) || !slices.Equal(titles[m.first.column], titles[m.last.column]) {
			return true
		}
	}
	text := strings.Join(cells, "")
	marked := hasPrefix(text, "※", "*", "＊", "# ", "注:", "注：", "注)", "注）", "(注", "（注", "```")
	if len(b.layout.header.titles) == 1 {
		return marked
	}
	heading := hasPrefix(text, "■", "◆", "●", "▼")
	return marked || heading || strings.HasPrefix(text, "【") && strings.HasSuffix(text, "】") ||
		b.sectioned && b.opensBlock(line) || b.isTitle(line) || b.isFootnote(line, text)
}

// opensBlock reports whether a lone cell has the header or a blank line above it,
// and a fuller row with a name below.
func (b *body) opensBlock(line int) bool {
	s := b.layout.sheet
	return (line == b.layout.header.bottom+1 || s.blank(line-1)) && !s.blank(line) && filled(s.rows[line]) == 1 &&
		s.at(line+1, b.layout.positions[0]) != "" && filled(s.rows[line+1]) > 1
}

// hasSections reports whether the first block of rows and a later one open with a
// lone cell. One such cell by itself may be an item that has no price yet.
func (b *body) hasSections() bool {
	s, line := b.layout.sheet, b.layout.header.bottom+1
	for line < len(s.rows) && s.blank(line) {
		line++
	}
	for later := line + 1; b.opensBlock(line) && later < len(s.rows); later++ {
		if b.opensBlock(later) {
			return true
		}
	}
	return false
}

// isTitle reports whether a lone cell stands between a blank line and a further table.
func (b *body) isTitle(line int) bool {
	s, next := b.layout.sheet, line+1
	if s.blank(next) {
		next++
	}
	return s.blank(line-1) && !s.blank(next) && (b.isHeader(next, true) || b.headsFigures(next))
}

// isFootnote reports whether a lone cell under fuller rows is a note with no mark:
// it is a sentence, or it stands apart with no further row of data below.
func (b *body) isFootnote(line int, text string) bool {
	s, rows := b.layout.sheet, b.table.Rows
	if b.fuller == 0 || 2*b.fuller < b.added || isFigure(text) {
		return false
	}
	if s.at(line, b.layout.positions[0]) != "" && isSentence(text) {
		return true
	}
	return line > b.lastFull && rows[len(rows)-1].line < line-1
}

func isSentence(text string) bool {
	if words := strings.Fields(text); len(words) > 2 && strings.HasSuffix(text, ".") {
		return unicode.IsLower([]rune(words[len(words)-1])[0]) // not "Acme Tool Co."
	}
	return text == "以上" || slices.ContainsFunc([]string{"。", "です", "します", "ります", "います", "れます", "ません", "ください"},
		func(end string) bool { return strings.HasSuffix(text, end) })
}

// isTotal reports whether a row is a word for "total" followed by figures and counts only.
func isTotal(cells []string) bool {
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	if len(cells[first]) > 60 || slices.ContainsFunc(cells[first+1:], func(cell string) bool {
		return cell != "" && !isCount(cell) && !isFigure(cell)
	}) {
		return false
	}
	word, _, _ := strings.Cut(strings.Trim(fold.Key(cells[first]), ":【】<>("), "(")
	return strings.HasSuffix(word, "合計") || strings.HasSuffix(word, "小計") ||
		slices.Contains([]string{"合計金額", "総計", "計", "平均", "average", "total", "totals", "subtotal", "grandtotal"}, strings.TrimSuffix(word, ")"))
}

// isCount reports whether a cell is a figure and then a word, as 3点 is and 5W-30 is not.
func isCount(cell string) bool {
	word := strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune(",.，．", r) })
	return word != cell && !strings.ContainsFunc(word, unicode.IsDigit)
}
