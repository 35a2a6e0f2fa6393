package telemetry

import (
	"context"
	"encoding/hex"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

const (
	metaTrace   = "4bf92f3577b34da6a3ce929d0e0e4736"
	headerTrace = "0af7651916cd43dd8448eb211c80319c"
)

// traceOneCall makes an MCP call that fails. The collector refuses the first
// export of spans with a status. It returns the spans that it took, and a scrape.
func traceOneCall(t *testing.T, firstStatus int) (spans []*tracepb.Span, scrape string) {
	var mu sync.Mutex
	collector := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		var data tracepb.TracesData
		switch {
		case r.URL.Path != "/v1/traces":
		case firstStatus != 0:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(firstStatus)
			firstStatus = 0
		case proto.Unmarshal(body, &data) == nil:
			spans = append(spans, data.GetResourceSpans()[0].GetScopeSpans()[0].GetSpans()...)
		}
	}))
	defer collector.Close()
	to := &config.OTLP{Endpoint: collector.URL, Sample: 1}
	to.Interval.Duration = time.Hour
	recorder, err := New(t.Context(), Options{Collector: to, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	server := madoguchi.NewServer(madoguchi.Options{Audit: io.Discard})
	server.Use(recorder.Middleware(server))
	err = madoguchi.AddTool(server, madoguchi.Tool{Name: "find"}, func(context.Context, struct{}) (string, error) {
		return "", madoguchi.Errorf(madoguchi.NotFound, "nothing")
	})
	if err != nil {
		t.Fatal(err)
	}

	call := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/mcp", strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"find",`+
			`"_meta":{"traceparent":"00-`+metaTrace+`-00f067aa0ba902b7-01"}}}`))
	call.Header.Set("Content-Type", "application/json")
	call.Header.Set("Traceparent", "00-"+headerTrace+"-b7ad6b7169203331-01")
	JoinTraces(mcp.NewHandler(server, mcp.Options{})).ServeHTTP(httptest.NewRecorder(), call)
	scraped := httptest.NewRecorder()
	recorder.ServeHTTP(scraped, call)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	mu.Lock()
	defer mu.Unlock()
	return spans, scraped.Body.String()
}

func TestAnMCPCallFollowsTheConventions(t *testing.T) {
	spans, scrape := traceOneCall(t, 0)
	if len(spans) != 1 || len(spans[0].GetLinks()) != 1 {
		t.Fatalf("the spans are %v", spans)
	}
	span := spans[0]
	parent, link := hex.EncodeToString(span.GetTraceId()), hex.EncodeToString(span.GetLinks()[0].GetTraceId())
	if span.GetName() != "tools/call find" || parent != metaTrace || link != headerTrace {
		t.Errorf("%q is in the trace %s and links to %s", span.GetName(), parent, link)
	}
	if !strings.Contains(span.String(), "mcp.method.name") {
		t.Errorf("the span is %v", span)
	}
	want := `mcp_server_operation_duration_seconds_count{error_type="not_found",gen_ai_operation_name="execute_tool",` +
		`gen_ai_tool_name="find",mcp_method_name="tools/call",network_transport="tcp"} 1`
	if !strings.Contains(scrape, want) {
		t.Errorf("the scrape is\n%s", scrape)
	}
}

func TestSpansAreSentAgainOnlyToABusyCollector(t *testing.T) {
	for status, want := range map[int]int{429: 1, 502: 1, 503: 1, 504: 1, 400: 0, 500: 0} {
		if spans, _ := traceOneCall(t, status); len(spans) != want {
			t.Errorf("after %d, %d spans arrived", status, len(spans))
		}
	}
}

func TestAMetricOfAnotherKindIsNotDroppedSilently(t *testing.T) {
	all := metricdata.ResourceMetrics{ScopeMetrics: []metricdata.ScopeMetrics{{
		Metrics: []metricdata.Metrics{{Name: "orders", Data: metricdata.Sum[int64]{}}},
	}}}
	if _, err := histograms(&all); err == nil || !strings.Contains(err.Error(), "orders") {
		t.Errorf("got %v", err)
	}
}
