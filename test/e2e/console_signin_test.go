package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

func visitShop(t *testing.T) *shop { return newShop(t, visitConfig) }

func TestConsoleOpensByTheLinkThatServePrints(t *testing.T) {
	t.Parallel()
	s := visitShop(t)
	srv := s.serve()
	link, c := srv.setupLink(), srv.console()

	holds(t, c.get("/admin").text, "The console is closed")
	wantStatus(t, c.post("/admin/signin", "password", "").reply, http.StatusForbidden)
	wantStatus(t, c.setUp("", ownerPassword).reply, http.StatusForbidden)
	wantStatus(t, c.setUp(link+"X", ownerPassword).reply, http.StatusForbidden)
	holds(t, c.setUp(link, "short").text, "at least 10")
	holds(t, c.setUp(link, "1234567890").text, "too easy")
	holds(t, c.post("/admin/setup", "code", link, "new", ownerPassword, "again", "other").text, "differ")
	if _, err := os.Stat(s.path(".madoguchi")); err == nil {
		t.Error("visits to a closed console made a state folder")
	}

	holds(t, c.setUp(link, ownerPassword).text, "The password is set", "No new requests")
	holds(t, srv.console().setUp(link, "another password").text, "used or expired")
	srv.stop()
	srv = s.serve()
	srv.log.await(t, "console is at")
	holds(t, srv.log.String(), "!/admin/setup")
	srv.signedIn()
}

func TestConsoleTakesEachBundlesLinkOnce(t *testing.T) {
	t.Parallel()
	s := visitShop(t)
	e := s.cgi()
	first, firstFile := console.Invite(e.url)
	holds(t, string(firstFile), "!"+first[strings.Index(first, "#")+1:])
	s.write(config.InvitationFile, string(firstFile))
	owner := e.console()
	holds(t, owner.setUp(first, ownerPassword).text, "The password is set")
	s.write(config.InvitationFile, string(firstFile))
	holds(t, e.console().setUp(first, "a stranger's choice").text, "used or expired")

	second, secondFile := console.Invite(e.url)
	s.write(config.InvitationFile, string(secondFile))
	holds(t, e.console().setUp(second, "the forgotten one's heir").text, "The password is set")
	holds(t, owner.get("/admin").text, "Sign in")

	printed := strings.Fields(s.run("password", "--link"))
	holds(t, e.console().setUp(printed[len(printed)-1], ownerPassword).text, "The password is set")
}

func TestConsoleSessions(t *testing.T) {
	servedBothWays(t, visitShop, func(t *testing.T, s *shop, e *endpoint) {
		s.setPassword(ownerPassword)
		receipt, err := e.submitVisit(1)
		must(t, err)
		for _, route := range []string{"", "/", "/requests.csv", "/requests/" + receipt, "/prices", "/misses", "/activity", "/account"} {
			if page := e.console().get("/admin" + route); page.route != "/admin/signin" {
				t.Errorf("%s is open to a stranger: %s", route, page.text)
			}
		}

		c := e.console()
		c.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		signIn := c.do(http.MethodPost, "/admin/signin", c.form("password", "ｃｏｒｒｅｃｔ horse 電池 "), formType, "X-Forwarded-Proto: https")
		address, err := url.Parse(e.url + "/admin")
		must(t, err)
		holds(t, signIn.header.Get("Set-Cookie"), "HttpOnly", "Secure", "SameSite=Lax", "Path="+address.Path+";")

		c, other := e.signedIn(), e.signedIn()
		inbox := c.get("/admin")
		holds(t, inbox.header.Get("Content-Security-Policy")+inbox.header.Get("Cache-Control"), "default-src 'none'", "no-store")
		for _, forged := range []consolePage{
			c.do(http.MethodPost, "/admin/pause", c.form("paused", "yes"), formType, "Sec-Fetch-Site: cross-site"),
			c.do(http.MethodPost, "/admin/pause", c.form("paused", "yes"), formType, "Origin: https://elsewhere.example"),
			c.post("/admin/pause", "paused", "yes", "token", ""),
			c.post("/admin/pause", "paused", "yes", "token", other.token),
		} {
			wantStatus(t, forged.reply, http.StatusForbidden)
		}
		holds(t, c.get("/admin").text, "!Requests are paused")

		holds(t, c.post("/admin/account", "password", "wrong", "new", "a new password", "again", "a new password").text, "not the password")
		holds(t, c.post("/admin/account", "password", ownerPassword, "new", "a new password", "again", "a new password").text, "is changed")
		holds(t, other.get("/admin").text, "Sign in")
		copied := e.console()
		copied.client.Jar.SetCookies(address, c.client.Jar.Cookies(address))
		holds(t, copied.get("/admin").text, "Inbox")
		holds(t, c.post("/admin/signout").text, "You are signed out")
		holds(t, copied.get("/admin").text, "Sign in")
	})
}

func TestConsoleThrottlesSignIn(t *testing.T) {
	servedBothWays(t, visitShop, func(t *testing.T, s *shop, e *endpoint) {
		s.setPassword(ownerPassword)
		owner, guesser := e.signedIn(), e.console()
		for i := range 9 {
			wantStatus(t, guesser.post("/admin/signin", "password", fmt.Sprint("guess", i)).reply, http.StatusForbidden)
		}
		refused := guesser.post("/admin/signin", "password", ownerPassword)
		wantStatus(t, refused.reply, http.StatusTooManyRequests)
		if refused.header.Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}
		owner.post("/admin/signout")
		holds(t, owner.post("/admin/signin", "password", ownerPassword).text, "Inbox")
	})
}

func TestPasswordIsNoArgument(t *testing.T) {
	t.Parallel()
	s := visitShop(t)
	holds(t, s.try("password", "my secret words").stderr, "not an argument", "!my secret words")
	holds(t, s.try("password").stderr, "at least 10")
}
