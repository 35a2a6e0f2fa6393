package database

import (
	"context"
	"database/sql"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func mysqlQuery(c *call) (string, []any) {
	text, values := c.expand(mysqlPlaceholder, "SELECT NULL FROM DUAL WHERE FALSE")
	args := make([]any, len(values))
	for i, v := range values {
		switch v.Kind {
		case Null:
		case Boolean:
			args[i] = v.Text == "true"
		case Integer:
			args[i], _ = strconv.ParseInt(v.Text, 10, 64)
		default:
			args[i] = v.Text
		}
	}
	return text, args
}

// mysqlPlaceholder casts a decimal, which would otherwise be compared as a float.
func mysqlPlaceholder(v Value) string {
	if v.Kind != Decimal {
		return "?"
	}
	const maxScale = 30
	_, fraction, _ := strings.Cut(v.Text, ".")
	return fmt.Sprintf("CAST(? AS DECIMAL(65,%d))", min(len(fraction), maxScale))
}

func mysqlValue(columnType string, cell any) Value {
	switch cell := cell.(type) {
	case nil:
		return Value{}
	case float32:
		return floatValue(float64(cell), 32)
	case float64:
		return floatValue(cell, 64)
	case []byte:
		return mysqlText(columnType, cell)
	}
	return Value{Integer, fmt.Sprint(cell)}
}

func mysqlText(columnType string, raw []byte) Value {
	text := string(raw)
	switch {
	case columnType == "DECIMAL":
		return Value{Decimal, text}
	case strings.HasSuffix(columnType, "BIGINT"):
		return Value{Integer, text}
	case columnType == "BIT":
		return Value{Integer, new(big.Int).SetBytes(raw).String()}
	case columnType == "JSON":
		return jsonValue(text)
	case columnType == "DATETIME", columnType == "TIMESTAMP":
		return Value{Text, strings.Replace(text, " ", "T", 1)}
	case strings.HasSuffix(columnType, "BLOB"), strings.HasSuffix(columnType, "BINARY"), columnType == "GEOMETRY", columnType == "VECTOR":
		return Value{Bytes, text}
	}
	return textValue(text)
}

// markJSON has MariaDB's JSON passed on as JSON. The driver is told that it is
// text, so the server is asked, by a query that reads no row: it nests an array
// that stands in for a JSON column, and quotes one that stands in for text.
func markJSON(ctx context.Context, conn *sql.Conn, width int, c *call) error {
	couldBeJSON := func(v Value) bool { return v.Kind == Text && jsontext.Value(v.Text).IsValid() }
	if !slices.ContainsFunc(c.Rows, func(row []Value) bool { return slices.ContainsFunc(row, couldBeJSON) }) {
		return nil
	}
	names, standIns := make([]string, width), make([]string, len(c.picked))
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	for i, column := range c.picked {
		standIns[i] = "NULL"
		if slices.ContainsFunc(c.Rows, func(row []Value) bool { return couldBeJSON(row[i]) }) {
			standIns[i] = "COALESCE(" + names[column] + ", JSON_ARRAY())"
		}
	}
	text, args := mysqlQuery(c)
	// MySQL, whose JSON is a type of its own, skips the comment.
	query := fmt.Sprintf("WITH madoguchi_result (%s) AS (%s) SELECT JSON_ARRAY(/*M! %s */) FROM (SELECT 1) one LEFT JOIN madoguchi_result ON FALSE",
		strings.Join(names, ", "), text, strings.Join(standIns, ", "))
	var answer []byte
	if err := conn.QueryRowContext(ctx, query, args...).Scan(&answer); err != nil {
		if ReasonOf(mysqlError(ctx, c, err)) == Faulty { // a statement that cannot be nested, such as CALL
			return nil
		}
		return err
	}
	var kinds []jsontext.Value
	err := json.Unmarshal(answer, &kinds)
	for i, kind := range kinds {
		for _, row := range c.Rows {
			if kind.Kind() == '[' && couldBeJSON(row[i]) {
				row[i].Kind = JSON
			}
		}
	}
	return err
}

// addOffsets completes each TIMESTAMP. It is an instant, but the server sends it
// in the session's zone without saying which; only the server knows its rules.
func addOffsets(ctx context.Context, conn *sql.Conn, types []*sql.ColumnType, c *call) error {
	var stamps []*Value
	for i, column := range c.picked {
		if types[column].DatabaseTypeName() != "TIMESTAMP" {
			continue
		}
		for _, row := range c.Rows {
			if row[i].Kind != Null && !strings.HasPrefix(row[i].Text, "0000") {
				stamps = append(stamps, &row[i])
			}
		}
	}
	const perQuery = 500
	for chunk := range slices.Chunk(stamps, perQuery) {
		args, seconds, targets := make([]any, len(chunk)), make([]sql.NullFloat64, len(chunk)), make([]any, len(chunk))
		for i, stamp := range chunk {
			args[i], targets[i] = stamp.Text[:len(time.DateTime)], &seconds[i]
		}
		query := "SELECT UNIX_TIMESTAMP(?)" + strings.Repeat(", UNIX_TIMESTAMP(?)", len(chunk)-1)
		if err := conn.QueryRowContext(ctx, query, args...).Scan(targets...); err != nil {
			return err
		}
		for i, stamp := range chunk {
			if local, err := time.Parse("2006-01-02T15:04:05", stamp.Text); err == nil && seconds[i].Valid {
				zone := time.FixedZone("", int(local.Unix()-int64(seconds[i].Float64)))
				stamp.Text += local.In(zone).Format("-07:00")
			}
		}
	}
	return nil
}
