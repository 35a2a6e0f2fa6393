package telemetry

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/madoguchi-mcp/madoguchi"
)

// operation is what is recorded of a call. Each member has few possible values.
type operation struct {
	kind      string
	tool      string // of the config; never a name that a caller made up
	transport string
	method    string // MCP's; "" for a call that did not come by MCP
}

func mcpMethod(request *madoguchi.Request) string {
	if request.Transport != "http" && request.Transport != "stdio" {
		return ""
	}
	switch request.Kind {
	case madoguchi.CallTool:
		return "tools/call"
	case madoguchi.ReadResource:
		return "resources/read"
	case madoguchi.GetPrompt:
		return "prompts/get"
	case madoguchi.CompletePrompt, madoguchi.CompleteResource:
		return "completion/complete"
	case madoguchi.GetJob:
		return "tasks/get"
	case madoguchi.CancelJob:
		return "tasks/cancel"
	case madoguchi.AnswerJob:
		return "tasks/update"
	default:
		return ""
	}
}

func (o operation) spanName() string {
	name := o.kind
	if o.method != "" {
		name = o.method
	}
	if o.tool != "" {
		name += " " + o.tool
	}
	return name
}

// labels are our own, and the same on every transport.
func (o operation) labels(outcome string) []attribute.KeyValue {
	return []attribute.KeyValue{
		attribute.String("kind", o.kind), attribute.String("outcome", outcome),
		attribute.String("tool", o.tool), attribute.String("transport", o.transport),
	}
}

// mcpLabels are those of OpenTelemetry's conventions for MCP.
func (o operation) mcpLabels(outcome string) []attribute.KeyValue {
	network := "tcp"
	if o.transport == "stdio" {
		network = "pipe"
	}
	labels := []attribute.KeyValue{
		attribute.String("mcp.method.name", o.method), attribute.String("network.transport", network),
	}
	if o.tool != "" {
		labels = append(labels,
			attribute.String("gen_ai.operation.name", "execute_tool"), attribute.String("gen_ai.tool.name", o.tool))
	}
	if outcome != succeeded {
		labels = append(labels, attribute.String("error.type", outcome))
	}
	return labels
}

// JoinTraces makes a request's calls part of the trace that its traceparent header names.
func JoinTraces(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// joinMeta makes the span that an MCP request names in _meta the parent. The
// one that the HTTP header named, which may span several messages, becomes a link.
func joinMeta(ctx context.Context, meta []byte) (context.Context, []trace.Link) {
	var named struct {
		Parent string `json:"traceparent"`
		State  string `json:"tracestate"`
	}
	if len(meta) == 0 || json.Unmarshal(meta, &named) != nil {
		return ctx, nil
	}
	carrier := propagation.MapCarrier{"traceparent": named.Parent, "tracestate": named.State}
	joined := propagation.TraceContext{}.Extract(ctx, carrier)
	outer := trace.SpanContextFromContext(ctx)
	if !outer.IsValid() || outer.Equal(trace.SpanContextFromContext(joined)) {
		return joined, nil
	}
	return joined, []trace.Link{{SpanContext: outer}}
}
