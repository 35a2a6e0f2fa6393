package main

import (
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	_ "modernc.org/sqlite"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// fts is the usual way to search Japanese with SQLite: any trigram of the
// folded query may match, and BM25 ranks the rows.
type fts struct {
	*sql.DB
	query *sql.Stmt
}

func newFTS(dir string, items []search.Item) (*fts, error) {
	db, err := sql.Open("sqlite", filepath.Join(dir, "fts.db")+"?_pragma=mmap_size(2000000000)&_pragma=locking_mode(exclusive)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := fill(db, items); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	query, err := db.Prepare(`SELECT rowid FROM items WHERE items MATCH ? ORDER BY bm25(items) LIMIT ?`)
	return &fts{db, query}, err
}

func fill(db *sql.DB, items []search.Item) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.Exec(`CREATE VIRTUAL TABLE items USING fts5(text, tokenize = trigram)`); err != nil {
		return err
	}
	insert, err := tx.Prepare(`INSERT INTO items VALUES (?)`)
	if err != nil {
		return err
	}
	for _, item := range items {
		if _, err := insert.Exec(fold(item.Name + " " + strings.Join(slices.Concat(item.Columns...), " "))); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(`INSERT INTO items(items) VALUES ('optimize')`); err != nil {
		return err
	}
	return tx.Commit()
}

func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if 'ぁ' <= r && r <= 'ゖ' {
			return r + 'ア' - 'あ'
		}
		return r
	}, strings.ToLower(norm.NFKC.String(s)))
}

func (f *fts) search(query string) error {
	var trigrams []string
	for word := range strings.FieldsSeq(fold(query)) {
		for chars := []rune(word); len(chars) >= 3; chars = chars[1:] {
			trigrams = append(trigrams, `"`+strings.ReplaceAll(string(chars[:3]), `"`, `""`)+`"`)
		}
	}
	if len(trigrams) == 0 {
		return nil
	}
	rows, err := f.query.Query(strings.Join(trigrams, " OR "), limit)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var item int
		if err := rows.Scan(&item); err != nil {
			return err
		}
	}
	return rows.Err()
}
