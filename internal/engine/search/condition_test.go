package search

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/condition"
)

// rooms is a catalog with a column of each kind. Its 広告料 is private.
func rooms() Source {
	const table = `
物件名,最寄駅,間取り,賃料,管理費,駅徒歩,築年,面積(㎡),ペット,駐車場,設備,入居日
さくら荘,日吉,1K,"62,000",0,徒歩5分,1998,20.5,ペット可,×,南向き,2027-02-01
メゾン青葉,日吉,1K,7.4万円,3000,徒歩12分,平成30年,25,ペット不可,○,オートロック、南向き,2027-03-15
コーポ緑,日吉,2LDK,80000,5000,徒歩10分,2021年3月,52,ペット不可,○,オートロック,2028-01-10
ハイツ光,登戸,2LDK,120000,5000,バス8分,2010,61,ペット可,×,,
パーク欅,登戸,1DK,6.6万円～,2000,徒歩3分,2005,30,ペット相談,,宅配ボックス,2027-02-20
松の家,武蔵小杉,3LDK,応相談,0,徒歩7分,1975,80,ペット可,○,南向き,2027-04-01`
	rows, _ := csv.NewReader(strings.NewReader(table)).ReadAll()
	src := Source{Topic: "賃貸物件", Numbers: []Number{{Name: "広告料", Units: []string{"ポイント"}}}}
	for _, title := range rows[0][1:] {
		src.Shown = append(src.Shown, Column{Name: title})
	}
	for i, row := range rows[1:] {
		src.Items = append(src.Items, Item{ID: fmt.Sprint("R-", i), Name: row[0], Numbers: [][]float64{{float64(100 * i)}}})
		for n, cell := range row[1:] {
			src.Shown[n].Cells = append(src.Shown[n].Cells, cell)
		}
	}
	return src
}

// applied writes what a result says it applied: 賃料[..80000] 間取り!1K ↑賃料.
func applied(r Result) string {
	bound := func(b *float64) string {
		if b == nil {
			return ""
		}
		return strconv.FormatFloat(*b, 'f', -1, 64)
	}
	var parts []string
	for _, f := range r.Applied {
		switch {
		case f.Is != nil:
			parts = append(parts, f.Column+"="+strings.Join(f.Is, ","))
		case f.IsNot != nil:
			parts = append(parts, f.Column+"!"+strings.Join(f.IsNot, ","))
		default:
			parts = append(parts, f.Column+"["+bound(f.Min)+".."+bound(f.Max)+"]")
		}
	}
	if r.SortBy != "" {
		parts = append(parts, map[bool]string{false: "↑", true: "↓"}[r.Descending]+r.SortBy)
	}
	for _, text := range r.Unapplied {
		parts = append(parts, "?"+text)
	}
	return strings.Join(parts, " ")
}

func TestASentenceStatesConditions(t *testing.T) {
	x := mustBuild(t, rooms())
	// Each case is a query, what is applied, and the first character of each match.
	for line := range strings.Lines(`8万円以下|賃料[..80000]|さメコパ
7万円〜8万円|賃料[70000..80000]|メコ
7～8万|賃料[70000..80000]|メコ
7万円から8万円まで|賃料[70000..80000]|メコ
7万円以上8万円未満|賃料[70000..79999]|メ
7万5千円以下|賃料[..75000]|さメパ
家賃は七万五千円まで|賃料[..75000]|さメパ
7万円台|賃料[70000..79999]|メ
予算¥70,000|賃料[..70000]|さパ
12万円くらい|賃料[96000..144000]|ハ
rooms under 70,000 yen|賃料[..69999]|さパ
管理費3000円未満|管理費[..2999]|さパ松
管理費なし|管理費[..0]|さ松
駅から徒歩10分以内の2LDK|駅徒歩[..10] 間取り=2LDK|コ
2018年以降|築年[2018..]|メコ
平成22年以前|築年[..2010]|さハパ松
築10年以内|築年[2017..]|メコ
2000年代|築年[2000..2009]|パ
50平米以上|面積(㎡)[50..]|コハ松
入居日が2028年以降|入居日[2028..]|コ
日吉 1K以外|間取り!1K 最寄駅=日吉|コ
1Kと1DK以外|間取り!1K,1DK|コハ松
さくら荘以外で日吉|最寄駅=日吉|メコ
ひよしでペット可|ペット=ペット可 最寄駅=日吉|さ
ペットOK|ペット=ペット可|さハ松
ペット不可以外|ペット!ペット不可|さハパ松
駐車場付き|駐車場=○|メコ松
駐車場はなし|駐車場=×|さハ
オートロックで南向き|設備=オートロック 設備=南向き|メ
オートロックなし|設備!オートロック|さハパ松
1Kか1DK|間取り=1K,1DK|さメパ
一番安い部屋|↑賃料|さパメコハ松
日吉で値段の高い順|最寄駅=日吉 ↓賃料|コメさ
新しい順|↓築年|コメハパさ松
管理費が安い順の2LDK|間取り=2LDK ↑管理費|コハ
物件の一覧を見せて||さメコハパ松
300ポイント以上||ハパ松
メゾン青葉はペット可？|ペット=ペット可|
8万円以下の別荘|賃料[..80000]|
1Kじゃなくて2LDK|間取り!1K 間取り=2LDK|コハ
ペット可じゃない部屋|ペット!ペット可|メコパ
駐車場がない物件|駐車場=×|さハ
10万円から|賃料[100000..]|ハ
7万円以下じゃない部屋|?7万円以下じゃない|
3階以上|?3階以上|
軽い順|?軽い順|
木造以外|?木造以外|`) {
		parts := strings.Split(strings.TrimSpace(line), "|")
		r := ask(t, x, Query{Text: parts[0], Year: 2027, Limit: 10})
		initials := ""
		for _, name := range namesOf(t, x, r.Matches) {
			initials += string([]rune(name)[0])
		}
		if applied(r) != parts[1] || initials != parts[2] || r.Uncertain {
			t.Errorf("%q applies %q and finds %q (uncertain: %v), want %q", parts[0], applied(r), initials, r.Uncertain, parts[1:])
		}
	}
}

func TestAResultOwnsUpToWhatConditionsLeftOut(t *testing.T) {
	x := mustBuild(t, rooms())
	if r := ask(t, x, Query{Text: "ペット可 8万円以下", Limit: 10}); r.Total != 1 || r.Unjudged != 1 {
		t.Errorf("応相談 is not counted: %+v", r)
	}
	r := ask(t, x, Query{Text: "ハイツ光 8万円以下", Limit: 10})
	if near := namesOf(t, x, r.Suggestions); !r.FailConditions || !slices.Equal(near, []string{"ハイツ光"}) {
		t.Errorf("an item that is too dear gives %+v", r)
	}
	for _, query := range []string{"さくら荘 3階以上", "3LDK以上"} {
		if r := ask(t, x, Query{Text: query, Limit: 10}); r.Total != 1 || !r.Uncertain || len(r.Unapplied) != 1 {
			t.Errorf("%q, which fits no column, gives %+v", query, r)
		}
	}
}

func TestAWordingKeepsItsConditions(t *testing.T) {
	x := mustBuild(t, rooms())
	for wording, want := range map[string]string{"日吉でペット可": "さくら荘", "登戸の2LDK": "ハイツ光", "メゾン青葉 ペット可": ""} {
		r := ask(t, x, Query{Text: "somewhere nice", Wordings: []string{wording}, Limit: 10})
		if got := strings.Join(namesOf(t, x, r.Matches), "|"); got != want || len(r.Applied) == 0 {
			t.Errorf("%q finds %q by %s", wording, got, applied(r))
		}
	}
}

func TestAWrongFilterIsRefused(t *testing.T) {
	x := mustBuild(t, rooms())
	for want, queries := range map[condition.Problem][]Query{
		condition.UnknownColumn: {{SortBy: "広告料"}, {Filters: []Filter{{Column: "広告料", Min: new(1.0)}}}},
		condition.UnknownValue:  {{Filters: []Filter{{Column: "最寄駅", Is: []string{"渋谷"}}}}, {Filters: []Filter{{Column: "間取り", IsNot: []string{"1LDK"}}}}},
		condition.NotNumbers:    {{Filters: []Filter{{Column: "間取り", Min: new(2.0)}}}},
		condition.NoCondition:   {{Filters: []Filter{{Column: "賃料"}}}},
		condition.EmptyRange:    {{Filters: []Filter{{Column: "賃料", Min: new(2.0), Max: new(1.0)}}}},
	} {
		for _, q := range queries {
			_, err := x.Search(q)
			if refusal, ok := errors.AsType[*condition.Error](err); !ok || refusal.Problem != want {
				t.Errorf("%+v gives %v", q, err)
			}
		}
	}
	for _, spelling := range []string{"武蔵小杉", "むさしこすぎ", "ﾑｻｼｺｽｷﾞ", "Musashi-Kosugi"} {
		if r := ask(t, x, Query{Filters: []Filter{{Column: "最寄駅", Is: []string{spelling}}}}); r.Total != 1 {
			t.Errorf("%q finds %d", spelling, r.Total)
		}
	}
}

func FuzzConditions(f *testing.F) {
	x := mustBuild(f, rooms())
	for _, seed := range []string{"7〜8万円台以外", "1時間半以内で一番安い", "except 1K", "ペット不可以外なし", "¥0万億未満~", "between 1 and 2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		checkAnswers(t, x, query)
		_, err := x.Search(Query{Filters: []Filter{{Column: "設備", Is: []string{query}}, {Column: "賃料", IsNot: []string{query}}}})
		if _, refused := errors.AsType[*condition.Error](err); err != nil && !refused {
			t.Error(err)
		}
	})
}
