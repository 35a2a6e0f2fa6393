package notify

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

const (
	goodToken = "a-secret-token"
	lineUser  = "U0123456789abcdef0123456789abcdef"
)

// chatMock keeps to a service's documented rules, and holds what was accepted.
type chatMock struct {
	sync.Mutex
	url       string
	accepted  []string
	allowance int  // posts until it answers 429
	loseReply bool // it accepts the next post, and answers 502
}

func newChatMock(t *testing.T, allowance int, judge func(*chatMock, http.ResponseWriter, *http.Request) (string, int)) *chatMock {
	mock := &chatMock{allowance: allowance}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mock.Lock()
		defer mock.Unlock()
		text, status := judge(mock, w, r)
		if status == http.StatusOK {
			mock.accepted = append(mock.accepted, text)
			if mock.loseReply {
				status, mock.loseReply = http.StatusBadGateway, false
			}
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	mock.url = server.URL
	return mock
}

func lineMock(t *testing.T, allowance int) *chatMock {
	uuid := regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	bodies := map[string]string{} // by retry key
	return newChatMock(t, allowance, func(mock *chatMock, _ http.ResponseWriter, r *http.Request) (text string, status int) {
		body, _ := io.ReadAll(r.Body)
		var push struct {
			To       string        `json:"to"`
			Messages []lineMessage `json:"messages"`
		}
		key := r.Header.Get("X-Line-Retry-Key")
		isValid := json.Unmarshal(body, &push) == nil && r.Header.Get("Content-Type") == "application/json" && uuid.MatchString(key) &&
			push.To == lineUser && len(push.Messages) > 0 && len(push.Messages) <= 5
		for _, m := range push.Messages {
			isValid = isValid && m.Type == "text" && m.Text != "" && len(utf16.Encode([]rune(m.Text))) <= 5000
			text += m.Text
		}
		switch {
		case r.Method != http.MethodPost || r.URL.Path != "/v2/bot/message/push":
			return "", http.StatusNotFound
		case r.Header.Get("Authorization") != "Bearer "+goodToken:
			return "", http.StatusUnauthorized
		case !isValid, bodies[key] != "" && bodies[key] != string(body):
			return "", http.StatusBadRequest
		case bodies[key] != "":
			return "", http.StatusConflict
		case len(mock.accepted) >= mock.allowance:
			return "", http.StatusTooManyRequests
		}
		bodies[key] = string(body)
		return text, http.StatusOK
	})
}

func chatworkMock(t *testing.T, allowance int) *chatMock {
	return newChatMock(t, allowance, func(mock *chatMock, w http.ResponseWriter, r *http.Request) (string, int) {
		text := r.PostFormValue("body") // empty unless the body is a form
		switch {
		case r.Header.Get("X-ChatWorkToken") != goodToken:
			return "", http.StatusUnauthorized
		case r.URL.Path != "/v2/rooms/123/messages":
			return "", http.StatusForbidden
		case text == "" || utf8.RuneCountInString(text) > 65535 || r.PostFormValue("self_unread") != "1":
			return "", http.StatusBadRequest
		case len(mock.accepted) >= mock.allowance:
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(4*time.Minute).Unix(), 10))
			return "", http.StatusTooManyRequests
		}
		return text, http.StatusOK
	})
}

func TestChatServicesTakeAnyTextWithinTheirLimits(t *testing.T) {
	lines, rooms := lineMock(t, 100), chatworkMock(t, 100)
	line, _ := NewLINE(lines.url+"/", goodToken, lineUser)
	room, _ := NewChatwork(rooms.url+"/v2", goodToken, "123")
	for _, text := range []string{
		hostile + "[toall] [To:1] [info]x[/info]", strings.Repeat("𠮷", 2490), strings.Repeat("𠮷", 12000), strings.Repeat("𠮷", 40000),
		strings.Repeat(strings.Repeat("漢", 1300)+"\n"+strings.Repeat("a", 3700), 4), strings.Repeat("行\n", 40000),
	} {
		for mock, target := range map[*chatMock]Target{lines: line, rooms: room} {
			if err := target.Send(t.Context(), message(text)); err != nil {
				t.Fatalf("%s, %d bytes: %v", target.Name(), len(text), err)
			}
			got := mock.accepted[len(mock.accepted)-1]
			isWhole := utf8.RuneCountInString(got) == utf8.RuneCountInString("新しい依頼 R-1\n"+text)
			if isWhole != target.Holds(message(text)) || isWhole == strings.HasSuffix(got, "(cut)") {
				t.Errorf("%s, %d bytes: whole is %v, and it ends in %q", target.Name(), len(text), isWhole, got[len(got)-9:])
			}
			if mock == rooms && strings.ContainsAny(got, "[]") {
				t.Errorf("markup got through: %s", got)
			}
		}
	}
}

func TestLINEGetsOneCopyThoughAReplyIsLost(t *testing.T) {
	mock := lineMock(t, 100)
	mock.loseReply = true
	line, _ := NewLINE(mock.url, goodToken, lineUser)
	first, second := line.Send(t.Context(), message("a")), line.Send(t.Context(), message("a"))
	if refusal, _ := errors.AsType[*Refusal](first); refusal == nil || refusal.Gone || second != nil || len(mock.accepted) != 1 {
		t.Errorf("got %v, then %v, and %q", first, second, mock.accepted)
	}
	other := message("a")
	other.ID = "R-2"
	if err := line.Send(t.Context(), other); err != nil || len(mock.accepted) != 2 {
		t.Errorf("another notice with the same text: %v, %q", err, mock.accepted)
	}
}

func TestChatServicesSayWhatToCorrect(t *testing.T) {
	lines, rooms := lineMock(t, 0), chatworkMock(t, 0)
	line := func(token, to string) Target { l, _ := NewLINE(lines.url, token, to); return l }
	room := func(token, id string) Target { c, _ := NewChatwork(rooms.url, token, id); return c }
	for _, c := range []struct {
		target Target
		want   string
		wait   time.Duration // at least; 0 if the target is gone
	}{
		{line("a-secret-typo", lineUser), "token is wrong", 0},
		{line(goodToken, "Uffff"), "check `to`", 0},
		{line(goodToken, lineUser), "this month's messages", time.Hour},
		{room("a-secret-typo", "123"), "token is wrong", 0},
		{room(goodToken, "9"), "check `room`", 0},
		{room(goodToken, "123"), "429", time.Minute},
	} {
		refusal, _ := errors.AsType[*Refusal](c.target.Send(t.Context(), message("a")))
		if refusal == nil || !strings.Contains(refusal.Error(), c.want) || refusal.Gone != (c.wait == 0) || refusal.RetryAfter < c.wait ||
			strings.Contains(refusal.Error()+c.target.Name(), "secret") {
			t.Errorf("%s: got %#v, want %s", c.target.Name(), refusal, c.want)
		}
		if err := c.target.Check(t.Context()); err != nil {
			t.Error(err)
		}
	}
}
