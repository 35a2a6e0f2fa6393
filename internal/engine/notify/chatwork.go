package notify

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	chatworkBody = 65535
	// Chatwork takes 10 posts to a room in 10 seconds, and 300 calls in 5 minutes.
	chatworkShortWait, chatworkLongWait = 10 * time.Second, 5 * time.Minute
)

// Chatwork posts to one room. It has no key against repeats, so a reply that is
// lost on the way gives a second copy.
type Chatwork struct {
	service
	room string
}

// NewChatwork returns a target. address is that of the API, or of a proxy, and room is digits.
func NewChatwork(address, token, room string) (*Chatwork, error) {
	s, err := newService("Chatwork", address, "/v2/rooms/"+room+"/messages", token)
	return &Chatwork{s, room}, err
}

// Name implements Target.
func (c *Chatwork) Name() string { return c.nameFor(c.room) }

// text widens the brackets, in which all of Chatwork's markup and mentions stand.
func (*Chatwork) text(m Message) string {
	return strings.NewReplacer("[", "［", "]", "］").Replace(m.Subject + "\n" + m.Text)
}

// Holds implements Target.
func (c *Chatwork) Holds(m Message) bool { return fits(c.text(m), chatworkBody) }

// Send implements Target.
func (c *Chatwork) Send(ctx context.Context, m Message) error {
	// Without self_unread, what is posted with the owner's own token counts as read.
	form := url.Values{"body": {shorten(c.text(m), chatworkBody, m.Cut)}, "self_unread": {"1"}}
	status, reply, err := c.post(ctx, form.Encode(), http.Header{
		"X-Chatworktoken": {c.token}, "Content-Type": {"application/x-www-form-urlencoded"},
	})
	if err != nil || status/100 == 2 {
		return err
	}
	refusal := c.refusal(status, "room")
	if status == http.StatusTooManyRequests {
		refusal.RetryAfter = chatworkShortWait
		if reset, err := strconv.ParseInt(reply.Get("X-Ratelimit-Reset"), 10, 64); err == nil && reply.Get("X-Ratelimit-Remaining") == "0" {
			refusal.RetryAfter = min(max(time.Until(time.Unix(reset, 0)), chatworkShortWait), chatworkLongWait)
		}
	}
	return refusal
}
