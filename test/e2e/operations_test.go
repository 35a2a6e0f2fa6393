package e2e

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	collectormetrics "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	collectortrace "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func TestReadinessFollowsTheStore(t *testing.T) {
	t.Parallel()
	database := testenv.OwnPostgres(t)
	srv := newShop(t, "toolsets: [japan]\nstore: "+database.NewDatabase(t)+"\n").serve()
	ready := func() int { return srv.request(http.MethodGet, "/readyz", "").status }
	eventually(t, "readiness", func() bool { return ready() == http.StatusOK })
	database.Stop()
	eventually(t, "unreadiness", func() bool { return ready() == http.StatusServiceUnavailable })
	wantStatus(t, srv.request(http.MethodGet, "/healthz", ""), http.StatusOK)
	holds(t, srv.call("count_characters", `{"text":"a"}`).body, `"graphemes":1`)
	database.Start(t)
	eventually(t, "recovery", func() bool { return ready() == http.StatusOK })
}

func TestMetricsAreOffThenPrivateAndBounded(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\n")
	srv, scraper, other := s.serve(), s.newKey("prometheus", "--scope", "metrics"), s.newKey("sato", "--scope", "staff")
	wantStatus(t, srv.request(http.MethodGet, "/metrics", "", scraper), http.StatusNotFound)
	s.write("madoguchi.yaml", "toolsets: [japan]\ntelemetry: {prometheus: true}\n")
	srv.log.await(t, "Reloaded")
	wantStatus(t, srv.request(http.MethodGet, "/metrics", ""), http.StatusUnauthorized)
	wantStatus(t, srv.request(http.MethodGet, "/metrics", "", other), http.StatusForbidden)

	for i := range 5 {
		srv.call("count_characters", `{"text":"private words"}`, other)
		srv.call(fmt.Sprint("made_up_", i), "{}")
	}
	text := srv.request(http.MethodGet, "/metrics", "", scraper).body
	holds(t, text, `_count{kind="call_tool",outcome="ok",tool="count_characters",transport="http"} 5`,
		`_count{kind="call_tool",outcome="unknown_name",tool="",transport="http"} 5`, "!made_up", "!private", "!sato")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	must(t, err)
	if series := families["madoguchi_call_duration_seconds"].GetMetric(); len(series) != 2 || series[0].GetHistogram().GetSampleCount() != 5 {
		t.Errorf("Prometheus reads %v", families)
	}
}

func TestTracesAndMetricsReachACollector(t *testing.T) {
	t.Parallel()
	const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	joined, _ := hex.DecodeString(traceID)
	var heard sharedLog
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message proto.Message = new(collectortrace.ExportTraceServiceRequest)
		if r.URL.Path == "/v1/metrics" {
			message = new(collectormetrics.ExportMetricsServiceRequest)
		}
		body, _ := io.ReadAll(r.Body)
		if err := proto.Unmarshal(body, message); err != nil {
			t.Error(err)
		}
		fmt.Fprintln(&heard, r.URL.Path, r.Header.Get("X-Key"), bytes.Contains(body, joined), message)
	}))
	defer collector.Close()
	srv := newShop(t, `
name: tea-shop
toolsets: [japan]
tools: {count_characters: {long: true}}
telemetry: {otlp: {endpoint: "`+collector.URL+`", headers: {X-Key: k}}}
`).serve()
	id := srv.startJob("count_characters", `{"text":"private words"}`, "Traceparent: 00-"+traceID+"-00f067aa0ba902b7-01")
	srv.awaitJob(id)
	wantStatus(t, srv.request(http.MethodGet, "/metrics", ""), http.StatusNotFound)
	srv.stop()
	holds(t, heard.String(), "/v1/traces k true", `"tools/call count_characters"`, `"run_job count_characters"`, `"tea-shop"`,
		"/v1/metrics k", `"madoguchi.call.duration"`, "!private", "!"+id)
}

// writeCertificate gives the shop a new certificate, and returns a client that trusts only that.
func (s *shop) writeCertificate() *http.Client {
	public, private, err := ed25519.GenerateKey(nil)
	must(s.t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(s.t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(s.t, err)
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	s.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(s.read("cert.pem")))
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true}}
}

func TestTLSWithRenewal(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\ntls: {cert: cert.pem, key: key.pem}\n")
	holds(t, s.try("serve", "--listen", "127.0.0.1:0").stderr, "madoguchi.yaml:2", "cert.pem")
	client := s.writeCertificate()
	srv := s.serve()
	answers := func() bool {
		response, err := client.Post(srv.url+"/mcp", "application/json", strings.NewReader(callBody("count_characters", `{"text":"a"}`)))
		if err != nil {
			return false
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		holds(t, fmt.Sprint(srv.url, response.Proto, string(body)), "https://", "HTTP/2", `"graphemes":1`)
		return true
	}
	eventually(t, "an answer over TLS", answers)
	client = s.writeCertificate()
	eventually(t, "the renewed certificate", answers)
}
