package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

const (
	goods = `掃除機 冷蔵庫 炊飯器 扇風機 電子レンジ 加湿器 自転車 腕時計 椅子 本棚 食器棚 フライパン 包丁 まな板 水筒 弁当箱 毛布
		枕 カーテン 絨毯 テント 寝袋 釣り竿 双眼鏡 プリンター キーボード スピーカー イヤホン 充電器 懐中電灯 ドライバー のこぎり 脚立
		植木鉢 じょうろ 傘 手袋 帽子 財布 リュック`
	qualifiers = `電動 木製 折りたたみ 業務用 子供用 防水 大容量 軽量 ステンレス コードレス`
	syllables  = `ア イ エ オ カ キ ク コ サ シ ス セ タ テ ト ナ ニ ノ ハ フ マ ミ メ モ ラ リ ル レ ロ ガ グ ジ ズ ダ デ ド バ ビ ブ パ プ ラン トー リー ベル ックス`
	strangers  = `営業時間を教えて ニンテンドースイッチ 明日の天気 iPhone15Pro 駐車場はありますか ロレックス`
)

// product is an invented item, in the parts that queries are made of.
type product struct {
	maker, series, code, kind string
	size, price               int
}

// invent returns a catalog of household goods and queries of every kind for it.
// Its vocabulary grows with its size, and a few makers and series are common.
func invent(items int) (search.Source, []string) {
	r := rand.New(rand.NewPCG(1, 2))
	makers, series := inventWords(r, int(math.Sqrt(float64(items)))), inventWords(r, items/5)
	kinds, before := strings.Fields(goods), strings.Fields(qualifiers)
	skewed := func(words []string) string { return words[int(float64(len(words))*math.Pow(r.Float64(), 2))] }
	src := search.Source{Numbers: []search.Number{{Name: "size", Units: []string{"cm"}}}}
	src.Shown = []search.Column{{Name: "maker"}, {Name: "kind"}, {Name: "size"}, {Name: "price"}}
	products := make([]product, items)
	for i := range products {
		code := fmt.Sprintf("%c%c-%d", 'A'+r.IntN(26), 'A'+r.IntN(26), 10+r.IntN(9990))
		p := product{skewed(makers), skewed(series), code, skewed(kinds), 10 * (1 + r.IntN(30)), 10 * (10 + r.IntN(20_000))}
		name := p.series + " " + p.code + " " + p.kind
		if r.IntN(2) == 0 {
			name = p.series + " " + p.code + " " + skewed(before) + p.kind
		}
		products[i] = p
		for n, cell := range []string{p.maker, p.kind, strconv.Itoa(p.size), strconv.Itoa(p.price)} {
			src.Shown[n].Cells = append(src.Shown[n].Cells, cell)
		}
		src.Items = append(src.Items, search.Item{ID: strconv.Itoa(i), Name: name, Columns: [][]string{{p.maker}}, Numbers: [][]float64{{float64(p.size)}}})
	}
	var queries []string
	for i := range 20 {
		p := products[r.IntN(items)]
		queries = append(queries, p.queries(r)...)
		queries = append(queries, strings.Fields(strangers)[i%len(strings.Fields(strangers))])
	}
	return src, queries
}

func inventWords(r *rand.Rand, n int) []string {
	parts, words := strings.Fields(syllables), make([]string, n)
	for i := range words {
		words[i] = parts[r.IntN(len(parts)-1)]
		for range 2 + r.IntN(4) {
			words[i] += parts[r.IntN(len(parts))]
		}
	}
	return words
}

func (p product) queries(r *rand.Rand) []string {
	typo := []rune(p.series)
	typo[r.IntN(len(typo))] = 'ヌ'
	hiragana := strings.Map(func(r rune) rune {
		if 'ァ' <= r && r <= 'ヶ' {
			return r - 'ア' + 'あ'
		}
		return r
	}, p.series)
	return []string{
		p.series + " " + p.code,
		strings.ToLower(strings.ReplaceAll(p.code, "-", "")),
		hiragana,
		string(typo) + " " + p.kind,
		p.maker + "の" + p.kind,
		fmt.Sprintf("%s %dcm", p.maker, p.size),
		"2019年製の" + p.series + "を実家で使っていたのですが、在庫はありますか",
		p.kind,
		p.maker,
	}
}
