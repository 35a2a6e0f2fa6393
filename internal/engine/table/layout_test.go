package table

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// lines turns "a,b/c,d" into a file.
func lines(text string) []byte { return []byte(strings.ReplaceAll(text, "/", "\n") + "\n") }

type reading struct{ text, columns, want string }

func checkReadings(t *testing.T, readings []reading) {
	t.Helper()
	for _, c := range readings {
		got, err := read("a.csv", lines(c.text), Options{}, strings.Fields(c.columns)...)
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
		} else if dump(got) != c.want {
			t.Errorf("%s:\n got %s\nwant %s\n%s", c.text, dump(got), c.want, notes(got))
		}
	}
}

func TestTablesSideBySide(t *testing.T) {
	const all = "酒|600;茶|200;豆|350;芋|400"
	checkReadings(t, []reading{
		{"品名,価格,,品名,価格/酒,600,,豆,350/茶,200,,芋,400", "品名 価格", all},
		{"品名,価格,品名,価格/酒,600,豆,350/茶,200,芋,400", "品名 価格", all},
		{"飲物,価格,料理,価格/酒,600,豆,350/茶,200,芋,400", "飲物 価格", all},
		{"飲物,価格,,料理,料金/酒,600,,豆,350/茶,200,,芋,400", "飲物 価格", all},
		{"飲物,価格,,料理,価格/酒,600,,豆,350/茶,200,,芋,400", "料理 価格", all},
		{"品名,価格,,品名,価格,,品名,価格/酒,600,,茶,200,,豆,350/,,,,,,芋,400", "品名 価格", all},
		{"品名,価格,品名,価格,品名,価格/酒,600,茶,200,豆,350/,,,,芋,400", "品名 価格", all},
		{"お品書き/飲物,,,料理,/品名,価格,,品名,価格/酒,600,,豆,350/茶,200,,芋,400", "品名 価格", all},
		{"品名,価格,,,/酒,600,,品名,価格/茶,200,,豆,350/,,,芋,400", "品名 価格", all},
		{"品名,価格/酒,600//品名,価格,,品名,価格/茶,200,,豆,350/,,,芋,400", "品名 価格", all},
		{"品名,価格,,品名,価格/酒,600,,豆,350//品名,価格,,品名,価格/茶,200,,芋,400", "品名 価格", all},
		{"No,品名,価格,,No,品名,価格/1,酒,600,,3,豆,350/2,茶,200,,4,芋,400", "品名 価格", all},
		{",品名,原価,価格,,,品名,価格,原価/,酒,1,600,,,豆,350,3/,茶,2,200,,,芋,400,4", "品名 価格", all},
		{"品名,価格,,品名,価格/酒,600,,豆,350//品名,原価,価格/茶,1,200", "品名 価格", "酒|600;茶|200;豆|350"},
		{"品目,区分,,品目,区分/鍋,金属,,傘,粗大/皿,陶器,,瓶,資源", "品目 区分", "鍋|金属;皿|陶器;傘|粗大;瓶|資源"},
		{"品名,S,M,,品名,S,M/酒,1,2,,豆,3,4", "品名 M", "酒|2;豆|4"},
		{"料理,価格,,飲物,S,M/豆,300,,茶,200,250", "料理 価格 M", "豆|300|;茶||250"},
		// One table.
		{"品名,価格,備考,色,サイズ/a,900,,赤,M/b,800,,青,160", "品名 色", "a|赤;b|青"},
		{"品名,価格,,備考,在庫/酒,600,,冷や,3/茶,200,,熱い,4", "品名 価格 在庫", "酒|600|3;茶|200|4"},
		{"品名,価格,,仕入先,仕入値/酒,600,,山田,300/茶,200,,田中,50", "品名 仕入先", "酒|山田;茶|田中"},
		{"品名,美品,並,美品,並/酒,1,2,3,4", "品名 並#2", "酒|4"},
		{"品名,価格,,品名,価格/酒,600,,豆,350", "品名#1 価格#1", "酒|600"},
		// Costs beside prices.
		{"品名,価格,,品名,価格/酒,600,,酒,90/茶,200,,茶,30", "品名 価格", "酒|600;茶|200"},
		{"品名,価格,,材料,価格/酒,600,,米,90/茶,200,,葉,30", "品名 価格", "酒|600;茶|200"},
		{"販売,,,仕入れ,/品名,価格,,品名,価格/酒,600,,酒,90", "品名 価格", "酒|600"},
		{"品名,価格,,品名,原価/酒,600,,酒,90", "品名 価格", "酒|600"},
	})
}

func TestStackedTables(t *testing.T) {
	const all = "a|500;b|900;c|450"
	checkReadings(t, []reading{
		{"通常,料金,負担/a,500,50/b,900,90/予防,料金,負担/c,450,45", "通常 料金", all},
		{"通常,料金/a,500/b,900/予防,料金/c,450", "通常 料金", all},
		{"通常,料金,負担/a,500,50/b,900,90/予防,負担,料金/c,45,450", "通常 料金", all},
		{"通常,料金/a,500/b,900/予防,価格/c,450", "通常 料金", all},
		{"通常,料金/a,500/b,900//予防のご案内/予防,時間,料金/c,30,450", "通常 料金", all},
		{"通常,料金/a,500/b,900//予防,料金/c,450", "予防 料金", all},
		{"Pizza,S,M/a,300,500/b,700,900/Pasta,S,M/c,250,450", "Pizza M", all},
		{"紙,100,500/a,300,500/b,700,900//光沢,100,500/c,250,450", "紙 500", all},
		{",平日,休日/a,300,500/b,700,900//,平日,休日/c,250,450", "(corner) 休日", all},
		{"品名,価格/a,500/b,900//,品名,価格/,c,450", "品名 価格", all},
		{"品名,価格,備考/a,500,x/b,900,//品名,価格/c,450", "品名 価格 備考", "a|500|x;b|900|;c|450|"},
		{"品名,価格/a,500//飲物,S,M/c,300,450", "品名 価格 S M", "a|500||;c||300|450"},
		{"品名,平日,休日/a,300,500/飲物,S,M/c,250,450", "品名 休日", "a|500"},
		{"部屋,平日,休日/a,300,500/犬,小型,大型/c,250,450", "部屋 休日", "a|500"},
		{"品目,区分/鍋,金属/粗大,区分/棚,有料", "品目 区分", "鍋|金属;棚|有料"},
		{"品名,価格/Item,Price/a,500", "品名 価格", "a|500"},
		{"本店/品名,価格,備考/a,500,x//駅前店/品名,価格/a,550", "品名 価格 備考", "a|500|x;a|550|"},
		{"コース,小型/a,300//コース,長毛/a,500", "コース 小型 長毛", "a|300|;a||500"},
		// Other things than the list.
		{"品名,価格/a,500/b,900//山田商店/品名,金額/a,300/b,450", "品名 価格", "a|500;b|900"},
		{"品名,価格,備考/a,500,x//品名,価格/a,300", "品名 価格 備考", "a|500|x"},
		{"品名,価格/a,500//食材,価格/米,300", "品名 価格", "a|500"},
		{"品名,価格/a,500//仕入先,価格/山田,300", "品名 価格", "a|500"},
		{"品名,価格/a,500//原価表/食材,価格/米,300", "品名 価格", "a|500"},
		{"品名,価格/a,500/品名,原価/a,300", "品名 価格", "a|500"},
		{"品名,価格,備考/a,500,x//氏名,電話,備考/山田,03-1111-2222,秘密", "品名 価格 備考", "a|500|x"},
		{"品名,価格(税込)/a,550//飲物,価格(税抜)/c,300", "品名 価格(税込)", "a|550"},
		// Rows of words that are no header.
		{"分類,質問,回答/予約,a,はい/料金,b,入湯税は150円です/料金,c,子供は3000円です", "質問 分類", "a|予約;b|料金;c|料金"},
		{"分類,質問,回答/予約,a,はい//料金,料金は？,別紙/料金,c,子供は3000円です", "質問 分類", "a|予約;料金は？|料金;c|料金"},
		{"品名,幅,重さ/a,5,3/b,5cm,3kg/c,6,4", "品名 幅", "a|5;b|5cm;c|6"},
		{"品名,卵,乳,価格/a,,乳,5/b,卵,乳,6", "品名 価格", "a|5;b|6"},
	})
}

func TestTheHeaderIsFoundBelowCaptions(t *testing.T) {
	for text, want := range map[string]string{
		"ランチ料金表,2027年1月改定/品名,価格/a,900":                         "品名|価格",
		"やまだ食堂,税込/品名,価格/a,900":                                 "品名|価格",
		"店名,やまだ食堂/電話,03-1111-2222/品名,価格/a,900":                 "品名|価格",
		"Price list,Spring,2027 edition/Item,Size,Price/a,S,9": "Item|Size|Price",
		"入浴料金表,令和8年4月現在,/区分,大人,子供/a,900,400":                   "区分|大人|子供",
		"品名,価格/刺身,時価/a,900":                                    "品名|価格",
		"品名,価格/朝食,宿泊料金に含む/a,900":                               "品名|価格",
		",平日,土日祝/大人,1200,1500":                                 "(corner)|平日|土日祝",
		"入場料/,平日,土日祝/大人,1200,1500":                             "(corner)|平日|土日祝",
		",60,80,100/関東,900,1100,1400":                          "(corner)|60|80|100",
		",料金/大人,1200/子供,600":                                   "(corner)|料金",
		",A2,A1/1,1500,2800/5,6500,12000":                      "(corner)|A2|A1",
		",,平日,休日/入場,大人,1200,1500":                              "(corner) #1|(corner) #2|平日|休日",
		"判型,,100部/A4,片面,900":                                   "判型|(corner)|100部",
		",品名,価格/0,a,900":                                       "品名|価格",
		"品名,価格,,品名,価格/a,1,,b,2":                                "品名|価格",
		"品名,価格/a,500//飲物,S,M/c,300,450":                        "品名|価格|S|M|(heading)",
		"品名,価格/a,500//担当,店,給与/山田,本店,777":                       "品名|価格",
	} {
		f, err := Open("a.csv", lines(text), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := guessed(f); err != nil || strings.Join(got, "|") != want {
			t.Errorf("%s: %q, %v", text, got, err)
		}
	}
}

func TestHeadings(t *testing.T) {
	const columns = "品名 価格 (heading)"
	checkReadings(t, []reading{
		{"品名,価格/牛,/150g,2000/豚,/200g,900", columns, "150g|2000|牛;200g|900|豚"},
		{"品名,価格/昼,/カレー,900/夜,/カレー,1200/酒,600", columns, "カレー|900|昼;カレー|1200|夜;酒|600|夜"},
		{"品名,価格/■昼/a,900/【夜】/b,1200", columns, "a|900|昼;b|1200|夜"},
		{"品名,価格,備考/牛,,国産/S,2000,/M,3000,", columns, "牛||牛;S|2000|牛;M|3000|牛"},
		{"昼/品名,価格/a,900//夜/品名,価格/a,1200", columns, "a|900|昼;a|1200|夜"},
		{"料金表/通常,価格/a,900/予防,価格/a,1200", "通常 価格 (heading)", "a|900|通常;a|1200|予防"},
		{"昼,,,夜,/品名,価格,,品名,価格/a,900,,a,1200", columns, "a|900|昼;a|1200|夜"},
		{"品名,価格/酒,/a,1/b,2/肴,/c,3/d,4", columns, "a|1|酒;b|2|酒;c|3|肴;d|4|肴"},
		// Items that have no price yet.
		{"品名,価格/菊,/a,900/蘭,/b,1200", columns, "菊||;a|900|;蘭||;b|1200|"},
		{"品名,価格/牛,/150g,2000/300g,/450g,5000", columns, "150g|2000|牛;300g||牛;450g|5000|牛"},
	})
}

func TestARowIsATotalOnlyIfItIsTheSum(t *testing.T) {
	const columns = "品名 価格"
	checkReadings(t, []reading{
		{"品名,価格/a,3000/車検費用合計,45000/b,8000", columns, "a|3000;車検費用合計|45000;b|8000"},
		{"品名,価格/a,3000/b,8000/車検費用合計,45000", columns, "a|3000;b|8000;車検費用合計|45000"},
		{"品名,価格/a,3000/体温計,3000/Total care,3000", columns, "a|3000;体温計|3000;Total care|3000"},
		{"品名,価格/a,3000/b,8000/合計,5000", columns, "a|3000;b|8000;合計|5000"},
		{"品名,価格,数/a,3000,1/b,8000,1/セット合計,9800,2", columns, "a|3000;b|8000;セット合計|9800"},
		{"品名,価格/a,3000/b,8000/整備合計,11000", columns, "a|3000;b|8000"},
		{"品名,価格/合計,11000/a,3000/b,8000", columns, "a|3000;b|8000"},
		{"品名,価格/a,1/b,2/小計,3/c,10/d,20/東京計,30/総計,33", columns, "a|1;b|2;c|10;d|20"},
		{"品名,価格/a,3000/b,8000/合計（税込）,12100/平均,5500", columns, "a|3000;b|8000"},
		{"品名,価格/a,1/b,2/小計,3//品名,価格/c,10/小計,10/合計,13", columns, "a|1;b|2;c|10"},
		{"品名,価格/a,1.2万円/b,\"3,000円\"/合計,\"¥15,000\"", columns, "a|1.2万円;b|3,000円"},
	})
}

func TestUnits(t *testing.T) {
	for _, c := range []struct{ text, columns, want, units string }{
		{"車種,価格/,（万円）/a,12/b,応談/c,3～", "車種 価格", "a|12万円;b|応談;c|3万円～", "|円"},
		{"車種,価格,距離/単位,千円,km/a,12,300", "車種 価格 距離", "a|12千円|300", "|円|km"},
		{"単位：千円/車種,価格,排気量/a,12,50", "車種 価格 排気量", "a|12千円|50", "|円|"},
		{",,（単位：万円）/車種,価格,年式/a,12,2020", "車種 価格 年式", "a|12万円|2020", "|円|"},
		{"買取表（万円）//車種,年式,美品,並/a,2020,12,8", "車種 年式 美品 並", "a|2020|12万円|8万円", "||円|円"},
		{",（万円）,/車種,価格,送料/a,12,800", "車種 価格 送料", "a|12万円|800", "|円|"},
		{",価格（万円）,/車種,美品,並/a,12,8", "車種 美品 並", "a|12万円|8万円", "|円|円"},
		{"車種,価格/（万円）,/a,12", "車種 価格", "a|12万円", "|円"},
		{"単位,万円,/車種,買取,販売/a,12,18", "車種 買取 販売", "a|12万円|18万円", "|円|円"},
		{"一覧　単位：万円/車種,走行,本体/a,3000,12", "車種 走行 本体", "a|3000|12万円", "||円"},
		{"車種,価格/a,12//※単位：万円", "車種 価格", "a|12万円", "|円"},
		{"車種,価格/a,12/※価格は千円単位です。", "車種 価格", "a|12千円", "|円"},
		{"車両（万円）/品名,価格/a,12//部品/品名,価格/b,3000", "品名 価格", "a|12万円;b|3000", "|円"},
		{"単位：万円/品名,価格,,品名,価格/a,12,,b,30", "品名 価格", "a|12万円;b|30万円", "|円"},
		{"【単位】万円/車種,価格/a,(3)/b,1.5前後/c,税込8/d,12※", "車種 価格", "a|(3万円);b|1.5万円前後;c|税込8万円;d|12万円※", "|"},
		{"車種,価格/a,12/b,3月から/c,10%/d,※1/※表示は万円です", "車種 価格", "a|12万円;b|3月から;c|10%;d|※1", "|"},
		{"車種,価格(万円)/a,12/b,7.9万円", "車種 価格(万円)", "a|12;b|7.9", "|万円"},
		{"コース,時間,料金/,（分）,（円）/a,60,5000", "コース 時間 料金", "a|60|5000", "|分|円"},
		{"品名,Size M,単価(kg)/a,12,300", "品名 SizeM 単価(kg)", "a|12|300", "||"},
		{"車種,価格/a,12/※1万円以上で送料無料/※商品券は千円単位です/※千円未満は切り捨て", "車種 価格", "a|12", "|"},
	} {
		got, err := read("a.csv", lines(c.text), Options{}, strings.Fields(c.columns)...)
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
		} else if dump(got) != c.want || strings.Join(got.Units, "|") != c.units {
			t.Errorf("%s: read %s in %q", c.text, dump(got), got.Units)
		}
	}
}

func TestSheetNotes(t *testing.T) {
	for text, want := range map[string]string{
		"品名,価格/a,1": "",
		"料金表（税抜）/品名,価格/■昼/a,1//※土日は+550円/配達します。": "料金表（税抜）|※土日は+550円|配達します。",
		"品名,価格/a,1/※指名料は1,100円":                  "※指名料は1,100円",
		"品名,価格/a,1/※,土日は割増/備考,要予約":               "※ 土日は割増|備考 要予約",
		"品名,価格,メモ/a,1,/,,※仕入先は山田":                "",
		"品名,価格/a,1//社内用/担当,店,給与/山田,本店,777/※賞与は別": "",
		",金額,/品名,原価,価格/a,1,2":                    "",
	} {
		got, err := read("a.csv", lines(text), Options{}, "品名", "価格")
		if err != nil || strings.Join(got.SheetNotes, "|") != want {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
}

func TestAnUnquotedCommaIsRefused(t *testing.T) {
	for text, cell := range map[string]string{
		"品名,価格,備考/a,100,/b,22,500":                "B3",
		"品名,価格,備考/a,100/b,220,500":                "B3",
		"品名,価格,備考/a,1,200/b,22,500":               "B2",
		"品名,価格,備考/a,100,特売/b,¥22,500円":            "B3",
		"品名,原価,価格,備考/a,50,100,/b,1,500,2500":      "B3",
		"品名,価格,産地,備考/a,100,青森,/b,2,500,静岡":        "B3",
		"品名,価格,在庫/a,800,5/c,900/b,22,500":         "B4",
		"品名,価格,在庫/a,800,5/b,1,050":                "B3",
		"品名,価格,色/a,800,/b,1,250,":                 "B3",
		"品名,価格,サイズ,備考/a,800,M,/b,1,250,500,":      "B3",
		"品名,価格,在庫/a,800,5/b,22,500":               "B3",
		"品名,価格,在庫/a,1800,5/b,2,500":               "B3",
		"品名,価格,在庫/a,800,5/b,120,500":              "",
		"品名,価格,在庫/a,$900,3/b,$1,200":              "B3",
		"品名,価格,在庫/a,1800,600/b,2,500":             "",
		"品名,価格,大盛/a,300,400/b,350,450":            "",
		"品名,価格,セール価格/a,100,/b,500,450":            "",
		"品名,在庫,価格/a,1,500/b,2,800/c,3,":           "",
		"品名,価格,部屋/a,100,松/b,200,301":              "",
		"品名,価格,備考/a,100,/b,220,500g入り":            "",
		"品名;価格;備考/a;100;/b;22;500":                "",
		"品名,価格,支店コード/a,100,001/b,220,002/c,5,010": "",
	} {
		_, err := read("a.csv", lines(text), Options{}, "品名", "価格")
		if refused := err != nil; refused != (cell != "") || refused && !strings.Contains(err.Error(), cell[1:]+":") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAGroupRightOfTheNamesIsFilledDownOnlyIfEveryItemHasOne(t *testing.T) {
	checkReadings(t, []reading{
		{"品名,メーカー,価格/a,H,1/b,,2/c,Y,3/d,,4", "品名 メーカー", "a|H;b|H;c|Y;d|Y"},
		{"品名,区分,価格/a,限定,1/b,,2/c,新作,3/d,,4", "品名 区分", "a|限定;b|;c|新作;d|"},
		{"品名,メーカー,価格/a,H,1/b,Y,2/c,,3", "品名 メーカー", "a|H;b|Y;c|"},
	})
}

func TestVariants(t *testing.T) {
	for text, want := range map[string]bool{
		"Handle,品名,価格/t,T,1/t,,2/c,C,3": true,
		"品名,サイズ,価格/T,S,1/,M,2":          true,
		"品名,価格,品番/T,1,A1/,2,A1":         true,
		"品名,価格/T,1/,2":                  false,
		"品名,サイズ,価格/T,S,1/,S,2":          false,
		"メーカー,品名,価格/H,T,1/H,,2":         false,
		"Handle,品名,価格/t,T,1/u,,2":       false,
	} {
		if got, err := read("a.csv", lines(text), Options{}, "品名", "価格"); err != nil || got.Rows[1].Variant != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
}

func TestAcross(t *testing.T) {
	for _, c := range []struct{ text, across, columns, want string }{
		{"用紙,100枚,200枚/上質,1200,2000/和紙,2500,/箔,-,", "100枚 200枚", "用紙 数 価格", "上質|100枚|1200;上質|200枚|2000;和紙|100枚|2500;箔||"},
		{"枚数,A2,A1/1,1500,2800/5,6500,12000", "A2 A1", "数 枚数 価格", "A2|1|1500;A1|1|2800;A2|5|6500;A1|5|12000"},
		{"単位：千円/,平日,休日/大人,1.2,1.5", "平日 休日", "(corner) 数 価格", "大人|平日|1.2千円;大人|休日|1.5千円"},
		{"用紙,100枚/上質,1200//用紙,500枚/和紙,9000", "100枚 500枚", "用紙 数 価格", "上質|100枚|1200;和紙|500枚|9000"},
	} {
		across := Across{Columns: strings.Fields(c.across), Name: "数", Value: "価格"}
		got, err := read("a.csv", lines(c.text), Options{Across: across}, strings.Fields(c.columns)...)
		if err != nil || dump(got) != c.want {
			t.Errorf("%s: %v, %v", c.text, got, err)
		}
	}
}

// However its cells are strewn, a sheet is read or refused, and no cost is served as a price.
func TestNoLayoutMovesAValueToAnotherColumn(t *testing.T) {
	const cost = "77777"
	words := rapid.SampledFrom([]string{"", "", "", "a", "b", "150g", "合計", "※注", "■見出し", "（万円）", "単位", "〃", "時価", "100", "22", "S"})
	headers := rapid.SampledFrom([]string{"品名,価格,原価", "品名,原価,価格", ",品名,価格,原価", "品名,価格,,品名,原価", "飲物,原価,料金,,品名,価格", "品名,価格,品名,価格"})
	testenv.Property(t, func(t *rapid.T) {
		var text []string
		for range rapid.IntRange(1, 3).Draw(t, "tables") {
			header := headers.Draw(t, "header")
			text = append(text, header)
			for row := range rapid.IntRange(1, 4).Draw(t, "rows") {
				cells := strings.Split(header, ",")
				for i, title := range cells {
					switch {
					case title == "原価":
						cells[i] = cost
					case title == "":
					case row > 0:
						cells[i] = words.Draw(t, "cell")
					case IsPriceTitle(title):
						cells[i] = "1000"
					default:
						cells[i] = "品"
					}
				}
				text = append(text, strings.Join(cells, ","))
			}
			if rapid.Bool().Draw(t, "gap") {
				text = append(text, "")
			}
		}
		f, err := Open("a.csv", lines(strings.Join(text, "/")), Options{})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = f.Lists()
		if got, err := f.Select("品名", "価格"); err == nil && strings.Contains(dump(got), cost) {
			t.Fatalf("%s gives %s", strings.Join(text, "/"), dump(got))
		}
	})
}

// Words that could be titles are often data: an answer about 料金, a size M, an item named 送料.
func TestAFlatListLosesNoRow(t *testing.T) {
	words := rapid.SampledFrom([]string{"", "料金", "送料", "M", "大人", "在庫", "スタッフ", "税込500円です", "160", "赤", "平日", "原価", "300g"})
	prices := rapid.SampledFrom([]string{"1200", "80円", "時価", "無料", ""})
	testenv.Property(t, func(t *rapid.T) {
		text, n := "品名,分類,価格,色,備考/先頭,甲,1000,白,なし", rapid.IntRange(1, 8).Draw(t, "rows")
		for i := range n {
			name := fmt.Sprint(words.Draw(t, "name"), "品", i)
			text += "/" + strings.Join([]string{name, "乙" + words.Draw(t, "kind"), prices.Draw(t, "price"), words.Draw(t, "colour"), words.Draw(t, "note")}, ",")
		}
		if got, err := read("a.csv", lines(text), Options{}, "品名", "価格"); err != nil || len(got.Rows) != n+1 {
			t.Fatalf("%s: %v, %v", text, got, err)
		}
	})
}
