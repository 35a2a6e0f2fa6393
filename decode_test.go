package madoguchi_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

type line struct {
	Amount int64 `json:"amount" min:"0"`
}

type paging struct {
	Page uint8 `json:"page,omitzero"`
}

type everything struct {
	paging
	Text    string            `json:"text,omitzero" max:"5"`
	Count   int               `json:"count,omitzero" min:"-10" max:"2000"`
	Big     int64             `json:"big,omitzero"`
	Ratio   float64           `json:"ratio,omitzero"`
	Exact   madoguchi.Decimal `json:"exact,omitzero"`
	Flag    *bool             `json:"flag,omitzero"`
	Choice  string            `json:"choice,omitzero" enum:"floor,ceil"`
	Lines   []line            `json:"lines,omitzero" max:"2"`
	When    time.Time         `json:"when,omitzero"`
	Address netip.Addr        `json:"address,omitzero"`
	Bytes   []byte            `json:"bytes,omitzero"`
	Labels  map[string]int    `json:"labels,omitzero"`
	Free    any               `json:"free,omitzero"`
}

func everythingServer(t testing.TB) *fixture {
	f := newFixture(t, madoguchi.Options{Limits: madoguchi.Limits{Off: true}})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "echo"}, echo[everything]))
	return f
}

func TestUnambiguousSpellingsAreAccepted(t *testing.T) {
	f := everythingServer(t)
	for sent, want := range map[string]string{
		``:                                     `{}`,
		`null`:                                 `{}`,
		`{"count":null,"choice":"","flag":""}`: `{}`,
		`{"count":"5"}`:                        `{"count":5}`,
		`{"count":"１２５"}`:                      `{"count":125}`,
		`{"count":" 1,250 "}`:                  `{"count":1250}`,
		`{"count":"−３"}`:                       `{"count":-3}`,
		`{"count":"007"}`:                      `{"count":7}`,
		`{"count":5.0}`:                        `{"count":5}`,
		`{"count":1e3}`:                        `{"count":1000}`,
		`{"\u0063ount":1}`:                     `{"count":1}`,
		`{"big":9007199254740993}`:             `{"big":9007199254740993}`,
		`{"ratio":".5"}`:                       `{"ratio":0.5}`,
		`{"exact":0.10000000000000000001}`:     `{"exact":0.10000000000000000001}`,
		`{"flag":"False"}`:                     `{"flag":false}`,
		`{"choice":"ＦＬＯＯＲ"}`:                   `{"choice":"floor"}`,
		`{"text":"𠮷野家です"}`:                     `{"text":"𠮷野家です"}`,
		`{"lines":"[{\"amount\":\"3\"}]"}`:     `{"lines":[{"amount":3}]}`,
		`{"page":255}`:                         `{"page":255}`,
		`{"when":"2027-01-04T00:00:00Z"}`:      `{"when":"2027-01-04T00:00:00Z"}`,
		`{"address":"::1","bytes":"AQI="}`:     `{"address":"::1","bytes":"AQI="}`,
		`{"labels":{"a":1},"free":["x"]}`:      `{"labels":{"a":1},"free":["x"]}`,
		`{"free":"[1]"}`:                       `{"free":"[1]"}`,
	} {
		equal(t, sent, string(f.result(request("echo", sent)).Structured), want)
	}
}

func TestEachProblemNamesItsFieldAndWhatIsRight(t *testing.T) {
	f := everythingServer(t)
	for sent, want := range map[string]string{
		`{"text":5}`:                   "text: must be a string of at most 5 characters",
		`{"text":"abcdef"}`:            "text: must be a string of at most 5 characters",
		`{"count":2001}`:               "count: must be an integer of -10 to 2000",
		`{"count":1.5}`:                "count: must be an integer",
		`{"count":"1,5"}`:              "count: must be an integer",
		`{"ratio":"0,500"}`:            "ratio: must be a number",
		`{"ratio":"1 2"}`:              "ratio: must be a number",
		`{"ratio":"NaN"}`:              "ratio: must be a number",
		`{"ratio":1e999}`:              "ratio: does not have the shape or range",
		`{"exact":1e99999999}`:         "exact: has too many digits",
		`{"big":9223372036854775808}`:  "big: is too large",
		`{"page":256}`:                 "page: must be an integer of 0 to 255",
		`{"flag":1}`:                   "flag: must be true or false",
		`{"choice":"round"}`:           `choice: must be one of "floor", "ceil"`,
		`{"lines":[{"amount":1},{}]}`:  "lines[1].amount: is required: an integer of 0 or more",
		`{"lines":[null]}`:             "lines[0]: must be an object",
		`{"lines":[{},{},{}]}`:         "lines: must be an array of at most 2 elements",
		`{"when":"tomorrow"}`:          "when: must be a time such as",
		`{"labels":{"a":"b"}}`:         "labels: does not have the shape",
		`{"free":{"a":1,"a":2}}`:       "free: must be JSON with no repeated name",
		`{"count":1,"count":2}`:        "count: is given twice",
		`{"cuont":1}`:                  "cuont: is not known; the names are page, text, count",
		`[]`:                           "arguments: must be one JSON object",
		`{"count":`:                    "arguments: must be one JSON object",
		`{} {}`:                        "arguments: must be one JSON object",
		"{\"text\":\"\xff\"}":          "arguments: must be one JSON object",
		`{"free":` + nested(65) + `}`:  "free: must be JSON with no repeated name, nested at most 64",
		`{"text":` + nested(2e4) + `}`: "arguments: must be one JSON object",
	} {
		if got := f.failure(request("echo", sent), madoguchi.Invalid).Message; !strings.Contains(got, want) {
			t.Errorf("%.40s gave %q, want %q", sent, got, want)
		}
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestAllProblemsComeAtOnceAndQuoteNoValue(t *testing.T) {
	f := newFixture(t, madoguchi.Options{Language: madoguchi.Japanese})
	closed := func(context.Context, string) error { return errors.New("休業日です") }
	f.must(madoguchi.AddDynamicTool(f.Server, madoguchi.Tool{Name: "book", Fields: []madoguchi.Field{
		{Name: "name"}, {Name: "people", Type: madoguchi.Integer, Min: new(1.0)}, {Name: "day", Check: closed},
	}}, echo[madoguchi.Args]))

	failure := f.failure(request("book", `{"people":"SECRET","day":"SECRET"}`), madoguchi.Invalid)
	equal(t, "problems", fmt.Sprint(failure.Problems), "[{people 1以上の整数で指定してください} {name 必須です（文字列）} {day 休業日です}]")
	if strings.Contains(failure.Message, "SECRET") {
		t.Errorf("the message quotes a value: %s", failure.Message)
	}
}

func TestProblemsAreBounded(t *testing.T) {
	f := everythingServer(t)
	failure := f.failure(request("echo", "{"+strings.Repeat(`"x":1,`, 100_000)+`"y":1}`), madoguchi.Invalid)
	equal(t, "problems", len(failure.Problems), 50)
}

func TestDefaultsAndNormalize(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	dropUnit := func(text string) (string, error) { return strings.TrimSuffix(text, "km"), nil }
	f.must(madoguchi.AddDynamicTool(f.Server, madoguchi.Tool{Name: "echo", Fields: []madoguchi.Field{
		{Name: "rate", Type: madoguchi.Number, Default: "10"}, {Name: "distance", Type: madoguchi.Integer, Normalize: dropUnit},
	}}, echo[madoguchi.Args]))
	equal(t, "result", string(f.result(request("echo", `{"distance":"12,000km"}`)).Structured), `{"rate":10,"distance":12000}`)
}

func TestValidValuesSurviveDecoding(t *testing.T) {
	f := everythingServer(t)
	testenv.Property(t, func(t *rapid.T) {
		sent, err := json.Marshal(everything{
			Text:  rapid.StringN(0, 5, -1).Draw(t, "text"),
			Big:   rapid.Int64().Draw(t, "big"),
			Ratio: rapid.Float64().Filter(func(x float64) bool { return x != 0 }).Draw(t, "ratio"),
			Lines: rapid.SliceOfN(rapid.Map(rapid.Int64Min(0), func(n int64) line { return line{n} }), 0, 2).Draw(t, "lines"),
		})
		if err != nil {
			t.Fatal(err)
		}
		if got := f.result(request("echo", string(sent))).Structured; string(got) != string(sent) {
			t.Fatalf("sent %s, got %s", sent, got)
		}
	})
}

// Whatever the decoder accepts must, once cleaned, fit the published schemas.
func FuzzArguments(fuzz *testing.F) {
	fuzz.Add(`{"count":"１２５","lines":"[{\"amount\":1e2}]","free":{"a":[null]},"choice":"CEIL"}`)
	fuzz.Add(`{"text":"\ud800","exact":"-.5e+3","when":"2027-01-04T00:00:00+09:00"}`)
	f := everythingServer(fuzz)
	input, output := f.Listing().Tool("echo").Schemas()
	schemas := []*jsonschema.Resolved{resolve(fuzz, input), resolve(fuzz, output)}
	fuzz.Fuzz(func(t *testing.T, sent string) {
		result, err := f.Call(t.Context(), request("echo", sent))
		if err != nil {
			equal(t, "code", madoguchi.AsError(err).Code, madoguchi.Invalid)
			return
		}
		var cleaned any
		if json.Unmarshal(result.Structured, &cleaned) != nil {
			return // a Decimal beyond float64
		}
		for _, schema := range schemas {
			if err := schema.Validate(cleaned); err != nil {
				t.Fatalf("%s gave %s: %v", sent, result.Structured, err)
			}
		}
	})
}

func resolve(t testing.TB, text jsontext.Value) *jsonschema.Resolved {
	t.Helper()
	var schema jsonschema.Schema
	if err := schema.UnmarshalJSON(text); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestDynamicArgumentsComeInTheOrderDeclared(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	known := func(_ context.Context, sku string) error {
		if sku != "tea" {
			return errors.New("is not sold")
		}
		return nil
	}
	item := &madoguchi.Field{Type: madoguchi.Object, Fields: []madoguchi.Field{
		{Name: "sku", Check: known}, {Name: "count", Type: madoguchi.Integer, Default: "1"},
	}}
	f.must(madoguchi.AddDynamicTool(f.Server, madoguchi.Tool{Name: "order", Fields: []madoguchi.Field{
		{Name: "items", Type: madoguchi.Array, Items: item},
		{Name: "gift", Type: madoguchi.Boolean},
		{Name: "note", Optional: true},
		{Name: "weight", Type: madoguchi.Number, Optional: true},
		{Name: "extras", Type: madoguchi.Array, Items: &madoguchi.Field{Type: madoguchi.Any}, Default: `[null, 1]`},
	}}, func(_ context.Context, args madoguchi.Args) (text string, _ error) {
		for field, value := range args.All() {
			text += fmt.Sprintf("%s:%T ", field.Name, value)
		}
		second := args.Value("items").([]any)[1].(madoguchi.Args)
		canonical, err := args.MarshalJSON()
		return fmt.Sprint(text, second.String("sku"), second.Int("count"), args.Bool("gift"), args.Value("note"), args.Value("nothing"), string(canonical)), err
	}))

	equal(t, "arguments", f.result(request("order", `{"weight":"1.50","gift":true,"items":[{"sku":"tea"},{"count":-2,"sku":"tea"}]}`)).Content[0].Text,
		`items:[]interface {} gift:bool weight:madoguchi.Decimal extras:[]interface {} tea-2 true <nil> <nil>`+
			`{"items":[{"sku":"tea","count":1},{"sku":"tea","count":-2}],"gift":true,"weight":1.50,"extras":[null,1]}`)
	equal(t, "problems", fmt.Sprint(f.failure(request("order", `{"gift":true,"items":[5,{"sku":"tea","x":1},{"sku":"gin"}]}`), madoguchi.Invalid).Problems),
		"[{items[0] must be an object} {items[1].x is not known; the names are sku, count} {items[2].sku is not sold}]")
}
