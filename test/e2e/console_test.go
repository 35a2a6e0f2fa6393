package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const consoleConfig = `
language: en
catalogs:
  teas: {file: teas.csv, name: name, show: [grade, price]}
`

const consolePrices = "name,grade,price,cost\nSencha,first,1200,777\nSencha,second,800,777\nGyokuro,first,3000,777\nHojicha,first,500,777\n"

// consoleShop's price file was saved an hour ago.
func consoleShop(t *testing.T) *shop {
	s := newShop(t, consoleConfig)
	s.writeSettled("teas.csv", consolePrices)
	return s
}

func senchaAt(price string) string { return strings.Replace(consolePrices, "1200", price, 1) }

func (e *endpoint) sencha() string { return e.call("get_teas", `{"id":"Sencha"}`).body }

func (e *endpoint) searchTeas(query string) string {
	return e.call("search_teas", fmt.Sprintf(`{"query":%q}`, query)).body
}

func TestConsoleInbox(t *testing.T) {
	servedBothWays(t, visitShop, func(t *testing.T, s *shop, e *endpoint) {
		s.setPassword(ownerPassword)
		first, err := e.submitVisit(1)
		must(t, err)
		_, err = e.submitVisit(2)
		must(t, err)
		c, route := e.signedIn(), "/admin/requests/"+first
		holds(t, c.get("/admin").body, "山田1", "山田2", `href="tel:09000000001"`)

		c.post(route+"/status", "status", "contacted")
		holds(t, c.post(route+"/note", "note", "=Call on Monday").text, "The note is saved", "Call on Monday")
		wantStatus(t, c.post(route+"/status", "status", "lost").reply, http.StatusBadRequest)
		wantStatus(t, c.post(route+"/note", "note", "a\x00b").reply, http.StatusBadRequest)
		wantStatus(t, c.get("/admin/requests/R-NONE").reply, http.StatusNotFound)
		holds(t, c.get("/admin?page=99").text, "!山田1", "山田2")
		holds(t, c.get("/admin?status=contacted").text, "山田1", "!山田2")
		holds(t, c.get("/admin/requests.csv").body, "\ufeffreceipt", "山田1", "山田2", "'=Call on Monday")

		holds(t, c.post(route+"/erase").text, "was erased", "!山田1", "!Monday")
		holds(t, c.post("/admin/erase", "who", "090-9999-9999").text, "nothing was erased")
		holds(t, c.post("/admin/erase", "who", "０９０−００００−０００２").text, "is erased", "!山田2")

		holds(t, c.post("/admin/pause", "paused", "yes").text, "Requests are paused")
		if _, err := e.submitVisit(3); err == nil {
			t.Error("a paused form took a request")
		}
		c.post("/admin/pause", "paused", "no")
		_, err = e.submitVisit(3)
		must(t, err)
		holds(t, c.get("/admin/activity").text, "Requests 3", "Marked contacted "+first, "Personal data erased", "Requests paused", "!山田")
	})
}

func TestConsoleRetriesNotifications(t *testing.T) {
	t.Parallel()
	var fixed atomic.Bool
	var heard sharedLog
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !fixed.Load() {
			w.Header().Set("Retry-After", "3000")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		_, _ = io.Copy(&heard, r.Body)
	}))
	defer hook.Close()
	s := newShop(t, visitConfig+"    notify: [{webhook: "+hook.URL+"/secret-path}]\n")
	s.setPassword(ownerPassword)
	e := s.cgi()
	receipt, err := e.submitVisit(1)
	must(t, err)
	c := e.signedIn()
	eventually(t, "the failure", func() bool { return strings.Contains(c.get("/admin").text, "not delivered: 1") })
	holds(t, c.get("/admin/requests/"+receipt).text, "not notified", "429", "!secret-path")
	holds(t, c.post("/admin/test").text, "Not sent to")

	fixed.Store(true)
	c.post("/admin/retry")
	heard.await(t, receipt)
	eventually(t, "the warning to go", func() bool { return !strings.Contains(c.get("/admin").text, "not delivered") })
	holds(t, c.post("/admin/test").text, "Sent to")
}

func TestConsolePrices(t *testing.T) {
	servedBothWays(t, consoleShop, func(t *testing.T, s *shop, e *endpoint) {
		s.setPassword(ownerPassword)
		c := e.signedIn()
		holds(t, c.get("/admin/prices").text, "teas.csv Live The file on the server")
		for content, cause := range map[string]string{"": "", "name,grade\nSencha,first\n": "price", "PK\x03\x04cut short": ""} {
			holds(t, c.upload("teas", "bad.csv", content).text, "nothing was changed", cause, "teas.csv Live", "!madoguchi.yaml")
		}

		// Larger than any other request may be.
		review := c.upload("teas", "new.csv", "name,grade,price,cost\nSencha,second,880,\nGyokuro,first,30000,\nSencha,first,1300,\nMatcha,first,2000,\n"+strings.Repeat(" ", 3<<20))
		holds(t, review.text, "3 prices changed", "1 item added", "1 item gone", "1 price ×10", "Hojicha", "800 880 +10%", "!777")
		holds(t, e.sencha(), "1200")
		holds(t, c.publish(review).text, "Published", "new.csv Live Uploaded here")
		holds(t, e.sencha(), "1300", "!1200")
		holds(t, s.run("call", "get_teas", "id=Sencha"), "1300")
		holds(t, c.publish(review).text, "new.csv Live")

		second := c.publish(c.upload("teas", "newer.csv", senchaAt("1400")))
		holds(t, e.sencha(), "1400")
		for range 2 { // a second tap undoes no more
			holds(t, c.post("/admin/prices/teas/undo", "upload", second.field("upload")).text, "new.csv Live")
		}
		holds(t, e.sencha(), "1300")
		if s.read("madoguchi.yaml") != consoleConfig || s.read("teas.csv") != consolePrices {
			t.Error("the console changed the owner's files")
		}

		s.write("teas.csv", consolePrices) // as any deployment does
		holds(t, c.get("/admin/prices").text, "new.csv Live", "!is not in use")
		holds(t, e.sencha(), "1300")

		review = c.upload("teas", "late.csv", senchaAt("1600"))
		s.write("teas.csv", senchaAt("1500"))
		holds(t, c.get("/admin/prices").text, "teas.csv Live", "new.csv", "is not in use")
		holds(t, e.sencha(), "1500")
		holds(t, c.publish(review).text, "Nothing was published", "1,500 1,600")
		c.publish(c.post("/admin/prices/teas/again", "upload", c.get("/admin/prices").field("upload")))
		holds(t, e.sencha(), "1300")
	})
}

func TestConsolePublishesOverAFileDatedInTheFuture(t *testing.T) {
	t.Parallel()
	s := consoleShop(t)
	must(t, os.Chtimes(s.path("teas.csv"), time.Time{}, time.Now().Add(9*time.Hour)))
	s.setPassword(ownerPassword)
	srv := s.serve()
	c := srv.signedIn()
	holds(t, c.upload("teas", "huge.csv", strings.Repeat("x", 33<<20)).text, "larger than 32 MB")
	c.publish(c.upload("teas", "new.csv", senchaAt("1300")))
	holds(t, srv.sencha(), "1300")
}

func TestConsoleMisses(t *testing.T) {
	servedBothWays(t, consoleShop, func(t *testing.T, s *shop, e *endpoint) {
		for _, query := range []string{"call 090-1234-5678 taro@example.jp", "Jewel Dew", "ｊｅｗｅｌ  dew", "Sencha"} {
			e.searchTeas(query)
		}
		s.try("call", "search_teas", "query=the owner's own")
		if _, err := os.Stat(s.path(".madoguchi/store.db")); err == nil {
			t.Error("searching made a store")
		}
		s.setPassword(ownerPassword)
		c := e.signedIn()
		holds(t, c.get("/admin/misses").text, "2 times jewel dew", "Choose the item 1 time call *** ***", "!5678", "!taro", "!owner's own")
		holds(t, c.get("/admin/activity").text, "Calls 4 Requests 0 Misses 3 Errors 0")

		holds(t, c.get("/admin/misses/teas?miss=zzz").text, "Sencha", "Gyokuro", "Hojicha")
		choice := c.get("/admin/misses/teas?miss=jewel+dew&search=gyoku")
		page := c.post("/admin/misses/teas/alias", "miss", "jewel dew", "item", choice.field("item"))
		holds(t, page.text, "The alias is added", "All checks pass", "jewel dew → Gyokuro", "!2 times")
		holds(t, e.searchTeas("Jewel Dew"), "3000")
		holds(t, s.run("call", "search_teas", "query=jewel dew"), "Gyokuro")
		holds(t, c.post("/admin/misses/teas/alias", "miss", "!!", "item", "Gyokuro").text, "Write the word")
		holds(t, c.post("/admin/misses/teas/dismiss", "miss", "call *** ***").text, "Nothing to fix")

		review := c.upload("teas", "new.csv", strings.Replace(consolePrices, "Gyokuro", "Kukicha", 1))
		holds(t, review.text, "aliases are not in this file jewel dew → Gyokuro")
		c.publish(review)
		holds(t, c.get("/admin/misses").text, "1 failing", "No longer finds it")
		if checked := s.try("check"); checked.code == 0 || !strings.Contains(checked.stdout+checked.stderr, "jewel dew") {
			t.Errorf("check passed over the alias: %+v", checked)
		}
		holds(t, c.post("/admin/misses/teas/unalias", "word", "jewel dew").text, "The alias is removed", "None yet")
	})
}

func TestConsoleCountsErrorsAndLimitsAndAuditsWrites(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }))
	defer api.Close()
	s := consoleShop(t)
	s.write("madoguchi.yaml", consoleConfig+`tools: {search_teas: {log: false}}
limits: {rate: 4/10m}
apis:
  reserve: {public: true, risk: write, method: POST, url: "`+api.URL+`", body: {count: "{count}"}, params: {count: integer}}
`)
	s.setPassword(ownerPassword)
	srv := s.serve()
	srv.call("reserve", `{"count":2}`)
	srv.call("reserve", `{"count":"many"}`)
	for range 5 {
		srv.searchTeas("unlogged words")
	}
	srv.stop() // which saves the counts

	c := s.serve().signedIn()
	page := c.get("/admin/activity?show=limited")
	holds(t, page.text, "Calls 7 Requests 0 Misses 2 Errors 1 Rate-limited callers 1", "Rate-limited callers by day", "reserve A customer")
	if n := strings.Count(page.text, "reserve"); n != 1 {
		t.Errorf("%d writes are in the trail, want 1", n)
	}
	holds(t, c.get("/admin/misses").text, "!unlogged")
}

func TestConsoleOnReplicas(t *testing.T) {
	t.Parallel()
	postgres := testenv.OwnPostgres(t)
	config := consoleConfig + "limits: {rate: off}\nstore: " + postgres.NewDatabase(t) + "\n"
	replica := func() (*shop, *server) {
		s := consoleShop(t)
		s.write("madoguchi.yaml", config)
		return s, s.serve()
	}
	_, one := replica()
	otherShop, other := replica()

	c := other.console()
	holds(t, c.setUp(one.setupLink(), ownerPassword).text, "The password is set")
	holds(t, one.console().setUp(other.setupLink(), "a stranger's choice").text, "used or expired")
	c.get("/admin/prices")
	review := c.upload("teas", "new.csv", senchaAt("1300"))
	c.url = one.url // cookies do not go by port
	holds(t, c.publish(review).text, "Published")
	other.searchTeas("jewel dew")
	eventually(t, "the other's miss", func() bool { return strings.Contains(c.get("/admin/misses").text, "jewel dew") })
	c.post("/admin/misses/teas/alias", "miss", "jewel dew", "item", "Gyokuro")
	eventually(t, "the alias", func() bool { return strings.Contains(other.searchTeas("jewel dew"), "3000") })
	holds(t, other.sencha(), "1300")

	postgres.Stop()
	other.log.await(t, "uploads and aliases last seen")
	holds(t, other.sencha(), "1300", "!warning")
	holds(t, c.get("/admin").text, "could not do this", "!PostgreSQL")
	other.kill()
	holds(t, otherShop.serve().sencha(), "1300")
}

func TestConsoleSurvivesBackupAndRestore(t *testing.T) {
	t.Parallel()
	s := consoleShop(t)
	s.setPassword(ownerPassword)
	c := s.serve().signedIn()
	c.publish(c.upload("teas", "new.csv", senchaAt("1300")))
	c.post("/admin/misses/teas/alias", "miss", "roasted", "item", "Sencha")
	s.run("backup", "copy.db")

	moved := consoleShop(t)
	moved.write("madoguchi.yaml", consoleConfig+"store: "+testenv.Postgres(t)+"\n")
	moved.run("restore", s.path("copy.db"))
	srv := moved.serve()
	holds(t, srv.searchTeas("roasted"), "1300")
	srv.signedIn()
}
