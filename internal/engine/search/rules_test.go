package search

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

var countRules = flag.Bool("rules", false, "count the labelled queries that each rule decides")

// searcherWith returns a searcher that judges by other rules than an index's own.
func searcherWith(x *Index, stages []judge.Stage) *searcher {
	return newSearcher(x.file.Tables, spell.NewRules(), stages)
}

// without returns the rules less one. The last of a stage cannot go, so it is turned round.
func without(name string) []judge.Stage {
	const lookAlikes = 1 // the stage that passes on what it does not decide
	stages := judge.Stages()
	for i := range stages {
		rules := stages[i].Rules
		switch at := slices.IndexFunc(rules, func(rule judge.Rule) bool { return rule.Name == name }); {
		case at < 0:
		case at == len(rules)-1 && i != lookAlikes:
			rules[at].Accepts = !rules[at].Accepts
		default:
			stages[i].Rules = slices.Delete(rules, at, at+1)
		}
	}
	return stages
}

// TestCountRules reports, for each rule, how many labelled queries would change
// without it, and how many of those would go from right to wrong and back.
func TestCountRules(t *testing.T) {
	if !*countRules {
		t.Skip("run with -rules -v")
	}
	sets := append(sharedSets(t), instruments(t))
	for _, stage := range judge.Stages() {
		for _, rule := range stage.Rules {
			var changed, lost, gained int
			var examples []string
			for _, set := range sets {
				s := searcherWith(set.index, without(rule.Name))
				for _, l := range set.queries {
					q := Query{Text: l.Q, Limit: 100}
					with, other := ask(t, set.index, q), must(s.search(q))(t)
					if slices.Equal(with.Matches, other.Matches) {
						continue
					}
					changed++
					examples = append(examples, l.Q)
					if right := l.right(idsOf(t, set.index, with.Matches)); right != l.right(idsOf(t, set.index, other.Matches)) {
						if right {
							lost++
						} else {
							gained++
						}
					}
				}
			}
			t.Logf("%4d changed, %3d lost, %2d gained: %s %q", changed, lost, gained, rule.Name, examples[:min(len(examples), 3)])
		}
	}
}

// faq is a catalog of questions.
func faq() Source {
	const table = `
駐車場はありますか？,30台分ございます。|当日の予約はできますか？,お電話で承ります。|領収書は発行できますか？,はい。
団体での利用はできますか？,40名様まで承ります。|露天風呂はありますか？,男女それぞれにございます。
クレジットカードは使えますか？,VISAをご利用いただけます。|予約の日程を変更したいのですが。,前日までにご連絡ください。`
	var src Source
	for i, row := range strings.FieldsFunc(table, func(r rune) bool { return r == '|' || r == '\n' }) {
		question, answer, _ := strings.Cut(row, ",")
		src.Items = append(src.Items, Item{ID: fmt.Sprint("Q", i), Name: question, Columns: [][]string{{answer}}})
	}
	return src
}

func TestEachRuleDecidesItsExample(t *testing.T) {
	indexes := []*Index{mustBuild(t, shop()), mustBuild(t, long(shop())), mustBuild(t, faq())}
	for _, stage := range judge.Stages() {
		for _, rule := range stage.Rules {
			var reasons []string
			for _, x := range indexes {
				s := searcherWith(x, judge.Stages())
				for _, item := range s.ItemsByName(rule.Example.Item, spell.Parse(nil, rule.Example.Item), new(spell.Text)) {
					s.findWords(wording{text: rule.Example.Query})
					reasons = append(reasons, s.judge.Explain(uint32(item)))
				}
			}
			if !slices.ContainsFunc(reasons, func(why string) bool { return strings.Contains(why, strconv.Quote(rule.Name)) }) {
				t.Errorf("%q does not decide %v: %q", rule.Name, rule.Example, reasons)
			}
		}
	}
}

func TestLookAlikesAreSuggestions(t *testing.T) {
	var src Source
	for _, name := range strings.Split("Galaxy S23|Galaxy A54|Pixel 8|iPhone 13 128GB|iPhone 14 128GB|飲み放題|醤油ラーメン|カレー|久保田 千寿|"+
		"ルーター（Wi-Fi非対応）|ルーター（Wi-Fi対応）|非課税分|関西国際空港|三菱電機|東京都|サーバー|山崎 12年|シャブリ 2021|ラガー 24本", "|") {
		src.Items = append(src.Items, Item{ID: "R-" + strconv.Itoa(100+len(src.Items)), Name: name})
	}
	x := mustBuild(t, src)
	for query, want := range map[string]string{
		"Galaxy S24": "Galaxy S23", "ギャラクシーS24": "Galaxy S23", "Pixel 8 Pro": "Pixel 8", "iPhone 13 256GB": "iPhone 13 128GB",
		"食べ放題": "飲み放題", "豚骨ラーメン": "醤油ラーメン", "カレーうどん": "カレー", "久保田 萬寿": "久保田 千寿", "課税": "非課税分",
		"山崎の18年": "山崎 12年", "シャブリ 2019": "シャブリ 2021",
	} {
		r := ask(t, x, Query{Text: query, Limit: 5, Explain: true})
		near := namesOf(t, x, r.Suggestions)
		if r.Total > 0 || len(near) == 0 || near[0] != want || !strings.HasPrefix(r.Why[r.Suggestions[0]], "refused by the rule") {
			t.Errorf("%q matches %q and suggests %q: %v", query, namesOf(t, x, r.Matches), near, r.Why)
		}
	}
	requireFinds(t, x,
		"Wi-Fi対応のルーター=ルーター（Wi-Fi対応）", "Wi-Fi非対応=ルーター（Wi-Fi非対応）", "空港=関西国際空港", "三菱=三菱電機", "京都=", "サーバ=サーバー",
		"山崎12年=山崎 12年", "ラガーを2本=ラガー 24本",
		"iPhone 13とiPhone 14=iPhone 13 128GB|iPhone 14 128GB", "iPhone 13とiPhone 15=iPhone 13 128GB", "カレー、飲み放題、Pixel 8=Pixel 8|飲み放題|カレー",
		"R-102とr-100を比べて=Pixel 8|Galaxy S23", "R-102とカレー=Pixel 8|カレー")
	if r := ask(t, x, Query{Text: "noodles", Wordings: []string{"味噌ラーメン", "カレイ"}, Limit: 5}); r.Total > 0 {
		t.Errorf("a look-alike of a wording matches: %q", namesOf(t, x, r.Matches))
	}
}

func TestAQuestionIsNotFoundByItsGrammar(t *testing.T) {
	requireFinds(t, mustBuild(t, faq()),
		"プールはありますか？=", "結婚式はできますか=", "ゴルフ場の予約=", "駐車場ってあるんでしょうか=駐車場はありますか？",
		"カードは使えるかな=クレジットカードは使えますか？", "予約を変更したい=予約の日程を変更したいのですが。", "visa=クレジットカードは使えますか？")
}

func TestACatalogAddsWordsOfItsTrade(t *testing.T) {
	src := shop()
	src.TradeWords = []string{"下取車"}
	requireFinds(t, mustBuild(t, shop()), "ホンダ下取車=")
	if r := ask(t, mustBuild(t, src), Query{Text: "ホンダ下取車"}); r.Total != 11 || r.Uncertain {
		t.Errorf("got %+v", r)
	}
}
