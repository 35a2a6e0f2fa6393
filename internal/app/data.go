package app

import (
	"context"
	"errors"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/api"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/query"
)

func (s *Site) addData(context.Context) error {
	if err := s.openDatabases(); err != nil {
		return err
	}
	s.queries = map[string]*query.Query{}
	var problems []error
	for i := range s.Config.Queries {
		entry := &s.Config.Queries[i]
		problems = append(problems, s.addEntry(entry.Place, entry.ToolOptions, func() error { return s.addQuery(entry) }))
	}
	for i := range s.Config.APIs {
		entry := &s.Config.APIs[i]
		problems = append(problems, s.addEntry(entry.Place, entry.ToolOptions, func() error { return api.AddTool(s.server, entry, s.Config.Language) }))
	}
	return errors.Join(problems...)
}

// addEntry adds the one tool that is named after its entry.
func (s *Site) addEntry(at config.Place, options config.ToolOptions, add func() error) error {
	if !options.Off() {
		if err := add(); err != nil {
			return err
		}
	}
	return s.adjust(at, options, at.Key)
}

// openDatabases connects to none, and keeps connections across reloads.
func (s *Site) openDatabases() error {
	type databaseKey struct{ url, dir string }
	s.databases = map[string]*database.DB{}
	for _, entry := range s.Config.Databases {
		url, err := s.databaseURL(&entry)
		if err != nil {
			return entry.Wrap(err)
		}
		open := func() (*database.DB, error) { return database.Open(url, s.Config.Dir) }
		if s.databases[entry.Key], err = keep(s, databaseKey{url, s.Config.Dir}, open); err != nil {
			return entry.Explain(err)
		}
	}
	return nil
}

func (s *Site) database(at config.Place, name string) (*database.DB, error) {
	entry, err := s.Config.Database(at, name)
	if err != nil {
		return nil, err
	}
	return s.databases[entry.Key], nil
}

func (s *Site) addQuery(entry *config.Query) error {
	db, err := s.database(entry.Place, entry.Database)
	if err != nil {
		return err
	}
	q, err := query.New(entry, db, s.Config.Language)
	if err != nil {
		return err
	}
	if q.LacksWrite() {
		s.say("The database will refuse %s: its statement writes, but it lacks `write: true`.",
			"%s は書き込みを行う文ですが `write: true` がないため、データベースに拒否されます。", entry.Key)
	}
	s.queries[entry.Key] = q
	return q.AddTool(s.server)
}

// catalogQuery returns what reads the table of the catalog entry at a place.
func (s *Site) catalogQuery(at config.Place, name, sql string) (func(context.Context) ([]string, [][]string, error), error) {
	db, err := s.database(at, name)
	if err != nil {
		return nil, err
	}
	read, err := query.Table(db, sql)
	return read, at.At("sql").Explain(err)
}
