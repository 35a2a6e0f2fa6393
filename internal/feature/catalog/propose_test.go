package catalog

import (
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

func surveyOf(titles string) *Survey {
	return NewSurvey(table.NewTable("t", strings.Split(titles, ","), [][]string{{"数学", "A1", "ア"}, {"英語", "B2", "イ"}}))
}

func TestOnlyTheNamesOwnReadingIsProposed(t *testing.T) {
	for titles, want := range map[string]int{"講座名,講師名,フリガナ": 2, "講座名,講師名,講座名カナ": 2, "講座名,講師名,講師カナ": -1, "品名,棚,仕入先カナ": -1} {
		if got := surveyOf(titles).Reading(0); got != want {
			t.Errorf("%s: column %d, want %d", titles, got, want)
		}
	}
}

func TestPartNumbersAreProposedAsIDs(t *testing.T) {
	for _, title := range []string{"型番", "Part No.", "Item Number", "JAN"} {
		if got := surveyOf("name,"+title+",shelf").ID(0, []int{1, 2}); got != 1 {
			t.Errorf("%s: column %d", title, got)
		}
	}
}

func TestTheProposedNamesTellRowsApart(t *testing.T) {
	for text, want := range map[string]string{
		"期間,管理番号,単価/2月から3月,case-a,35/2月から3月,lamp-b,32":       "管理番号",
		"店名,商品コード,単価/本店,1001,35/本店,1002,32/本店,1003,9":        "商品コード",
		"分類,型番,価格/冷蔵庫,R-1,9/冷蔵庫,R-2,8/洗濯機,W-1,7":             "型番",
		"品番,車種,状態,価格/A1,PCX,美品,9/A2,PCX,並,8/A3,カブ,美品,7":      "車種",
		"No,内容,写真,価格/1,掃除,https:a,9/2,洗濯,https:b,8":          "内容",
		"Handle,Title,Price/mug,Mug,9/cap,Cap,8/cap-2,Cap,7": "Title",
	} {
		var rows [][]string
		for line := range strings.SplitSeq(text, "/") {
			rows = append(rows, strings.Split(line, ","))
		}
		if got := rows[0][NewSurvey(table.NewTable("t", rows[0], rows[1:])).Name()]; got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}
