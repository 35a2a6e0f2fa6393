package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// hint is made of our own words alone: no cell's text can pass for an instruction.
func (c *Catalog) hint(r *searchResult, incomplete bool) string {
	pick, get := c.options.Language.Pick, c.config.GetTool()
	var hints []string
	add := func(en, ja string, args ...any) { hints = append(hints, fmt.Sprintf(pick(en, ja), args...)) }
	switch {
	case r.Total == 0:
		add("Nothing matched. If this was a nickname, an abbreviation or a translation, search again with the formal name; several can go in other_wordings.",
			"該当する品目はありません。愛称・略称・外国語の場合は、正式名称でもう一度検索してください（other_wordings に複数指定できます）。")
		if len(r.Suggestions) > 0 {
			add("The suggestions are near things, not matches: ask the customer before using one.", "suggestions は似た品目で、該当品ではありません。使う前にお客様に確認してください。")
		}
		add("If that finds nothing either, tell the customer that it is not listed here.", "それでも見つからなければ、掲載がないことをお客様に伝えてください。")
	case r.Total > maxDetailed:
		add("%d items match, so only ids and names are given. Ask the customer which one is meant, then call %s with its id, or search again with more words.",
			"%d 件が該当するので、id と名前だけを返します。どれのことかお客様に確認し、その id で %s を呼ぶか、言葉を足して検索し直してください。", r.Total, get)
	case r.Total > 1:
		add("Several items match, best first. If it is unclear which is meant, ask the customer.", "複数の品目が該当します（近い順）。どれのことか分からなければ、お客様に確認してください。")
	case r.Uncertain:
		add("One item may match.", "該当しそうな品目が 1 件あります。")
	default:
		add("One item matches.", "1 件が該当します。")
	}
	if r.Uncertain {
		add("This is uncertain: it rests on a guess or fits the query only in part. Have the customer confirm the item's name before quoting anything from it.",
			"推測や一部の一致による結果で、確かではありません。内容を案内する前に、品目名をお客様に確認してください。")
	}
	if incomplete {
		add("The query is too broad to search to the end, so more items may match than total says; search again with a fuller name.",
			"検索語の範囲が広く、途中で打ち切りました。total の件数のほかにも該当する可能性があります。より詳しい名前で検索し直してください。")
	}
	if len(r.Matches) < r.Total {
		add("The list is cut after the best %d.", "一覧は上位 %d 件までです。", len(r.Matches))
	}
	if r.Total > maxCounted && len(r.Counts) > 0 {
		add("The counts are of the best %d.", "counts は上位 %d 件の内訳です。", maxCounted)
	}
	if slices.ContainsFunc(r.Matches, func(m match) bool { return m.MoreRows > 0 }) {
		add("Some rows are left out; %s gives them.", "省略した行は %s で取得できます。", get)
	}
	if r.Total > 0 && len(r.Ignored) > 0 && !r.Uncertain {
		add("The words in ignored played no part, so check that a match is what the customer means.", "ignored の言葉は検索に使っていません。お客様の言う品目かどうか確かめてください。")
	}
	return strings.Join(hints, pick(" ", ""))
}
