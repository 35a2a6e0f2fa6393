package pages

import (
	"net/url"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

func english() *pages { return newPages(Options{Site: &web.Site{}}) }

func invoiceForm(posted url.Values) *form {
	line := madoguchi.Field{Type: madoguchi.Object, Fields: []madoguchi.Field{{Name: "what"}, {Name: "count", Type: madoguchi.Integer, Default: "1"}}}
	tool := &madoguchi.ToolInfo{Tool: madoguchi.Tool{Fields: []madoguchi.Field{
		{Name: "issuer", Type: madoguchi.Object, Optional: true, Fields: []madoguchi.Field{{Name: "name"}}},
		{Name: "lines", Type: madoguchi.Array, Items: &line},
		{Name: "tags", Type: madoguchi.Array, Items: &madoguchi.Field{}},
		{Name: "numbered", Type: madoguchi.Boolean, Default: "true"},
	}}}
	return english().newForm(tool, posted, true)
}

func TestFormsBecomeArguments(t *testing.T) {
	for posted, want := range map[string]string{
		"":                                     `{"numbered":"false"}`,
		"numbered=true&issuer.name=&other=1":   `{"numbered":"true"}`,
		"issuer.name=A%22&tags=a%0D%0A%0D%0Ab": `{"issuer":{"name":"A\""},"tags":["a","b"],"numbered":"false"}`,
		"lines[0].what=&lines[0].count=1&lines[1].what=tea&lines[1].count=2&lines[2].count=1": `{"lines":[{"what":"tea","count":"2"}],"numbered":"false"}`,
	} {
		values, _ := url.ParseQuery(posted)
		if got := string(invoiceForm(values).root.appendArgument(nil)); got != want {
			t.Errorf("%s gave %s, want %s", posted, got, want)
		}
	}
}

// A token binds the arguments, so the hidden copy of a form must give the same ones.
func FuzzKeptFormsGiveTheSameArguments(f *testing.F) {
	f.Add("lines[0].what=&lines[1].what=tea&issuer.name=A%0D%0AB&tags=a%0Ab&numbered=true")
	f.Add("lines=0&issuer=0")
	f.Fuzz(func(t *testing.T, posted string) {
		values, _ := url.ParseQuery(posted)
		first, kept := invoiceForm(values), url.Values{}
		for _, c := range (action{form: first}).kept() {
			kept.Set(c.Name, c.Value)
		}
		want, got := first.root.appendArgument(nil), invoiceForm(kept).root.appendArgument(nil)
		if !jsontext.Value(want).IsValid() || string(got) != string(want) {
			t.Errorf("%s became %s", want, got)
		}
	})
}

func TestOnlyAmountsGetSeparators(t *testing.T) {
	for name, want := range map[string]string{
		"価格": "12,000", "年会費": "12,000", "Price (yen)": "12,000", "paid": "12,000", "casino": "12,000",
		"年式": "12000", "年式（西暦）": "12000", "品番": "12000", "JANコード": "12000", "商品ID": "12000", "order_number": "12000", "Part No.": "12000",
	} {
		if got := english().say(node{kind: '0', name: name, text: "12000"}); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
