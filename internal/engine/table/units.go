package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

const (
	currencies = "円 yen jpy JPY usd USD eur EUR gbp GBP ¥ $ € £ ドル ユーロ"
	// measures has no capital letter by itself, since M and L are sizes.
	measures = `% 秒 分 時間 日 週 か月 ヶ月 年 min mins minutes h hours days mm cm m km m2 m3 平米 坪 畳 帖
		μg mg g kg ml mL l cc oz lb kcal kJ kW 人 名 人前 個 本 枚 部 台 点 件 冊 箱 袋 合 回 泊 歳 階 pcs`
)

func isAmong(word, words string) bool {
	for other := range strings.FieldsSeq(words) {
		if word == other {
			return true
		}
	}
	return false
}

func isCurrency(unit string) bool { return isAmong(strings.TrimLeft(unit, "億万千百"), currencies) }

func isUnit(text string) bool {
	return isCurrency(text) || isAmong(strings.TrimLeft(text, "億万千百"), measures)
}

// isScaledYen reports whether a unit is 万円, 千円 or the like.
func isScaledYen(unit string) bool { return unit != "円" && strings.HasSuffix(unit, "円") }

// firstUnit returns the unit in a list such as 税込・万円, or "". A currency goes before any other.
func firstUnit(list string) string {
	list = strings.NewReplacer("thousands of yen", "千円", "thousand yen", "千円", "1,000円", "千円", "1000円", "千円").Replace(list)
	parts := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("・、,/:=()[]【】<>…。 ", r) })
	for _, accepts := range []func(string) bool{isCurrency, isUnit} {
		for _, part := range parts {
			if part = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(part, "単位"), "は"), "単位"); accepts(part) {
				return part
			}
		}
	}
	return ""
}

// bareUnit returns the unit that a text consists of, such as （万円） or 単位：千円, or "".
func bareUnit(text string) string {
	if len(text) > maxTitle {
		return ""
	}
	text = strings.Trim(fold.Plain(text), "※*… ")
	enclosed := hasPrefix(text, "(", "[", "【", "<") && strings.IndexAny(text, ")]】>") >= len(text)-len("】")
	labelled := hasPrefix(strings.ToLower(text), "単位", "unit")
	if !labelled {
		text = strings.NewReplacer("1,000円", "", "1000円", "").Replace(text) // a price, unless it is said to be the unit
	}
	if unit := firstUnit(text); enclosed || labelled || unit == strings.TrimSuffix(text, "単位") {
		return unit
	}
	return ""
}

// unitOfTitle returns the unit at the end of a title, as in 駅徒歩(分) or "エネルギー kcal", or "".
func unitOfTitle(title string) string {
	plain := fold.Plain(title)
	for end := len(plain); ; {
		start := strings.LastIndexAny(plain[:end], "([【 /:")
		if start <= 0 {
			return ""
		}
		// 単価(kg) is the price of a kilogram, and no weight.
		unit := bareUnit(strings.TrimLeft(plain[start:end], " /:"))
		if unit != "" && (isCurrency(unit) || !IsPriceTitle(title)) {
			return unit
		}
		end = start
	}
}

// unitOfCaption returns the unit that a caption or a footnote gives a whole table, or "".
func unitOfCaption(text string) string {
	plain := strings.Trim(fold.Plain(text), "※*。. ")
	if containsAny(plain, "切り 切捨 切上 四捨 丸め 端数") { // how prices are rounded
		return ""
	}
	for _, label := range []string{"単位:", "単位は", "単位 ", "単位=", "(単位", "単位】", "単位]", "Unit:", "unit:", "Units:", "rices in ", "mounts in ", "(in "} {
		if _, rest, found := strings.Cut(plain, label); found {
			return firstUnit(strings.TrimSuffix(rest, "です"))
		}
	}
	subject, rest, found := strings.Cut(plain, "は")
	if found && (isPriceWord(strings.TrimPrefix(subject, "表示")) || containsAny(subject, "数字 数値") || isAmong(subject, "表示 表記")) {
		for _, ending := range []string{"です", "表示", "表記", "で"} {
			rest = strings.TrimSuffix(rest, ending)
		}
		return bareUnit(strings.TrimPrefix(strings.TrimPrefix(rest, "すべて"), "全て"))
	}
	if unit := bareUnit(plain); unit != "" || hasNoteMark(text) {
		return unit
	}
	if unit := unitOfTitle(plain); isCurrency(unit) {
		return unit
	}
	return ""
}

// findUnits works out the unit of each selected column in each of a sheet's blocks.
// A caption above the first block speaks for the others too, unless it is that block's
// own title and they have theirs. So does a footnote under the last.
func findUnits(layouts []*layout) {
	first, last := layouts[0], layouts[len(layouts)-1]
	above, below := first.unitIn(first.captions()), last.unitIn(last.footnotes())
	isOwn := above != "" && unitOfCaption(first.caption()) == above
	for _, l := range layouts {
		unit := cmp.Or(l.unitIn(l.captions()), l.unitIn(l.footnotes()))
		if unit == "" && (!isOwn || l.caption() == "") {
			unit = above
		}
		if unit == "" && (len(layouts) == 1 || l.caption() == "") {
			unit = below
		}
		l.units = make([]string, len(l.positions))
		for i, column := range l.positions {
			if column < 0 || column == l.key {
				continue
			}
			if l.units[i] = l.unitOfColumn(column); l.units[i] == "" && unit != "" && l.takesUnit(column, unit) {
				l.units[i] = unit
			}
		}
	}
}

// footnotes returns the lone lines at the end of the block.
func (b *block) footnotes() []int {
	var lines []int
	for line := b.end - 1; line > b.header.bottom && (b.sheet.blank(line) || b.sheet.isLoneText(line)); line-- {
		if b.sheet.blank(line) {
			continue
		}
		if text := b.sheet.text(line); hasNoteMark(text) || bareUnit(text) != "" || isSentence(text) {
			lines = append(lines, line)
		}
	}
	return lines
}

// unitIn returns the first unit that one of some lines gives the whole table.
func (b *block) unitIn(lines []int) string {
	for _, line := range lines {
		for _, text := range append([]string{b.sheet.text(line)}, b.sheet.rows[line]...) {
			if unit := unitOfCaption(text); unit != "" && !b.sheet.withdrawn(line) {
				return unit
			}
		}
	}
	return ""
}

// unitOfColumn returns the unit that the titles over a column give it, or "".
func (b *block) unitOfColumn(column int) string {
	h := b.header
	own := h.ownTitle(column)
	for _, t := range slices.Backward(h.titles[column]) {
		if t.origin.Line < h.firm && b.isCaptionAtTop() {
			continue
		}
		carried := t.implied && t.origin.Column != column
		unit := unitOfTitle(t.text)
		if unit == "" && t.text != own && !carried {
			unit = bareUnit(t.text)
		}
		isShared := carried || t.span > 1
		if unit != "" && !(isShared && isCurrency(unit) && isMeasureTitle(own)) && (isCurrency(unit) || !IsPriceTitle(own)) {
			return unit
		}
	}
	return ""
}

// takesUnit reports whether the unit of a whole table is that of one column. Money
// goes to the columns titled as money. Where there are none, any unit goes to the
// columns of figures whose titles do not say that they are something else.
func (b *block) takesUnit(column int, unit string) bool {
	isMoney := func(titles []title) bool {
		return slices.ContainsFunc(titles, func(t title) bool { return t.origin.Line >= b.header.firm && IsPriceTitle(t.text) })
	}
	own := b.header.ownTitle(column)
	switch {
	case isMoney(b.header.titles[column]):
		return isCurrency(unit)
	case !b.holdsFigures(column) || isIDTitle(own):
		return false
	case isCurrency(unit):
		return !isMeasureTitle(own) && !slices.ContainsFunc(b.header.titles, isMoney)
	}
	others := 0
	for other, titles := range b.header.titles {
		if other != column && !isMoney(titles) && b.holdsFigures(other) && !isIDTitle(b.header.ownTitle(other)) {
			others++
		}
	}
	return others == 0 || !slices.ContainsFunc(b.header.titles, isMoney) && !isMeasureTitle(own)
}

// settleUnits fills in Units. A unit that the column's name does not state is written
// into its cells if it is a multiple of yen, so that they are read as yen, or if it
// is not the same for all of them.
func (t *Table) settleUnits() {
	t.Units = make([]string, len(t.Columns))
	for column, name := range t.Columns {
		if t.Units[column] = unitOfTitle(name); t.Units[column] != "" {
			t.convertTo(column, t.Units[column])
			continue
		}
		unit, differs := "", false
		for _, row := range t.Rows {
			if own := row.layout.units[column]; own != "" {
				unit, differs = own, differs || unit != "" && own != unit
			}
		}
		if differs || isScaledYen(unit) {
			for _, row := range t.Rows {
				row.Cells[column] = withUnit(row.Cells[column], row.layout.units[column])
			}
			unit = ""
		}
		if t.Units[column] = unit; unit == "" {
			t.Units[column] = t.sharedUnit(column)
		}
	}
}

// convertTo turns 79万円 into 79 in a column of 万円, where it would else be read as 790000 of them.
func (t *Table) convertTo(column int, unit string) {
	if !isScaledYen(unit) {
		return
	}
	for _, row := range t.Rows {
		cell := &row.Cells[column]
		if number, ok := quantity.Number(*cell); ok && strings.ContainsAny(*cell, `円¥￥\万千億`) {
			yen, _ := quantity.Parse(number + "円")
			converted, _ := yen.In(unit)
			*cell = strconv.FormatFloat(converted.Min, 'f', -1, 64)
		}
	}
}

// withUnit puts a unit after a bare number or range: 12～ becomes 12万円～.
func withUnit(cell, unit string) string {
	if strings.ContainsAny(cell, "億万千") {
		return cell
	}
	if q, ok := quantity.Parse(cell); !ok || q.Unit != "" {
		return withUnitAmongWords(cell, unit)
	}
	figure := cell
	if remark := strings.IndexAny(cell, "(（"); remark >= 0 {
		figure = cell[:remark]
	}
	end := len(strings.TrimRightFunc(figure, func(r rune) bool { return !unicode.IsDigit(r) }))
	return cell[:end] + unit + cell[end:]
}

// withUnitAmongWords puts a unit after the one figure of a cell such as 税込8, (3) or 1.5前後.
// It leaves a figure that counts something else, as in 3月から, 10% or ※1.
func withUnitAmongWords(cell, unit string) string {
	start := strings.IndexFunc(cell, unicode.IsDigit)
	if start < 0 || !isCurrency(unit) || strings.ContainsAny(cell, `円¥￥\$€£%％`) {
		return cell
	}
	before, figure := cell[:start], strings.TrimRightFunc(cell[start:], func(r rune) bool { return !unicode.IsDigit(r) })
	after := cell[start+len(figure):]
	next, _ := utf8.DecodeRuneInString(strings.TrimSpace(after))
	opensAmount := strings.Trim(before, "(（ ") == "" || containsAny(before, "税込 税抜 税別")
	endsAmount := !unicode.IsLetter(next) || hasPrefix(after, "前後", "程度", "くらい", "ほど")
	if !isNumber(figure) || !opensAmount || !endsAmount {
		return cell
	}
	return before + figure + unit + after
}

// sharedUnit returns the unit in which a column's first cells are written, if most have one and all the same.
func (t *Table) sharedUnit(column int) string {
	unit, with, words := "", 0, 0
	for _, row := range t.Rows[:min(len(t.Rows), sampleRows)] {
		switch q, ok := quantity.Parse(row.Cells[column]); {
		case !ok && !isStandIn(row.Cells[column]):
			words++
		case !ok || q.Unit == "":
		case unit != "" && q.Unit != unit, !isUnit(q.Unit):
			return ""
		default:
			unit, with = q.Unit, with+1
		}
	}
	if with <= words {
		return ""
	}
	return unit
}
