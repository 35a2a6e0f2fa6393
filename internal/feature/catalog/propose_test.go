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
