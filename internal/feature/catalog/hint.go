package catalog

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// hints collects sentences. They are made of our own words alone: no cell's text
// can pass for an instruction.
type hints struct {
	language  madoguchi.Language
	sentences []string
}

func (h *hints) add(en, ja string, args ...any) {
	h.sentences = append(h.sentences, h.language.Sprintf(en, ja, args...))
}

// hint tells the caller how far to trust a result, and what to do next.
func (c *Catalog) hint(r *searchResult, found *search.Result) string {
	h := &hints{language: c.options.Language}
	if r.Total == 0 {
		h.explainMiss(r, found, c.config.GetTool())
	} else {
		h.explainMatches(r, found, c.config.GetTool())
	}
	if len(r.Unapplied) > 0 {
		h.add("The conditions in unapplied were not understood, so this says nothing about them. Give them as filters or sort_by, or check the rows.",
			"unapplied の条件は解釈できず、適用していません。filters や sort_by で指定するか、行の内容を確かめてください。")
	}
	if found.Unjudged > 0 {
		h.add("%d more rows could not be judged, as their cell is blank or no number; they may fit too, and sort_by without that filter lists them last.",
			"ほかに、値が空欄か数値でないため判定できない行が %d 件あります。条件に合う可能性があります（その条件を外して sort_by を指定すると最後に並びます）。", found.Unjudged)
	}
	if found.Incomplete {
		h.add("The query is too broad to search to the end, so more items may match than total says; search again with a fuller name.",
			"検索語の範囲が広く、途中で打ち切りました。total の件数のほかにも該当する可能性があります。より詳しい名前で検索し直してください。")
	}
	return strings.Join(h.sentences, c.options.Language.Pick(" ", ""))
}

// explainMiss lets the caller say "not listed" only where the result shows what is.
func (h *hints) explainMiss(r *searchResult, found *search.Result, get string) {
	switch {
	case found.FailConditions && len(r.Suggestions) > 0:
		h.add("No item meets the conditions. The suggestions fit the words, but not the conditions.",
			"条件に合う品目はありません。suggestions は言葉には該当しますが、条件に合わない品目です。")
		return
	case found.FailConditions:
		h.add("No item meets the conditions. Offer to loosen one.", "条件に合う品目はありません。条件をゆるめることを提案してください。")
		return
	case found.Listed:
		h.add("The catalog is empty just now.", "現在、掲載されている品目はありません。")
		return
	}
	h.add("Nothing matched these words.", "この言葉に該当する品目はありません。")
	if len(r.Suggestions) > 0 {
		h.add("The suggestions are near things, not matches: ask the customer before using one.",
			"suggestions は似た品目で、該当品ではありません。使う前にお客様に確認してください。")
	}
	switch {
	case len(r.Names) > 0:
		h.add("names is the whole catalog. If one is what the customer means, give it to %s.",
			"names は全品目の名前です。お客様の言うものがあれば、その名前で %s を呼んでください。", get)
		if len(r.Unapplied) == 0 {
			h.add("If none is, tell the customer that it is not listed here.", "なければ、掲載がないことをお客様に伝えてください。")
		}
	case len(r.Categories) > 0:
		h.add("It may have another name: search again with other_wordings, or list one of the categories with filters.",
			"別の名前で載っている可能性があります。other_wordings で検索し直すか、categories の値を filters に指定して一覧を見てください。")
	default:
		h.add("It may have another name: search again with the formal name in other_wordings, or without query to list the catalog.",
			"別の名前で載っている可能性があります。正式名称を other_wordings に指定して検索し直すか、query なしで一覧を見てください。")
	}
	if len(r.Filters) > 0 {
		h.add("The same filters without query list all that meet them.", "query を外して同じ filters を指定すると、条件に合うものをすべて返します。")
	}
}

func (h *hints) explainMatches(r *searchResult, found *search.Result, get string) {
	namesOnly := len(r.Matches) > pageSize
	switch {
	case len(r.Matches) == 0:
		h.add("The offset is past the last of the %d matches.", "offset が該当件数（%d 件）を超えています。", r.Total)
	case namesOnly:
		h.add("%d items match, so only ids and names are given. Ask the customer which is meant and call %s with its id, or add filters or sort_by for pages with rows.",
			"%d 件が該当するので、id と名前だけを返します。どれのことかお客様に確認して、その id で %s を呼ぶか、filters や sort_by を指定してください（行つきで返します）。", r.Total, get)
	case r.NextOffset > 0:
		h.add("%d items match. The same call with offset %d gives the next page.", "%d 件が該当します。同じ引数に offset %d を加えると続きを返します。", r.Total, r.NextOffset)
	case found.Listed || r.SortBy != "":
		h.add("%d in all.", "全部で %d 件です。", r.Total)
	case r.Total > 1:
		h.add("Several items match, best first. If it is unclear which is meant, ask the customer.",
			"複数の品目が該当します（近い順）。どれのことか分からなければ、お客様に確認してください。")
	case r.Uncertain:
		h.add("One item may match.", "該当しそうな品目が 1 件あります。")
	default:
		h.add("One item matches.", "1 件が該当します。")
	}
	if r.Uncertain {
		h.add("This is uncertain: it rests on a guess or fits the query only in part. Have the customer confirm the item's name before quoting anything from it.",
			"推測や一部の一致による結果で、確かではありません。内容を案内する前に、品目名をお客様に確認してください。")
	}
	if len(r.Names) > 0 {
		h.add("names is the whole catalog, in case another is meant.", "names は全品目の名前です。別の品目のことかもしれません。")
	}
	if namesOnly && len(r.Matches) < r.Total {
		h.add("The list is cut after the best %d.", "一覧は上位 %d 件までです。", len(r.Matches))
	}
	if r.Total > maxCounted && len(r.Counts) > 0 {
		h.add("The counts are of the best %d.", "counts は上位 %d 件の内訳です。", maxCounted)
	}
	if slices.ContainsFunc(r.Matches, func(m match) bool { return m.MoreRows > 0 }) {
		h.add("Some rows are left out; %s gives them.", "省略した行は %s で取得できます。", get)
	}
	if len(r.Ignored) > 0 && !r.Uncertain {
		h.add("The words in ignored played no part, so check that a match is what the customer means.",
			"ignored の言葉は検索に使っていません。お客様の言う品目かどうか確かめてください。")
	}
}
