package notify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// A format is the shape of a webhook's request.
type format interface {
	// name is what the config calls it.
	name() string
	// domains are those whose webhooks have this format unless the config names another.
	domains() []string
	// address returns the URL to post to.
	address(configured url.URL) url.URL
	// holds reports whether body has room for all of the text.
	holds(m Message) bool
	// body is sent as JSON.
	body(m Message) any
	// addHeaders finishes a request whose body is encoded.
	addHeaders(request *http.Request, m Message, encoded []byte) error
}

// A Webhook is a URL to post to.
type Webhook struct {
	url    *url.URL
	format format
}

// NewWebhook returns a webhook. An empty format is known from the URL's host.
// secret gives the key that signs the format "json".
func NewWebhook(address, formatName string, secret func(context.Context) (string, error)) (*Webhook, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" {
		// The URL is a secret, so it is not quoted.
		return nil, bilingual.Error("write a URL that starts with https://", "https:// で始まる URL を書いてください")
	}
	if formatName == "" && inDomains(u, "webhook.office.com", "logic.azure.com", "api.powerplatform.com") {
		return nil, bilingual.Error(
			"Microsoft Teams accepts this JSON and then shows nothing; write `format: json` if a flow of your own reads it, or notify the channel's mail address",
			"Microsoft Teams はこの JSON を受け付けても何も表示しません。自作のフローで読む場合は `format: json` を書き、そうでなければチャネルのメールアドレスに通知してください")
	}
	var chosen format = signedJSON{secret}
	for _, chat := range []format{slack{}, discord{}, googleChat{}} {
		if formatName == chat.name() || formatName == "" && inDomains(u, chat.domains()...) {
			chosen = chat
		}
	}
	return &Webhook{new(chosen.address(*u)), chosen}, nil
}

func inDomains(u *url.URL, domains ...string) bool {
	host := "." + strings.ToLower(u.Hostname())
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix(host, "."+domain) })
}

// Name implements Target. The rest of the URL is a secret, so a hash stands for it.
func (w *Webhook) Name() string {
	sum := sha256.Sum256([]byte(w.url.String()))
	return fmt.Sprintf("webhook %s #%x", w.url.Host, sum[:3])
}

// Holds implements Target.
func (w *Webhook) Holds(m Message) bool { return w.format.holds(m) }

// Check implements Target. It only connects, since any request might be posted.
func (w *Webhook) Check(ctx context.Context) error { return unreachable(dial(ctx, w.url)) }

// Send implements Target.
func (w *Webhook) Send(ctx context.Context, m Message) error {
	body, err := json.Marshal(w.format.body(m))
	if err != nil {
		return errors.New("the message cannot be written as JSON")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url.String(), bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	request.Header.Set("User-Agent", "madoguchi")
	if err := w.format.addHeaders(request, m, body); err != nil {
		return err
	}
	return post(request)
}

// plainPost is embedded by a format that needs no address or header of its own.
type plainPost struct{}

func (plainPost) address(configured url.URL) url.URL              { return configured }
func (plainPost) addHeaders(*http.Request, Message, []byte) error { return nil }
