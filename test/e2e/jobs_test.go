package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// slowAPI answers no request until it is opened.
type slowAPI struct {
	config string // declares the long tools report and, as a write, rebuild
	heard  sharedLog
	open   func()
}

func newSlowAPI(t *testing.T) *slowAPI {
	opened := make(chan struct{})
	api := &slowAPI{open: sync.OnceFunc(func() { close(opened) })}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(&api.heard, "began", r.URL.Path)
		select {
		case <-opened:
			fmt.Fprint(w, `{"total": 4242}`)
		case <-r.Context().Done():
			fmt.Fprintln(&api.heard, "dropped", r.URL.Path)
		}
	}))
	t.Cleanup(server.Close)
	t.Cleanup(api.open)
	api.config = `
apis:
  report: {public: true, long: true, url: "` + server.URL + `/report", fields: [total]}
  rebuild: {public: true, long: true, risk: write, method: DELETE, url: "` + server.URL + `/rebuild"}
`
	return api
}

func (api *slowAPI) awaitRuns(t *testing.T, n int) {
	t.Helper()
	eventually(t, fmt.Sprint(n, " runs"), func() bool { return strings.Count(api.heard.String(), "began") >= n })
}

func (e *endpoint) startJob(tool, arguments string, headers ...string) string {
	e.t.Helper()
	return structured[struct {
		ID string `json:"job_id"`
	}](e.t, e.call(tool, arguments, headers...)).ID
}

// awaitJob returns what get_job says once the job has ended.
func (e *endpoint) awaitJob(id string, headers ...string) (body string) {
	e.t.Helper()
	eventually(e.t, "the job's end", func() bool {
		body = e.call("get_job", `{"id":"`+id+`"}`, headers...).body
		return !strings.Contains(body, `"status":"working"`)
	})
	return body
}

const unlimited = "limits: off\n"

func TestAJobRunsAndOnlyItsCallerSeesIt(t *testing.T) {
	t.Parallel()
	underServeAndCGI(t, func(t *testing.T, start func(*shop) *endpoint) {
		api := newSlowAPI(t)
		s := newShop(t, unlimited+api.config)
		host, sato, suzuki := start(s), s.newKey("sato"), s.newKey("suzuki")
		id := host.startJob("report", "{}", sato)
		api.awaitRuns(t, 1)
		for _, stranger := range []string{suzuki, "Cookie: x"} {
			holds(t, host.call("get_job", `{"id":"`+id+`"}`, stranger).body, "no job with this id")
			holds(t, host.call("cancel_job", `{"id":"`+id+`"}`, stranger).body, "no job with this id")
		}
		api.open()
		holds(t, host.awaitJob(id, sato), `"status":"completed"`, "4242")
	})
}

func TestJobsSurviveARestart(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*server){"SIGKILL": (*server).kill, "SIGTERM": func(srv *server) { srv.stop() }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api := newSlowAPI(t)
			s := newShop(t, unlimited+api.config)
			srv := s.serve()
			read, write := srv.startJob("report", "{}"), srv.startJob("rebuild", "{}")
			api.awaitRuns(t, 2)
			end(srv)
			api.open()
			srv = s.serve()
			holds(t, srv.awaitJob(read), `"status":"completed"`, "4242")
			holds(t, srv.awaitJob(write), `"status":"failed"`, "outcome is unknown")
			if runs := strings.Count(api.heard.String(), "began /rebuild"); runs != 1 {
				t.Errorf("the write ran %d times", runs)
			}
		})
	}
}

func TestAWriteThatAStopRolledBackRunsAgain(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	db := withStock(t, url)
	blocker, err := db.BeginTx(t.Context(), nil)
	must(t, err)
	_, err = blocker.ExecContext(t.Context(), "LOCK TABLE stock")
	must(t, err)
	s := newShop(t, unlimited+stockConfig(url)+"    long: true\n")
	srv := s.serve()
	id := srv.startJob("take", srv.confirmed("take", `{"id":[1]}`))
	eventually(t, "the statement to wait", func() (waits bool) {
		must(t, db.QueryRowContext(t.Context(), `SELECT count(*) > 0 FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&waits))
		return waits
	})
	srv.stop()
	must(t, blocker.Rollback())
	srv = s.serve()
	holds(t, srv.awaitJob(id), `"affected_rows":1`)
	holds(t, srv.call("count", "{}").body, `{"n":0}`)
}

func TestAJobOutlivesItsRequestUnderApache(t *testing.T) {
	t.Parallel()
	api, host := newSlowAPI(t), startApache(t, stockApache)
	host.deploy(newShop(t, unlimited+api.config), "/ai")
	id := host.at("/ai").startJob("report", "{}")
	api.awaitRuns(t, 1)
	time.Sleep(4 * time.Second) // Apache kills a finished request's process within three
	api.open()
	holds(t, host.at("/ai").awaitJob(id), "4242")
	holds(t, api.heard.String(), "!dropped")
}

func TestAnotherProcessCancelsAJob(t *testing.T) {
	t.Parallel()
	api := newSlowAPI(t)
	s := newShop(t, unlimited+api.config)
	srv := s.serve()
	id := srv.startJob("report", "{}")
	api.awaitRuns(t, 1)
	holds(t, s.run("call", "cancel_job", "id="+id), "cancelled")
	api.heard.await(t, "dropped /report")
	holds(t, srv.awaitJob(id), `"status":"cancelled"`)
}

func TestCallWorksItsOwnJobAndNoOther(t *testing.T) {
	t.Parallel()
	api := newSlowAPI(t)
	s := newShop(t, unlimited+"toolsets: [japan]\ntools: {count_characters: {long: true}}"+api.config)
	srv := s.serve()
	srv.startJob("report", "{}")
	api.awaitRuns(t, 1)
	srv.kill()
	holds(t, s.run("call", "count_characters", "text=窓口"), `"graphemes"`)
	if runs := strings.Count(api.heard.String(), "began"); runs != 1 {
		t.Errorf("the other job ran %d times", runs)
	}
}

func TestLongJobsDoNotHoldUpNotifications(t *testing.T) {
	t.Parallel()
	api, hook := newSlowAPI(t), newWebhookMock(t)
	srv := newShop(t, visitConfig+"    notify: [{webhook: "+hook.url+"}]"+api.config).serve()
	for range 20 {
		srv.startJob("report", "{}")
	}
	api.awaitRuns(t, 8)
	receipt, err := srv.submitVisit(1)
	must(t, err)
	eventually(t, "the notification", func() bool { return hook.heardOf(receipt) })
}

func TestAJobIsATaskToAClientThatKnowsThem(t *testing.T) {
	t.Parallel()
	api := newSlowAPI(t)
	s := newShop(t, unlimited+api.config)
	srv := s.serve()
	ask := func(method, key, name string) string {
		return srv.rpc(method, `{"`+key+`":"`+name+`","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",
			"io.modelcontextprotocol/clientCapabilities":{"extensions":{"io.modelcontextprotocol/tasks":{}}}}}`,
			"MCP-Protocol-Version: 2026-07-28", "Mcp-Method: "+method, "Mcp-Name: "+name).body
	}
	start := func() string {
		return decode[struct {
			Result struct {
				ID string `json:"taskId"`
			} `json:"result"`
		}](t, ask("tools/call", "name", "report")).Result.ID
	}
	kept, dropped := start(), start()
	ask("tasks/cancel", "taskId", dropped)
	srv.kill()
	api.open()
	srv = s.serve()
	eventually(t, "the task's result", func() bool { return strings.Contains(ask("tasks/get", "taskId", kept), "4242") })
	holds(t, ask("tasks/get", "taskId", dropped), `"status":"cancelled"`, "!4242")
}
