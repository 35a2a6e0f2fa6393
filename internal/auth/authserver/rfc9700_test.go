package authserver

import (
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

// The numbers are sections of RFC 9700. Those that need the pages (4.2, 4.7, 4.12 and
// 4.16) are in test/e2e/signin_test.go.
func TestRefusalsOfRFC9700(t *testing.T) {
	for name, test := range map[string]func(*fixture){
		"2.1.2 no implicit grant": func(t *fixture) {
			t.rejected("unsupported_response_type", t.query("response_type", "token"))
			t.rejected("invalid_request", t.query("response_mode", "fragment"))
		},
		"2.3 a token has no scope that the person lacks": func(t *fixture) {
			got := t.exchange(t.code("scope", "stock pay *"))
			t.wantOpens("stock", got.Access)
			t.wantOpens("stock", t.refresh(got.Refresh, "scope", "orders stock pay").Access)
		},
		"2.4 no password grant": func(t *fixture) {
			t.want("unsupported_grant_type", t.post(TokenPath, "grant_type=password&username=sato&password=hash"))
		},
		"4.1 a redirect must match exactly": func(t *fixture) {
			for _, redirect := range []string{
				"", callback + "/", callback + "?x=1", callback + "/../out", callback + "#x", "https://assistant.example:8443/back",
				"https://assistant.example.other.example/back", "https://sub.assistant.example/back", "http://assistant.example/back",
				"https://assistant.example@other.example/back", "http://localhost.other.example/back", "http://localhost:1/other",
				"http://localhost:1@other.example/back",
			} {
				if back := t.rejected("invalid_request", t.query("redirect_uri", redirect)); back != "" {
					t.Errorf("%s is offered", back)
				}
			}
			twice := t.query()
			twice.Add("redirect_uri", "https://other.example/")
			t.rejected("invalid_request", twice)
			for _, redirect := range []string{
				"https://*.example/", "http://a.example/", "javascript:alert(1)", "https://a.example/#x", `https://a.example\@b.example/`,
				"https://ä.example/", "https://%C3%A4.example/", "/back",
			} {
				t.want("invalid_redirect_uri", t.register(redirect))
			}
		},
		"4.3 a code in the history is spent or expired, and none is read from an address": func(t *fixture) {
			code := t.code()
			t.want("invalid_grant", t.post(TokenPath+"?code="+code, "grant_type=authorization_code&client_id="+t.client+"&code_verifier="+verifier))
			first := t.want("", t.exchange(code))
			t.want("invalid_grant", t.exchange(code, "code_verifier", ""))
			t.wantOpens("orders stock", first.Access) // the code alone ends nothing
			t.want("invalid_grant", t.exchange(code))
			t.wantOpens("refused", first.Access)
			late := t.code()
			t.Pass(6 * time.Minute)
			t.want("invalid_grant", t.exchange(late))
		},
		"4.4 every answer names the issuer": func(t *fixture) {
			request, err := t.server.Read(t.Context(), t.query(), true)
			t.OK(err)
			if answer := t.answerAt(t.server.Deny(request)); answer.Get("error") != "access_denied" || answer.Has("code") {
				t.Errorf("got %v", answer)
			}
			t.answerAt(t.rejected("invalid_request", t.query("code_challenge", "")))
		},
		"4.5 a code is bound to its verifier, client and redirect": func(t *fixture) {
			code := t.code()
			t.want("invalid_grant", t.exchange(code, "code_verifier", verifier+"x"))
			t.want("invalid_grant", t.exchange(code, "client_id", t.register(callback).Client))
			t.want("invalid_grant", t.exchange(code, "redirect_uri", "http://localhost/back"))
			t.want("", t.exchange(code))
		},
		"4.8 PKCE cannot be left out or weakened": func(t *fixture) {
			t.rejected("invalid_request", t.query("code_challenge", "", "code_challenge_method", ""))
			t.rejected("invalid_request", t.query("code_challenge_method", "plain"))
			t.rejected("invalid_request", t.query("code_challenge_method", ""))
			t.want("invalid_grant", t.exchange(t.code(), "code_verifier", challengeOf(verifier)))
			t.want("invalid_grant", t.exchange(t.code("code_challenge", challengeOf("")), "code_verifier", ""))
		},
		"4.9 and 4.10 a token is for this site, and is stored as a hash": func(t *fixture) {
			for _, resource := range []string{"https://other.example/mcp", "https://shop.example/mcp", siteURL + "/mcp#x", siteURL + "/MCP"} {
				t.rejected("invalid_target", t.query("resource", resource))
				t.want("invalid_target", t.exchange(t.code(), "resource", resource))
			}
			t.want("invalid_target", t.exchange(t.code(), "resource", siteURL+"/mcp/staff"))
			got := t.exchange(t.code())
			t.WantRows(t.server.store, `staff_tokens WHERE hash LIKE 'md%'`, 0)
			t.wantOpens("refused", got.Refresh)
			t.wantOpens("refused", t.code())
			t.want("invalid_grant", t.refresh(got.Access))
			t.server.cfg.URL = "https://shop.example/other"
			t.wantOpens("refused", got.Access)
			t.want("invalid_grant", t.refresh(got.Refresh))
		},
		"4.11 an unknown client is sent nowhere": func(t *fixture) {
			if back := t.rejected("invalid_client", t.query("client_id", "unknown")); back != "" {
				t.Errorf("%s is offered", back)
			}
		},
		"4.14 a refresh token that is used twice ends the connection": func(t *fixture) {
			first := t.exchange(t.code())
			t.want("invalid_grant", t.refresh(first.Refresh, "client_id", t.register(callback).Client))
			second := t.want("", t.refresh(first.Refresh))
			t.Pass(3 * time.Minute)
			t.want("invalid_grant", t.refresh(first.Refresh))
			t.want("invalid_grant", t.refresh(second.Refresh))
			t.wantOpens("refused", second.Access)
		},
		"4.14 a copy that is used within the grace period is found out later": func(t *fixture) {
			first := t.exchange(t.code())
			ours, copied := t.refresh(first.Refresh), t.refresh(first.Refresh)
			copied = t.want("", t.refresh(copied.Refresh))
			t.Pass(3 * time.Minute)
			t.want("invalid_grant", t.refresh(ours.Refresh))
			t.wantOpens("refused", copied.Access)
		},
		"4.15 a client cannot pass for a person": func(t *fixture) {
			t.want("unsupported_grant_type", t.post(TokenPath, "grant_type=client_credentials&client_id=sato"))
			if id := t.post(RegisterPath, `{"client_id":"sato","redirect_uris":["`+callback+`"]}`).Client; id == "sato" {
				t.Error("a client chose its ID")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newFixture(storetest.SQLite(t)))
		})
	}
}
