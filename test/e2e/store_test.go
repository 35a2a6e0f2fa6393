package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestALostStoreGivesNoReceiptUntilItsDailyBackupIsRestored(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("this system protects an open file")
	}
	s := visitShop(t)
	confirm := []string{"call", "visit", "name=kept", "phone=09012345678"}
	token := decode[formResult](t, s.run(confirm...)).Token
	receipt := decode[formResult](t, s.run(append(confirm, "confirmation_token="+token)...)).Receipt
	s.run("work", "--once")
	daily, _ := filepath.Glob(s.path(".madoguchi/backups/daily-*.db"))
	if len(daily) != 1 {
		t.Fatalf("daily backups: %v", daily)
	}

	srv := s.serve()
	_, err := srv.submitVisit(1)
	must(t, err)
	backup, err := os.ReadFile(daily[0])
	must(t, err)
	must(t, os.WriteFile(s.path(".madoguchi/store.db"), backup, 0o600))
	for _, site := range []*endpoint{&srv.endpoint, s.cgi()} {
		if receipt, err := site.submitVisit(2); err == nil {
			t.Errorf("it gave the receipt %s", receipt)
		}
		wantStatus(t, site.request(http.MethodGet, "/readyz", ""), http.StatusServiceUnavailable)
	}
	srv.log.await(t, "deleted, emptied or replaced")
	srv.stop()

	s.run("restore", daily[0])
	holds(t, s.run("requests", "list"), receipt)
	_, err = s.cgi().submitVisit(3)
	must(t, err)
}

func TestTheConsoleWarnsUnderCGIUntilCronHasRun(t *testing.T) {
	t.Parallel()
	const warning = "cron: has not run"
	hook := newWebhookMock(t)
	s := newShop(t, visitConfig+"    notify: [{webhook: "+hook.url+"}]\n")
	host := s.cgi()
	receipt, err := host.submitVisit(1)
	must(t, err)
	eventually(t, "a worker that is not cron's", func() bool { return hook.heardOf(receipt) })
	holds(t, host.request(http.MethodGet, "/admin/signin", "").body, "!"+warning)
	s.setPassword(ownerPassword)
	console := host.signedIn()
	holds(t, console.get("/admin").body, warning)

	s.run("work", "--once")
	holds(t, console.get("/admin").body, "!"+warning)
	earlier := time.Now().Add(-3 * time.Hour)
	must(t, os.Chtimes(s.path(".madoguchi/cron.ran"), earlier, earlier))
	holds(t, console.get("/admin").body, warning)
	holds(t, s.serve().signedIn().get("/admin").body, "!"+warning)
}

func TestTheOneCGIWorkerFollowsTheConfigAndRotatesItsLog(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	var hanging atomic.Bool
	hung := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		hanging.Store(true)
		<-release
	}))
	defer hung.Close()
	defer close(release)
	s := newShop(t, visitConfig+"    notify: [{webhook: "+hung.URL+"}]\n")
	s.write(".madoguchi/error.log", strings.Repeat("x", 11<<20))
	host := s.cgi()
	_, err := host.submitVisit(1)
	must(t, err)
	eventually(t, "the hung notification", hanging.Load)
	if size := len(s.read(".madoguchi/error.log")); size > 1<<20 {
		t.Errorf("error.log has %d bytes", size)
	}

	hook := newWebhookMock(t)
	s.write("madoguchi.yaml", visitConfig+"    notify: [{webhook: "+hook.url+"/another}]\n")
	eventually(t, "the worker's reload", func() bool { return strings.Contains(s.read(".madoguchi/error.log"), "Reloaded") })
	receipt, err := host.submitVisit(2)
	must(t, err)
	eventually(t, "the notification to the new target", func() bool { return hook.heardOf(receipt) })
}
