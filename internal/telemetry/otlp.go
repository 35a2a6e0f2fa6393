package telemetry

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	metricspb "go.opentelemetry.io/proto/otlp/metrics/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// collector speaks OTLP/HTTP. On the wire, TracesData and MetricsData are the
// export requests.
type collector struct {
	*config.OTLP
	log     *slog.Logger
	failing atomic.Bool
}

const (
	maxAttempts = 3
	retryDelay  = 400 * time.Millisecond // doubles with each attempt
)

// send logs the first of a run of failures, and drops what could not be sent.
func (c *collector) send(ctx context.Context, path string, message proto.Message) {
	body, err := proto.Marshal(message)
	if err == nil {
		err = c.deliver(ctx, path, body)
	}
	if failedBefore := c.failing.Swap(err != nil); err != nil && !failedBefore {
		c.log.Warn("the collector does not take telemetry", "cause", c.Redact(err.Error()))
	}
}

// deliver tries again where OTLP asks for that. Its context has the SDK's time limit.
func (c *collector) deliver(ctx context.Context, path string, body []byte) error {
	for attempt := 1; ; attempt++ {
		wait := retryDelay<<(attempt-1) + rand.N(retryDelay/2) // replicas must not all return at once
		status, header, err := c.post(ctx, path, body)
		if err == nil && status < http.StatusMultipleChoices {
			return nil
		}
		if err == nil {
			err = fmt.Errorf("%s: %d %s", path, status, http.StatusText(status))
			if !isTemporary(status) {
				return err
			}
			wait = retryAfter(header, wait)
		}
		if attempt == maxAttempts {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}

func isTemporary(status int) bool {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

func retryAfter(header http.Header, fallback time.Duration) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return fallback
}

func (c *collector) post(ctx context.Context, path string, body []byte) (status int, header http.Header, err error) {
	address := strings.TrimRight(c.Endpoint, "/") + path
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	for name, value := range c.Headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", "application/x-protobuf")
	response, err := http.DefaultTransport.RoundTrip(request) // a redirect must not take the headers elsewhere
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	return response.StatusCode, response.Header, nil
}

func (c *collector) spanExporter(ctx context.Context) (*otlptrace.Exporter, error) {
	return otlptrace.New(ctx, traceClient{c})
}

// traceClient implements otlptrace.Client.
type traceClient struct{ *collector }

func (traceClient) Start(context.Context) error { return nil }
func (traceClient) Stop(context.Context) error  { return nil }

func (c traceClient) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	c.send(ctx, "/v1/traces", &tracepb.TracesData{ResourceSpans: spans})
	return nil
}

// metricExporter implements sdkmetric.Exporter.
type metricExporter struct{ *collector }

func (metricExporter) ForceFlush(context.Context) error { return nil }
func (metricExporter) Shutdown(context.Context) error   { return nil }

func (metricExporter) Temporality(sdkmetric.InstrumentKind) metricdata.Temporality {
	return metricdata.CumulativeTemporality
}

func (metricExporter) Aggregation(kind sdkmetric.InstrumentKind) sdkmetric.Aggregation {
	return sdkmetric.DefaultAggregationSelector(kind)
}

func (e metricExporter) Export(ctx context.Context, all *metricdata.ResourceMetrics) error {
	metrics, err := histograms(all)
	if err != nil {
		return err
	}
	scope := &metricspb.ScopeMetrics{Scope: &commonpb.InstrumentationScope{Name: scopeName}}
	for _, m := range metrics {
		histogram := &metricspb.Histogram{
			AggregationTemporality: metricspb.AggregationTemporality_AGGREGATION_TEMPORALITY_CUMULATIVE,
		}
		for _, p := range m.points {
			histogram.DataPoints = append(histogram.DataPoints, &metricspb.HistogramDataPoint{
				Attributes:        keyValues(&p.Attributes),
				StartTimeUnixNano: uint64(p.StartTime.UnixNano()), TimeUnixNano: uint64(p.Time.UnixNano()),
				Count: p.Count, Sum: &p.Sum, BucketCounts: p.BucketCounts, ExplicitBounds: p.Bounds,
			})
		}
		scope.Metrics = append(scope.Metrics, &metricspb.Metric{
			Name: m.Name, Description: m.Description, Unit: m.Unit, Data: &metricspb.Metric_Histogram{Histogram: histogram},
		})
	}
	if scope.Metrics != nil {
		e.send(ctx, "/v1/metrics", &metricspb.MetricsData{ResourceMetrics: []*metricspb.ResourceMetrics{{
			Resource:     &resourcepb.Resource{Attributes: keyValues(all.Resource.Set())},
			ScopeMetrics: []*metricspb.ScopeMetrics{scope},
		}}})
	}
	return nil
}

// histogram is the only kind of metric that this package can write.
type histogram struct {
	metricdata.Metrics
	points []metricdata.HistogramDataPoint[float64]
}

// histograms returns every metric. It fails on another kind, which would otherwise vanish unseen.
func histograms(all *metricdata.ResourceMetrics) (found []histogram, err error) {
	for _, scope := range all.ScopeMetrics {
		for _, m := range scope.Metrics {
			data, ok := m.Data.(metricdata.Histogram[float64])
			if !ok {
				return nil, fmt.Errorf("the metric %s is a %T, which cannot be exported", m.Name, m.Data)
			}
			found = append(found, histogram{m, data.DataPoints})
		}
	}
	return found, nil
}

func keyValues(set *attribute.Set) (pairs []*commonpb.KeyValue) {
	for _, pair := range set.ToSlice() {
		text := &commonpb.AnyValue_StringValue{StringValue: pair.Value.String()}
		pairs = append(pairs, &commonpb.KeyValue{Key: string(pair.Key), Value: &commonpb.AnyValue{Value: text}})
	}
	return pairs
}
