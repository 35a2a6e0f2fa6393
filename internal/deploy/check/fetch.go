package check

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"time"
)

const (
	// fetchTimeout lets a shared host index a large table at its first request.
	fetchTimeout = time.Minute
	maxReply     = 16 << 20
)

// Reply is an HTTP response, read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Fetch makes one request. It follows no redirect: assistants and directories
// do not either, and a key must not be led elsewhere.
func Fetch(ctx context.Context, method, address string, header http.Header, body []byte) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("User-Agent", "madoguchi")
	maps.Copy(request.Header, header)
	client := http.Client{Timeout: fetchTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return Reply{response.StatusCode, response.Header, body}, err
}
