package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/httpapi"
)

// A Format is the shape of a webhook's body.
type Format string

// The formats of a webhook.
const (
	JSON       Format = "json"
	Slack      Format = "slack"
	Discord    Format = "discord"
	GoogleChat Format = "google_chat"
)

// A Webhook is a URL to post to.
type Webhook struct {
	url    *url.URL
	format Format
	secret func(context.Context) (string, error)
}

// NewWebhook returns a webhook. An empty format is known from the URL's host.
// secret gives the key that signs the JSON format.
func NewWebhook(address string, format Format, secret func(context.Context) (string, error)) (*Webhook, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" {
		return nil, bilingual.Error("write a URL that starts with https://", "https:// で始まる URL を書いてください") // it is a secret, so not quoted
	}
	if format == "" && isTeams(u) {
		return nil, bilingual.Error("Microsoft Teams accepts this JSON and then shows nothing; write `format: json` if a flow of your own reads it, or notify the channel's mail address",
			"Microsoft Teams はこの JSON を受け付けても何も表示しません。自作のフローで読む場合は `format: json` を書き、そうでなければチャネルのメールアドレスに通知してください")
	}
	w := &Webhook{u, cmp.Or(format, formatOf(u)), secret}
	if w.format == Discord {
		// Without this, Discord answers before it knows that the message is saved.
		query := u.Query()
		query.Set("wait", "true")
		u.RawQuery = query.Encode()
	}
	return w, nil
}

func isTeams(u *url.URL) bool {
	return slices.ContainsFunc([]string{".webhook.office.com", ".logic.azure.com", ".api.powerplatform.com"}, func(domain string) bool {
		return strings.HasSuffix(strings.ToLower(u.Hostname()), domain)
	})
}

func formatOf(u *url.URL) Format {
	switch host := "." + strings.ToLower(u.Hostname()); {
	case host == ".hooks.slack.com", host == ".hooks.slack-gov.com":
		return Slack
	case strings.HasSuffix(host, ".discord.com"), strings.HasSuffix(host, ".discordapp.com"):
		return Discord
	case host == ".chat.googleapis.com":
		return GoogleChat
	}
	return JSON
}

// Name implements Target. The rest of the URL is a secret, so a hash stands for it.
func (w *Webhook) Name() string {
	sum := sha256.Sum256([]byte(w.url.String()))
	return fmt.Sprintf("webhook %s #%x", w.url.Host, sum[:3])
}

// Holds implements Target.
func (w *Webhook) Holds(m Message) bool {
	_, rest := split(w.format.room(m))
	return rest == ""
}

// Check implements Target. It only connects, since any request might be posted.
func (w *Webhook) Check(ctx context.Context) error {
	server := w.url
	if proxy, err := http.ProxyFromEnvironment(&http.Request{URL: w.url}); err == nil && proxy != nil {
		server = proxy
	}
	dialer := net.Dialer{Timeout: timeout}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), server.Scheme)))
	if err != nil {
		return unreachable(err)
	}
	return conn.Close()
}

// Send implements Target.
func (w *Webhook) Send(ctx context.Context, m Message) error {
	request, err := w.request(ctx, m)
	if err != nil {
		return err
	}
	// A redirect would turn the POST into a GET that succeeds and delivers nothing.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, _, err := httpapi.Do(&client, request)
	if err != nil {
		return unreachable(err)
	}
	defer response.Body.Close()
	// The reply may echo the message, so it is read only to free the connection.
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
	if response.StatusCode/100 == 2 {
		return nil
	}
	return &refusal{describeStatus(response.StatusCode), httpapi.RetryAfter(response.Header)}
}

func (w *Webhook) request(ctx context.Context, m Message) (*http.Request, error) {
	body, err := json.Marshal(w.format.payload(m))
	if err != nil {
		return nil, errors.New("the message cannot be written as JSON")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the webhook's URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	request.Header.Set("User-Agent", "madoguchi")
	switch w.format {
	case Discord: // which may block any other form
		request.Header.Set("User-Agent", "DiscordBot (https://github.com/madoguchi-mcp/madoguchi, 1)")
	case JSON:
		secret, err := w.secret(ctx)
		if err != nil {
			return nil, err
		}
		sign(request.Header, secret, m.ID, time.Now(), body)
	}
	return request, nil
}

// secretPrefix marks a secret that is the base64 of its key.
const secretPrefix = "whsec_"

// Secret writes a key as Standard Webhooks libraries take it.
func Secret(key []byte) string { return secretPrefix + base64.StdEncoding.EncodeToString(key) }

// sign adds the headers of the Standard Webhooks specification.
func sign(header http.Header, secret, id string, now time.Time, body []byte) {
	key := []byte(secret)
	if text, ok := strings.CutPrefix(secret, secretPrefix); ok {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			key = decoded
		}
	}
	timestamp := strconv.FormatInt(now.Unix(), 10)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}

func unreachable(cause error) error {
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

// A refusal is any reply but success.
type refusal struct {
	error
	wait time.Duration
}

func (r *refusal) Unwrap() error { return r.error }

// RetryAfter is the wait that the receiver asked for, or zero.
func (r *refusal) RetryAfter() time.Duration { return r.wait }
