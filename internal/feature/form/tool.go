package form

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A receipt holds nothing personal: it is kept with its token, past any erasure.
type receipt struct {
	Status  string `json:"status" jsonschema:"submitted once the request is stored."`
	Receipt string `json:"receipt" jsonschema:"The number to give the customer."`
	Message string `json:"message"`
}

type tool struct {
	*Desk
	form   config.Form
	fields []*question
}

// AddTool adds a form's tool to a server, whose Ledger must be the desk's store.
func (d *Desk) AddTool(server *madoguchi.Server, form config.Form, sources Sources) error {
	t := &tool{Desk: d, form: form}
	var arguments []madoguchi.Field
	for _, declared := range form.Fields {
		f, err := newField(declared, d.lang, sources)
		if err != nil {
			return err
		}
		t.fields, arguments = append(t.fields, f), append(arguments, f.Argument())
	}
	return form.Wrap(madoguchi.AddDynamicTool(server, madoguchi.Tool{
		Name:  form.Key,
		Title: form.Title,
		Description: cmp.Or(form.Description, "Send a request to the shop.") +
			" Takes only details that the customer gave. The request has been sent only when the result holds a receipt.",
		Category:      "form",
		Risk:          madoguchi.Confirm,
		OpenWorld:     len(form.Notify) > 0,
		Log:           madoguchi.LogNames,
		Fields:        arguments,
		Preview:       t.preview,
		Transactional: true,
	}, t.submit))
}

// preview settles exactly what submit will store.
func (t *tool) preview(ctx context.Context, args madoguchi.Args) (madoguchi.Preview, error) {
	sub, err := t.submission(ctx, args)
	if err != nil {
		return madoguchi.Preview{}, err
	}
	if err := t.store.Admit(ctx, sub); err != nil {
		return madoguchi.Preview{}, t.refusal(err)
	}
	// The basis is what the arguments alone do not settle.
	var basis strings.Builder
	for _, a := range sub.Answers {
		if field.TypeOf(a.Type).Varies {
			basis.WriteString(a.Value + string(a.Quote) + "\n")
		}
	}
	return madoguchi.Preview{Text: t.previewText(sub.Answers), Basis: basis.String(), Data: sub}, nil
}

func (t *tool) submission(ctx context.Context, args madoguchi.Args) (*store.Submission, error) {
	sub := &store.Submission{
		Form: t.form.Key, By: store.ActorOf(ctx), Zone: date.Zone(),
		Paused: t.form.Paused || t.PausedByFile(), ContactLimit: t.form.PerCustomer, DailyCap: t.form.DailyCap,
	}
	for _, target := range t.targets[t.form.Key] {
		sub.Targets = append(sub.Targets, target.Name())
	}
	for _, f := range t.fields {
		value := args.Value(f.Name)
		if value == nil {
			continue
		}
		a, err := f.answer(ctx, value)
		if err != nil {
			return nil, err
		}
		sub.Answers = append(sub.Answers, a)
		if f.Kind.Contact {
			contact, _ := field.ContactKey(a.Value)
			sub.Contacts = append(sub.Contacts, contact)
		}
	}
	if len(sub.Answers) == 0 {
		return nil, t.lang.Errorf(madoguchi.Invalid, "Please fill in at least one field.", "項目をひとつ以上入力してください。")
	}
	return sub, nil
}

func (t *tool) previewText(answers []store.Answer) string {
	text := t.previewHeading() + "\n"
	if t.form.Title != "" {
		text += "\n" + t.form.Title
	}
	return strings.TrimSpace(text + "\n" + Describe(answers) + "\n" + strings.Join(t.previewNotes(answers), "\n"))
}

func (t *tool) previewHeading() string {
	shop := cmp.Or(t.cfg.Title, t.lang.Pick("the shop", "お店"))
	return t.lang.Sprintf("This request will be sent to %s.", "次の内容を%sに送信します。", shop)
}

// previewNotes are the catalogs' notes, and what becomes of personal details.
func (t *tool) previewNotes(answers []store.Answer) []string {
	var notes, personal []string
	for _, a := range answers {
		var quote Quote
		if json.Unmarshal(a.Quote, &quote) == nil && quote.Note != "" && !slices.Contains(notes, quote.Note) {
			notes = append(notes, quote.Note)
		}
		if a.Personal {
			personal = append(personal, a.Label)
		}
	}
	if personal != nil {
		notes = append(notes, fmt.Sprintf(t.lang.Pick("Your personal details (%s) are %s", "個人情報（%s）は、%s"),
			strings.Join(personal, t.lang.Pick(", ", "、")), t.retentionRule()))
	}
	return notes
}

func (t *tool) submit(ctx context.Context, _ madoguchi.Args) (receipt, error) {
	number, err := t.store.Submit(ctx, madoguchi.PreviewOf(ctx).Data.(*store.Submission))
	if err != nil {
		return receipt{}, t.refusal(err)
	}
	message := fmt.Sprintf(t.lang.Pick("Your request has been received. Its receipt number is %s.", "ご依頼を受け付けました。受付番号は %s です。"), number)
	return receipt{Status: "submitted", Receipt: number, Message: strings.TrimSpace(message + " " + t.form.Reply)}, nil
}

// refusal words the store's error for the customer.
func (t *tool) refusal(err error) error {
	switch {
	case errors.Is(err, store.ErrPaused):
		return t.lang.Errorf(madoguchi.Unavailable,
			"Sorry, we are not taking requests just now, so nothing was sent. Please try another day, or contact the shop directly.",
			"申し訳ありませんが、現在は受付を停止しているため、送信していません。日を改めるか、お店に直接ご連絡ください。")
	case errors.Is(err, store.ErrContactLimit):
		return t.lang.Errorf(madoguchi.RateLimited,
			"This phone number or mail address has reached its limit of requests for 24 hours, so nothing was sent. Please wait for the shop's reply, or contact it directly.",
			"この電話番号またはメールアドレスからのご依頼が 24 時間の上限に達したため、送信していません。お店からの連絡をお待ちいただくか、直接ご連絡ください。")
	}
	return t.lang.Errorf(madoguchi.Unavailable,
		"The server cannot save requests just now, so there is no receipt. Please try again later, or contact the shop directly.",
		"現在サーバーに保存できないため、受付は完了していません。しばらくしてからお試しいただくか、お店に直接ご連絡ください。").Because(err)
}
