package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// This file holds what a title says about its column, in Japanese and English.
// Each list is of words separated by spaces.

// maxTitle is the most bytes of text that is still taken for a title.
const maxTitle = 90

// priceWords are the titles that mean "price" and no more.
const priceWords = "価格 料金 金額 お値段 値段 売価 price fee"

func containsAny(text, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// titleParts returns a title in lower case and without what follows in brackets.
func titleParts(title string) (bare string, words []string) {
	if len(title) > maxTitle {
		return "", nil
	}
	bare = strings.ToLower(fold.Plain(title))
	if end := strings.IndexAny(bare, "([【"); end > 0 {
		bare = strings.TrimSpace(bare[:end])
	}
	return bare, strings.FieldsFunc(bare, func(r rune) bool { return r < 'a' || r > 'z' })
}

// Says reports whether a title holds one of some words, which are separated by
// spaces. An English word must stand whole, or with a plural's s. A word that
// ends in $ must end the title. What follows in brackets plays no part.
func Says(title, words string) bool {
	bare, english := titleParts(title)
	for word := range strings.FieldsSeq(words) {
		ending, mustEnd := strings.CutSuffix(word, "$")
		switch {
		case mustEnd:
			if strings.HasSuffix(bare, ending) {
				return true
			}
		case word[0] < utf8.RuneSelf:
			if slices.Contains(english, word) || slices.Contains(english, word+"s") {
				return true
			}
		case strings.Contains(bare, word):
			return true
		}
	}
	return false
}

// IsPriceTitle reports whether a title says that its column holds money, be it a price or a cost.
func IsPriceTitle(title string) bool {
	return Says(title, priceWords+" 単価 定価 原価 費用 代金 会費 家賃 運賃 工賃 税込 税抜 税別 相場 額$ 料$ 費$ 代$ 値$ cost charge rate rent fare amount msrp") &&
		!Says(title, "材料$ 資料$ 原料$ 飲料$ 燃料$ 肥料$ 塗料$ 調味料$ 年代$ 世代$ 時代$ 燃費$ 数値$ 率 帯$ 区分 改定 日$ tax discount")
}

func isPriceWord(title string) bool {
	return len(title) <= maxTitle && slices.Contains(strings.Fields(priceWords), fold.Key(title))
}

// likeKey is the same for titles that differ only in their word for "price".
func likeKey(title string) string {
	key := fold.Key(title)
	for word := range strings.FieldsSeq(priceWords) {
		key = strings.Replace(key, word, "\x00", 1)
	}
	return key
}

// IsPrivateTitle reports whether a title or a caption speaks of what a shop keeps to itself.
func IsPrivateTitle(title string) bool {
	return Says(strings.Trim(title, "(（[【"), "原価 仕入 卸 粗利 利益 材料 社内 社外秘 内部 非公開 控え 担当 従業員 スタッフ 給与 時給 取引先 顧客 広告料 "+
		"食材$ 原料$ 資材$ 業者$ 経費 発注 外注 支払先 vendor expense "+
		"cost supplier wholesale margin profit internal private confidential staff salary wage customer ingredient") ||
		containsAny(title, "社内 社外秘 非公開")
}

func isNameTitle(title string) bool {
	return Says(title, "品名 品目 商品$ 商品名 製品$ 名称 名前 車種 車名 機種 項目 メニュー コース プラン 名$ name item product title model service")
}

func isIDTitle(title string) bool {
	return Says(title, "コード 番号 品番 型番 code sku id no isbn jan handle slug")
}

func isRemarkTitle(title string) bool {
	return Says(title, "備考 メモ 説明 注記 注意 摘要 コメント 特記 補足 詳細 note memo remark comment description detail")
}

// isQuantityTitle reports whether a title says that its column holds numbers of some kind.
func isQuantityTitle(title string) bool { return IsPriceTitle(title) || isMeasureTitle(title) }

// isMeasureTitle reports whether a title says that its column holds numbers other than money.
func isMeasureTitle(title string) bool {
	return isIDTitle(title) || Says(title, "在庫 数$ 量$ 年式 年$ 距離 走行 時間 重さ 長さ 高さ 幅 奥行 面積 徒歩 階$ 年齢 率 定員 順 サイズ "+
		"stock qty quantity count year size weight length width height mileage minute duration seat") && !strings.ContainsFunc(title, unicode.IsDigit)
}

// isGroupTitle reports whether a title says that its column sorts items into groups.
// The cells alone cannot: "sold out" beside one item must not spread to the next.
func isGroupTitle(title string) bool {
	const endings = `分類 種類 種別 区分 部門 カテゴリ ジャンル グループ シリーズ メーカ ブランド 都道府県 地域 地方 エリア
		category group section department type kind series maker make manufacturer brand region`
	title, _, _ = strings.Cut(fold.Key(title), "#")
	title = strings.TrimSuffix(strings.TrimRight(title, "名ー"), "name")
	return title == CornerColumn ||
		slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(title, ending) })
}

// isCategoryTitle reports whether a title names a group that every item has, so that a blank cannot mean "none".
func isCategoryTitle(title string) bool {
	return isGroupTitle(title) && Says(title, "分類 部門 カテゴリ ジャンル メーカ 都道府県 category department maker make manufacturer")
}

// isOptionTitle reports whether a title says that its column tells the variants of one item apart.
func isOptionTitle(title string) bool {
	return Says(title, "サイズ 大きさ 色$ カラー 容量 規格 仕様 グレード オプション バリエーション 部数 枚数 入数 コース プラン "+
		"size color colour option variant variation") || fold.Key(title) == "時間"
}

// IsCaseTitle reports whether a title names one of the cases that a cross table
// gives prices for: a size, a quantity, a kind of day or of customer.
func IsCaseTitle(title string) bool {
	return IsSize(title) || isNumber(title) || !isMeasureTitle(title) &&
		Says(title, "平日 休日 土日 祝 休前日 大人 子供 子ども こども 小人 学生 一般 会員 ホット アイス ランチ ディナー 片道 往復 美品 並品 新品 中古 "+
			"weekday weekend holiday adult child student member hot iced lunch dinner")
}

func headsPrices(title string) bool { return IsPriceTitle(title) || IsCaseTitle(title) }

// isExampleTitle reports whether a sheet's name or title marks it as showing how to fill in another.
func isExampleTitle(title string) bool {
	key := strings.Trim(fold.Key(title), "()[]【】<>※■0123456789")
	return containsAny(key, "記入例 入力例 記載例 作成例 記入見本 入力見本 書き方 (例) (サンプル) (見本) サンプルデータ (example) (sample) sampledata exampledata") ||
		slices.Contains(strings.Fields("例 見本 サンプル ひな形 ひな型 雛形 テンプレート example examples sample template"), key)
}

// isCaptionText reports whether a cell reads as the title or the date of a whole list.
func isCaptionText(cell string) bool {
	return len(cell) > maxTitle || hasPrefix(cell, "※") || unitOfCaption(cell) != "" && Says(cell, "単位 unit") ||
		Says(cell, "表$ 一覧 リスト$ 改定$ 改訂$ 現在$ 時点$ 更新$ 版$ お品書き list updated revised effective") ||
		strings.ContainsFunc(cell, unicode.IsDigit) && strings.Contains(cell, "年") && strings.Contains(cell, "月")
}
