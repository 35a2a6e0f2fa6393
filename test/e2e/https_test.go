package e2e

import (
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"runtime"
	"testing"
)

// asExampleCom makes a site of ours be example.com for the shop's commands, with
// and without TLS. Its proxy ends TLS and tells the site nothing of that.
func asExampleCom(s *shop, site string) {
	target, err := url.Parse(site)
	must(s.t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	secure := httptest.NewTLSServer(readingWhole(proxy)) // its certificate is for example.com
	s.t.Cleanup(secure.Close)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			proxy.ServeHTTP(w, r)
			return
		}
		server, err := new(net.Dialer).DialContext(r.Context(), "tcp", secure.Listener.Addr().String())
		if err != nil {
			return
		}
		defer server.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}))
	s.t.Cleanup(gateway.Close)
	s.write("site.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	s.env = []string{"HTTPS_PROXY=" + gateway.URL, "HTTP_PROXY=" + gateway.URL, "NO_PROXY=", "no_proxy=", "SSL_CERT_FILE=" + s.path("site.pem")}
}

func TestSmokeTriesPlainHTTP(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		t.Skip("SSL_CERT_FILE is not read here")
	}
	s := teaStall(t, "url: https://example.com\n")
	asExampleCom(s, s.serve().url)
	holds(t, s.run("smoke", "https://example.com"), "http://: redirects to https")

	s = teaStall(t, "hosts: [example.com]\n")
	asExampleCom(s, s.serve().url)
	holds(t, s.fails("smoke", "https://example.com"), "error    http://: pages are served without encryption", "Errors: 1,")
}

func TestABundleForHTTPSServesNoPageOverHTTP(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s, _ := hostedShop(t, "")
	host.deploy(s, "", "--url", "https://shop.example/ai")
	get := func(path string, header http.Header) (status int, location string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, host.url+path, nil)
		must(t, err)
		request.Host, request.Header = "shop.example", header
		response, err := http.DefaultTransport.RoundTrip(request) // a client would follow the redirect
		must(t, err)
		defer response.Body.Close()
		return response.StatusCode, response.Header.Get("Location")
	}
	for _, page := range []string{"/ai/", "/ai/tools/ask", "/ai/admin/setup"} {
		if status, location := get(page, http.Header{}); location != "https://shop.example"+page+"?via-https" {
			t.Errorf("%s: %d to %q", page, status, location)
		}
		withHeader, _ := get(page, http.Header{"X-Forwarded-Proto": {"https"}})
		withMark, _ := get(page+"?via-https", http.Header{})
		if withHeader != http.StatusOK || withMark != http.StatusOK {
			t.Errorf("%s behind a proxy that ends TLS: %d, and %d if it says nothing", page, withHeader, withMark)
		}
	}
}
