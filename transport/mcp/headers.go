package mcp

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// These are spelled as net/http keys them.
const (
	versionHeader = "Mcp-Protocol-Version"
	methodHeader  = "Mcp-Method"
	nameHeader    = "Mcp-Name"
	paramHeader   = "Mcp-Param-"
)

// headerValue joins the values of a repeated header, so that it matches nothing.
func headerValue(header http.Header, key string) (value string, sent bool) {
	values := header[key]
	return strings.Trim(strings.Join(values, ", "), " \t"), len(values) > 0
}

func headerMismatch(key string) *rpcError {
	return badRequest(codeHeaderMismatch, "The "+key+" header is missing, malformed or unlike the request's body")
}

// checkHeaders makes sure that what a proxy routes by is what will run. A client
// that still sends an earlier revision's headers may leave the new ones out.
func (x *exchange) checkHeaders(optional bool) *rpcError {
	check := func(key string, raw []byte) *rpcError {
		if value, sent := headerValue(x.header, key); sent && spells(value, raw) || !sent && optional {
			return nil
		}
		return headerMismatch(key)
	}
	if e := check(methodHeader, x.method); e != nil {
		return e
	}
	if name := x.subject(); isString(name) {
		if e := check(nameHeader, name); e != nil {
			return e
		}
	}
	tool := x.offer.Tool(string(wire.Unquote(x.name)))
	if tool == nil || !x.is("tools/call") || !x.offer.Allows(&x.caller, tool.Access) {
		return nil
	}
	for i := range tool.Fields {
		if field := &tool.Fields[i]; field.Header != "" {
			key := http.CanonicalHeaderKey(paramHeader + field.Header)
			if value := x.argument(field.Name); !isAbsent(value) || x.header[key] != nil {
				if e := check(key, value); e != nil {
					return e
				}
			}
		}
	}
	return nil
}

// subject returns what the Mcp-Name header repeats.
func (m *message) subject() []byte {
	switch string(wire.Unquote(m.method)) {
	case "tools/call", "prompts/get":
		return m.name
	case "resources/read":
		return m.uri
	case "tasks/get", "tasks/update", "tasks/cancel":
		return m.taskID
	}
	return nil
}

func (m *message) argument(name string) []byte {
	var arguments map[string]jsontext.Value
	_ = json.Unmarshal(m.arguments, &arguments) // the core reports malformed arguments
	return arguments[name]
}

// spells reports whether a header's value stands for a JSON string, number or boolean.
func spells(value string, raw []byte) bool {
	if encoded, ok := strings.CutPrefix(value, "=?base64?"); ok && strings.HasSuffix(encoded, "?=") {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, "?="))
		if err != nil {
			return false
		}
		value = string(decoded)
	}
	if isString(raw) {
		return value == string(wire.Unquote(raw))
	}
	number, err := strconv.ParseFloat(string(raw), 64) // 42.0 in the body is 42 in the header
	return !isAbsent(raw) && (value == string(raw) || err == nil && value == strconv.FormatFloat(number, 'f', -1, 64))
}
