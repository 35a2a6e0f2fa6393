package madoguchi

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
)

// The values of "status" in a result that the core gives in place of a tool's own.
const (
	StatusConfirmationRequired = "confirmation_required"
	StatusDeclined             = "declined"
)

const confirmationKey = "confirmation"

type confirmationNotice struct {
	Status  string `json:"status" jsonschema:"confirmation_required or declined when nothing has been done."`
	Preview string `json:"preview,omitzero" jsonschema:"What will be done, for the person to read."`
	Token   string `json:"confirmation_token,omitzero"`
	Link    string `json:"confirmation_link,omitzero"`
	Hint    string `json:"hint"`
}

// Pending is a call that waits for a person to open a link. Its JSON is a stored format.
//
// The page behind the link repeats the call in [Pending.Context]: once for the
// preview and its token, and again with the token when the button is pressed.
type Pending struct {
	ID        string         `json:"occasion"`
	Tool      string         `json:"tool"`
	Caller    Caller         `json:"caller"`
	Arguments jsontext.Value `json:"arguments"`
	Expires   time.Time      `json:"expires"`
}

// Context returns the context in which to repeat the call for the person who
// has opened its link. The call then acts once, however often that is done.
func (p *Pending) Context(ctx context.Context) context.Context {
	return callmode.With(ctx, callmode.Mode{InPerson: true, ConfirmationID: p.ID})
}

// confirm is the step between decoding and running for a Confirm tool.
//
// The server keeps nothing for a preview. The token holds the digest of what was
// shown and a nonce, and is signed together with the tool, the caller and the
// arguments. The Ledger lets each nonce act once.
func (c *call) confirm(ctx context.Context) error {
	sealed := c.token
	if c.input.Token != "" {
		switch agreed, answered := c.agreement(); {
		case agreed:
			sealed = c.input.Token
		case answered:
			return c.notify(confirmationNotice{Status: StatusDeclined, Hint: c.language().Pick(
				"The person did not confirm, so nothing was done.", "確認が得られなかったため、何も行っていません。")})
		}
	}
	if sealed == "" {
		return c.firstCall(ctx)
	}
	t, err := c.unsealToken(ctx, sealed)
	if errors.Is(err, errForged) {
		return c.badToken(
			"This confirmation_token was not issued for these arguments, so nothing was done. "+
				"Repeat the previewed arguments exactly, or call again without the token for a new preview.",
			"この confirmation_token はこの内容に対するものではないため、何も行っていません。確認時と同じ内容で送るか、トークンなしで呼び出して確認をやり直してください。")
	} else if err != nil {
		return err
	}
	return c.actOnce(ctx, t)
}

func (c *call) firstCall(ctx context.Context) error {
	if c.mode.ConfirmationID != "" {
		if used, err := c.replay(ctx, c.newToken()); used || err != nil {
			return err
		}
	}
	if err := c.prepare(ctx); err != nil {
		return err
	}
	return c.askToConfirm(ctx, c.newToken(), "")
}

// askToConfirm shows the preview by the strongest means at hand: a link if the
// tool asks for one, the client's own dialog, or else a token.
func (c *call) askToConfirm(ctx context.Context, t token, warning string) error {
	l := c.language()
	notice := confirmationNotice{Status: StatusConfirmationRequired, Preview: warning + c.previewText()}
	var err error
	if c.tool.ConfirmByLink && !c.mode.InPerson {
		notice.Hint = l.Pick(
			"Nothing has been done yet. Give the person confirmation_link; it is done when they press the button there.",
			"まだ何も行っていません。confirmation_link をご本人に伝えてください。リンク先でボタンを押すと実行されます。")
		if notice.Link, err = c.link(ctx); err != nil {
			return err
		}
		return c.notify(notice)
	}
	if notice.Token, err = c.sealToken(ctx, t); err != nil {
		return err
	}
	if c.request.Client.Elicitation {
		c.input.Token = notice.Token
		delete(c.input.Answers, confirmationKey)
		return inputNeeded{confirmationKey: Form(notice.Preview, confirmBox(l))}
	}
	notice.Hint = l.Pick(
		"Nothing has been done yet. Show the person this preview. "+
			"If they agree, repeat the call within 10 minutes with the same arguments and confirmation_token.",
		"まだ何も行っていません。この内容をご本人に見せてください。同意が得られたら、10分以内に同じ引数と confirmation_token でもう一度呼び出してください。")
	c.result.Confirmation = &Confirmation{
		Preview: c.preview, Arguments: c.args.appendJSON(nil, appendArgument),
		Warning: strings.TrimSpace(warning), Token: notice.Token,
	}
	return c.notify(notice)
}

// badToken refuses a token whose remedy is a new preview.
func (c *call) badToken(english, japanese string) *Error {
	refusal := c.language().Errorf(Invalid, english, japanese)
	refusal.Problems = []Problem{{Field: tokenArgument, Message: refusal.Message}}
	return refusal
}

const linkLifetime = time.Hour

func (c *call) link(ctx context.Context) (string, error) {
	makeLink := c.listing.options.ConfirmationLink
	if makeLink == nil {
		return "", errors.New("the tool has ConfirmByLink, but Options.ConfirmationLink is not set")
	}
	link, err := makeLink(ctx, Pending{
		Tool: c.tool.Name, Caller: c.request.Caller, Arguments: c.args.appendJSON(nil, appendArgument),
		ID: rand.Text(), Expires: time.Now().Add(linkLifetime),
	})
	if err != nil {
		return "", c.storeFailed(err)
	}
	return link, nil
}

// confirmBox is the one field of the dialog.
func confirmBox(l Language) []Field {
	return []Field{{
		Name: "confirm", Title: l.Pick("Go ahead", "この内容で進める"),
		Type: Boolean, Optional: true, defaultValue: new(packed("true")),
	}}
}

// agreement reads the person's answer to the dialog.
func (c *call) agreement() (agreed, answered bool) {
	raw, ok := c.input.Answers[confirmationKey]
	if !ok {
		return false, false
	}
	answer := parseFormAnswer(raw)
	var d decoder
	box := d.arguments(new(reader), confirmBox(English), answer.Content)
	return answer.Action == "accept" && box.Bool("confirm"), true
}

func (c *call) notify(notice confirmationNotice) error {
	c.outcome = notice.Status
	return c.result.set(&notice)
}
