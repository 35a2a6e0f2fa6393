package schedule

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/icalendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
)

// Anybody can give any address, so a customer's mail holds only the shop's own
// words: see [ShopsWords]. The limits on bookings and on moves bound their number.
//
// A notice's Data is the version of the booking that it is about, and then perhaps
// movedMail. One that a later version has overtaken is dropped, since that has its own.
const (
	mailNotice     = "booking mail"
	reminderNotice = "booking reminder"
	movedMail      = "moved"
	// minReminderWait keeps a reminder from following right after the confirmation.
	minReminderWait = time.Hour
)

// mailRef differs from the receipt, whose notices are those to the owner.
func mailRef(receipt string) string { return "booking " + receipt }

func addressOf(answers []form.Answer) string {
	if i := slices.IndexFunc(answers, func(a form.Answer) bool { return a.Type == "email" }); i >= 0 {
		return answers[i].Value
	}
	return ""
}

// ShopsWords returns the answers that were chosen from what the shop offers, or
// that the server worked out. No customer has typed any of their text.
func ShopsWords(answers []form.Answer) []form.Answer {
	return slices.DeleteFunc(slices.Clone(answers), func(a form.Answer) bool {
		chosen := slices.Contains([]string{"item", field.Items, "choice"}, a.Type) || a.Name == config.PartyField && a.Type == "integer"
		return a.Personal || !chosen && !a.Derived || a.Derived && strings.HasSuffix(a.Name, spanAnswer)
	})
}

// queueMail tells the customer how a booking stands, and replaces its reminder.
func (set *Set) queueMail(ctx context.Context, b *Booking, answers []form.Answer, event string) error {
	if addressOf(answers) == "" {
		return nil
	}
	notice := outbox.Notice{
		ID: fmt.Sprintf("%s-mail%d", b.ID, b.version), Kind: mailNotice, Ref: mailRef(b.ID),
		Data: strconv.Itoa(b.version) + " " + event, To: outbox.Customer,
	}
	if err := set.site.Outbox.Queue(ctx, notice); err != nil {
		return err
	}
	if err := outbox.Withdraw(ctx, set.store, reminderNotice, notice.Ref); err != nil {
		return err
	}
	s := set.Of(b)
	if s == nil || s.entry.Remind == 0 || b.State != Booked {
		return nil
	}
	notice.ID, notice.Kind, notice.At = notice.ID+"-reminder", reminderNotice, b.Start.Time().Add(-s.entry.Remind.Duration())
	if notice.At.Sub(set.store.Now()) < minReminderWait {
		return nil
	}
	return set.site.Outbox.Queue(ctx, notice)
}

func (set *Set) composeMail(ctx context.Context, n outbox.Notice, _ func(notify.Message) bool) (*outbox.Composed, error) {
	b, err := set.Booking(ctx, strings.TrimPrefix(n.Ref, mailRef("")))
	version, event, _ := strings.Cut(n.Data, " ")
	if b == nil || version != strconv.Itoa(b.version) || b.State != Cancelled && set.now() >= b.Start {
		return nil, err
	}
	request, err := set.forms.Request(ctx, b.ID)
	if err != nil || addressOf(request.Answers) == "" {
		return nil, err
	}
	subject := b.State.Name().In(set.lang)
	switch {
	case n.Kind == reminderNotice:
		subject = set.lang.Pick("Reminder", "ご予約のお知らせ")
	case event == movedMail:
		subject = set.lang.Pick("Moved", "ご予約の変更")
	}
	m := notify.Message{Type: "booking." + string(b.State), Subject: set.site.Outbox.Subject(subject + " " + b.When().In(set.lang))}
	if m.Text, err = set.mailText(ctx, b, request); err != nil {
		return nil, err
	}
	file, err := set.attachment(ctx, b, request)
	m.Attachments = []notify.Attachment{file}
	return &outbox.Composed{Message: m, MailTo: addressOf(request.Answers)}, err
}

func (set *Set) mailText(ctx context.Context, b *Booking, request form.Request) (string, error) {
	cfg := set.site.Config
	paragraphs := []string{
		b.News().In(set.lang),
		set.lang.Sprintf("Receipt: %s\n%s", "受付番号: %s\n%s", b.ID, strings.TrimSpace(form.Describe(ShopsWords(request.Answers)))),
	}
	if entry := cfg.Forms.Get(request.Form); entry != nil && entry.HasSelfService() && set.CheckOpen(b) == nil {
		way, err := set.wayBack(ctx, request)
		if err != nil {
			return "", err
		}
		paragraphs = append(paragraphs, set.lang.Sprintf("Until %s, you can move or cancel it with this. Keep it to yourself.\n%s",
			"%s まで、こちらで変更やキャンセルができます。ほかの方には知らせないでください。\n%s", set.Deadline(b), way))
	}
	signature := []string{cmp.Or(cfg.Title, cfg.Name)}
	if shop := cfg.Shop; shop != nil {
		signature = slices.DeleteFunc(append(signature, shop.Address, shop.Phone, shop.Email), func(line string) bool { return line == "" })
	}
	paragraphs = append(paragraphs,
		set.lang.Pick("If you did not book this, please ignore this mail.", "お心当たりのない場合は、このメールを破棄してください。"),
		strings.Join(signature, "\n"))
	return strings.Join(paragraphs, "\n\n") + "\n", nil
}

// wayBack returns the link to a request's page, or without one, its key.
func (set *Set) wayBack(ctx context.Context, request form.Request) (string, error) {
	if link, err := set.forms.Link(ctx, request.Form, request.Receipt); link != "" && set.site.Config.URL != "" || err != nil {
		return link, err
	}
	key, err := set.forms.RequestKey(ctx, request.Receipt)
	return "request_key: " + key, err
}

// attachment holds no secret, since calendars are often shared.
func (set *Set) attachment(ctx context.Context, b *Booking, request form.Request) (notify.Attachment, error) {
	suffix, err := set.uidSuffix(ctx)
	if err != nil {
		return notify.Attachment{}, err
	}
	event := b.event(suffix, request)
	event.Summary = cmp.Or(set.site.Config.Title, set.site.Config.Name)
	if shop := set.site.Config.Shop; shop != nil {
		event.Location = shop.Address
	}
	var file bytes.Buffer
	err = icalendar.Write(&file, "", []icalendar.Event{event})
	return notify.Attachment{Name: "booking.ics", MediaType: icalendar.MediaType, Content: file.Bytes()}, err
}
