package fetch

import (
	"net/http"
	"net/url"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// ErrOutside is the error for an address that a client from NewClientWithin may not ask for.
var ErrOutside = bilingual.Error("the site leads to another host; give the address at which it really is",
	"別のホストに転送されます。サイトの実際のアドレスを指定してください")

// NewClientWithin returns a client that sends no request, whether first or
// redirected, to an address that allows refuses.
func NewClientWithin(allows func(*url.URL) bool) *Client {
	c := NewClient()
	c.http.Transport = fence{c.http.Transport.(*http.Transport), allows}
	return c
}

type fence struct {
	*http.Transport
	allows func(*url.URL) bool
}

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	if !f.allows(request.URL) {
		return nil, ErrOutside
	}
	return f.Transport.RoundTrip(request)
}
