package table

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// knownUnits tells a unit in brackets from a remark, such as （税込）.
const knownUnits = `円 yen jpy usd eur gbp ¥ $ € £ ドル % 秒 分 時間 日 週 か月 ヶ月 年 min mins minutes h hours days
	mm cm m km m2 m3 平米 坪 畳 帖 μg mg g kg t ml l cc kcal kj w kw v 人 名 個 本 枚 部 台 点 件 冊 箱 回 泊 歳 階`

// asUnit returns the unit that a text consists of, such as （万円） or 単位：千円, or "".
func asUnit(text string) string {
	text = strings.Trim(fold.Plain(text), "()[]【】<> ")
	for _, label := range []string{"単位", "Unit", "unit", "in "} {
		text = strings.TrimLeft(strings.TrimPrefix(text, label), "s:は ")
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("・、,/ ", r) }) {
		if slices.Contains(strings.Fields(knownUnits), strings.ToLower(strings.TrimLeft(part, "億万千百"))) {
			return part
		}
	}
	return ""
}

// unitOfTitle returns the unit at the end of a title, as in 駅徒歩(分) or "エネルギー kcal", or "".
func unitOfTitle(title string) string {
	title = fold.Plain(title)
	for end := len(title); end > 0; {
		start := strings.LastIndexAny(title[:end], "([ ")
		if start < 0 {
			break
		}
		if unit := asUnit(title[start:end]); unit != "" {
			return unit
		}
		end = start
	}
	return ""
}

// findUnits fills in Units from the titles, or else from the cells.
func (t *Table) findUnits() {
	t.Units = make([]string, len(t.Columns))
	for column, title := range t.Columns {
		if t.Units[column] = unitOfTitle(title); t.Units[column] == "" {
			t.Units[column] = t.sharedUnit(column)
		}
	}
}

// sharedUnit returns the unit in which a column's first cells are written, if they have only one.
func (t *Table) sharedUnit(column int) string {
	const sampleRows = 1000
	unit := ""
	for _, row := range t.Rows[:min(len(t.Rows), sampleRows)] {
		q, ok := quantity.Parse(row.Cells[column])
		switch {
		case !ok || q.Unit == "":
		case unit != "" && q.Unit != unit:
			return ""
		default:
			unit = q.Unit
		}
	}
	return unit
}
