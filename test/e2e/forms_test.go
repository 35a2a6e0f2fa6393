package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// visitConfig ends inside its form, so that a test can add keys to it.
const visitConfig = `
language: en
limits: {rate: 1000000/10m}
forms:
  visit:
    fields:
      name: {type: text, personal: true}
      phone: {type: phone}
`

// formResult is either answer of a form's tool.
type formResult struct {
	Status  string `json:"status"`
	Preview string `json:"preview"`
	Token   string `json:"confirmation_token"`
	Receipt string `json:"receipt"`
}

type storedRequest struct {
	Receipt string            `json:"receipt"`
	Fields  map[string]string `json:"fields"`
}

func visitArguments(customer int, token string) string {
	return fmt.Sprintf(`{"name":"山田%d","phone":"090%08d","confirmation_token":%q}`, customer, customer, token)
}

// tryVisit makes one call, and reports any failure instead of ending the test.
func (e *endpoint) tryVisit(customer int, token string) (formResult, error) {
	var answer struct {
		Result struct {
			Content formResult `json:"structuredContent"`
		} `json:"result"`
	}
	got, err := e.send(http.MethodPost, "/mcp", callBody("visit", visitArguments(customer, token)))
	if err == nil && (json.Unmarshal([]byte(got.body), &answer) != nil || answer.Result.Content.Status == "") {
		err = fmt.Errorf("%w: %s", errRefused, got.body)
	}
	return answer.Result.Content, err
}

var errRefused = errors.New("the server refused")

// submitVisit previews and confirms.
func (e *endpoint) submitVisit(customer int) (receipt string, err error) {
	result, err := e.tryVisit(customer, "")
	if err == nil {
		result, err = e.tryVisit(customer, result.Token)
	}
	return result.Receipt, err
}

func (s *shop) storedRequests() []storedRequest {
	s.t.Helper()
	return decode[[]storedRequest](s.t, s.run("requests", "list", "--json"))
}

// webhookMock records the receipts that it is told of, unless it is down.
type webhookMock struct {
	url      string
	down     atomic.Bool
	receipts sync.Map
}

func newWebhookMock(t *testing.T) *webhookMock {
	mock := &webhookMock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event struct {
			Data storedRequest `json:"data"`
		}
		if err := json.UnmarshalRead(r.Body, &event); err != nil || mock.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		mock.receipts.Store(event.Data.Receipt, true)
	}))
	t.Cleanup(server.Close)
	mock.url = server.URL
	return mock
}

func (m *webhookMock) heardOf(receipt string) bool {
	_, ok := m.receipts.Load(receipt)
	return ok
}

func TestFormTokenActsOnceEverywhere(t *testing.T) {
	t.Parallel()
	for name, store := range map[string]func(testing.TB) string{
		"sqlite": func(testing.TB) string { return `""` }, "postgres": testenv.Postgres,
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, visitConfig+"store: "+store(t)+"\n")
			first, second := s.serve(), s.serve()
			preview := structured[formResult](t, first.call("visit", visitArguments(1, "")))
			holds(t, preview.Preview, "山田1", "090-0000-0001", "180 days")
			holds(t, first.call("visit", visitArguments(2, preview.Token)).body, `"isError":true`, "new preview")
			holds(t, first.call("visit", visitArguments(1, strings.ToUpper(preview.Token))).body, `"isError":true`, "new preview")
			if stored := s.storedRequests(); len(stored) > 0 {
				t.Fatalf("stored without confirmation: %v", stored)
			}

			endpoints, receipts := []*endpoint{&first.endpoint, &second.endpoint, s.cgi()}, make([]string, 50)
			var clients sync.WaitGroup
			for i := range receipts {
				clients.Go(func() {
					result, err := endpoints[i%3].tryVisit(1, preview.Token)
					if receipts[i] = result.Receipt; err != nil {
						t.Error(err)
					}
				})
			}
			clients.Wait()
			first.kill()
			second.kill()

			restarted := s.serve()
			repeated, err := restarted.tryVisit(1, preview.Token)
			must(t, err)
			resubmitted, err := restarted.submitVisit(1)
			must(t, err)
			receipts = slices.Compact(append(receipts, repeated.Receipt, resubmitted))
			if stored := s.storedRequests(); len(receipts) != 1 || len(stored) != 1 || stored[0].Receipt != receipts[0] {
				t.Errorf("receipts %v, stored %v", receipts, stored)
			}
			holds(t, first.log.String()+restarted.log.String(), "notifies no one", "!山田", "!0000-0001", "!"+preview.Token)
		})
	}
}

func TestFormAsksThePersonByElicitation(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ transport, revision string }{{"stdio", "2025-11-25"}, {"stdio", "2026-07-28"}, {"http", "2026-07-28"}} {
		t.Run(c.transport+" "+c.revision, func(t *testing.T) {
			s := newShop(t, visitConfig)
			var transport sdk.Transport = &sdk.CommandTransport{Command: s.command("stdio")}
			if c.transport == "http" {
				transport = &sdk.StreamableClientTransport{Endpoint: s.serve().url + "/mcp"}
			}
			actions := make(chan string, 1)
			client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
				ElicitationHandler: func(_ context.Context, asked *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
					holds(t, asked.Params.Message, "山田", "090-1234-5678")
					return &sdk.ElicitResult{Action: <-actions, Content: map[string]any{"confirm": true}}, nil
				},
			})
			session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: c.revision})
			must(t, err)
			defer session.Close()

			for _, step := range []struct {
				action, status string
				stored         int
			}{{"decline", "declined", 0}, {"cancel", "declined", 0}, {"accept", "submitted", 1}, {"accept", "submitted", 1}} {
				actions <- step.action
				result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "visit", Arguments: map[string]string{"name": "山田", "phone": "09012345678"}})
				must(t, err)
				holds(t, fmt.Sprint(result.StructuredContent), "status:"+step.status)
				if stored := s.storedRequests(); len(stored) != step.stored {
					t.Fatalf("after %s: stored %v", step.action, stored)
				}
			}
		})
	}
}

func TestFormNotifiesOnceMailAndWebhookAreBack(t *testing.T) {
	t.Parallel()
	const python = "/usr/bin/python3" // the one that the system's aiosmtpd belongs to
	if exec.Command(python, "-c", "import aiosmtpd").Run() != nil {
		testenv.Missing(t, "needs python3-aiosmtpd")
	}
	smtp := testenv.FreeAddress(t)
	hook := newWebhookMock(t)
	hook.down.Store(true)
	s := newShop(t, visitConfig+fmt.Sprintf("    notify: [{mail: owner@shop.example}, {webhook: %q}]\nmail: {smtp: %q}\n", hook.url, smtp))
	srv := s.serve()
	receipt, err := srv.submitVisit(1)
	must(t, err)
	srv.log.await(t, "attempt=2")
	srv.stop()

	holds(t, s.run("requests", "list"), receipt, "503", "refused")
	holds(t, s.run("requests", "retry"), "Retried: 2. Still undelivered: 2.")

	mailServer := exec.CommandContext(t.Context(), python, "-m", "aiosmtpd", "-n", "-l", smtp, "-c", "aiosmtpd.handlers.Mailbox", s.path("maildir"))
	must(t, mailServer.Start())
	t.Cleanup(func() { _ = mailServer.Wait() })
	hook.down.Store(false)
	s.serve()
	eventually(t, "both deliveries", func() bool { return !strings.Contains(s.run("requests", "list", "--json"), "undelivered") })

	mails, _ := filepath.Glob(s.path("maildir/new/*"))
	if len(mails) != 1 || !hook.heardOf(receipt) {
		t.Fatalf("mails %v, webhook told: %v", mails, hook.heardOf(receipt))
	}
	mail, err := os.ReadFile(mails[0])
	must(t, err)
	holds(t, string(mail), "X-RcptTo: owner@shop.example", "Receipt: "+receipt, "phone: 090-0000-0001")
	holds(t, srv.log.String(), "!山田", "!0000-0001")
}

func TestFormUnderCGIIsNotifiedByThisRequestOrALaterOne(t *testing.T) {
	t.Parallel()
	hook := newWebhookMock(t)
	host := newShop(t, visitConfig+"    notify: [{webhook: "+hook.url+"}]\n").cgi()
	first, err := host.submitVisit(1)
	must(t, err)
	eventually(t, "the first notification", func() bool { return hook.heardOf(first) })

	hook.down.Store(true)
	second, err := host.submitVisit(2)
	must(t, err)
	hook.down.Store(false)
	eventually(t, "the second notification", func() bool {
		host.rpc("tools/list", "{}")
		return hook.heardOf(second)
	})
}

func TestStdioNotifiesEvenIfItsInputEndsAtOnce(t *testing.T) {
	t.Parallel()
	hook := newWebhookMock(t)
	s := newShop(t, visitConfig+"    risk: write\n    notify: [{webhook: "+hook.url+"}]\n")
	cmd := s.command("stdio")
	cmd.Stdin = strings.NewReader(callBody("visit", `{"name":"a","phone":"09012345678"}`) + "\n")
	if receipt := structured[formResult](t, reply{body: succeed(t, cmd)}).Receipt; !hook.heardOf(receipt) {
		t.Errorf("%s was not notified", receipt)
	}
}

func TestAPublicFormOfAPrivateCatalogIsPointedOut(t *testing.T) {
	s := newShop(t, visitConfig+"      tea: item\ncatalogs: {teas: {file: teas.csv, name: name, show: [price], scope: staff}}\n")
	s.write("teas.csv", consolePrices)
	s.serve().log.await(t, "The form visit is public and the catalog teas is not")
}

func TestMarkingStartsRetention(t *testing.T) {
	t.Parallel()
	s := newShop(t, visitConfig+"    risk: write\nretention: 1ms\n")
	marked := decode[formResult](t, s.run("call", "visit", "name=marked", "phone=09012345678")).Receipt
	s.run("call", "visit", "name=unseen", "phone=09012345678")
	s.run("requests", "note", marked, "call after six")
	s.run("requests", "mark", strings.ToLower(marked), "完了")
	holds(t, s.run("requests", "list", "--status", "done"), "name: marked", "call after six", "!unseen")
	s.run("work", "--once")
	holds(t, s.run("requests", "list"), "name: unseen", "personal data erased", "!marked", "!call after six")
}

func TestWorkFollowsItsConfig(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{"found": {"work"}, "named": {"work", "--config", "madoguchi.yaml"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, log, hooks := newShop(t, ""), &sharedLog{}, []*webhookMock{newWebhookMock(t), newWebhookMock(t)}
			var receipt string
			for i, hook := range hooks {
				s.write("madoguchi.yaml", visitConfig+"    risk: write\n    notify: [{webhook: "+hook.url+"}]\n")
				if i == 0 {
					worker := s.command(args...)
					worker.Stderr = log
					must(t, worker.Start())
					t.Cleanup(func() { _ = worker.Wait() })
				}
				receipt = decode[formResult](t, s.run("call", "visit", fmt.Sprint("name=", i), "phone=09012345678")).Receipt
				eventually(t, "the notification", func() bool { return hook.heardOf(receipt) })
			}
			if log.await(t, "Reloaded."); hooks[0].heardOf(receipt) {
				t.Errorf("%s went to the old address", receipt)
			}
		})
	}
}
