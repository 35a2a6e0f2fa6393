// Package telemetry traces and times calls with OpenTelemetry's SDK. Each call
// is one span and one sample, with our own labels. A call by MCP also has the
// names and labels of OpenTelemetry's conventions for MCP.
//
// It writes OTLP and Prometheus's text itself. Their stock exporters link gRPC
// and a metrics registry, whose initialisers every CGI request would pay for,
// with telemetry off.
package telemetry

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

const (
	scopeName = "madoguchi"
	// maxSeries is far above what the labels of a usual config can give.
	maxSeries    = 20_000
	closeTimeout = 3 * time.Second
)

// Options say who reports, and to whom.
type Options struct {
	Service, Version, Instance string
	Collector                  *config.OTLP // nil for none
	Log                        *slog.Logger
}

// Recorder observes calls. It sees no argument, result or caller.
type Recorder struct {
	tracer       trace.Tracer
	durations    metric.Float64Histogram
	mcpDurations metric.Float64Histogram
	scraped      *sdkmetric.ManualReader
	stops        []func(context.Context) error
}

// New starts a recorder, which must be closed.
func New(ctx context.Context, opts Options) (*Recorder, error) {
	r := &Recorder{tracer: noop.Tracer{}, scraped: sdkmetric.NewManualReader()}
	self := resource.NewSchemaless(attribute.String("service.name", opts.Service),
		attribute.String("service.version", opts.Version), attribute.String("service.instance.id", opts.Instance))
	metering := []sdkmetric.Option{
		sdkmetric.WithResource(self), sdkmetric.WithReader(r.scraped), sdkmetric.WithCardinalityLimit(maxSeries),
	}
	if opts.Collector != nil {
		to := &collector{OTLP: opts.Collector, log: opts.Log}
		spans, err := to.spanExporter(ctx)
		if err != nil {
			return nil, err
		}
		tracing := sdktrace.NewTracerProvider(sdktrace.WithResource(self), sdktrace.WithBatcher(spans),
			sdktrace.WithSampler(sdktrace.ParentBased(sdktrace.TraceIDRatioBased(to.Sample))))
		r.tracer, r.stops = tracing.Tracer(scopeName), append(r.stops, tracing.Shutdown)
		exports := sdkmetric.NewPeriodicReader(metricExporter{to}, sdkmetric.WithInterval(to.Interval.Duration))
		metering = append(metering, sdkmetric.WithReader(exports))
	}
	meters := sdkmetric.NewMeterProvider(metering...)
	r.stops = append(r.stops, meters.Shutdown)
	meter := meters.Meter(scopeName)
	var ownErr, mcpErr error
	r.durations, ownErr = meter.Float64Histogram("madoguchi.call.duration",
		metric.WithUnit("s"), metric.WithDescription("How long calls and jobs take."),
		metric.WithExplicitBucketBoundaries(0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 30, 300))
	r.mcpDurations, mcpErr = meter.Float64Histogram("mcp.server.operation.duration",
		metric.WithUnit("s"), metric.WithDescription("How long MCP requests take."),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300))
	return r, errors.Join(ownErr, mcpErr)
}

// Close sends what is still waiting.
func (r *Recorder) Close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	for _, stop := range r.stops {
		err = errors.Join(err, stop(ctx))
	}
	return err
}

// Middleware observes each call of a server.
func (r *Recorder) Middleware(server *madoguchi.Server) madoguchi.Middleware {
	return func(next madoguchi.Handler) madoguchi.Handler {
		return func(ctx context.Context, request *madoguchi.Request) (result *madoguchi.Result, err error) {
			kind := cmp.Or(string(request.Kind), "call_tool")
			op := operation{kind: kind, transport: request.Transport, method: mcpMethod(request)}
			if known := server.Listing().Tool(request.Name); known != nil && request.Kind == madoguchi.CallTool {
				op.tool = known.Name
			}
			r.observe(ctx, op, request.Meta, func(ctx context.Context) string {
				result, err = next(ctx, request)
				return outcomeOf(err)
			})
			return result, err
		}
	}
}

// RunJob is [madoguchi.Server.RunJob], observed.
func (r *Recorder) RunJob(ctx context.Context, server *madoguchi.Server, id string) error {
	jobs := server.Listing().Options().Jobs
	job, err := jobs.Get(ctx, id)
	if job == nil || err != nil {
		return err
	}
	r.observe(ctx, operation{kind: "run_job", tool: job.Tool, transport: "job"}, nil, func(ctx context.Context) string {
		if err = server.RunJob(ctx, id); err != nil {
			return outcomeOf(err)
		}
		switch job, _ := jobs.Get(ctx, id); {
		case job != nil && job.Error != nil:
			return string(job.Error.Code)
		case job != nil && job.Status == madoguchi.JobCancelled:
			return string(madoguchi.Cancelled)
		}
		return succeeded
	})
	return err
}

const succeeded = "ok"

// observe runs work in a span, and times it. meta is the request's _meta, if any.
func (r *Recorder) observe(ctx context.Context, op operation, meta []byte, work func(context.Context) string) {
	started := time.Now()
	outcome := string(madoguchi.Internal) // which stands if work panics
	ctx, links := joinMeta(ctx, meta)
	ctx, span := r.tracer.Start(ctx, op.spanName(), trace.WithSpanKind(trace.SpanKindServer), trace.WithLinks(links...))
	defer func() {
		seconds := time.Since(started).Seconds()
		record := func(durations metric.Float64Histogram, labels []attribute.KeyValue) {
			span.SetAttributes(labels...)
			durations.Record(ctx, seconds, metric.WithAttributeSet(attribute.NewSet(labels...)))
		}
		record(r.durations, op.labels(outcome))
		if op.method != "" {
			record(r.mcpDurations, op.mcpLabels(outcome))
		}
		if outcome != succeeded {
			span.SetStatus(codes.Error, outcome)
		}
		span.End()
	}()
	outcome = work(ctx)
}

func outcomeOf(err error) string {
	if shown, ok := errors.AsType[*madoguchi.Error](err); ok {
		return string(shown.Code)
	}
	switch {
	case err == nil:
		return succeeded
	case errors.Is(err, context.DeadlineExceeded):
		return string(madoguchi.TimedOut)
	case errors.Is(err, context.Canceled):
		return string(madoguchi.Cancelled)
	}
	return string(madoguchi.Internal)
}
