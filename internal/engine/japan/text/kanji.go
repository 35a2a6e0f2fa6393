package text

import (
	"strings"
	"unicode/utf8"
)

// kanjiVariants pairs each old or variant kanji with its common form.
const kanjiVariants = "" +
	"亞亜惡悪壓圧圍囲爲為醫医壹壱稻稲飮飲隱隠營営榮栄衞衛驛駅圓円艷艶鹽塩奧奥應応歐欧毆殴櫻桜穩穏假仮" +
	"價価畫画會会壞壊懷懐繪絵擴拡殼殻覺覚學学嶽岳樂楽勸勧卷巻歡歓罐缶觀観關関陷陥巖巌顏顔歸帰氣気龜亀" +
	"僞偽戲戯犧犠舊旧據拠擧挙峽峡挾挟狹狭曉暁區区驅駆勳勲徑径惠恵溪渓經経繼継莖茎螢蛍輕軽鷄鶏藝芸缺欠" +
	"儉倹劍剣圈圏檢検權権獻献縣県險険顯顕驗験嚴厳效効廣広恆恒鑛鉱號号國国濟済碎砕齋斎劑剤雜雑參参慘惨" +
	"棧桟蠶蚕贊賛殘残絲糸齒歯兒児辭辞濕湿實実舍舎寫写釋釈壽寿收収從従澁渋獸獣縱縦肅粛處処敍叙奬奨將将" +
	"燒焼稱称證証乘乗剩剰壤壌孃嬢條条淨浄疊畳穰穣讓譲釀醸囑嘱觸触寢寝愼慎眞真盡尽圖図粹粋醉酔隨随髓髄" +
	"數数樞枢聲声靜静齊斉攝摂竊窃專専戰戦淺浅潛潜纖繊踐践錢銭禪禅雙双壯壮搜捜插挿爭争總総聰聡莊荘裝装" +
	"騷騒藏蔵臟臓屬属續続墮堕體体對対帶帯滯滞臺台瀧滝擇択澤沢單単擔担膽胆團団彈弾斷断癡痴遲遅晝昼蟲虫" +
	"鑄鋳廳庁聽聴鎭鎮遞逓鐵鉄轉転點点傳伝黨党盜盗燈灯當当鬪闘獨独讀読屆届繩縄貳弐惱悩腦脳霸覇廢廃拜拝" +
	"賣売麥麦發発髮髪拔抜蠻蛮祕秘濱浜濵浜甁瓶拂払佛仏竝並變変邊辺邉辺辨弁瓣弁辯弁舖舗步歩穗穂寶宝豐豊" +
	"沒没飜翻每毎萬万滿満默黙彌弥藥薬譯訳豫予餘余與与譽誉搖揺樣様謠謡來来賴頼亂乱覽覧龍竜兩両獵猟綠緑" +
	"壘塁勵励禮礼隸隷靈霊齡齢戀恋爐炉勞労樓楼郞郎祿禄錄録灣湾黑黒德徳淸清靑青橫横黃黄溫温寬寛薰薫戶戸" +
	"瀨瀬增増巢巣狀状涉渉晚晩歲歳姬姫內内吳呉髙高﨑崎嵜崎碕崎嶋島嶌島冨富峯峰舘館槇槙檜桧曾曽篭籠竃竈" +
	"鷗鴎麴麹醬醤麵麺蠟蝋摑掴剝剥頰頬塡填簞箪繡繍蛎蠣鯵鰺壷壺薮藪諌諫鴬鶯頚頸渕淵桒桑栁柳埜野邨村舩船" +
	"凉涼冲沖萊莱屛屏噓嘘搔掻撹攪檮梼餠餅盃杯附付聯連峩峨﨔欅蘂蕊瑤瑶遙遥堯尭亙亘曆暦歷歴淚涙緣縁鍊錬" +
	"虛虚俠侠繫繋顚顛鹼鹸蟬蝉蔥葱驒騨"

// CommonKanji returns the common form of an old or variant kanji, such as 崎 for 﨑.
// Any other character is returned as it is. Use it to compare text, never to store it.
func CommonKanji(r rune) rune {
	switch r {
	case '𠮷':
		return '吉'
	case '𠮟':
		return '叱'
	}
	const width = 3 // of every character in kanjiVariants
	if i := strings.IndexRune(kanjiVariants, r); i >= 0 && i%(2*width) == 0 {
		r, _ = utf8.DecodeRuneInString(kanjiVariants[i+width:])
	}
	return r
}
