package main

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// pageSize is the number of rows that both engines return. Both also count all that match.
const pageSize = 25

// inventFilters returns what customers ask of a list: a kind, a budget, or both, mostly by price.
func inventFilters(src search.Source) []search.Query {
	r := rand.New(rand.NewPCG(3, 4))
	var queries []search.Query
	for range 10 {
		item := r.IntN(len(src.Items))
		maker := search.Filter{Column: "maker", Is: []string{src.Shown[0].Cells[item]}}
		kind := search.Filter{Column: "kind", Is: []string{src.Shown[1].Cells[item]}}
		least := float64(1000 * r.IntN(150))
		budget := search.Filter{Column: "price", Min: &least, Max: new(least + 20_000)}
		small := search.Filter{Column: "size", Max: new(float64(10 + 10*r.IntN(15)))}
		queries = append(queries,
			search.Query{SortBy: "price", Offset: pageSize * r.IntN(4)},
			search.Query{Filters: []search.Filter{maker}},
			search.Query{Filters: []search.Filter{kind}, SortBy: "price"},
			search.Query{Filters: []search.Filter{budget}, SortBy: "price"},
			search.Query{Filters: []search.Filter{maker, kind}, SortBy: "size"},
			search.Query{Filters: []search.Filter{kind, budget, small}, SortBy: "price", Descending: true})
	}
	return queries
}

// statement is a query in SQL, prepared once.
type statement struct {
	count, page *sql.Stmt
	arguments   []any
}

func prepare(db *sql.DB, q search.Query) (s statement, err error) {
	conditions := []string{"true"}
	add := func(condition string, argument any) {
		conditions, s.arguments = append(conditions, condition), append(s.arguments, argument)
	}
	for _, f := range q.Filters {
		if f.Is != nil {
			add(f.Column+" = ?", f.Is[0])
		}
		if f.Min != nil {
			add(f.Column+" >= ?", *f.Min)
		}
		if f.Max != nil {
			add(f.Column+" <= ?", *f.Max)
		}
	}
	from, order := " FROM items", "rowid"
	if len(q.Filters) > 0 {
		from += " WHERE " + strings.Join(conditions, " AND ")
	}
	if q.Descending {
		order = q.SortBy + " DESC, rowid"
	} else if q.SortBy != "" {
		order = q.SortBy + ", rowid"
	}
	if s.count, err = db.Prepare("SELECT count(*)" + from); err == nil {
		s.page, err = db.Prepare(fmt.Sprintf("SELECT rowid - 1%s ORDER BY %s LIMIT %d OFFSET %d", from, order, pageSize, q.Offset))
	}
	return s, err
}

func (s statement) run() (r search.Result, err error) {
	if err := s.count.QueryRow(s.arguments...).Scan(&r.Total); err != nil {
		return r, err
	}
	rows, err := s.page.Query(s.arguments...)
	if err != nil {
		return r, err
	}
	defer rows.Close()
	for rows.Next() {
		var item int
		if err := rows.Scan(&item); err != nil {
			return r, err
		}
		r.Matches = append(r.Matches, item)
	}
	return r, rows.Err()
}

func fillTable(db *sql.DB, src search.Source) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.Exec(`CREATE TABLE items (maker TEXT, kind TEXT, size INTEGER, price INTEGER)`); err != nil {
		return err
	}
	insert, err := tx.Prepare(`INSERT INTO items VALUES (?, ?, ?, ?)`)
	for i := 0; err == nil && i < len(src.Items); i++ {
		_, err = insert.Exec(src.Shown[0].Cells[i], src.Shown[1].Cells[i], src.Shown[2].Cells[i], src.Shown[3].Cells[i])
	}
	for i := 0; err == nil && i < len(src.Shown); i++ {
		_, err = tx.Exec(fmt.Sprintf("CREATE INDEX by_%[1]s ON items (%[1]s); ANALYZE by_%[1]s", src.Shown[i].Name))
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// compareFilters first checks that both engines give the same answers.
func compareFilters(b *harness.Bench, title string, index *search.Index, src search.Source) error {
	db, err := sql.Open("sqlite", filepath.Join(b.Temp, title)+"?_pragma=mmap_size(2000000000)&_pragma=locking_mode(exclusive)")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if err := fillTable(db, src); err != nil {
		return err
	}
	queries := inventFilters(src)
	statements := make([]statement, len(queries))
	for i := range queries {
		queries[i].Limit = pageSize
		if statements[i], err = prepare(db, queries[i]); err != nil {
			return err
		}
		ours, ourErr := index.Search(queries[i])
		theirs, theirErr := statements[i].run()
		if err := errors.Join(ourErr, theirErr); err != nil || ours.Total != theirs.Total || !slices.Equal(ours.Matches, theirs.Matches) {
			return errors.Join(err, fmt.Errorf("the engines differ on %+v", queries[i]))
		}
	}
	calls := len(queries) * b.Calls(max(1, 50_000/len(src.Items)))
	return b.Compare(title, contender("madoguchi", calls, func(n int) error {
		_, err := index.Search(queries[n%len(queries)])
		return err
	}), contender("SQLite", calls, func(n int) error {
		_, err := statements[n%len(queries)].run()
		return err
	}))
}
