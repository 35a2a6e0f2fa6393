package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const (
	staffPassword = "a member of 営業部"
	// staffTools has count_characters for the scope office, the PDF tools for all staff, and public ones.
	staffTools = "toolsets: [japan, pdf]\ntools: {count_characters: {scope: office}}\n"
	signInOn   = "auth: {signin: true}\n"

	assistantBack = "https://assistant.example/back"
	pkceVerifier  = "a-verifier-that-is-forty-three-letters-long"
)

func (s *shop) addUser(name string, flags ...string) {
	s.t.Helper()
	cmd := s.command(append([]string{"user", "add", name}, flags...)...)
	cmd.Stdin = strings.NewReader(staffPassword + "\n")
	succeed(s.t, cmd)
}

// serveAtItsURL starts a server whose url is the address that it listens on.
func serveAtItsURL(t *testing.T, config string) (*shop, *endpoint) {
	address := testenv.FreeAddress(t)
	s := newShop(t, "url: http://"+address+"\n"+config)
	return s, &s.serve("--listen", address).endpoint
}

// withSignIn runs a test on `serve`, and on CGI under a sub-path.
func withSignIn(t *testing.T, config string, test func(*testing.T, *shop, *endpoint)) {
	t.Parallel()
	t.Run("serve", func(t *testing.T) {
		t.Parallel()
		s, e := serveAtItsURL(t, config)
		test(t, s, e)
	})
	t.Run("cgi", func(t *testing.T) {
		t.Parallel()
		s := newShop(t, "")
		e := s.cgi()
		s.write("madoguchi.yaml", "url: "+e.url+"\n"+config)
		test(t, s, e)
	})
}

// staff returns a browser that has signed in. It does not follow a redirect to an assistant.
func (e *endpoint) staff(name string) *consoleClient {
	e.t.Helper()
	c := e.console()
	c.client.CheckRedirect = func(r *http.Request, _ []*http.Request) error {
		if !strings.HasPrefix(r.URL.String(), e.url) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	holds(e.t, c.post("/admin/signin", "name", name, "password", staffPassword, "next", "/admin/account").text, "You sign in as")
	return c
}

// authorizeRoute registers a client, and returns its ID and the route at which it asks for consent.
func (e *endpoint) authorizeRoute() (client, route string) {
	registered := e.request(http.MethodPost, "/oauth/register", `{"client_name":"<b>Helper</b>","redirect_uris":["`+assistantBack+`"]}`)
	client = decode[struct {
		ID string `json:"client_id"`
	}](e.t, registered.body).ID
	sum := sha256.Sum256([]byte(pkceVerifier))
	return client, "/admin/authorize?" + url.Values{
		"response_type": {"code"}, "client_id": {client}, "redirect_uri": {assistantBack}, "resource": {e.url + "/mcp/staff"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(sum[:])}, "code_challenge_method": {"S256"},
	}.Encode()
}

// connectAssistant takes the whole flow, and returns the header that carries the token.
func (e *endpoint) connectAssistant(c *consoleClient) string {
	e.t.Helper()
	client, route := e.authorizeRoute()
	back, err := url.Parse(c.post(route, "decision", "allow").header.Get("Location"))
	must(e.t, err)
	form := url.Values{"grant_type": {"authorization_code"}, "code": {back.Query().Get("code")}, "client_id": {client}, "code_verifier": {pkceVerifier}}
	header := "Authorization: Bearer " + decode[struct {
		Token string `json:"access_token"`
	}](e.t, e.request(http.MethodPost, "/oauth/token", form.Encode(), formType).body).Token
	wantStatus(e.t, e.count(header), http.StatusOK)
	return header
}

func (e *endpoint) count(headers ...string) reply {
	return e.request(http.MethodPost, "/mcp/staff", callBody("count_characters", `{"text":"four"}`), headers...)
}

func TestSignInEndsAtOnceWhenAccessIsTakenAway(t *testing.T) {
	withSignIn(t, staffTools+signInOn, func(t *testing.T, s *shop, e *endpoint) {
		s.addUser("sato", "--scope", "office")
		holds(t, e.count().header.Get("WWW-Authenticate"), "/oauth-protected-resource/mcp/staff", `scope="office"`)
		holds(t, e.rpc("tools/list", "{}").body, "convert_japanese_era", "!count_characters")

		sato := e.staff("Sato")
		token := e.connectAssistant(sato)
		holds(t, s.run("user", "list"), "sato", "office", "assistant.example")
		sato.post("/admin/account/disconnect", "connection", sato.get("/admin/account").field("connection"))
		wantStatus(t, e.count(token), http.StatusUnauthorized)

		token = e.connectAssistant(sato)
		sato.post("/admin/account", "password", staffPassword, "new", staffPassword, "again", staffPassword)
		wantStatus(t, e.count(token), http.StatusUnauthorized)

		token = e.connectAssistant(sato)
		s.run("user", "set", "sato", "--scope", "")
		wantStatus(t, e.count(token), http.StatusForbidden)
		s.run("user", "remove", "sato")
		wantStatus(t, e.count(token), http.StatusUnauthorized)
		holds(t, sato.get("/admin/account").text, "!You sign in as")
		holdsNowhere(t, s.path(".madoguchi"), strings.TrimPrefix(token, "Authorization: Bearer "))
	})
}

// The numbers are sections of RFC 9700. The rest are tested in internal/auth/authserver.
func TestSignInPagesRefuseAsRFC9700Asks(t *testing.T) {
	t.Parallel()
	s, e := serveAtItsURL(t, staffTools+signInOn)
	s.addUser("sato", "--scope", "office")
	sato := e.staff("sato")
	_, route := e.authorizeRoute()
	consent := sato.get(route)
	holds(t, consent.text, "Connect assistant.example?", "<b>Helper</b>", "office")
	holds(t, consent.header.Get("Referrer-Policy"), "same-origin")                    // 4.2
	holds(t, consent.header.Get("Content-Security-Policy"), "frame-ancestors 'none'") // 4.16

	for _, forged := range []consolePage{ // 4.7
		sato.post(route, "decision", "allow", "token", e.staff("sato").token),
		sato.do(http.MethodPost, route, sato.form("decision", "allow"), formType, "Sec-Fetch-Site: cross-site"),
	} {
		wantStatus(t, forged.reply, http.StatusForbidden)
	}
	wantStatus(t, sato.get(route+"&decision=allow&token="+sato.token).reply, http.StatusOK)

	wantStatus(t, sato.get(strings.Replace(route, "S256", "plain", 1)).reply, http.StatusBadRequest) // 4.11
	for _, next := range []string{"//a.example", "https://a.example", `/admin/../\a.example`, "/\t/a.example"} {
		c := e.console()
		c.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		if to := c.post("/admin/signin", "name", "sato", "password", staffPassword, "next", next).header.Get("Location"); to != "/admin" {
			t.Errorf("%q leads to %q", next, to)
		}
	}
	denied := sato.post(route, "decision", "deny")
	wantStatus(t, denied.reply, http.StatusSeeOther) // 4.12
	holds(t, denied.header.Get("Location"), assistantBack+"?error=access_denied", "iss=", "!code=")

	token := strings.TrimPrefix(e.connectAssistant(sato), "Authorization: Bearer ") // 4.3
	wantStatus(t, e.request(http.MethodPost, "/mcp/staff?access_token="+token, rpcBody("tools/list", "{}")), http.StatusUnauthorized)
}

func TestStaffSeeOnlyThePagesOfTheirScopes(t *testing.T) {
	t.Parallel()
	s, e := serveAtItsURL(t, visitConfig+signInOn)
	s.setPassword(ownerPassword)
	owner := e.signedIn()
	link := owner.post("/admin/people", "name", "佐藤", "scope", "console:inbox").field("invitation")
	holds(t, owner.post("/admin/people", "name", "佐藤").text, "already")
	holds(t, owner.post("/admin/people/link", "name", "owner").text, "owner's own", "!/admin/setup")
	holds(t, e.console().post("/admin/signin", "name", "佐藤", "password", "").text, "name or the password is wrong")
	sato := e.console()
	holds(t, sato.setUp(link, staffPassword).text, "You sign in as 佐藤", "Inbox", "!Activity", "!Staff")
	holds(t, e.console().setUp(link, "another password").text, "used or expired")

	s.addUser("kato")
	kato := e.staff("kato")
	if page := kato.get("/admin"); page.route == "/admin" {
		t.Errorf("with no scope, /admin shows %s", page.text)
	}
	for _, route := range []string{"/requests.csv", "/prices", "/misses", "/activity", "/people"} {
		wantStatus(t, kato.get("/admin"+route).reply, http.StatusForbidden)
	}
	wantStatus(t, kato.post("/admin/pause", "paused", "yes").reply, http.StatusForbidden)
	wantStatus(t, sato.post("/admin/people/scopes", "name", "佐藤", "scope", "*").reply, http.StatusForbidden)
	holds(t, sato.post("/admin/pause", "paused", "yes").text, "paused")
	holds(t, owner.get("/admin/activity").text, "佐藤 · console", "Person added 佐藤")

	owner.post("/admin/people/scopes", "name", "kato", "scope", "console:activity")
	wantStatus(t, kato.get("/admin/activity").reply, http.StatusOK)
	owner.post("/admin/people/remove", "name", "佐藤")
	holds(t, sato.get("/admin").text, "!Inbox")
}

func TestOnlyTheOwnerDisconnectsAnotherPersonsAssistant(t *testing.T) {
	t.Parallel()
	s, e := serveAtItsURL(t, staffTools+signInOn)
	s.setPassword(ownerPassword)
	s.addUser("sato", "--scope", "office")
	s.addUser("kato")
	token, owner := e.connectAssistant(e.staff("sato")), e.signedIn()
	people := owner.get("/admin/people")
	holds(t, people.text, "assistant.example")
	e.staff("kato").post("/admin/account/disconnect", "name", "sato", "connection", people.field("connection"))
	wantStatus(t, e.count(token), http.StatusOK)
	owner.post("/admin/people/disconnect", "name", "sato", "connection", people.field("connection"))
	wantStatus(t, e.count(token), http.StatusUnauthorized)
}

func TestPrivateToolsHavePagesForStaff(t *testing.T) {
	withSignIn(t, staffTools+signInOn, func(t *testing.T, s *shop, e *endpoint) {
		s.addUser("sato", "--scope", "office")
		s.addUser("kato")
		const route = "/tools/count_characters"
		for _, route := range []string{route, "/tools/no_such_tool"} {
			if page := e.console().get(route); page.route != "/admin/signin" || page.field("next") != route {
				t.Errorf("%s shows a stranger %s", route, page.text)
			}
		}
		holds(t, e.console().get("/").body, "!count_characters")
		wantStatus(t, e.staff("kato").get(route).reply, http.StatusNotFound)

		sato := e.staff("sato")
		home := sato.get("/")
		holds(t, home.body+home.header.Get("Cache-Control"), "count_characters", "create_invoice", "no-store")
		token := sato.get(route).field(":session")
		holds(t, sato.post(route, "text", "four", ":session", token).text, "Characters 4")
		for _, forged := range []consolePage{
			sato.post(route, "text", "four"),
			sato.post(route, "text", "four", ":session", e.staff("sato").token),
			sato.do(http.MethodPost, route, sato.form("text", "four", ":session", token), formType, "Sec-Fetch-Site: cross-site"),
		} {
			wantStatus(t, forged.reply, http.StatusForbidden)
		}
	})
}

func TestSignInBesideAnOutsideIssuer(t *testing.T) {
	t.Parallel()
	outside := "http://" + testenv.FreeAddress(t) // never asked
	s, e := serveAtItsURL(t, staffTools+"auth: {signin: true, oidc: '"+outside+"'}\n")
	const metadata = "/.well-known/oauth-protected-resource"
	holds(t, e.page(metadata+"/mcp/signin").body, `["`+outside+`","`+e.url+`"]`)
	holds(t, e.page(metadata+"/mcp/staff").body, `["`+e.url+`"]`)
	s.addUser("sato", "--scope", "office")
	e.connectAssistant(e.staff("sato"))
}

func TestSignInOnReplicas(t *testing.T) {
	t.Parallel()
	r := newReplicas(t, staffTools+signInOn)
	r.shop.addUser("sato", "--scope", "office")
	token := r.connectAssistant(r.staff("sato"))
	for _, server := range r.servers {
		wantStatus(t, server.count(token), http.StatusOK)
	}
	r.shop.run("user", "remove", "sato")
	for _, server := range r.servers {
		wantStatus(t, server.count(token), http.StatusUnauthorized)
	}
}

func TestSignInInABundle(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s := newShop(t, "url: https://shop.example\n"+staffTools+signInOn)
	steps := host.deploy(s, "/ai")
	holds(t, s.run("smoke", host.url+"/ai"), "sign-in: assistants can find it")

	e := host.at("/ai")
	owner := e.console()
	owner.setUp(regexp.MustCompile(`\S+/admin/setup#\w+`).FindString(steps), ownerPassword)
	owner.get("/admin/people") // for its token
	link := owner.post("/admin/people", "name", "sato", "scope", "office").field("invitation")
	e.console().setUp(link, staffPassword)
	e.connectAssistant(e.staff("sato"))

	host.root.write(".well-known/oauth-authorization-server/ai/.htaccess", "")
	holds(t, s.fails("smoke", host.url+"/ai"), "need for signing in is missing")
}
