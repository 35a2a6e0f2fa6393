package notify

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// signedJSON is the format for programs. It follows the Standard Webhooks specification.
type signedJSON struct {
	secret func(context.Context) (string, error)
}

func (signedJSON) name() string                       { return "json" }
func (signedJSON) domains() []string                  { return nil }
func (signedJSON) address(configured url.URL) url.URL { return configured }
func (signedJSON) holds(Message) bool                 { return true }

func (signedJSON) body(m Message) any {
	return struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data,omitzero"`
	}{m.Type, m.Time, m.Data}
}

func (f signedJSON) addHeaders(request *http.Request, m Message, encoded []byte) error {
	secret, err := f.secret(request.Context())
	if err == nil {
		sign(request.Header, secret, m.ID, time.Now(), encoded)
	}
	return err
}

// secretPrefix marks a secret that is the base64 of its key.
const secretPrefix = "whsec_"

// Secret writes a key as Standard Webhooks libraries take it.
func Secret(key []byte) string { return secretPrefix + base64.StdEncoding.EncodeToString(key) }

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
