package catalog

import (
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// items writes a table's items as "name=a,b;name=c". The text has / for a line break.
func items(t *testing.T, text string, cols columns) string {
	t.Helper()
	file, err := table.Open("a.csv", []byte(strings.ReplaceAll(text, "/", "\n")+"\n"), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	selected, err := file.Select(cols.names...)
	if err != nil {
		t.Fatal(err)
	}
	groups, _, err := groupRows(selected, cols, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, g := range groups {
		all = append(all, g.name+"="+strings.Join(distinctValues(g.rows, 1), ","))
	}
	return strings.Join(all, ";")
}

func TestHeadingsAndVariantsMakeItems(t *testing.T) {
	for text, want := range map[string]string{
		"品名,価格/牛,/150g,20/300g,38/豚,/150g,9/200g,16":    "牛 150g=20;牛 300g=38;豚 150g=9;豚 200g=16",
		"品名,価格/■昼/カレー,9/そば,6/■夜/カレー,12":                 "昼 カレー=9;そば=6;夜 カレー=12",
		"品名,価格/■おすすめ/カレー,9/■食事/カレー,9":                   "カレー=9",
		"昼/品名,価格/カレー,9//夜/品名,価格/カレー,12":                 "昼 カレー=9;夜 カレー=12",
		"昼/品名,価格/牛,/S,1/豚,/S,2//夜/品名,価格/牛,/S,3/豚,/S,4":  "昼 牛 S=1;昼 豚 S=2;夜 牛 S=3;夜 豚 S=4",
		"品名,サイズ,価格/a,,1/b,S,2/,M,3/c,,4/d,,5/e,,6/f,,7": "a=1;b=2,3;c=4;d=5;e=6;f=7",
		"品名,価格/a,1/b,2/,3/c,4/d,5":                      "a=1;b=2;c=4;d=5",
	} {
		if got := items(t, text, columns{names: []string{"品名", "価格"}, id: -1, reading: -1, show: []int{1}}); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
	withID := columns{names: []string{"品名", "価格", "品番"}, id: 2, reading: -1, show: []int{1}}
	if got := items(t, "品番,品名,価格/■昼/A,茶,1/B,酒,2/■夜/A,茶,3/C,酒,4", withID); got != "茶=1,3;昼 酒=2;夜 酒=4" {
		t.Error(got)
	}
}
