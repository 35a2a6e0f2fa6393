package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// newKey makes an API key, and returns the header that sends it.
func (s *shop) newKey(args ...string) string {
	s.t.Helper()
	return "Authorization: Bearer " + strings.TrimSpace(s.run(append([]string{"key", "create"}, args...)...))
}

func underServeAndCGI(t *testing.T, test func(t *testing.T, start func(*shop) *endpoint)) {
	for name, start := range map[string]func(*shop) *endpoint{
		"serve": func(s *shop) *endpoint { return &s.serve().endpoint },
		"cgi":   (*shop).cgi,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start)
		})
	}
}

func TestAPIKeys(t *testing.T) {
	t.Parallel()
	underServeAndCGI(t, func(t *testing.T, start func(*shop) *endpoint) {
		s := exampleShop(t, "orders")
		s.env = []string{"STAFF_KEY=a-long-key-for-the-staff"}
		host, staff := start(s), "Authorization: Bearer a-long-key-for-the-staff"
		a := s.newKey("a", "--scope", "customer", "--claim", "email=a@customer.example")
		b := s.newKey("b", "--scope", "customer", "--claim", "email=b@customer.example")
		owner := s.newKey("owner", "--scope", "*")

		holds(t, host.rpc("tools/list", "{}").body, "search_products", "!my_orders", "!find_order")
		holds(t, host.rpc("tools/list", "{}", a).body, "search_products", "my_orders", "!find_order")
		holds(t, host.call("my_orders", "{}", a).body, "1001", "1003", "!1002", "!1004")
		holds(t, host.call("my_orders", "{}", b).body, "1002", "!1001")
		holds(t, host.call("my_orders", `{"email":"a@customer.example"}`, b).body, "!1001")
		holds(t, host.call("my_orders", "{}", owner).body, "verified email", "!1001")

		for _, route := range [][2]string{
			{"/mcp", callBody("find_order", `{"number":1002}`)},
			{"/api/tools/find_order", `{"number":1002}`},
			{"/madoguchi.v1.ToolService/CallTool", `{"name":"find_order","arguments":"{\"number\":1002}"}`},
		} {
			for header, want := range map[string]int{
				staff: 200, owner: 200, a: 403, "Cookie: x": 401, owner + "X": 401, "Authorization: Bearer ": 401,
			} {
				if got := host.request(http.MethodPost, route[0], route[1], header); got.status != want || strings.Contains(got.body, "POT-1") != (want == 200) {
					t.Errorf("%s with %s: %d %s, want %d", route[0], header, got.status, got.body, want)
				}
			}
		}
		holds(t, host.call("find_order", "{}", a).header.Get("WWW-Authenticate"), `error="insufficient_scope"`, `scope="staff"`, "!resource_metadata")
		wantStatus(t, host.request(http.MethodGet, "/.well-known/oauth-protected-resource/mcp", ""), http.StatusNotFound)

		wantStatus(t, host.call("my_orders", "{}", a), http.StatusOK)
		s.run("key", "revoke", "a")
		holds(t, host.call("my_orders", "{}", a).header.Get("WWW-Authenticate"), `error="invalid_token"`)

		secret := strings.TrimPrefix(b, "Authorization: Bearer ")
		s.run("backup", "all.db")
		holds(t, fmt.Sprint(strings.Contains(s.read("all.db"), secret), host.log, s.run("key", "list", "--json")), "false", `"owner"`, "!"+secret, "!a-long-key")
	})
}

func TestKeyCommandsExplainMistakes(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "orders")
	s.newKey("sato")
	for want, args := range map[string][]string{
		`named "sato" already`:  {"create", "sato"},
		`named "staff" already`: {"create", "staff"},
		"a scope is":            {"create", "x", "--scope", "a b"},
		"is in the config":      {"revoke", "staff"},
		"unknown command":       {"revok", "sato"},
		"no key named":          {"revoke", "nobody"},
	} {
		holds(t, s.try(append([]string{"key"}, args...)...).stderr, want)
	}
	srv := s.serve()
	holds(t, srv.log.String(), "staff is switched off")
	wantStatus(t, srv.call("find_order", `{"number":1002}`, "Authorization: Bearer "), http.StatusUnauthorized)
}

func TestLimitsAndAuditFollowTheIdentity(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\nlimits: 2/1h\n")
	srv, sato := s.serve(), s.newKey("sato")
	for _, header := range []string{sato, "Authorization: Bearer for-a-proxy"} {
		for _, want := range []int{200, 200, 429} {
			wantStatus(t, srv.call("count_characters", `{"text":"a"}`, header), want)
		}
	}
	srv.log.await(t, `"caller":"key:sato"`)
}

func TestAnAPINeverGetsTheCallersToken(t *testing.T) {
	t.Parallel()
	var received sharedLog
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(&received, r.RequestURI, r.Header)
		fmt.Fprint(w, `{"points": 120}`)
	}))
	defer api.Close()
	s := newShop(t, `apis: {points: {url: "`+api.URL+`/members/{who}", params: {who: {from: caller.member}}, fields: [points]}}`)
	holds(t, s.serve().call("points", "{}", s.newKey("sato", "--claim", "member=M-7")).body, "120")
	holds(t, received.String(), "/members/M-7", "!Authorization", "!mdg_")
}

func TestOAuthWithARealIssuerAndTheOfficialClient(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, format, settings, path string }{
		{"serve", "jwt", "}", "/mcp?signin"},
		{"path", "jwt", "}", "/mcp/signin"},
		{"cgi", "jwt", "}\nprivate: true", "/mcp"},
		{"introspection", "opaque", ", client_id: shop, client_secret: shop secret+}", "/mcp/signin"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, issuer, address := exampleShop(t, "orders"), "http://"+testenv.FreeAddress(t), testenv.FreeAddress(t)
			url := "http://" + address
			if c.name == "cgi" {
				url = s.cgi().url
			}
			client := testenv.Node(t, "oauth.mjs", issuer, url+c.path, c.format)
			s.write("madoguchi.yaml", strings.Replace(s.read("madoguchi.yaml"), "\ndatabases:",
				"  oidc: {issuer: '"+issuer+"', scopes: [orders]"+c.settings+"\nurl: "+url+"\ndatabases:", 1))
			if c.name != "cgi" {
				s.serve("--listen", address)
			}
			holds(t, succeed(t, client), `"my_orders"`, `!"find_order"`, `"number":1001`, `"number":1003`, "!1002", `"keyFetches":1}`,
				"403 Bearer error=insufficient_scope, resource_metadata="+url+"/.well-known/oauth-protected-resource/mcp, scope=staff orders")
		})
	}
}

func TestProtectedResourceMetadata(t *testing.T) {
	t.Parallel()
	issuer := "http://" + testenv.FreeAddress(t)
	srv := newShop(t, "url: https://shop.example/ai\ntoolsets: [japan]\ntools: {add_days: {scope: dates}}\nauth: {oidc: '"+issuer+"'}\n").serve()
	const wellKnown = "/.well-known/oauth-protected-resource"
	for _, path := range []string{wellKnown, wellKnown + "/ai/mcp", "/ai" + wellKnown + "/mcp"} {
		holds(t, srv.request(http.MethodGet, path, "").body,
			`"resource":"https://shop.example/ai/mcp"`, `"authorization_servers":["`+issuer+`"]`, `"scopes_supported":["dates"]`)
	}
	holds(t, srv.call("add_days", "{}").header.Get("WWW-Authenticate"), `resource_metadata="https://shop.example/ai`+wellKnown+`/mcp"`, `scope="dates"`, "!error")

	for _, path := range []string{wellKnown + "/ai/mcp/signin", "/ai" + wellKnown + "/mcp/signin"} {
		holds(t, srv.request(http.MethodGet, path, "").body, `"resource":"https://shop.example/ai/mcp/signin"`)
	}
	challenge := srv.request(http.MethodPost, "/ai/mcp/signin", rpcBody("tools/list", "{}")).header.Get("WWW-Authenticate")
	holds(t, challenge, `resource_metadata="https://shop.example/ai`+wellKnown+`/mcp/signin"`)
	holds(t, srv.rpc("tools/list", "{}").body, `"securitySchemes":[{"type":"noauth"}]`, `!"name":"add_days"`)
}

func TestToolsAreListedForSignInOnlyByName(t *testing.T) {
	t.Parallel()
	const config = "url: https://shop.example\ntoolsets: [japan]\ntools: {add_days: {scope: dates}, calculate_age: {scope: dates}}\n"
	s := newShop(t, config+"auth: {listed_tools: [add_days], oidc: '"+openIssuer(t)+"'}\n")
	holds(t, s.serve().rpc("tools/list", "{}").body, `"name":"add_days"`, `{"type":"oauth2","scopes":["dates"]}`, `!"name":"calculate_age"`)
	holds(t, s.try("check").stdout, "OAuth issuer", "no jwks_uri")
}
