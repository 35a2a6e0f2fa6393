package telemetry

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"

	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

// ServeHTTP answers a Prometheus scrape.
func (r *Recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var all metricdata.ResourceMetrics
	if err := r.scraped.Collect(request.Context(), &all); err != nil {
		http.Error(w, "The metrics cannot be read.", http.StatusServiceUnavailable)
		return
	}
	metrics, err := histograms(&all)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	var out bytes.Buffer
	for _, m := range metrics {
		name := prometheusName(m.Name) + "_seconds"
		fmt.Fprintf(&out, "# HELP %[1]s %[2]s\n# TYPE %[1]s histogram\n", name, m.Description)
		for i := range m.points {
			writeHistogram(&out, name, &m.points[i])
		}
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = out.WriteTo(w) // a client that has gone needs no answer
}

func prometheusName(name string) string { return strings.ReplaceAll(name, ".", "_") }

func writeHistogram(out *bytes.Buffer, name string, p *metricdata.HistogramDataPoint[float64]) {
	var pairs []string
	for _, pair := range p.Attributes.ToSlice() { // values are ASCII names, which both quote alike
		pairs = append(pairs, fmt.Sprintf("%s=%q", prometheusName(string(pair.Key)), pair.Value.String()))
	}
	labels := strings.Join(pairs, ",")
	var below uint64
	for i, bound := range p.Bounds {
		below += p.BucketCounts[i]
		fmt.Fprintf(out, "%s_bucket{%s,le=\"%g\"} %d\n", name, labels, bound, below)
	}
	fmt.Fprintf(out, "%s_bucket{%s,le=\"+Inf\"} %d\n", name, labels, p.Count)
	fmt.Fprintf(out, "%s_sum{%s} %g\n", name, labels, p.Sum)
	fmt.Fprintf(out, "%s_count{%s} %d\n", name, labels, p.Count)
}
