package table

import (
	"testing"
)

func TestEachRowOfAnExportStandsByItself(t *testing.T) {
	for _, c := range []struct {
		text    string
		columns []string
		want    string
	}{
		{`ID,Type,SKU,Name,Published,Description,Regular price,Parent
1,variable,,Tea,0,"<p>Green &amp; hot [S]</p>[gallery ids=""1""]",,
2,variation,,Tea - S,1,,300,id:1
3,variable,C,Cake,1,,,
4,variation,,Cake - L,0,,900,C
`, []string{"Name", "Published", "Description"}, "Tea|0|Green & hot [S];Tea - S|0|Green & hot [S];Cake|1|;Cake - L|0|"},
		{`Handle,Title,Body (HTML),Option1 Value,Variant Price,Image Src,Status
shirt,Shirt,<b>Soft</b>,S,20,a.jpg,draft
shirt,,,M,22,,
shirt,,,,,b.jpg,
mug,Mug,,Default Title,9,,active
`, []string{"Title", "Body (HTML)", "Option1 Value", "Status"}, "Shirt|Soft|S|draft;Shirt|Soft|M|draft;Mug|||active"},
	} {
		if got, err := read("a.csv", []byte(c.text), Options{}, c.columns...); err != nil || dump(got) != c.want {
			t.Errorf("%s: %v, %v", c.text, got, err)
		}
	}
}
