// Package rest serves a server's tools as plain HTTP and JSON:
//
//	POST /api/tools/NAME    the arguments as body, the result as reply
//	GET  /api/tools/NAME    the arguments as query, where Options.AllowGET says so
//	GET  /api/openapi.json  an OpenAPI 3.1 document of the caller's tools
//
// Failures are problem details (RFC 9457).
package rest

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

const (
	toolsPath   = "/api/tools/"
	openAPIPath = "/api/openapi.json"
)

// Options configure a handler. The zero value works.
type Options struct {
	Policy *edge.Policy
	// AllowGET picks, among the public read tools, those whose arguments may
	// stand in a URL, and so in access logs. By default none may.
	AllowGET func(*madoguchi.ToolInfo) bool
}

type handler struct {
	server *madoguchi.Server
	Options
}

// NewHandler returns the handler to mount at /api/.
func NewHandler(server *madoguchi.Server, options Options) http.Handler {
	options.Policy = cmp.Or(options.Policy, new(edge.Policy))
	return &handler{server, options}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	listing := h.server.Listing()
	name, isTool := strings.CutPrefix(r.URL.Path, toolsPath)
	tool, methods := listing.Tool(name), "GET, HEAD, OPTIONS"
	if isTool && h.allowsGET(listing, tool) {
		methods = "GET, HEAD, POST, OPTIONS"
	} else if isTool {
		methods = "POST, OPTIONS"
	}
	if !h.Policy.Admit(w, r, methods) {
		return
	}
	w.Header()["Cache-Control"] = []string{"no-store"}
	if !isTool && r.URL.Path != openAPIPath {
		const where = "Tools are at " + toolsPath + "NAME, and are described at " + openAPIPath + "."
		writeProblem(w, problem{Status: http.StatusNotFound, Detail: where})
		return
	}
	if !slices.Contains(strings.Split(methods, ", "), r.Method) {
		if isTool && tool == nil && !listing.Options().Private { // which tells a stranger no names
			h.fail(w, r, madoguchi.Errorf(madoguchi.UnknownName,
				"There is no such tool. The tools are described at %s.", openAPIPath))
			return
		}
		w.Header().Set("Allow", methods)
		writeProblem(w, problem{Status: http.StatusMethodNotAllowed, Detail: "This address takes " + methods + "."})
		return
	}
	caller, refusal := h.Policy.Identify(r)
	request := &madoguchi.Request{Name: name, Caller: caller, Transport: "rest"}
	if !isTool {
		request.Kind = madoguchi.Connect
	}
	switch {
	case refusal != nil, !isTool && !listing.Admits(&caller):
		h.fail(w, r, h.server.Refuse(r.Context(), request, refusal))
	case isTool:
		h.callTool(w, r, request, tool)
	default:
		h.describe(w, r, listing, &caller)
	}
}

func (h *handler) allowsGET(listing *madoguchi.Listing, tool *madoguchi.ToolInfo) bool {
	return tool != nil && h.AllowGET != nil && tool.Risk == madoguchi.Read && !tool.Long &&
		listing.Allows(&madoguchi.Caller{}, tool.Access) && h.AllowGET(tool)
}

func (h *handler) callTool(w http.ResponseWriter, r *http.Request, request *madoguchi.Request, tool *madoguchi.ToolInfo) {
	var refusal problem
	if r.Method == http.MethodPost {
		request.Arguments, refusal = argumentsOfBody(r)
	} else {
		request.Arguments, refusal = argumentsOfQuery(r, tool)
	}
	if refusal.Status != 0 {
		writeProblem(w, refusal)
		return
	}
	result, err := h.server.Call(r.Context(), request)
	switch {
	case err == nil:
		h.reply(w, r, result)
	case madoguchi.AsError(err).Code == madoguchi.Invalid && isMalformed(request.Arguments):
		writeProblem(w, problem{Status: http.StatusBadRequest, Code: madoguchi.Invalid, Detail: err.Error()})
	default:
		h.fail(w, r, err)
	}
}

// isMalformed does not look for repeated names, which takes memory for each
// name. The core has reported those.
func isMalformed(body jsontext.Value) bool {
	return len(body) > 0 && !body.IsValid(jsontext.AllowDuplicateNames(true))
}

func argumentsOfBody(r *http.Request) (jsontext.Value, problem) {
	// Even with no body: another site's form could otherwise call a tool that takes no arguments.
	if !edge.IsJSON(r) {
		return nil, problem{
			Status: http.StatusUnsupportedMediaType,
			Detail: "Send the arguments as a JSON object, with Content-Type: application/json.",
		}
	}
	var body bytes.Buffer
	if status := edge.ReadBody(r, &body); status != 0 {
		return nil, problem{Status: status, Detail: "The body must be at most 2 MB, and arrive whole within a minute."}
	}
	return bytes.TrimPrefix(body.Bytes(), []byte("\uFEFF")), problem{}
}

func argumentsOfQuery(r *http.Request, tool *madoguchi.ToolInfo) (jsontext.Value, problem) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, problem{Status: http.StatusBadRequest, Detail: "The query string is not percent-encoded."}
	}
	return tool.ArgumentsFromText(values), problem{}
}
