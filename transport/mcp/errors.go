package mcp

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// The codes of JSON-RPC and MCP. A refusal that they have none for takes its
// HTTP status as its code, which lies outside their reserved range.
const (
	codeParse              = -32700
	codeInvalidRequest     = -32600
	codeMethodNotFound     = -32601
	codeInvalidParams      = -32602
	codeInternal           = -32603
	codeResourceNotFound   = -32002 // before 2026-07-28
	codeHeaderMismatch     = -32020
	codeMissingCapability  = -32021
	codeUnsupportedVersion = -32022
)

// maxEchoed keeps a client's own text from making a message long.
const maxEchoed = 200

type rpcError struct {
	Code    int        `json:"code"`
	Message string     `json:"message"`
	Data    *errorData `json:"data,omitzero"`

	status  int              // of the HTTP reply; 0 means 200
	refusal *madoguchi.Error // set when the edge has headers to add
}

type errorData struct {
	URI                  string         `json:"uri,omitzero"`
	Supported            []revision     `json:"supported,omitzero"`
	Requested            *string        `json:"requested,omitzero"`
	RequiredCapabilities jsontext.Value `json:"requiredCapabilities,omitzero"`
}

func badRequest(code int, message string) *rpcError {
	return &rpcError{Code: code, Message: message, status: http.StatusBadRequest}
}

func parseError(cause error) *rpcError {
	return badRequest(codeParse, "Parse error: "+wire.Clip(strings.TrimPrefix(cause.Error(), "jsontext: "), maxEchoed))
}

func invalidRequest(why string) *rpcError {
	return badRequest(codeInvalidRequest, "Invalid request: "+why)
}

func invalidParams(why string) *rpcError {
	return &rpcError{Code: codeInvalidParams, Message: "Invalid params: " + why}
}

func incompleteMeta(key string) *rpcError {
	return badRequest(codeInvalidParams, "Invalid params: _meta needs "+metaPrefix+key)
}

func httpError(status int, message string) *rpcError {
	return &rpcError{Code: status, Message: message, status: status}
}

func unsupportedVersion(requested string) *rpcError {
	e := badRequest(codeUnsupportedVersion, "Unsupported protocol version")
	e.Data = &errorData{Supported: revisions(), Requested: new(wire.Clip(requested, maxEchoed))}
	return e
}

// missingCapability takes a capability's name, or an extension's, which has a slash.
func missingCapability(name, message string) *rpcError {
	required := append(wire.AppendString([]byte("{"), name), ":{}}"...)
	if strings.Contains(name, "/") {
		required = append(append([]byte(`{"extensions":`), required...), '}')
	}
	e := badRequest(codeMissingCapability, message)
	e.Data = &errorData{RequiredCapabilities: required}
	return e
}

func (x *exchange) methodNotFound() *rpcError {
	method := wire.Clip(string(wire.Unquote(x.method)), maxEchoed)
	e := &rpcError{Code: codeMethodNotFound, Message: "Method not found: " + method}
	if x.revision.modern() { // to earlier clients, 404 means that their session has expired
		e.status = http.StatusNotFound
	}
	return e
}

// refused is the error for a caller who may not call, or not now.
func refused(failure *madoguchi.Error, status int) *rpcError {
	e := httpError(status, failure.Message)
	e.refusal = failure
	return e
}

// protocolError returns the JSON-RPC error for a failure of the core. It
// returns nil for one that a tool reports in its result, for the model to read.
func (x *exchange) protocolError(kind madoguchi.Kind, failure *madoguchi.Error) *rpcError {
	onHTTP := x.header != nil
	switch code := failure.Code; {
	case onHTTP && code == madoguchi.Unauthenticated:
		return refused(failure, http.StatusUnauthorized)
	case onHTTP && code == madoguchi.Forbidden && failure.Scope != "":
		return refused(failure, http.StatusForbidden)
	case onHTTP && code == madoguchi.RateLimited && failure.RetryAfter > 0:
		return refused(failure, http.StatusTooManyRequests)
	case code == madoguchi.MissingCapability && x.revision.modern():
		return missingCapability(failure.Capability, failure.Message)
	case code == madoguchi.UnknownName, code == madoguchi.BadState:
		return &rpcError{Code: codeInvalidParams, Message: failure.Message}
	case kind == madoguchi.CallTool && code != madoguchi.Internal:
		return nil
	case kind == madoguchi.ReadResource && code == madoguchi.NotFound:
		return x.resourceNotFound(failure.Message)
	case code == madoguchi.Invalid, code == madoguchi.NotFound:
		return &rpcError{Code: codeInvalidParams, Message: failure.Message}
	}
	return &rpcError{Code: codeInternal, Message: failure.Message}
}

func (x *exchange) resourceNotFound(message string) *rpcError {
	e := &rpcError{Code: codeResourceNotFound, Message: message, Data: &errorData{URI: string(wire.Unquote(x.uri))}}
	if x.revision.modern() {
		e.Code = codeInvalidParams
	}
	return e
}

// appendError writes a whole reply. An id that could not be read is left out:
// null fits no revision's schema.
func appendError(out, id []byte, e *rpcError) []byte {
	out = append(out, `{"jsonrpc":"2.0",`...)
	if id != nil {
		out = append(append(append(out, `"id":`...), id...), ',')
	}
	return append(appendJSON(append(out, `"error":`...), e), '}')
}

// appendJSON encodes a value of this package's or the core's wire types, which
// fails only for raw JSON that a handler has made up wrongly.
func appendJSON(out []byte, value any) []byte {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return append(out, "null"...)
	}
	return append(out, encoded...)
}
