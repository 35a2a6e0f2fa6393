package form

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

func TestExportedCellsStayAsTheyAre(t *testing.T) {
	for _, c := range []struct{ kind, value, want string }{
		{"text", "髙橋 \"a\", b\nc", "髙橋 \"a\", b\nc"},
		{"text", "=1+1", "'=1+1"},
		{"text", "＝SUM(A1)", "'＝SUM(A1)"},
		{"text", "\t@cmd", "'\t@cmd"},
		{"text", "-2+3", "'-2+3"},
		{"email", "+a@example.com", "'+a@example.com"},
		{"text", "0012", "'0012"},
		{"text", "1E5", "'1E5"},
		{"address", "1-2-3", "'1-2-3"},
		{"phone", "090-1234-5678", "090-1234-5678"},
		{"phone", "0467123456", "046712-3456"},
		{"phone", "+14155550123", "'+14155550123"},
		{"integer", "-5", "-5"},
		{"integer", "9007199254740993", "'9007199254740993"},
		{"date", "2027-01-05", "2027-01-05"},
	} {
		var out strings.Builder
		err := Export(&out, []Request{
			{Receipt: "R-1", Form: "visit", Status: StatusNew, Created: time.Date(2027, 1, 1, 15, 0, 0, 0, time.UTC), Note: "=note",
				Answers: []Answer{{Name: "a", Label: "=label", Type: c.kind, Value: c.value}}},
			{Receipt: "R-2", Answers: []Answer{{Name: "b", Label: "b", Value: "other form"}}},
		}, madoguchi.Japanese)
		text, marked := strings.CutPrefix(out.String(), "\ufeff受付番号")
		rows, readErr := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || readErr != nil || !marked || !strings.HasSuffix(text, "\r\n") {
			t.Fatalf("%q: %v, %v", out.String(), err, readErr)
		}
		want := []string{"R-1", "2027-01-02 00:00", "visit", "新規", c.want, "", "", "'=note", "", ""}
		if !slices.Equal(rows[1], want) || rows[0][4] != "'=label" || rows[2][5] != "other form" {
			t.Errorf("got %q, want %q", rows, want)
		}
	}
}
