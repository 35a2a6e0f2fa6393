package table

import (
	"os"
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func TestPublishersFiles(t *testing.T) {
	for _, c := range []struct {
		file    string
		columns []string
		first   []string
		rows    []int
	}{
		{"20201225-mxt_kagsei-mext_01110_012.xlsx", []string{"食品名", "食品番号", "エネルギー kcal", "たんぱく質"},
			[]string{"アマランサス　玄穀", "01001", "343", "12.7"},
			[]int{205, 70, 30, 108, 46, 401, 183, 55, 57, 453, 310, 23, 59, 34, 185, 61, 148, 50}},
		{"000925835.xlsx", []string{"市区町村名（漢字）", "団体コード", "都道府県名（カナ）"}, []string{"", "010006", "ﾎｯｶｲﾄﾞｳ"}, []int{1794, 191}},
		{"tsu_gomi_original.csv", []string{"品目", "ID", "分別区分"}, []string{"アートパネル（木製）", "1", "燃やせるゴミ"}, []int{3984}},
		{"syukujitsu.csv", []string{"国民の祝日・休日名称", "国民の祝日・休日月日"}, []string{"元日", "1955/1/1"}, []int{1067}},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(testenv.Shared(t, "catalogs/originals/"+c.file))
			if err != nil {
				t.Fatal(err)
			}
			file, err := Open(c.file, data, Options{})
			if err != nil {
				t.Fatal(err)
			}
			all, err := guessed(file)
			if err != nil || !slices.Contains(all, c.columns[0]) {
				t.Fatalf("guessed the columns %q, %v", all, err)
			}
			t.Log(all)
			for i, columns := range [][]string{c.columns, all} {
				table, err := file.Select(columns...)
				if err != nil {
					t.Fatal(err)
				}
				var rows []int
				for _, sheet := range table.Sheets {
					rows = append(rows, sheet.Rows)
				}
				if !slices.Equal(rows, c.rows) || len(table.Notes) > 0 {
					t.Errorf("rows %v, want %v; notes %q", rows, c.rows, table.Notes)
				}
				if i == 0 && !slices.Equal(table.Rows[0].Cells, c.first) {
					t.Errorf("first row %q, want %q", table.Rows[0].Cells, c.first)
				}
			}
		})
	}
}
