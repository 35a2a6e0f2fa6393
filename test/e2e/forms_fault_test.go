//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// A persistentClient submits one customer after another, and takes up with the
// next server whatever the last one left unanswered, as an assistant would.
type persistentClient struct {
	customer int
	token    string
	receipts map[string]int // to customer
}

func (c *persistentClient) submitUntilFailure(e *endpoint, confirmed func()) error {
	for {
		result, err := e.tryVisit(c.customer, c.token)
		if err != nil {
			return err
		}
		if c.token = result.Token; result.Receipt != "" {
			c.receipts[result.Receipt] = c.customer
			c.customer++
			confirmed()
		}
	}
}

func TestNoRequestIsLostOrDoubledBySIGKILL(t *testing.T) {
	const kills = 200
	hook := newWebhookMock(t)
	s := newShop(t, visitConfig+"    daily_cap: 0\n    notify: [{webhook: "+hook.url+"}]\n")
	clients := make([]persistentClient, 8)
	for i := range clients {
		clients[i] = persistentClient{customer: i * 1_000_000, receipts: map[string]int{}}
	}

	random := rand.New(rand.NewPCG(1, 2))
	for round := range kills {
		srv, flowing := s.serve(), make(chan struct{})
		flow := sync.OnceFunc(func() { close(flowing) })
		var running sync.WaitGroup
		for i := range clients {
			running.Go(func() {
				defer flow()
				if err := clients[i].submitUntilFailure(&srv.endpoint, flow); errors.Is(err, errRefused) {
					t.Errorf("round %d: %v\n%s", round, err, srv.log)
				}
			})
		}
		if round > 10 { // the first kills fall while the store is being made
			<-flowing
		}
		time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
		srv.kill()
		running.Wait()
	}
	s.run("work", "--once")

	stored, names := map[string]string{}, map[string]bool{}
	for _, request := range s.storedRequests() {
		name := request.Fields["name"]
		if names[name] || !hook.heardOf(request.Receipt) {
			t.Errorf("%v: stored twice: %v, notified: %v", request, names[name], hook.heardOf(request.Receipt))
		}
		stored[request.Receipt], names[name] = name, true
	}
	seen := 0
	for _, client := range clients {
		for receipt, customer := range client.receipts {
			if seen++; stored[receipt] != fmt.Sprint("山田", customer) {
				t.Errorf("%s of customer %d is stored as %q", receipt, customer, stored[receipt])
			}
		}
	}
	t.Logf("%d kills, %d receipts seen, %d requests stored", kills, seen, len(stored))
	if seen < kills/2 {
		t.Errorf("only %d receipts", seen)
	}
	// A restore checks every page of the file.
	s.run("backup", "after.db")
	s.run("restore", "--replace", "after.db")
}

// checkNoReceipt previews, lets spoil ruin the confirming process, and then checks
// that the same token still works in a sound one.
func checkNoReceipt(t *testing.T, remedy string, spoil func(*shop, *exec.Cmd) (undo func())) {
	s := newShop(t, visitConfig)
	token := decode[formResult](t, s.run("call", "visit", visitArguments(1, ""))).Token
	cmd := s.command("call", "visit", visitArguments(1, token))
	undo := spoil(s, cmd)
	got := finish(t, cmd)
	undo()
	holds(t, got.stdout+got.stderr, remedy, "later", "!R-", "!山田")
	if stored := s.storedRequests(); got.code != 1 || len(stored) > 0 {
		t.Errorf("exit %d, stored %v", got.code, stored)
	}
	holds(t, s.run("call", "visit", visitArguments(1, token)), "submitted")
}

func TestFullDiskGivesAnErrorAndNoReceipt(t *testing.T) {
	t.Parallel()
	// With the larger limit the store opens, and only the commit fails.
	for _, blocks := range []string{"0", "64"} {
		checkNoReceipt(t, "free some space", func(_ *shop, cmd *exec.Cmd) func() {
			cmd.Path = testenv.Program(t, "sh")
			cmd.Args = append([]string{"sh", "-c", "ulimit -f " + blocks + ` && exec "$@"`, "sh"}, cmd.Args...)
			return func() {}
		})
	}
}

func TestReadOnlyFolderGivesAnErrorAndNoReceipt(t *testing.T) {
	t.Parallel()
	checkNoReceipt(t, "cannot be written", func(s *shop, cmd *exec.Cmd) func() {
		if os.Geteuid() == 0 { // whom no permission stops
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
			must(t, errors.Join(os.Chmod(filepath.Dir(s.dir), 0o755), os.Chmod(s.dir, 0o755)))
		}
		must(t, errors.Join(os.Chmod(s.path(".madoguchi/store.db"), 0o644), os.Chmod(s.path(".madoguchi"), 0o555)))
		return func() { must(t, os.Chmod(s.path(".madoguchi"), 0o700)) }
	})
}
