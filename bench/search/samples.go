package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// readSample reads a real table, of an id, a name and a column to search, and its queries.
func readSample(dir, name string) (src search.Source, queries []string, err error) {
	table, err := os.ReadFile(filepath.Join(dir, name+".csv"))
	if err != nil {
		return src, nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	if err != nil {
		return src, nil, err
	}

	for _, row := range rows[1:] {
		src.Items = append(src.Items, search.Item{ID: row[0], Name: row[1], Columns: [][]string{{row[2]}}})
	}
	lines, err := os.ReadFile(filepath.Join(dir, name+".queries.jsonl"))
	if err != nil {
		return src, nil, err
	}
	for line := range bytes.Lines(lines) {
		var query struct {
			Q string `json:"q"`
		}
		if err := json.Unmarshal(line, &query); err != nil {
			return src, nil, err
		}
		queries = append(queries, query.Q)
	}
	return src, queries, nil
}
