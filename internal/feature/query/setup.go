package query

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/param"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// Databases are the config's `databases:`, with the queries that use them.
type Databases struct {
	config  *config.Config
	open    map[string]*database.DB
	queries map[string]*Query
}

// Setup adds a tool for each of `queries:`. It connects to no database, and
// keeps connections across reloads.
func Setup(b *site.Builder, env param.Env) (*Databases, error) {
	type databaseKey struct{ url, dir string }
	d := &Databases{config: b.Config, open: map[string]*database.DB{}, queries: map[string]*Query{}}
	for _, entry := range b.Config.Databases {
		b.KeepPrivate(b.Config.Resolve(entry.SQLiteFile()))
		url, err := databaseURL(b, &entry)
		if err != nil {
			return nil, entry.Wrap(err)
		}
		open := func() (*database.DB, error) { return database.Open(url, b.Config.Dir) }
		if d.open[entry.Key], err = site.Keep(b, databaseKey{url, b.Config.Dir}, open); err != nil {
			return nil, entry.Explain(err)
		}
	}
	b.Health(d.examine)
	b.Pages(func(views pages.Views) { views.Categories["query"] = pages.View{Icon: "search"} })
	var problems []error
	for i := range b.Config.Queries {
		entry := &b.Config.Queries[i]
		add := func(*madoguchi.Server) error { return d.addQuery(b, entry, env) }
		problems = append(problems, b.Tool(entry.Place, entry.ToolOptions, add))
	}
	return d, errors.Join(problems...)
}

// named returns the database that the entry at a place names, or else the only one.
func (d *Databases) named(at config.Place, name string) (*database.DB, error) {
	entry, err := d.config.Database(at, name)
	if err != nil {
		return nil, err
	}
	return d.open[entry.Key], nil
}

func (d *Databases) addQuery(b *site.Builder, entry *config.Query, env param.Env) error {
	db, err := d.named(entry.Place, entry.Database)
	if err != nil {
		return err
	}
	q, err := New(entry, db, env)
	if err != nil {
		return err
	}
	if q.LacksWrite() {
		b.Notice("The database will refuse %s: its statement writes, but it lacks `write: true`.",
			"%s は書き込みを行う文ですが `write: true` がないため、データベースに拒否されます。", entry.Key)
	}
	d.queries[entry.Key] = q
	return q.AddTool(b.Server)
}

// Table returns what reads a whole table, for the entry at a place.
func (d *Databases) Table(at config.Place, name, sql string) (Rows, error) {
	db, err := d.named(at, name)
	if err != nil {
		return nil, err
	}
	read, err := Table(db, sql)
	return read, at.At("sql").Explain(err)
}

// databaseURL returns the URL to open. In a bundle, a SQLite file that queries
// write to is copied into the state folder once, where no upload replaces it.
func databaseURL(b *site.Builder, entry *config.Database) (string, error) {
	c := b.Config
	if !c.Bundled() || entry.SQLiteFile() == "" {
		return entry.URL, nil
	}
	uploaded := c.Resolve(entry.SQLiteFile())
	name, err := filepath.Rel(c.Dir, uploaded)
	if err != nil || !filepath.IsLocal(name) {
		return entry.URL, nil //nolint:nilerr // a file elsewhere on the host is no part of the bundle
	}
	live := filepath.Join(string(c.State), config.LiveDatabases, name)
	_, err = os.Stat(live)
	if errors.Is(err, fs.ErrNotExist) {
		if !c.WritesTo(uploaded) {
			return "sqlite:" + uploaded, nil
		}
		err = database.CopySQLite(uploaded, live)
	}
	return "sqlite:" + live, err
}

// examine has each database prepare its queries, which writes nothing.
func (d *Databases) examine(ctx context.Context, r *check.Report) {
	for _, entry := range d.config.Databases {
		r.About(site.GuardOf())
		if err := d.open[entry.Key].Ping(ctx); err != nil {
			r.Fail("database "+entry.Key, "cannot be reached", "接続できません").Because(entry.Wrap(err)).
				Fix("Check its `url`, and that its server is running.", "`url` が正しいか、データベースが動いているかを確認してください。")
			continue
		}
		r.Pass("database "+entry.Key, "works", "使えます")
		for _, user := range d.config.Queries {
			q := d.queries[user.Key]
			if q == nil || user.Database != entry.Key && user.Database != "" {
				continue
			}
			r.About(site.GuardOf(user.Key))
			if err := q.Check(ctx); err != nil {
				r.Fail("query "+user.Key, "the database does not accept the statement", "データベースがこの文を受け付けません").Because(err).
					Fix("Fix its `sql`.", "`sql` を直してください。")
			} else {
				r.Pass("query "+user.Key, "works", "使えます")
			}
		}
	}
}
