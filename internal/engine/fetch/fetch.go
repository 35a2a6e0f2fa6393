// Package fetch reads data that the owner keeps on the web: a file at an address,
// a Google sheet, or the collections of a WordPress site.
//
// A [Copy] keeps the last whole reply on disk and says when the next fetch is
// due, so that callers are answered from the copy and never wait for the network.
// The other functions each perform one fetch, and suit a Copy's Fetch field.
//
// An address may be all that guards its data. No error of this package holds any
// part of one, and none is passed on when a server redirects.
package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const (
	// headerTimeout bounds the wait for a reply to begin, and requestTimeout the whole of it.
	headerTimeout  = 30 * time.Second
	requestTimeout = 5 * time.Minute
	maxRedirects   = 10
)

// Client fetches over connections that it keeps until it is closed.
type Client struct{ http http.Client }

// NewClient returns a client that obeys the environment's proxy settings.
func NewClient() *Client {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		DialContext:         (&net.Dialer{Timeout: headerTimeout}).DialContext,
		TLSHandshakeTimeout: headerTimeout, ResponseHeaderTimeout: headerTimeout}
	return &Client{http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: checkRedirect}}
}

// Close ends the client's connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// redirectError is a redirect that was not followed.
type redirectError struct{}

func (redirectError) Error() string { return "refused a redirect" }

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	next.Header.Del("Referer")
	if len(earlier) > maxRedirects || !mayFollow(earlier[len(earlier)-1].URL, next.URL) {
		return redirectError{}
	}
	return nil
}

// mayFollow reports whether a server may send us on to another address. Google
// sends every download to another host, so any will do over HTTPS. Only a server
// on this machine may send us to this machine.
func mayFollow(from, to *url.URL) bool {
	if isLoopback(to) {
		return isLoopback(from)
	}
	return to.Scheme == "https"
}

func isLoopback(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

// Get returns the reply to a GET, whatever its status. The caller closes its
// body, whose errors are as free of the address as those of Get.
func (c *Client) Get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errBadAddress()
	}
	request.Header.Set("User-Agent", "madoguchi")
	request.Header.Set("Cache-Control", "no-cache")
	reply, err := c.http.Do(request)
	if err != nil {
		return nil, explain(err)
	}
	reply.Body = body{reply.Body}
	return reply, nil
}

type body struct{ io.ReadCloser }

func (b body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = bilingual.Error("the reply broke off before its end", "応答が途中で切れました")
	}
	return n, err
}

func errBadAddress() error {
	return bilingual.Error("this is not a web address", "Web のアドレスではありません")
}

// explain words a failed request anew, since the original names the address.
func explain(err error) error {
	var network net.Error
	switch {
	case errors.Is(err, ErrOutside):
		return ErrOutside
	case errors.Is(err, redirectError{}):
		return bilingual.Error("the server redirects without end, or to an address that is not safe; give the final https address",
			"転送が繰り返されるか、安全でないアドレスに転送されます。転送先の https のアドレスを指定してください")
	case errors.As(err, new(*net.DNSError)):
		return bilingual.Error("the server's name is not found; check the address",
			"サーバーの名前が見つかりません。アドレスを確認してください")
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return bilingual.Error("the server's certificate is not valid", "サーバーの証明書が有効ではありません")
	case errors.As(err, &network) && network.Timeout():
		return bilingual.Error("the server did not answer in time", "サーバーが時間内に応答しませんでした")
	}
	return bilingual.Error("the server cannot be reached; check the address, and that the server is running",
		"サーバーに接続できません。アドレスと、サーバーが動いているかを確認してください")
}

func errStatus(status int) error {
	return bilingual.Error("the server answered with status %d", "サーバーがステータス %d を返しました", status)
}
