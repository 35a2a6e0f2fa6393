package field

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func TestTheSpecSaysWhichTypesTakeEachKey(t *testing.T) {
	for key := range reflect.TypeFor[Spec]().Fields() {
		var takers []string
		for _, kind := range Types() {
			if slices.Contains(kind.Keys, key.Tag.Get("yaml")) {
				takers = append(takers, kind.Name)
			}
		}
		if want := strings.Join(takers, ", ") + ":"; takers != nil && !strings.HasPrefix(key.Tag.Get("doc"), want) {
			t.Errorf("the description of %s should start with %q", key.Name, want)
		}
	}
}

func TestEveryTypeOfStringStatesItsFormat(t *testing.T) {
	for _, kind := range Types() {
		arg := New("x", Spec{Type: TypeName(kind.Name), Choices: []string{"a"}}, Env{}).Argument()
		stated := arg.Description != "" || arg.Enum != nil
		if arg.Type == madoguchi.String && !kind.FreeText && !stated {
			t.Errorf("%s does not state its format", kind.Name)
		}
	}
}

func TestALinkHoldsNothingButItsAddress(t *testing.T) {
	for _, c := range [][3]string{
		{"phone", "+1 (415) 555-0123", "tel:+14155550123"},
		{"email", "a?bcc=b&c@example.com", "mailto:a%3Fbcc%3Db%26c@example.com"},
		{"text", "https://example.com", ""},
		{"from a later version", "x", ""},
	} {
		if got := TypeOf(c[0]).Link(c[1]); got != c[2] {
			t.Errorf("%s %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestDatesWithoutAYear(t *testing.T) {
	f, today := &Field{Spec: Spec{Future: true}}, date.Of(2027, time.December, 20)
	for text, want := range map[string]string{
		"明日": "2027-12-21", "12月25日": "2027-12-25", "１／５": "2028-01-05", "1/5(水)": "2028-01-05", "January 5": "2028-01-05",
		"2月29日": "2028-02-29", "12/20": "", "2月30日": "", "1月5日(月)": "", "2027/1/5": "", "soon": "", "1月": "",
	} {
		day, err := f.day(cleanDate(text), today)
		if (err == nil) != (want != "") || err == nil && day.String() != want {
			t.Errorf("%s: got %v, %v, want %s", text, day, err, cmp.Or(want, "a refusal"))
		}
	}
}
