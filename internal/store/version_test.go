package store

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"
)

func TestTheSchemaVersionRisesWithEachMigration(t *testing.T) {
	type schema struct{ version, ourMigrations, riverMigrations int }
	known := schema{version: 22, ourMigrations: 13, riverMigrations: 8}

	ours, _ := fs.ReadDir(migrations, "migrations")
	migrator, err := rivermigrate.New(riversqlite.New(nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := (schema{schemaVersion, len(ours), len(migrator.AllVersions())}); got != known {
		t.Errorf("got %+v; raise schemaVersion, or existing stores will not be migrated, and then update this test", got)
	}
}

// If this fails, read rivertable.go against River's change.
func TestRiversTablesAreAsWeKnowThem(t *testing.T) {
	const (
		columns = "args attempt attempted_at attempted_by created_at errors finalized_at id kind max_attempts " +
			"metadata priority queue scheduled_at state tags unique_key unique_states"
		tables = "river_job river_leader river_migration river_notification river_queue"
		states = "available cancelled completed discarded pending retryable running scheduled"
	)
	want := func(t *testing.T, got []string, want string) {
		t.Helper()
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
	var known []string
	for _, state := range rivertype.JobStates() {
		known = append(known, string(state))
	}
	want(t, known, states)

	onBothEngines(t, func(t *site) {
		s := t.open()
		queries := map[string]string{
			columns: `SELECT name FROM pragma_table_info('river_job')`,
			tables:  `SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 'river%'`,
		}
		if t.opts.URL != "" {
			queries[columns] = `SELECT column_name FROM information_schema.columns WHERE table_name = 'river_job'`
			queries[tables] = `SELECT tablename FROM pg_tables WHERE tablename LIKE 'river%'`
		}
		for names, query := range queries {
			got, err := Collect(t.Context(), s, query, nil, Column[string])
			t.ok(err)
			want(t.T, got, names)
		}
	})
}

func TestOnlyOneFileKnowsRiversTables(t *testing.T) {
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		isSource := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
		if err != nil || !isSource || entry.Name() == "rivertable.go" {
			return err
		}
		text, err := os.ReadFile(path)
		if strings.Contains(string(text), "river_") {
			t.Errorf("%s names a table of River's", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// The SQLite driver is generated against one version of libc, and its
// documentation allows no other. Another dependency may ask for a newer one.
func TestLibcIsTheVersionThatSQLiteAsksFor(t *testing.T) {
	list := func(format, module string) string {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", format, module).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	asked, err := os.ReadFile(list("{{.GoMod}}", "modernc.org/sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	used := list("{{.Path}} {{.Version}}", "modernc.org/libc")
	if !strings.Contains(string(asked), used+"\n") {
		t.Errorf("we use %s; hold back whatever needs that, since the driver's go.mod says:\n%s", used, asked)
	}
}
