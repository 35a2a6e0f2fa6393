package notify

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/httpapi"
)

// exchange sends a request, and returns the status and the headers of its reply.
func exchange(request *http.Request) (int, http.Header, error) {
	// A redirect would turn the POST into a GET that succeeds and delivers nothing.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, _, err := httpapi.Do(&http.Client{Timeout: Timeout, CheckRedirect: stay}, request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	// The reply may echo the message, so it is read only to free the connection.
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
	return response.StatusCode, response.Header, nil
}

// post sends a webhook's request, and takes any reply but 2xx for a [Refusal].
func post(request *http.Request) error {
	status, header, err := exchange(request)
	if err != nil || status/100 == 2 {
		return unreachable(err)
	}
	return &Refusal{
		Err:        describeStatus(status),
		RetryAfter: httpapi.RetryAfter(header),
		Gone:       status == http.StatusNotFound || status == http.StatusGone,
	}
}

// dial opens and closes a connection to a server, or to the proxy on the way.
func dial(ctx context.Context, server *url.URL) error {
	if proxy, err := http.ProxyFromEnvironment(&http.Request{URL: server}); err == nil && proxy != nil {
		server = proxy
	}
	address := net.JoinHostPort(asciiHost(server.Hostname()), cmp.Or(server.Port(), server.Scheme))
	conn, err := (&net.Dialer{Timeout: Timeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

func unreachable(cause error) error {
	if cause == nil {
		return nil
	}
	return bilingual.Error("%v", "Webhook に接続できません。設定の URL を確かめてください（%v）", cause)
}

func describeStatus(status int) error {
	var remedy bilingual.Text
	switch {
	case status/100 == 3:
		remedy = bilingual.Text{EN: "; put the address that it redirects to in the config", JA: "。転送先のアドレスを設定に書いてください"}
	case status/100 == 4 && status != http.StatusTooManyRequests:
		remedy = bilingual.Text{EN: "; check its URL and `format:` in the config", JA: "。設定の URL と `format:` を確かめてください"}
	}
	return bilingual.Error("the webhook answered %d %s%s", "Webhook が %d %s と応答しました%s", status, http.StatusText(status), remedy)
}
