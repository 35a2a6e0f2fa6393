package e2e

import (
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/madoguchi-mcp/madoguchi/transport/grpc/madoguchiv1"
)

// words are arguments as text, which every transport can carry.
type words map[string]string

func (w words) json() string {
	text, _ := json.Marshal(w, json.Deterministic(true))
	return string(text)
}

func (w words) form() string {
	values := url.Values{}
	for name, value := range w {
		values.Set(name, value)
	}
	return values.Encode()
}

// verdict is a result in compact JSON, or the message of a failure.
type verdict struct{ result, failure string }

func resultVerdict(t *testing.T, text string) verdict {
	t.Helper()
	result := jsontext.Value(text)
	must(t, result.Compact())
	return verdict{result: string(result)}
}

// transport is one way for a program to call a tool.
type transport func(tool string, arguments words) verdict

func mcpTransport(e *endpoint) transport {
	return func(tool string, arguments words) verdict {
		reply := decode[struct {
			Result struct {
				Structured jsontext.Value `json:"structuredContent"`
				IsError    bool           `json:"isError"`
				Content    []struct {
					Text string `json:"text"`
				} `json:"content"`
			} `json:"result"`
		}](e.t, e.call(tool, arguments.json()).body).Result
		if reply.IsError {
			return verdict{failure: reply.Content[0].Text}
		}
		return resultVerdict(e.t, string(reply.Structured))
	}
}

func restTransport(e *endpoint) transport {
	return func(tool string, arguments words) verdict {
		reply := e.request(http.MethodPost, "/api/tools/"+tool, arguments.json())
		if reply.status != http.StatusOK {
			return verdict{failure: decode[struct {
				Detail string `json:"detail"`
			}](e.t, reply.body).Detail}
		}
		return resultVerdict(e.t, reply.body)
	}
}

func grpcTransport(e *endpoint) transport {
	conn, err := grpc.NewClient(strings.TrimPrefix(e.url, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	must(e.t, err)
	e.t.Cleanup(func() { conn.Close() })
	return func(tool string, arguments words) verdict {
		var reply madoguchiv1.CallToolResponse
		err := conn.Invoke(e.t.Context(), "/madoguchi.v1.ToolService/CallTool", &madoguchiv1.CallToolRequest{Name: tool, Arguments: arguments.json()}, &reply)
		if err != nil {
			return verdict{failure: status.Convert(err).Message()}
		}
		return resultVerdict(e.t, reply.GetResult())
	}
}

func commandTransport(s *shop) transport {
	return func(tool string, arguments words) verdict {
		got := s.try("call", tool, arguments.json())
		if got.code != 0 {
			auditLine := regexp.MustCompile(`(?m)^\{"time":.*\n`)
			return verdict{failure: strings.TrimSpace(auditLine.ReplaceAllString(got.stderr, ""))}
		}
		return resultVerdict(s.t, got.stdout)
	}
}

// postPage submits a tool's form.
func (e *endpoint) postPage(path string, values words, headers ...string) reply {
	e.t.Helper()
	return e.request(http.MethodPost, path, values.form(), append(headers, "Content-Type: application/x-www-form-urlencoded")...)
}

// readable returns a page's text, with one space wherever there was markup.
func readable(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, " "))), " ")
}

func tokenOnPage(t *testing.T, page reply) string {
	t.Helper()
	found := regexp.MustCompile(`name="confirmation_token" value="([^"]+)"`).FindStringSubmatch(page.body)
	if found == nil {
		t.Fatalf("no button to confirm with: %d %s", page.status, readable(page.body))
	}
	return html.UnescapeString(found[1])
}

// everyTransport starts a shop as a server and under CGI.
func everyTransport(s *shop) (transports map[string]transport, sites map[string]*endpoint) {
	srv, host := &s.serve().endpoint, s.cgi()
	return map[string]transport{
		"MCP": mcpTransport(srv), "REST": restTransport(srv), "gRPC": grpcTransport(srv), "call": commandTransport(s),
		"MCP under CGI": mcpTransport(host), "REST under CGI": restTransport(host),
	}, map[string]*endpoint{"page": srv, "page under CGI": host}
}

// Programs must get the very same result or message. A page must have the status
// that REST has, and say the same to a person.
func TestEveryTransportGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	transports, sites := everyTransport(bikeShop(t))
	const form = "submit_kaitori_request"
	for _, c := range []struct {
		tool      string
		arguments words
		status    int
		answer    string // is in the result or message
		page      string // is in the page's text
	}{
		{"search_models", words{"query": "スーフォア"}, 200, "CB400", "CB400"},
		{"search_models", words{"query": "ﾎﾝﾀﾞ　ｽｰﾊﾟｰｶﾌﾞ５０プロ"}, 200, `"価格":129000`, "19,000円〜129,000円"},
		{"search_models", words{"query": "冷蔵庫"}, 200, `"total":0`, "見つかりませんでした"},
		{"search_models", words{"query": strings.Repeat("あ", 5000)}, 422, "文字", "文字以下の文字列で"},
		{"get_price", words{"id": "B001"}, 200, `"状態":"極上","価格":98000`, "極上 98,000円 良好 80,000円 普通 61,000円 難あり 37,000円 不動 15,000円"},
		{"get_price", words{"id": "ホンダ"}, 422, "ひとつに絞れません", "件見つかりました"},
		{"get_price", words{"id": "冷蔵庫"}, 404, "ありません", "見つかりませんでした"},
		{"consumption_tax", words{"amount": "１，９８０", "rate": "8", "direction": "extract"}, 200, `"tax":146`, "税抜 1,834 消費税 146 税込 1,980"},
		{"consumption_tax", words{"amount": "999999999999999"}, 200, `"including_tax":1099999999999998`, "税込 1,099,999,999,999,998"},
		{"consumption_tax", words{"amount": "100", "rounding": "sideways"}, 422, "のいずれか", "のいずれか"},
		{"convert_units", words{"value": "9007199254740993", "from": "m", "to": "mm", "significant_digits": "30"}, 200, `"value":9007199254740993000`, "9,007,199,254,740,993,000"},
		{"convert_japanese_era", words{"date": "R1.5.1"}, 200, `"year":2019`, "西暦 2019-05-01 和暦 令和元年5月1日 西暦の年 2019"},
		{"convert_japanese_era", words{"date": "2027-02-30"}, 422, "28", "28"},
		{"days_between", words{"start": "2026-04-27", "end": "2026-05-11", "include_start_day": "true"}, 200, `"days":15`, "日数 15 平日数 11 営業日数 7"},
		{"add_days", words{"date": "2026-12-30", "days": "1", "business_days": "true", "calendar": "bank"}, 200, `"date":"2027-01-04"`, "日付 2027-01-04 曜日 月曜日"},
		{"calculate_age", words{"birth_date": "2000-02-29", "on": "2027-02-28"}, 200, `"age":26`, "満年齢 26"},
		{"calculate_age", words{}, 422, "birth_date", "入力内容を確認してください"},
		{"count_characters", words{"text": "\n👨‍👩‍👧 <b>\n"}, 200, `"graphemes":7`, "文字数 7"},
		{form, words{"model": "B001", "name": "山田", "phone": "12"}, 422, "市外局番", "市外局番"},
		{form, words{"model": "冷蔵庫", "name": "山田", "phone": "09012345678"}, 422, "model", "一覧に見つかりません"},
	} {
		want := transports["MCP"](c.tool, c.arguments)
		holds(t, want.result+want.failure, c.answer, "!原価")
		for name, call := range transports {
			if got := call(c.tool, c.arguments); got != want || (got.failure == "") != (c.status == http.StatusOK) {
				t.Errorf("%s %.80s by %s:\n got %+v\nwant %+v", c.tool, c.arguments.json(), name, got, want)
			}
		}
		for _, site := range sites {
			wantStatus(t, site.request(http.MethodPost, "/api/tools/"+c.tool, c.arguments.json()), c.status)
			page := site.postPage("/tools/"+c.tool, c.arguments)
			wantStatus(t, page, c.status)
			holds(t, readable(page.body), c.page, "!原価", "!お客様に", `!{"`)
		}
	}
}

// A preview by one transport can be confirmed by any other, and acts once.
func TestEveryTransportConfirmsTheSameRequestOnce(t *testing.T) {
	t.Parallel()
	s := bikeShop(t)
	transports, sites := everyTransport(s)
	const form = "submit_kaitori_request"
	arguments := words{"model": "スーパーカブ50プロ", "name": "山田 太郎", "phone": "０９０（１２３４）５６７８"}
	type step struct {
		Preview string `json:"preview"`
		Token   string `json:"confirmation_token"`
		Receipt string `json:"receipt"`
	}
	want := decode[step](t, transports["MCP"](form, arguments).result)
	for name, call := range transports {
		if got := decode[step](t, call(form, arguments).result); got.Preview != want.Preview || got.Token == "" {
			t.Errorf("the preview by %s is %+v, want %+v", name, got, want)
		}
	}
	confirmed := maps.Clone(arguments)
	for _, site := range sites {
		page := site.postPage("/tools/"+form, arguments)
		holds(t, readable(page.body), "スーパーカブ50プロ", "極上 129,000", "090-1234-5678")
		confirmed["confirmation_token"] = tokenOnPage(t, page)
	}
	if stored := s.storedRequests(); len(stored) != 0 {
		t.Fatalf("previews stored %v", stored)
	}

	receipt := transports["MCP"](form, confirmed)
	delete(transports, "call") // a token is bound to its caller, and the command line is another
	for name, call := range transports {
		if got := call(form, confirmed); got != receipt {
			t.Errorf("the repeat by %s gave %+v, want %+v", name, got, receipt)
		}
	}
	for _, site := range sites {
		holds(t, site.postPage("/tools/"+form, confirmed).body, decode[step](t, receipt.result).Receipt)
	}
	if stored := s.storedRequests(); len(stored) != 1 {
		t.Errorf("stored %v, want one request", stored)
	}
}

func TestEveryTransportSharesOneAllowance(t *testing.T) {
	t.Parallel()
	srv := &teaShop(t, "limits: 4/1h\n").serve().endpoint
	query := words{"query": "sencha"}
	transports := []transport{mcpTransport(srv), restTransport(srv), grpcTransport(srv)}
	for _, call := range transports {
		holds(t, call("search_teas", query).result, "Yabukita")
	}
	wantStatus(t, srv.request(http.MethodGet, "/tools/search_teas?query=sencha", ""), http.StatusOK)

	page := srv.request(http.MethodGet, "/tools/search_teas?query=sencha", "")
	if wantStatus(t, page, http.StatusTooManyRequests); page.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	wantStatus(t, srv.call("search_teas", query.json()), http.StatusTooManyRequests)
	for _, call := range transports[1:] {
		if got := call("search_teas", query); got.failure == "" {
			t.Errorf("past the limit, got %+v", got)
		}
	}
	holds(t, srv.request(http.MethodGet, "/tools/search_teas/live?query=sencha", "").body, "Yabukita")
}
