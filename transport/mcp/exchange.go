package mcp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// endpoint is what the requests to one HTTP handler, or on one stream, share.
type endpoint struct {
	server    *madoguchi.Server
	options   Options
	transport string // as the audit log names it

	parsers     parserPool
	latest      atomic.Pointer[offer]
	listeners   atomic.Int32
	mixedHeader sync.Once
}

// peer is the way back to the client while its request runs.
type peer interface {
	// notify sends a notification ahead of the reply.
	notify(message []byte)
	// closing is closed when requests that never end by themselves should.
	closing() <-chan struct{}
}

// exchange is one request and the making of its reply.
type exchange struct {
	*endpoint
	message

	header  http.Header // nil on stdio
	session *session    // nil on HTTP
	peer    peer        // nil if only the reply can be sent
	caller  madoguchi.Caller
	inBatch bool
	mayWait bool // on stdio: it has a goroutine of its own, and does not hold up the reader

	revision revision
	client   madoguchi.Client
	level    madoguchi.LogLevel // the lowest that the client wants; "" for none
	offer    *offer
	out      []byte
}

// settle works out which revision the request is in, and checks what that
// revision requires of it. assumed applies when the request names none.
func (x *exchange) settle(assumed revision) *rpcError {
	named, sent := headerValue(x.header, versionHeader)
	switch {
	case x.inBatch && (x.version != nil || x.is("initialize")):
		return invalidRequest("this request cannot be part of a batch")
	case x.version != nil:
		return x.settleFromMeta(named)
	case x.is("initialize"):
		x.revision = revision20251125
		return nil
	case named == string(revision20260728), x.is("server/discover"):
		return incompleteMeta("protocolVersion")
	case !sent:
		x.revision = assumed
		return nil
	}
	if x.revision = revisionNamed(named); x.revision == "" {
		return unsupportedVersion(named)
	}
	return nil
}

func (x *exchange) settleFromMeta(named string) *rpcError {
	if !isString(x.version) {
		return incompleteMeta("protocolVersion")
	}
	version := wire.Unquote(x.version)
	x.revision = revisionNamed(version)
	mixed := x.revision.modern() && revisionNamed(named).legacy() && !x.options.StrictVersionHeader
	switch {
	case x.header != nil && named != string(version) && !mixed:
		return headerMismatch(versionHeader)
	case x.revision == "":
		return unsupportedVersion(string(version))
	case !isObject(x.capabilities):
		return incompleteMeta("clientCapabilities")
	case x.revision.legacy():
		return nil
	case mixed:
		x.mixedHeader.Do(func() {
			x.offer.options.Logger.Warn("a client's MCP-Protocol-Version header differs from its request; "+
				"following the request", "header", named)
		})
	}
	if x.header != nil {
		if e := x.checkHeaders(mixed); e != nil {
			return e
		}
	}
	x.client, x.level = clientOf(x.capabilities), madoguchi.LogLevel(wire.Unquote(x.logLevel))
	if !isAbsent(x.logLevel) && severity(x.level) < 0 {
		return invalidParams("unknown log level")
	}
	return nil
}

// reply appends the answer to a settled request to x.out.
func (x *exchange) reply(ctx context.Context) *rpcError {
	start := len(x.out)
	x.out = append(append(append(x.out, `{"jsonrpc":"2.0","id":`...), x.id...), `,"result":{`...)
	if e := x.dispatch(ctx); e != nil && x.signInHelps(e) {
		x.setSignInResult(e)
		x.out = append(x.out, "}}"...)
		return e
	} else if e != nil {
		x.out = appendError(x.out[:start], x.id, e)
		return e
	}
	if x.revision.modern() {
		x.member("_meta")
		x.out = append(x.out, `{"`+metaPrefix+`serverInfo":`...)
		x.out = append(x.out, x.offer.serverInfo...)
		if x.is("subscriptions/listen") {
			x.out = append(append(x.out, `,"`+subscriptionID+`":`...), x.id...)
		}
		x.out = append(x.out, '}')
	}
	x.out = append(x.out, "}}"...)
	return nil
}

// dispatch appends the members of the result.
func (x *exchange) dispatch(ctx context.Context) *rpcError {
	if !isAbsent(x.params) && !isObject(x.params) {
		return invalidParams("params must be an object")
	}
	switch string(wire.Unquote(x.method)) {
	case "tools/call":
		return x.callTool(ctx)
	case "tools/list":
		return x.list(ctx, "tools", x.offer.tools())
	case "resources/list":
		return x.list(ctx, "resources", x.offer.resources())
	case "resources/templates/list":
		return x.list(ctx, "resourceTemplates", x.offer.templates())
	case "prompts/list":
		return x.list(ctx, "prompts", x.offer.prompts())
	case "resources/read":
		return x.readResource(ctx)
	case "prompts/get":
		return x.getPrompt(ctx)
	case "completion/complete":
		return x.complete(ctx)
	}
	if x.revision.modern() {
		return x.dispatchModern(ctx)
	}
	return x.dispatchLegacy()
}

func (x *exchange) dispatchModern(ctx context.Context) *rpcError {
	switch string(wire.Unquote(x.method)) {
	case "server/discover":
		return x.discover()
	case "subscriptions/listen":
		return x.listen(ctx)
	case "tasks/get":
		return x.task(ctx, madoguchi.GetJob)
	case "tasks/update":
		return x.task(ctx, madoguchi.AnswerJob)
	case "tasks/cancel":
		return x.task(ctx, madoguchi.CancelJob)
	}
	return x.methodNotFound()
}

func (x *exchange) dispatchLegacy() *rpcError {
	switch string(wire.Unquote(x.method)) {
	case "initialize":
		return x.initialize()
	case "ping":
		return nil
	case "logging/setLevel":
		return x.setLevel()
	case "resources/subscribe":
		return x.subscribe(true)
	case "resources/unsubscribe":
		return x.subscribe(false)
	}
	return x.methodNotFound()
}

// decodeParams is for the methods whose params the parser has not picked out.
func (x *exchange) decodeParams(params any) *rpcError {
	if isAbsent(x.params) {
		return nil
	}
	if err := json.Unmarshal(x.params, params); err != nil {
		where := "params"
		if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
			where = cmp.Or(wire.Clip(semantic.JSONPointer.LastToken(), maxEchoed), where)
		}
		return invalidParams(where + " is malformed")
	}
	return nil
}

// member starts the next member of the object that is being written.
func (x *exchange) member(name string) {
	x.out = append(append(append(wire.AppendComma(x.out), '"'), name...), '"', ':')
}

func (x *exchange) set(name string, value any) {
	x.member(name)
	x.out = appendJSON(x.out, value)
}

func (x *exchange) setString(name, text string) {
	x.member(name)
	x.out = wire.AppendString(x.out, text)
}

// setType says what kind of result this is, to the clients that expect it.
func (x *exchange) setType(resultType string) {
	if x.revision.modern() {
		x.setString("resultType", resultType)
	}
}

// setCacheable marks a complete result that a client might keep. It may not,
// since a reload can change any of them at any moment.
func (x *exchange) setCacheable() {
	if !x.revision.modern() {
		return
	}
	x.setType("complete")
	x.out = append(x.out, `,"ttlMs":0`...)
	if x.caller.Local || x.options.Policy.Authenticate != nil {
		x.setString("cacheScope", "private")
	} else {
		x.setString("cacheScope", "public")
	}
}
