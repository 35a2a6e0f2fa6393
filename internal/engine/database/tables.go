package database

import (
	"context"
	"math"
	"strings"
)

// Table is a table or view, for writing a first config.
type Table struct {
	Name    string
	Columns []Column
}

// Column is a column of a Table.
type Column struct {
	Name string
	// Type is the database's name for the type, in lower case.
	Type string
	// Key says that the column is part of the primary key.
	Key bool
}

// Each query returns table, column, type and whether it is in the primary key.
const (
	sqliteColumns = `SELECT t.name AS t, c.name AS c, c.type AS y, c.pk > 0 AS k
		FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY t.name, c.cid`
	postgresColumns = `SELECT t.relname AS t, c.attname AS c, format_type(c.atttypid, NULL) AS y,
			EXISTS (SELECT FROM pg_index i WHERE i.indrelid = t.oid AND i.indisprimary AND c.attnum = ANY (i.indkey))::int AS k
		FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid JOIN pg_namespace n ON n.oid = t.relnamespace
		WHERE t.relkind IN ('r', 'p', 'v', 'm') AND NOT t.relispartition AND n.nspname = current_schema()
			AND c.attnum > 0 AND NOT c.attisdropped ORDER BY t.relname, c.attnum`
	mysqlColumns = `SELECT table_name AS t, column_name AS c, data_type AS y, column_key = 'PRI' AS k
		FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY BINARY table_name, ordinal_position`
)

// Tables lists the tables and views, by name.
func (db *DB) Tables(ctx context.Context) ([]Table, error) {
	rows, err := db.tableColumns(ctx, math.MaxInt32)
	var tables []Table
	for _, row := range rows {
		if len(tables) == 0 || tables[len(tables)-1].Name != row[0].Text {
			tables = append(tables, Table{Name: row[0].Text})
		}
		table := &tables[len(tables)-1]
		table.Columns = append(table.Columns, Column{Name: row[1].Text, Type: strings.ToLower(row[2].Text), Key: row[3].Text == "1"})
	}
	return tables, err
}

func (db *DB) tableColumns(ctx context.Context, limit int) ([][]Value, error) {
	sql := [...]string{sqlite: sqliteColumns, postgres: postgresColumns, mysql: mysqlColumns}[db.dialect]
	statement, err := db.Statement(sql, Options{MaxRows: limit, MaxBytes: math.MaxInt32, Timeout: finishTimeout})
	if err != nil {
		return nil, err
	}
	result, err := statement.Run(ctx, nil)
	if err != nil {
		return nil, err
	}
	return result.Rows, nil
}

// Quote writes a table's or column's name so that it may hold any character.
func (db *DB) Quote(name string) string {
	// SQLite reads a misspelt "name" as a text, but not a misspelt `name`.
	quote := "`"
	if db.dialect == postgres {
		quote = `"`
	}
	return quote + strings.ReplaceAll(name, quote, quote+quote) + quote
}
