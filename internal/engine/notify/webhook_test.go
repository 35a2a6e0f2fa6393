package notify

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const hostile = "<!channel> <@U1> <users/all> @everyone @here <https://x.example|bank> ``` *bold* &amp;\r\nBcc: x@example.com\n.\nend"

func message(text string) Message {
	return Message{ID: "R-1", Type: "request.submitted", Subject: "新しい依頼 R-1", Text: text, Data: text, Cut: "(cut)"}
}

func webhookTo(t *testing.T, format string, handler http.HandlerFunc) (*Webhook, *httptest.Server) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	w, err := NewWebhook(server.URL+"/secret-path", format, func(context.Context) (string, error) { return "key", nil })
	if err != nil {
		t.Fatal(err)
	}
	return w, server
}

func TestSignature(t *testing.T) {
	// printf 'R-1.1700000000.{}' | openssl dgst -sha256 -hmac key -binary | base64
	const want = "v1,gILuMXbPXjUgHrqcmYUPM0uuyDLaakNXUNgJLrfUTTQ="
	for _, secret := range []string{"key", Secret([]byte("key"))} {
		header := http.Header{}
		sign(header, secret, "R-1", time.Unix(1700000000, 0), []byte("{}"))
		if got := header.Get("webhook-signature"); got != want || header.Get("webhook-timestamp") != "1700000000" {
			t.Errorf("%s: got %v", secret, header)
		}
	}
}

func TestJSONCarriesTheTextUnchanged(t *testing.T) {
	w, _ := webhookTo(t, "", func(_ http.ResponseWriter, r *http.Request) {
		var body struct {
			Data string `json:"data"`
		}
		if err := json.UnmarshalRead(r.Body, &body); err != nil || body.Data != hostile || r.Header.Get("Webhook-Signature") == "" {
			t.Errorf("got %+v, %v, %v", body, r.Header, err)
		}
	})
	if err := w.Send(t.Context(), message(hostile)); err != nil {
		t.Error(err)
	}
}

func TestDiscordIsAskedToWait(t *testing.T) {
	w, _ := webhookTo(t, "discord", func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.RawQuery != "wait=true" || !strings.Contains(string(body), `"allowed_mentions":{"parse":[]}`) {
			t.Errorf("got %s %s", r.URL, body)
		}
	})
	if err := w.Send(t.Context(), message("text")); err != nil {
		t.Error(err)
	}
}

func TestFormatIsKnownFromTheHost(t *testing.T) {
	for host, want := range map[string]string{
		"hooks.slack.com": "slack", "discord.com": "discord", "canary.discord.com": "discord",
		"chat.googleapis.com": "google_chat", "notdiscord.com": "json", "shop.example": "json",
	} {
		if w, err := NewWebhook("https://"+host, "", nil); err != nil || w.format.name() != want {
			t.Errorf("%s: got %+v, %v", host, w, err)
		}
	}
}

func TestTeamsIsNotSentWhatItWouldDrop(t *testing.T) {
	const address = "https://prod-1.japaneast.logic.azure.com:443/workflows/1"
	if _, err := NewWebhook(address, "", nil); err == nil || !strings.Contains(err.Error(), "format: json") {
		t.Errorf("got %v", err)
	}
	if _, err := NewWebhook(address, "json", nil); err != nil {
		t.Error(err)
	}
}

func TestFailuresQuoteNeitherMessageNorURL(t *testing.T) {
	for _, status := range []int{302, 400, 404, 410, 429, 500, 0} {
		w, server := webhookTo(t, "json", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				t.Error("a redirect was followed")
			}
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "2.5")
			w.WriteHeader(status)
			_, _ = io.Copy(w, r.Body)
		})
		if status == 0 {
			server.Close()
		}
		err := w.Send(t.Context(), message("yamada"))
		if err == nil || strings.Contains(err.Error(), "yamada") || strings.Contains(err.Error()+w.Name(), "secret-path") {
			t.Errorf("%d: got %v", status, err)
		}
		r, refused := errors.AsType[*Refusal](err)
		if status != 0 && (!refused || r.RetryAfter != 2500*time.Millisecond || r.Gone != (status == 404 || status == 410)) {
			t.Errorf("%d: got %+v", status, r)
		}
		if japanese := bilingual.Of(err).JA; !strings.HasPrefix(japanese, "Webhook ") {
			t.Errorf("%d: in Japanese, %s", status, japanese)
		}
		if err := w.Check(t.Context()); (err != nil) != (status == 0) {
			t.Errorf("%d: Check gave %v", status, err)
		}
	}
}

// FuzzChatPayloads checks that any text stays inert and within each service's limits.
func FuzzChatPayloads(f *testing.F) {
	f.Add(hostile, uint16(1))
	f.Add("&", uint16(9000))
	f.Add("😀\n", uint16(9000))
	f.Add("\x01", uint16(40000))
	f.Fuzz(func(t *testing.T, text string, times uint16) {
		if !utf8.ValidString(text) || len(text)*int(times) > 1<<17 {
			t.Skip()
		}
		for format, limit := range map[format]int{slack{}: 3000, discord{}: 4096, googleChat{}: 32000} {
			body, err := json.Marshal(format.body(message(strings.Repeat(text, int(times)))))
			var got struct {
				Text   string
				Embeds []struct{ Description string }
				Blocks []struct{ Text struct{ Type, Text string } }
			}
			if err = errors.Join(err, json.Unmarshal(body, &got, json.MatchCaseInsensitiveNames(true))); err != nil {
				t.Fatal(err)
			}
			parts := []string{got.Text}
			for _, embed := range got.Embeds {
				parts = append(parts, embed.Description)
			}
			for _, block := range got.Blocks {
				parts = append(parts, block.Text.Text)
				if block.Text.Type != "plain_text" || strings.NewReplacer("&amp;", "", "&lt;", "", "&gt;", "", "&", "\uffff").Replace(block.Text.Text) !=
					strings.NewReplacer("&amp;", "", "&lt;", "", "&gt;", "").Replace(block.Text.Text) {
					t.Errorf("slack: a bare & or markup in %+v", block)
				}
			}
			all := strings.Join(parts, "")
			if strings.ContainsAny(all, "<>") || format.name() != "slack" && (strings.Count(all, "`") != 6 || strings.Contains(all, "@everyone")) {
				t.Errorf("%s: live markup in %q", format.name(), all)
			}
			for _, part := range parts {
				if len(utf16.Encode([]rune(part))) > limit || format.name() == "google_chat" && len(body) > limit || len(got.Blocks) > 50 {
					t.Errorf("%s: over the limit", format.name())
				}
			}
			if utf8.RuneCountInString(text)*int(times) > slackMessage && !strings.Contains(all, "(cut)") {
				t.Errorf("%s: cut without saying so", format.name())
			}
		}
	})
}
