package testenv

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// The servers that all tests of one binary share. They end with the binary.
var sharedPostgres, sharedMariaDB sharedServer

// Postgres returns the URL of a new, empty database on a shared PostgreSQL server.
func Postgres(t testing.TB) string {
	t.Helper()
	return sharedPostgres.get(t, launchPostgres).NewDatabase(t)
}

// MariaDB returns the URL of a new, empty database on a shared MariaDB server.
func MariaDB(t testing.TB) string {
	t.Helper()
	return sharedMariaDB.get(t, launchMariaDB).NewDatabase(t)
}

// OwnPostgres starts a PostgreSQL server that the test may stop and start.
func OwnPostgres(t testing.TB) *DatabaseServer {
	t.Helper()
	return launchPostgres(t).endWith(t)
}

// OwnMariaDB starts a MariaDB server that the test may stop and start.
func OwnMariaDB(t testing.TB) *DatabaseServer {
	t.Helper()
	return launchMariaDB(t).endWith(t)
}

type sharedServer struct {
	mu     sync.Mutex
	server *DatabaseServer
}

func (s *sharedServer) get(t testing.TB, launch func(testing.TB) *DatabaseServer) *DatabaseServer {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		s.server = launch(t)
	}
	return s.server
}

// DatabaseServer is a real server on a free loopback port, in a temporary folder.
type DatabaseServer struct {
	dir, port  string
	command    []string
	stopSignal string
	urlPrefix  string
	ready      func() bool
	create     func(name string) error

	databases  atomic.Int64
	supervisor *exec.Cmd
	orders     io.WriteCloser
}

// supervise runs the server until its standard input says "keep" or ends, so
// that a test binary which panics or is killed leaves nothing behind.
const supervise = `signal=$1; shift; trap : INT
"$@" >>"$0/log" 2>&1 &
read -r order; kill -"$signal" $!; wait
[ "$order" = keep ] || rm -rf "$0"`

// NewDatabase returns the URL of a new, empty database.
func (s *DatabaseServer) NewDatabase(t testing.TB) string {
	t.Helper()
	name := "test" + strconv.FormatInt(s.databases.Add(1), 10)
	if err := s.create(name); err != nil {
		t.Fatalf("create a database: %v", err)
	}
	return s.urlPrefix + "127.0.0.1:" + s.port + "/" + name
}

// Start starts a stopped server again, with its data and on its port.
func (s *DatabaseServer) Start(t testing.TB) {
	t.Helper()
	s.supervisor = s.unprivileged(t, Program(t, "sh"), append([]string{"-c", supervise, s.dir, s.stopSignal}, s.command...)...)
	var err error
	if s.orders, err = s.supervisor.StdinPipe(); err == nil {
		err = s.supervisor.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(90 * time.Second); !s.ready(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
			t.Fatalf("%s did not start:\n%s", s.command[0], log)
		}
	}
}

// Stop ends the server abruptly, as a crash would. What was committed is kept.
func (s *DatabaseServer) Stop() {
	if s.supervisor == nil {
		return
	}
	_, _ = io.WriteString(s.orders, "keep\n")
	_ = s.supervisor.Wait() // it reports the signal that ended the server
	s.supervisor = nil
}

func (s *DatabaseServer) endWith(t testing.TB) *DatabaseServer {
	t.Cleanup(func() {
		s.Stop()
		_ = os.RemoveAll(s.dir)
	})
	return s
}

func (s *DatabaseServer) unprivileged(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	if err := DropRoot(cmd); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func newDatabaseServer(t testing.TB) *DatabaseServer {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("database servers are started on Unix only")
	}
	// Not t.TempDir: the server may outlive the test, and runs as another user.
	dir, err := os.MkdirTemp("", "madoguchi-db-")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := strings.Cut(FreeAddress(t), ":")
	return &DatabaseServer{dir: dir, port: port}
}

func launchPostgres(t testing.TB) *DatabaseServer {
	t.Helper()
	program := func(name string) string { return serverProgram(t, name, "/usr/lib/postgresql/*/bin") }
	initdb, postgres, isReady, createdb := program("initdb"), program("postgres"), program("pg_isready"), program("createdb")
	s := newDatabaseServer(t)
	setup := s.unprivileged(t, initdb, "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if err := run(setup); err != nil {
		t.Fatal(err)
	}
	s.command = []string{postgres, "-D", "data", "-h", "127.0.0.1", "-p", s.port, "-k", "", "-F",
		"-c", "full_page_writes=off", "-c", "shared_buffers=16MB", "-c", "autovacuum=off", "-c", "max_connections=200"}
	s.stopSignal, s.urlPrefix = "QUIT", "postgres://postgres@"
	client := func(program string, args ...string) error {
		return run(exec.Command(program, append([]string{"-h", "127.0.0.1", "-p", s.port, "-U", "postgres"}, args...)...))
	}
	s.ready = func() bool { return client(isReady) == nil }
	s.create = func(name string) error { return client(createdb, "-T", "template0", name) }
	s.Start(t)
	return s
}

func launchMariaDB(t testing.TB) *DatabaseServer {
	t.Helper()
	mariadbd := serverProgram(t, "mariadbd", "/usr/sbin")
	mariadb := Program(t, "mariadb")
	s := newDatabaseServer(t)
	// Without grant tables the server needs no installation, which takes seconds.
	s.command = []string{mariadbd, "--no-defaults", "--datadir=" + s.dir, "--socket=socket", "--skip-grant-tables",
		"--bind-address=127.0.0.1", "--port=" + s.port, "--character-set-server=utf8mb4",
		"--innodb-buffer-pool-size=16M", "--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=2", "--debug-no-sync"}
	s.stopSignal, s.urlPrefix = "KILL", "mysql://root@"
	execute := func(sql string) error {
		return run(exec.Command(mariadb, "--no-defaults", "-h", "127.0.0.1", "-P", s.port, "-u", "root", "-e", sql))
	}
	s.ready = func() bool { return execute("SELECT 1") == nil }
	s.create = func(name string) error { return execute("CREATE DATABASE " + name) }
	s.Start(t)
	return s
}

// serverProgram also looks in the folders where Debian keeps servers off PATH.
func serverProgram(t testing.TB, name, folders string) string {
	t.Helper()
	if found, _ := filepath.Glob(filepath.Join(folders, name)); len(found) > 0 {
		return found[len(found)-1]
	}
	return Program(t, name)
}

func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd.Path, err, out)
	}
	return nil
}
