package catalog

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Survey looks at all of a table's columns, to propose the part that each plays.
// Whatever would make a column public is proposed only from those that the owner chose.
type Survey struct {
	table    *table.Table
	profiles []profile
}

type profile struct {
	title    string // folded
	kind     table.Kind
	values   []string // distinct, in order of appearance
	filled   int
	meanSize int // in characters
}

// surveyRows is how many rows tell enough about a column.
const surveyRows = 20_000

// NewSurvey surveys a table.
func NewSurvey(t *table.Table) *Survey {
	top := *t
	top.Rows = t.Rows[:min(len(t.Rows), surveyRows)]
	s := &Survey{table: &top}
	for column, title := range t.Columns {
		p, seen, size := profile{title: fold.Key(title), kind: top.Kind(column)}, map[string]bool{"": true}, 0
		for _, row := range top.Rows {
			value := row.Cells[column]
			if value != "" {
				p.filled, size = p.filled+1, size+utf8.RuneCountInString(value)
			}
			if !seen[value] {
				seen[value], p.values = true, append(p.values, value)
			}
		}
		p.meanSize = size / max(p.filled, 1)
		s.profiles = append(s.profiles, p)
	}
	return s
}

// Samples returns up to n of a column's values.
func (s *Survey) Samples(column, n int) []string {
	values := s.profiles[column].values
	return values[:min(n, len(values))]
}

// Japanese reports whether the table's titles or first values are in Japanese.
func (s *Survey) Japanese() bool {
	for column, p := range s.profiles {
		if text.HasJapanese(p.title + strings.Join(s.Samples(column, 20), "")) {
			return true
		}
	}
	return false
}

func (p profile) titled(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(p.title, word) })
}

func (p profile) titledID() bool {
	return p.titled("コード", "番号", "品番", "型番", "code", "sku", "_id", "isbn") ||
		p.titled("partno", "itemno", "productno", "partnumber", "itemnumber", "productid", "itemid") ||
		slices.Contains([]string{"id", "jan", "no", "no.", "#"}, p.title) ||
		strings.HasSuffix(p.title, "id") && p.title[len(p.title)-3] >= utf8.RuneSelf
}

func (p profile) titledReading() bool {
	return p.titled("カナ", "かな", "ガナ", "がな", "よみ", "ヨミ", "読み", "reading", "kana", "yomi")
}

// Name returns the column most likely to hold the items' names: one that tells the
// rows apart, under a title that says so. A column of codes serves if no words do.
func (s *Survey) Name() int {
	most := 1
	for _, p := range s.profiles {
		if p.kind == table.Text {
			most = max(most, len(p.values))
		}
	}
	best, bestScore := 0, math.Inf(-1)
	for column, p := range s.profiles {
		title := s.table.Columns[column]
		score := min(float64(len(p.values))/float64(most), 1)
		switch {
		case p.titled(table.SheetColumn, table.HeadingColumn):
			score = -20
		case len(p.values) == 1 && p.filled > 1 && (most > 1 || slices.ContainsFunc(s.profiles, profile.titledID)):
			score = -5
		case p.kind != table.Text || !strings.ContainsFunc(strings.Join(s.Samples(column, 20), ""), unicode.IsLetter):
			if score = -10; p.titledID() {
				score = -1
			}
		case p.titledReading() || p.titledInternal() || s.holdsAddresses(column) || table.IsPriceTitle(title) ||
			table.Says(title, "説明 回答 日付 期間 日時 日$ description answer date period"):
			score -= 2
		case p.titledID() || p.titled("handle"):
			score -= 0.75
		case p.titledMaker() || p.titledGroup() || table.Says(title, "状態 状況 担当 status condition"):
			score -= 0.8
		case p.titled("品名", "品目", "商品", "製品", "名称", "名前", "車種", "車名", "機種", "メニュー", "モデル", "質問",
			"name", "model", "item", "product", "title", "question"):
			score++
		case p.titled("名"):
			score += 0.5
		}
		if score > bestScore {
			best, bestScore = column, score
		}
	}
	return best
}

func (p profile) titledGroup() bool {
	return p.titled("分類", "種類", "種別", "カテゴリ", "ジャンル", "category", "group", "type")
}

func (p profile) titledInternal() bool {
	return p.titled("備考", "メモ", "仕入", "担当", "顧客", "取引先", "memo", "note", "comment", "supplier", "vendor", "customer")
}

func (p profile) titledMaker() bool {
	return p.titled("メーカー", "ブランド", "製造", "都道府県", "maker", "brand", "manufacturer")
}

// ID returns the first of some columns that identifies items, or -1. An id is
// public, so only columns that the owner chose are candidates.
func (s *Survey) ID(name int, public []int) int {
	for _, column := range public {
		p := s.profiles[column]
		// A number for each row would make each of an item's rows an item.
		if p.titledID() && p.filled >= s.profiles[name].filled && s.fixedBy(column, name) == 1 && s.fixedBy(name, column) >= mostly {
			return column
		}
	}
	return -1
}

// Reading returns the column that holds the names in kana, or -1. It will be
// searched, so its title must not say that it reads anything else, as 講師カナ does.
func (s *Survey) Reading(name int) int {
	for column, p := range s.profiles {
		if column != name && p.titledReading() && !p.titledInternal() && !s.readsAnother(column, name) &&
			2*len(p.values) > len(s.profiles[name].values) {
			return column
		}
	}
	return -1
}

// readsAnother reports whether a title is more like another column's than the names'.
func (s *Survey) readsAnother(reading, name int) bool {
	likeness := func(other profile) int {
		a, b, n := []rune(s.profiles[reading].title), []rune(other.title), 0
		for n < min(len(a), len(b)) && a[n] == b[n] {
			n++
		}
		return n
	}
	return slices.ContainsFunc(s.profiles, func(p profile) bool {
		return !p.titledReading() && likeness(p) > max(1, likeness(s.profiles[name]))
	})
}

// mostly is the share from which a rule holds for a table.
const mostly = 0.9

// Search returns those of some columns that sort items into kinds, as a maker
// does. A column that differs between one name's rows, as a condition does, would
// split the item.
func (s *Survey) Search(name int, public []int) []int {
	return slices.DeleteFunc(slices.Clone(public), func(column int) bool {
		p := s.profiles[column]
		if p.kind != table.Text || p.titledID() || p.titledReading() {
			return true
		}
		sortsItems := p.titledGroup() || p.titled(table.SheetColumn, table.HeadingColumn)
		return !p.titledMaker() && !(sortsItems && p.meanSize <= 20 && s.fixedBy(name, column) >= mostly)
	})
}

// fixedBy returns the share of one column's values that always come with the
// same value in another.
func (s *Survey) fixedBy(key, column int) float64 {
	first, varies := map[string]string{}, map[string]bool{}
	for _, row := range s.table.Rows {
		k, value := row.Cells[key], row.Cells[column]
		if k == "" || value == "" {
			continue
		}
		if seen, ok := first[k]; !ok {
			first[k] = value
		} else if !table.SameName(seen, value) {
			varies[k] = true
		}
	}
	return 1 - float64(len(varies))/float64(max(len(first), 1))
}
