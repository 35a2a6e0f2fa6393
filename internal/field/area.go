package field

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
)

const prefectures = `北海道 青森県 岩手県 宮城県 秋田県 山形県 福島県 茨城県 栃木県 群馬県 埼玉県 千葉県
	東京都 神奈川県 新潟県 富山県 石川県 福井県 山梨県 長野県 岐阜県 静岡県 愛知県 三重県 滋賀県 京都府
	大阪府 兵庫県 奈良県 和歌山県 鳥取県 島根県 岡山県 広島県 山口県 徳島県 香川県 愛媛県 高知県 福岡県
	佐賀県 長崎県 熊本県 大分県 宮崎県 鹿児島県 沖縄県`

// wellKnown are the cities and wards that people write without their prefecture:
// the designated cities, and those of Tokyo's wards whose names no other city uses.
const wellKnown = `北海道:札幌市 宮城県:仙台市 埼玉県:さいたま市 千葉県:千葉市 神奈川県:横浜市,川崎市,相模原市
	新潟県:新潟市 静岡県:静岡市,浜松市 愛知県:名古屋市 京都府:京都市 大阪府:大阪市,堺市 兵庫県:神戸市
	岡山県:岡山市 広島県:広島市 福岡県:北九州市,福岡市 熊本県:熊本市
	東京都:` + uniqueWards

const (
	uniqueWards = "千代田区,新宿区,文京区,台東区,墨田区,江東区,品川区,目黒区,大田区,世田谷区," +
		"渋谷区,中野区,杉並区,豊島区,荒川区,板橋区,練馬区,足立区,葛飾区,江戸川区"
	tokyoWards = uniqueWards + ",中央区,港区,北区"
)

// namesakes are the wards and cities of which there are several.
const namesakes = "中央区 港区 北区 南区 東区 西区 中区 緑区 旭区 泉区 青葉区 鶴見区 府中市 伊達市"

// A place is a Japanese address or area. Either part may be missing.
type place struct{ prefecture, rest string }

// parsePlace also reads a prefecture's short name, where that is a word of its
// own: "東京 港区", but not "石川町".
func parsePlace(text string) place {
	text = strings.Map(placeKanji, cleanAddress(text))
	for _, label := range []string{"住所", "日本国", "日本、", "日本,", "日本 ", "郵便番号", "住所"} {
		text = strings.TrimLeft(strings.TrimPrefix(text, label), "〒0123456789- :,、()")
	}
	word, afterWord, _ := strings.Cut(text, " ")
	for prefecture := range strings.FieldsSeq(prefectures) {
		if rest, ok := strings.CutPrefix(text, prefecture); ok {
			return place{prefecture, placeKey(rest)}
		}
		if _, size := utf8.DecodeLastRuneInString(prefecture); word == prefecture[:len(prefecture)-size] {
			return place{prefecture, placeKey(afterWord)}
		}
	}
	rest := placeKey(text)
	for entry := range strings.FieldsSeq(wellKnown) {
		if prefecture, cities, _ := strings.Cut(entry, ":"); startsWithAny(rest, strings.Split(cities, ",")) {
			return place{prefecture, rest}
		}
	}
	return place{rest: rest}
}

// placeKanji gives the forms of one kanji a single one, as in 川﨑 and 四條畷. It drops
// the invisible selectors that choose a glyph, as in the official spelling of 葛城.
func placeKanji(r rune) rune {
	if unicode.Is(unicode.Variation_Selector, r) {
		return -1
	}
	// These are different characters, which people exchange only in names of places.
	switch r = text.CommonKanji(r); r {
	case '竈':
		return '釜'
	case '蘆':
		return '芦'
	case '礪':
		return '砺'
	case '坂':
		return '阪'
	}
	return r
}

// placeKey drops the particle between two kanji, which is written in several ways
// or not at all: 茅ヶ崎 and 茅ケ崎, 緑が丘 and 緑丘, 一ノ関 and 一関, 四ツ谷 and 四谷.
func placeKey(name string) string {
	runes := []rune(looseKey(name))
	isKanji := func(i int) bool { return i >= 0 && i < len(runes) && unicode.Is(unicode.Han, runes[i]) }
	var key strings.Builder
	for i, r := range runes {
		isParticle := strings.ContainsRune("ケヶヵガノ之ツッ", r) && isKanji(i-1) && isKanji(i+1)
		switch {
		case isParticle:
		case strings.ContainsRune("ヶヵガ", r):
			key.WriteRune('ケ')
		default:
			key.WriteRune(r)
		}
	}
	return key.String()
}

// placesOf reads an area as an owner writes it: 横浜市内, 埼玉県全域, 東京23区.
func placesOf(area string) []place {
	area = strings.TrimSuffix(oneLine(area), "全域")
	if inner, ok := strings.CutSuffix(area, "内"); ok && strings.TrimRight(inner, "都道府県市区町村郡") != inner {
		area = inner
	}
	if !slices.Contains([]string{"23区", "東京23区", "東京都23区", "都内23区"}, placeKey(area)) {
		return []place{parsePlace(area)}
	}
	var wards []place
	for ward := range strings.SplitSeq(tokyoWards, ",") {
		wards = append(wards, place{"東京都", ward})
	}
	return wards
}

// isVague reports an area that no address starts with, and so would turn everybody away.
func isVague(area string) bool {
	const (
		regions    = "都内 道内 府内 県内 市内 東北 関東 北陸 中部 東海 近畿 関西 四国 九州"
		vagueWords = "、 ・ 全国 圏 地方 エリア 周辺 近郊 近隣 一部 以外 以内 除く"
	)
	return slices.Contains(strings.Fields(regions), strings.TrimSuffix(oneLine(area), "全域")) ||
		slices.ContainsFunc(strings.Fields(vagueWords), func(word string) bool { return strings.Contains(area, word) })
}

func startsWithAny(key string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(key, placeKey(name)) })
}

// spellings returns the rest with and without its district (郡), which people
// often leave out. The 郡 of 郡山市 or 蒲郡市 is not a district's.
func (p place) spellings() []string {
	district, town, _ := strings.Cut(p.rest, "郡")
	length := utf8.RuneCountInString(district)
	fitsDistrict := length > 0 && length <= 4 && strings.ContainsAny(town, "町村")
	inCityName := strings.HasPrefix(town, "市") || strings.HasPrefix(town, "山市")
	afterCity := strings.HasSuffix(district, "市") && length > 2
	if !fitsDistrict || inCityName || afterCity {
		return []string{p.rest}
	}
	return []string{p.rest, town}
}

// contains compares from the front, so that 東京都 is not in 京都, nor 大阪市港区 in 港区.
func (p place) contains(address place) bool {
	switch named := p.prefecture != ""; {
	case p.rest == "":
		return named && p.prefecture == address.prefecture
	case named && address.prefecture != "" && p.prefecture != address.prefecture:
		return false
	case named && address.prefecture == "" && slices.Contains(strings.Fields(namesakes), p.rest):
		return false
	}
	for _, area := range p.spellings() {
		if slices.ContainsFunc(address.spellings(), func(rest string) bool { return strings.HasPrefix(rest, area) }) {
			return true
		}
	}
	return false
}

// inArea reports whether an address is in any of the areas. An area in Latin
// letters may stand anywhere in the address, as whole words.
func inArea(areas []string, address string) bool {
	words := func(text string) string {
		parts := strings.FieldsFunc(strings.ToLower(oneLine(text)), func(r rune) bool { return !unicode.IsLetter(r) && !isDigit(r) })
		return " " + strings.Join(parts, " ") + " "
	}
	parsed := parsePlace(address)
	return slices.ContainsFunc(areas, func(area string) bool {
		if text.HasJapanese(area) {
			return slices.ContainsFunc(placesOf(area), func(p place) bool { return p.contains(parsed) })
		}
		return strings.Contains(words(address), words(area))
	})
}
