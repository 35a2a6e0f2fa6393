package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// replicas are three servers that share a database and no file, behind nginx.
type replicas struct {
	*endpoint
	shop    *shop // for commands
	servers [3]*server
}

// nginxConfig holds the proxy's settings that docs/operations.md gives.
const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
	access_log off;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	upstream madoguchi { %s }
	server {
		listen %s;
		location / {
			proxy_pass http://madoguchi;
			proxy_http_version 1.1;
			proxy_set_header Host $http_host;
			proxy_set_header X-Forwarded-For $remote_addr;
		}
	}
}`

func newReplicas(t *testing.T, config string) *replicas {
	nginx, address := testenv.Program(t, "nginx"), testenv.FreeAddress(t)
	config = "store: " + testenv.Postgres(t) + "\nurl: http://" + address + "\n" + config
	r := &replicas{endpoint: &endpoint{t: t, url: "http://" + address, log: &sharedLog{}}, shop: newShop(t, config)}
	var upstreams string
	for i := range r.servers {
		r.servers[i] = newShop(t, config).serve()
		upstreams += "server " + strings.TrimPrefix(r.servers[i].url, "http://") + "; "
	}
	r.shop.write("nginx.conf", fmt.Sprintf(nginxConfig, upstreams, address))
	proxy := exec.Command(nginx, "-e", "stderr", "-p", r.shop.dir, "-c", "nginx.conf")
	proxy.Stderr = r.log
	must(t, proxy.Start())
	t.Cleanup(func() {
		must(t, proxy.Process.Signal(syscall.SIGTERM))
		_ = proxy.Wait() // its exit code says nothing about the replicas
	})
	eventually(t, "nginx", func() bool {
		got, err := r.send(http.MethodGet, "/readyz", "")
		return err == nil && got.status == http.StatusOK
	})
	return r
}

func TestReplicasShareTokensKeysAndFiles(t *testing.T) {
	t.Parallel()
	r := newReplicas(t, visitConfig+"toolsets: [pdf]\ntools: {create_pdf: {long: true}}\n")
	preview, err := r.servers[0].tryVisit(1, "")
	must(t, err)
	first, err := r.servers[1].tryVisit(1, preview.Token)
	must(t, err)
	var repeats sync.WaitGroup
	for range 9 {
		repeats.Go(func() {
			if again, err := r.tryVisit(1, preview.Token); err != nil || again.Receipt != first.Receipt {
				t.Errorf("a repeat gave %v, %v; want %v", again, err, first)
			}
		})
	}
	repeats.Wait()
	if stored := r.shop.storedRequests(); len(stored) != 1 {
		t.Errorf("stored: %v", stored)
	}

	key := r.shop.newKey("sato")
	id := r.startJob("create_pdf", `{"markdown":"# 見積"}`, key)
	done := reply{body: r.awaitJob(id, key)}
	holds(t, done.body, `"blob":"JVBERi0`)
	link := structured[struct {
		Result pdfResult `json:"result"`
	}](t, done).Result.URL
	for _, srv := range r.servers {
		holds(t, srv.request(http.MethodGet, strings.TrimPrefix(link, r.url), "").body[:5], "%PDF-")
		wantStatus(t, srv.rpc("tools/list", "{}", key), http.StatusOK)
	}
	r.shop.run("key", "revoke", "sato")
	for _, srv := range r.servers {
		wantStatus(t, srv.rpc("tools/list", "{}", key), http.StatusUnauthorized)
	}
}

func TestReplicasShareOneLimit(t *testing.T) {
	t.Parallel()
	r := newReplicas(t, "toolsets: [japan]\nlimits: 100/1h\n")
	for _, srv := range r.servers {
		wantStatus(t, srv.request(http.MethodGet, "/readyz", ""), http.StatusOK)
	}
	allowed := 0
	for range 300 {
		if r.call("count_characters", `{"text":"a"}`).status == http.StatusOK {
			allowed++
		}
	}
	if allowed != 100 {
		t.Errorf("%d calls were allowed, want 100", allowed)
	}
}

func TestKillingAReplicaLosesNoRequestAndNoJob(t *testing.T) {
	t.Parallel()
	api, hook := newSlowAPI(t), newWebhookMock(t)
	r := newReplicas(t, visitConfig+"    daily_cap: 0\n    notify: [{webhook: "+hook.url+"}]"+api.config)
	jobs := make([]string, 3*8) // as many as they work at once, so that the victim holds some
	for i := range jobs {
		jobs[i] = r.startJob("report", "{}")
	}
	api.awaitRuns(t, len(jobs))

	var confirmed atomic.Int32
	var load sync.WaitGroup
	const total = 200
	clients := make([]persistentClient, 8)
	for i := range clients {
		c := &clients[i]
		*c = persistentClient{customer: i * 1_000_000, receipts: map[string]int{}}
		load.Go(func() {
			// A call that the kill cuts off is sent again, as an assistant would.
			for deadline := time.Now().Add(waitLimit); len(c.receipts) < total/len(clients) && time.Now().Before(deadline); {
				if result, err := r.tryVisit(c.customer, c.token); err == nil {
					if c.token = result.Token; result.Receipt != "" {
						c.receipts[result.Receipt] = c.customer
						c.customer++
						confirmed.Add(1)
					}
				}
			}
		})
	}
	eventually(t, "some load", func() bool { return confirmed.Load() >= total/4 })
	r.servers[0].kill()
	api.heard.await(t, "dropped")
	api.open()
	load.Wait()

	stored := map[string]string{}
	for _, request := range r.shop.storedRequests() {
		stored[request.Receipt] = request.Fields["name"]
	}
	if len(stored) != total || confirmed.Load() != total {
		t.Errorf("%d confirmed and %d stored, want %d", confirmed.Load(), len(stored), total)
	}
	for _, c := range clients {
		for receipt, customer := range c.receipts {
			holds(t, stored[receipt], fmt.Sprint("山田", customer))
			eventually(t, "the notification of "+receipt, func() bool { return hook.heardOf(receipt) })
		}
	}
	for _, id := range jobs {
		holds(t, r.awaitJob(id), "4242")
	}
}

func TestStoreMovesToPostgresWhole(t *testing.T) {
	t.Parallel()
	api, hook, url := newSlowAPI(t), newWebhookMock(t), testenv.Postgres(t)
	hook.down.Store(true)
	config := visitConfig + "    notify: [{webhook: " + hook.url + "}]" + api.config
	s := newShop(t, config)
	srv, key := s.serve(), s.newKey("sato")
	used, err := srv.tryVisit(1, "")
	must(t, err)
	first, err := srv.tryVisit(1, used.Token)
	must(t, err)
	unused, err := srv.tryVisit(2, "")
	must(t, err)
	job := srv.startJob("report", "{}", key)

	holds(t, s.try("store", "move").stderr, "add `store: postgres://…`")
	s.write("moved.yaml", config+"store: "+url+"\n")
	holds(t, s.try("store", "move", "-c", "moved.yaml").stderr, "stop the server")
	srv.kill()
	holds(t, s.run("store", "move", "-c", "moved.yaml"), "Moved", "store-moved-")
	holds(t, s.try("store", "move", "-c", "moved.yaml").stderr, "nothing to move")

	api.open()
	hook.down.Store(false)
	srv = newShop(t, s.read("moved.yaml")).serve()
	holds(t, srv.call("visit", visitArguments(1, used.Token)).body, first.Receipt)
	holds(t, srv.call("visit", visitArguments(2, unused.Token)).body, "submitted")
	holds(t, srv.awaitJob(job, key), "4242")
	eventually(t, "the waiting notification", func() bool { return hook.heardOf(first.Receipt) })

	s.newKey("late")
	holds(t, s.try("store", "move", "-c", "moved.yaml").stderr, "already holds data")
}

func TestPublicReadsNeedNoRoundTripEach(t *testing.T) {
	t.Parallel()
	const calls = 3000
	s, url := exampleShop(t, "orders"), testenv.Postgres(t)
	s.write("madoguchi.yaml", s.read("madoguchi.yaml")+"limits: 5000/10m\nstore: "+url+"\n")
	srv := s.serve()
	for range calls {
		wantStatus(t, srv.call("search_products", `{"query":"ほうじちゃ"}`), http.StatusOK)
	}
	srv.stop() // a connection reports its counts when it ends
	db, transactions := withStock(t, url), 0
	eventually(t, "the server's connections to end", func() bool {
		var connections int
		must(t, db.QueryRowContext(t.Context(), `SELECT numbackends, xact_commit + xact_rollback FROM pg_stat_database
			WHERE datname = current_database()`).Scan(&connections, &transactions))
		return connections == 1
	})
	t.Logf("%d calls, %d transactions with those of start-up and polling", calls, transactions)
	if transactions > calls/2 {
		t.Error("too many")
	}
}
