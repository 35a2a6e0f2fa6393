package notify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// A service is a chat service's API, which takes a token.
type service struct {
	name     string
	endpoint *url.URL
	token    string
}

// newService joins an API's address, which may be a proxy's, and the path of its
// call. The address may already hold the start of that path.
func newService(name, address, path, token string) (service, error) {
	address = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(address, "/"), path), "/v2")
	endpoint, err := url.Parse(address + path)
	if err != nil {
		return service{}, bilingual.Error("write a URL that starts with https://", "https:// で始まる URL を書いてください")
	}
	return service{name, endpoint, token}, nil
}

// nameFor changes with the token, so that correcting it brings what was held back.
func (s service) nameFor(recipient string) string {
	sum := sha256.Sum256([]byte(s.endpoint.String() + " " + s.token + " " + recipient))
	return fmt.Sprintf("%s %.10s #%x", s.name, recipient, sum[:3])
}

// Check implements Target. It only connects; a test message shows the rest.
func (s service) Check(ctx context.Context) error { return s.unreachable(dial(ctx, s.endpoint)) }

func (s service) unreachable(cause error) error {
	if cause == nil {
		return nil
	}
	return bilingual.Error("%s cannot be reached: %v", "%s に接続できません（%v）", s.name, cause)
}

// post returns the status and the headers of the reply.
func (s service) post(ctx context.Context, body string, header http.Header) (int, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.endpoint.String(), strings.NewReader(body))
	if err != nil {
		return 0, nil, errors.New("the service's URL is not valid")
	}
	request.Header = header
	request.Header.Set("User-Agent", "madoguchi")
	status, reply, err := exchange(request)
	return status, reply, s.unreachable(err)
}

// refusal words a reply other than 2xx. A target with a mistake in it is Gone,
// since no repeat of the request can succeed until the owner has corrected it.
func (s service) refusal(status int, recipientKey string) *Refusal {
	var remedy bilingual.Text
	switch status {
	case http.StatusUnauthorized:
		remedy = bilingual.Text{EN: "; the token is wrong or was revoked", JA: "。トークンが違うか、無効になっています"}
	case http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound:
		remedy = bilingual.Sprintf("; check `%s` in the config, and that this account may write there",
			"。設定の `%s` と、このアカウントに送信の権限があるかを確かめてください", recipientKey)
	}
	err := bilingual.Error("%s answered %d %s%s", "%s が %d %s と応答しました%s", s.name, status, http.StatusText(status), remedy)
	return &Refusal{Err: err, Gone: remedy.EN != ""}
}
