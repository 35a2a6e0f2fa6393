package database

import (
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// inferredType lets the server choose, as it does for a quoted literal. So a
// text may be compared with a uuid or an enum, and a list with any column.
const inferredType = 0

// A postgresQuery has a placeholder for each use of a parameter. A list is one
// array, and IN becomes ANY.
type postgresQuery struct {
	sql    string
	values [][]byte
	types  []uint32
}

func (e *postgresEngine) query(c *call) postgresQuery {
	var (
		q   postgresQuery
		sql strings.Builder
	)
	for i, slot := range c.slots {
		arg, opening := c.args[slot.param], slot.in
		var value []byte
		switch {
		case arg.List && opening != "":
			value, opening = arrayLiteral(arg.Texts), "= ANY("
			if strings.HasPrefix(strings.ToUpper(slot.in), "NOT") {
				opening = "<> ALL("
			}
		case len(arg.Texts) == 0:
		case arg.List:
			value = arrayLiteral(arg.Texts)
		default:
			value = append([]byte{}, arg.Texts[0]...)
		}
		oid := postgresType(arg)
		if _, untyped := e.untyped.Load(placeholder{c.Statement, i + 1}); oid == inferredType && (untyped || slot.nullTest) {
			oid = pgtype.TextOID
		}
		sql.WriteString(slot.before + opening + "$" + strconv.Itoa(i+1))
		q.values, q.types = append(q.values, value), append(q.types, oid)
	}
	q.sql = sql.String() + c.tail
	return q
}

// postgresType gives an argument the type that the same literal would have.
func postgresType(arg Arg) uint32 {
	switch {
	case arg.List:
		return inferredType
	case arg.Kind == Decimal:
		return pgtype.NumericOID
	case arg.Kind == Boolean:
		return pgtype.BoolOID
	case arg.Kind == Date:
		return pgtype.DateOID
	case arg.Kind != Integer:
		return inferredType
	}
	for _, text := range arg.Texts {
		if _, err := strconv.ParseInt(text, 10, 32); err != nil {
			return pgtype.Int8OID
		}
	}
	return pgtype.Int4OID
}

func arrayLiteral(texts []string) []byte {
	out, escape := []byte{'{'}, strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace
	for _, text := range texts {
		out = append(wire.AppendComma(out), `"`+escape(text)+`"`...)
	}
	return append(out, '}')
}

// postgresValue reads a cell that the server sent as text. A type without a
// form in JSON keeps that text.
func postgresValue(types *pgtype.Map, oid uint32, raw []byte) Value {
	if raw == nil {
		return Value{}
	}
	text := string(raw)
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID:
		return Value{Integer, text}
	case pgtype.NumericOID:
		return Value{Decimal, text}
	case pgtype.Float4OID, pgtype.Float8OID:
		if isDigit(text[len(text)-1]) { // not NaN or Infinity
			return Value{Float, text}
		}
	case pgtype.BoolOID:
		return Value{Boolean, strconv.FormatBool(text == "t")}
	case pgtype.JSONOID, pgtype.JSONBOID:
		return jsonValue(text)
	case pgtype.ByteaOID:
		if bytes, err := hex.DecodeString(strings.TrimPrefix(text, `\x`)); err == nil {
			return Value{Bytes, string(bytes)}
		}
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		return Value{Text, isoTimestamp(text)}
	default:
		if array, ok := postgresArray(types, oid, raw); ok {
			return array
		}
	}
	return textValue(text)
}

// isoTimestamp turns "2026-01-02 03:04:05+09" into "2026-01-02T03:04:05+09:00".
// It leaves alone infinity and dates before Christ.
func isoTimestamp(text string) string {
	if len(text) < len(time.DateTime) || strings.HasSuffix(text, "BC") {
		return text
	}
	if sign := text[len(text)-3]; sign == '+' || sign == '-' {
		text += ":00"
	}
	return strings.Replace(text, " ", "T", 1)
}

// postgresArray turns an array of one dimension into JSON.
func postgresArray(types *pgtype.Map, oid uint32, raw []byte) (Value, bool) {
	known, ok := types.TypeForOID(oid)
	if !ok {
		return Value{}, false
	}
	codec, ok := known.Codec.(*pgtype.ArrayCodec)
	if !ok || oid == pgtype.BoxArrayOID { // boxes are parted by semicolons
		return Value{}, false
	}
	var array pgtype.Array[pgtype.Text]
	if types.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, raw, &array) != nil || len(array.Dims) > 1 {
		return Value{}, false
	}
	out := []byte{'['}
	for _, element := range array.Elements {
		var value Value
		if element.Valid {
			value = postgresValue(types, codec.ElementType.OID, append([]byte{}, element.String...))
		}
		out = value.appendJSON(wire.AppendComma(out))
	}
	return Value{JSON, string(append(out, ']'))}, true
}
