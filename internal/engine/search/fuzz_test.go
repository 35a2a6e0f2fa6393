package search

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// checkAnswers checks what must hold of any query.
func checkAnswers(t *testing.T, x *Index, query string) {
	t.Helper()
	if tooLong(query) {
		return
	}
	q := Query{Text: query, Limit: 7, Explain: true}
	r := ask(t, x, q)
	if len(r.Matches) != min(r.Total, q.Limit) || len(r.Why) < len(r.Matches) && !r.Listed || r.Total > 0 && len(r.Suggestions) > 0 {
		t.Fatalf("%q: %+v does not add up", query, r)
	}
	if sorted := slices.Sorted(slices.Values(r.Matches)); len(slices.Compact(sorted)) != len(r.Matches) {
		t.Fatalf("%q: an item is twice in %v", query, r.Matches)
	}
	if slices.ContainsFunc(r.Ignored, func(word string) bool { return !strings.Contains(query, word) }) {
		t.Fatalf("%q: %q are not its words", query, r.Ignored)
	}
	must(x.Complete(query, 3))(t)
	if _, _, err := x.Resolve(query, 3); err != nil {
		t.Error(err)
	}
	if again := ask(t, x, q); !reflect.DeepEqual(r, again) {
		t.Fatalf("%q: %+v, and then %+v", query, r, again)
	}
}

func FuzzSearch(f *testing.F) {
	x := mustBuild(f, shop())
	for _, seed := range []string{"平成15年のホンダ 125cc以上", "じょるのをうりたい", "ﾞーッ.5万", "Kyōto's H2", "\xff(", strings.Repeat("㍿", MaxQueryLength)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) { checkAnswers(t, x, query) })
}

// scramble returns a text of up to n awkward pieces.
func scramble(r *rand.Rand, n int) string {
	pieces := strings.Split("ー|ッ|ャ|ヴ|ァ|ヶ|の|を|お|ご|た|は|ゝ|゛|々|一|力|市|類|年|万|平成|一覧|焼き|電池|カバー|スーパー|たんす|"+
		"以下|以外|なし|可|安い|順|円|台|~|と|価格|(|)|・| |-|.|,|'|0|1|125|2005|cc|km|h|R|II|o|the|nn|Twin|χ|한|😀|㍿|\n|\xff", "|")
	var text strings.Builder
	for range r.IntN(n + 1) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func TestAnyCatalogAndQuery(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	src := Source{Topic: scramble(r, 30), Numbers: []Number{{Units: []string{"cc", "%", ""}, Classes: []Class{{Words: []string{"", "の"}}}}}}
	src.Shown = []Column{{Name: "カバー"}, {Name: "価格"}}
	for i := range 2000 {
		pieces := 6
		if i%100 == 0 {
			pieces = 400
		}
		src.Items = append(src.Items, Item{
			ID: scramble(r, 9), Name: scramble(r, pieces), Reading: scramble(r, i%3*pieces),
			Columns: [][]string{{scramble(r, 1)}, {scramble(r, pieces), scramble(r, 9)}}, Numbers: [][]float64{{float64(r.IntN(200))}},
		})
		src.Shown[0].Cells = append(src.Shown[0].Cells, scramble(r, 3))
		src.Shown[1].Cells = append(src.Shown[1].Cells, strconv.Itoa(r.IntN(200))+scramble(r, i%2))
		if i < 50 {
			src.Aliases = append(src.Aliases, Alias{Word: scramble(r, 3), Target: scramble(r, 3)})
		}
	}
	for _, x := range []*Index{mustBuild(t, src), mustBuild(t, Source{})} {
		for i := range 600 {
			checkAnswers(t, x, scramble(r, 1+i%7+i%50/49*80))
		}
	}
}
