package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAFloodHidesNoRequestAndIsMarkedInBulk(t *testing.T) {
	t.Parallel()
	hook := newWebhookMock(t)
	s := newShop(t, strings.Replace(visitConfig, "limits: {rate: 1000000/10m}\n", "", 1)+
		"    risk: write\n    daily_cap: 5\n    notify: [{webhook: "+hook.url+"}]\n")
	s.setPassword(ownerPassword)
	srv, customer := s.serve(), 0
	send := func(address, name string) reply {
		customer++
		return srv.call("visit", fmt.Sprintf(`{"name":%q,"phone":"090%08d"}`, name, customer), "X-Forwarded-For: "+address)
	}
	for i := range 35 {
		holds(t, send(fmt.Sprint("160.79.104.", i), "cheap watches").body, "submitted")
	}
	for range 20 {
		holds(t, send("192.0.2.1", "casino").body, "submitted")
	}
	holds(t, send("192.0.2.1", "casino").body, "this network address", "!submitted")
	genuine := structured[formResult](t, send("192.0.2.2", "山田")).Receipt
	eventually(t, "the real request", func() bool { return hook.heardOf(genuine) })
	holds(t, s.run("requests", "list", "--containing", "casino"), "waits for a digest", "!watches")

	holds(t, s.run("requests", "mark", "spam", "--containing", "ＣＡＳＩＮＯ", "--since", "2020-01-01"), "Marked as spam: 20.")
	holds(t, finish(t, s.command("requests", "mark", "spam")).stderr, "--all")
	holds(t, finish(t, s.command("requests", "mark", "spam", "--until", "noon")).stderr, "is not a time")

	c := srv.signedIn()
	found := c.get("/admin?containing=watches")
	holds(t, found.body, "Mark all 35", "containing=watches&amp;page=2", "!山田")
	newest := regexp.MustCompile(`name="newest" value="(\d+)"`).FindStringSubmatch(found.body)[1]
	unseen := structured[formResult](t, send("192.0.2.3", "I repair watches")).Receipt
	c.post("/admin/mark", "which", "all", "to", "spam", "containing", "watches", "newest", newest)
	holds(t, c.get("/admin").body, genuine, unseen, "!cheap")

	const late = "9000000000000000"
	wantStatus(t, c.post("/admin/mark", "which", "ticked", "to", "done", "newest", late).reply, http.StatusUnprocessableEntity)
	holds(t, c.post("/admin/mark", "which", "ticked", "to", "done", "newest", late, "receipt", genuine).body, unseen, "!"+genuine)
}

func TestADigestQueuedByTheFirstReleaseIsDelivered(t *testing.T) {
	t.Parallel()
	var heard sharedLog
	s := oldShop(t, func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&heard, r.Body) })
	must(t, os.CopyFS(s.path(".madoguchi"), os.DirFS(filepath.Join("testdata", "stores", "v0.1"))))
	kept := decode[keepsakes](t, s.read(".madoguchi/keepsakes.json"))
	bringUpToToday(t, s.path(".madoguchi/store.db"), kept.Written)
	db, err := sql.Open("sqlite", s.path(".madoguchi/store.db"))
	must(t, err)
	_, err = db.ExecContext(t.Context(), `UPDATE notifications SET receipt = '', digest = '2027-01-02';
		UPDATE requests SET digest = '2027-01-02' WHERE status = 'new'`)
	must(t, err)
	must(t, db.Close())

	s.run("work", "--once")
	holds(t, heard.String(), "request.digest", `"day":"2027-01-02"`, kept.Receipts["new"], kept.Receipts["unsent"], "!"+kept.Receipts["done"])
}
