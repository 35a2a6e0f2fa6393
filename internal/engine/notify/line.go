package notify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// One push holds up to lineTexts texts, and counts once toward the monthly allowance.
const (
	lineText  = 5000
	lineTexts = 5
)

// LINE pushes to one user or group from an Official Account. Its texts have no markup.
type LINE struct {
	service
	to string
}

// NewLINE returns a target. address is that of the Messaging API, or of a proxy.
func NewLINE(address, token, to string) (*LINE, error) {
	s, err := newService("LINE", address, "/v2/bot/message/push", token)
	return &LINE{s, to}, err
}

// Name implements Target.
func (l *LINE) Name() string { return l.nameFor(l.to) }

type lineMessage struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (*LINE) messages(m Message) (messages []lineMessage, isWhole bool) {
	rest := m.Subject + "\n" + m.Text
	for len(messages) < lineTexts-1 && !fits(rest, lineText) {
		var head string
		head, rest = split(rest, lineText)
		messages = append(messages, lineMessage{"text", head})
	}
	return append(messages, lineMessage{"text", shorten(rest, lineText, m.Cut)}), fits(rest, lineText)
}

// Holds implements Target.
func (l *LINE) Holds(m Message) bool {
	_, isWhole := l.messages(m)
	return isWhole
}

// Send implements Target.
func (l *LINE) Send(ctx context.Context, m Message) error {
	messages, _ := l.messages(m)
	body, err := json.Marshal(struct {
		To       string        `json:"to"`
		Messages []lineMessage `json:"messages"`
	}{l.to, messages})
	if err != nil {
		return errors.New("the message cannot be written as JSON")
	}
	status, _, err := l.post(ctx, string(body), http.Header{
		"Authorization": {"Bearer " + l.token}, "Content-Type": {"application/json"}, "X-Line-Retry-Key": {retryKey(m.ID, body)},
	})
	switch {
	case err != nil, status/100 == 2, status == http.StatusConflict: // an earlier attempt was accepted
		return err
	case status == http.StatusTooManyRequests:
		return &Refusal{RetryAfter: time.Hour, Err: bilingual.Error(
			"LINE answered 429; the account has probably used up this month's messages. Raise its plan, and notify by mail as well",
			"LINE が 429 と応答しました。今月の配信数の上限に達した可能性があります。プランを見直し、メールでも通知してください")}
	}
	return l.refusal(status, "to")
}

// retryKey is a UUID that is the same on each attempt. LINE takes a key only with
// the body that it first came with, so the body is part of it.
func retryKey(id string, body []byte) string {
	sum := sha256.Sum256(append([]byte(id+"\n"), body...))
	sum[6], sum[8] = sum[6]&0x0f|0x40, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
