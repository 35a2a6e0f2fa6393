package form

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A receipt holds nothing personal: it is kept with its token, past any erasure.
type receipt struct {
	Status  string `json:"status" jsonschema:"submitted once the request is stored."`
	Receipt string `json:"receipt" jsonschema:"The number to give the customer."`
	Message string `json:"message"`
	billed

	Repeated   bool   `json:"repeated,omitzero" jsonschema:"The same request was stored before, so nothing new was."`
	RequestKey string `json:"request_key,omitzero" jsonschema:"The customer's secret, with which get_request shows the request."`
	Link       string `json:"link,omitzero" jsonschema:"The customer's own page, on which to see, change or cancel it."`
}

type tool struct {
	*Forms
	form      config.Form
	questions []*question
	server    *madoguchi.Server // whose limits tell sources apart
}

// AddTool adds a form's tool to a server, whose Ledger must be the forms' store.
func (f *Forms) AddTool(server *madoguchi.Server, form config.Form, sources Sources) error {
	t := &tool{Forms: f, form: form, server: server}
	var arguments []madoguchi.Field
	for _, declared := range form.Fields {
		from, help := sources, ""
		if takesUnlisted(form, declared) {
			from, help = sources.orUnlisted(f.lang), unlistedHelp
		}
		q, err := newQuestion(declared, f.lang, from)
		if err != nil {
			return err
		}
		argument := q.Argument()
		argument.Description += help
		t.questions, arguments = append(t.questions, q), append(arguments, argument)
	}
	for _, step := range f.steps[form.Key] {
		position := slices.IndexFunc(arguments, func(argument madoguchi.Field) bool { return argument.Name == step.Before })
		if position < 0 {
			position = len(arguments)
		}
		arguments = slices.Insert(arguments, position, step.Arguments...)
	}
	return form.Wrap(madoguchi.AddDynamicTool(server, madoguchi.Tool{
		Name:  form.Key,
		Title: form.Title,
		Description: cmp.Or(form.Description, "Send a request to the shop.") +
			" Takes only details that the customer gave. The request has been sent only when the result holds a receipt.",
		Category:      "form",
		Risk:          madoguchi.Confirm,
		OpenWorld:     f.notifies(form.Key),
		Destructive:   f.notifies(form.Key), // a message cannot be taken back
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
	earlier, err := t.admit(ctx, sub)
	if earlier == "" && err == nil {
		err = sub.checkClaims(ctx)
	}
	if err != nil {
		return madoguchi.Preview{}, t.refusal(err)
	}
	// The basis is what the arguments alone do not settle.
	var basis strings.Builder
	for _, a := range sub.Answers {
		if field.TypeOf(a.Type).Varies || a.Derived {
			basis.WriteString(a.Value + string(a.Quote) + "\n")
		}
	}
	return madoguchi.Preview{Text: t.previewText(sub), Basis: basis.String(), Data: sub}, nil
}

func (t *tool) submission(ctx context.Context, args madoguchi.Args) (*Submission, error) {
	from, err := t.sourceOf(ctx, &madoguchi.RequestOf(ctx).Caller, t.server.Listing().Options().Limits)
	if err != nil {
		return nil, t.refusal(err)
	}
	sub := &Submission{Form: &t.form, By: store.ActorOf(ctx), source: from}
	for _, q := range t.questions {
		value := args.Value(q.Name)
		if list, isList := value.([]any); value == nil || isList && len(list) == 0 {
			continue
		}
		a, err := q.answer(ctx, value)
		if err != nil {
			return nil, err
		}
		sub.Answers = append(sub.Answers, a)
	}
	if len(sub.Answers) == 0 {
		return nil, t.lang.Errorf(madoguchi.Invalid, "Please fill in at least one field.", "項目をひとつ以上入力してください。")
	}
	for _, step := range t.steps[t.form.Key] {
		if step.Prepare == nil {
			continue
		}
		if err := step.Prepare(ctx, sub, args); err != nil {
			return nil, t.refusal(err)
		}
	}
	return sub, nil
}

func (t *tool) previewText(sub *Submission) string {
	text := t.previewHeading() + "\n"
	if t.form.Title != "" {
		text += "\n" + t.form.Title
	}
	return strings.TrimSpace(text + "\n" + Describe(sub.Answers) + "\n" + strings.Join(t.previewNotes(sub), "\n"))
}

func (t *tool) previewHeading() string {
	shop := cmp.Or(t.cfg.Title, t.lang.Pick("the shop", "お店"))
	return t.lang.Sprintf("This request will be sent to %s.", "次の内容を%sに送信します。", shop)
}

// previewNotes are the steps' and the catalogs' notes, and what becomes of personal details.
func (t *tool) previewNotes(sub *Submission) []string {
	notes := slices.Clone(sub.Notes)
	var personal []string
	for _, a := range sub.Answers {
		var quote Quote
		if json.Unmarshal(a.Quote, &quote) == nil && quote.Note != "" && !slices.Contains(notes, quote.Note) {
			notes = append(notes, quote.Note)
		}
		if a.Personal {
			personal = append(personal, a.Label)
		}
	}
	if personal != nil && !sub.KeepUntil.IsZero() {
		notes = append(notes, t.lang.Sprintf(
			"Your personal details (%s) are erased from this server %s after the booking, once the shop has been notified of it. "+
				"The shop keeps its own copy of a notification.",
			"個人情報（%s）は、お店に通知が届いていれば、ご予約の %s後にこのサーバーから消去されます。お店に届いた通知は、お店が管理します。",
			strings.Join(personal, t.lang.Pick(", ", "、")), period(t.cfg.Retention), store.BackupDays))
	} else if personal != nil {
		notes = append(notes, t.lang.Sprintf(
			"Your personal details (%s) are erased from this server %s after the shop is first notified of the request or marks it, "+
				"and kept until then. Backups keep them for up to %d days longer. The shop keeps its own copy of a notification.",
			"個人情報（%s）は、お店に通知が届くか、お店が対応状況を記録してから %s後に、このサーバーから消去されます（それまでは保管されます）。"+
				"バックアップには、その後も最長 %d 日間残ります。お店に届いた通知は、お店が管理します。",
			strings.Join(personal, t.lang.Pick(", ", "、")), period(t.cfg.Retention), store.BackupDays))
	}
	return notes
}

func period(d config.Duration) bilingual.Text {
	const day = 24 * time.Hour
	switch {
	case d.Duration == day:
		return bilingual.Text{EN: "1 day", JA: "1 日"}
	case d.Duration%day == 0:
		return bilingual.Sprintf("%d days", "%d 日", int(d.Duration/day))
	default:
		return bilingual.Text{EN: d.String(), JA: d.String()}
	}
}

func (t *tool) submit(ctx context.Context, _ madoguchi.Args) (receipt, error) {
	sub := madoguchi.PreviewOf(ctx).Data.(*Submission)
	number, err := t.Submit(ctx, sub)
	if err != nil {
		return receipt{}, t.refusal(err)
	}
	bill, err := t.billOf(ctx, sub, number)
	if err != nil {
		return receipt{}, t.refusal(err)
	}
	message := t.lang.Sprintf("Your request has been received. Its receipt number is %s.", "ご依頼を受け付けました。受付番号は %s です。", number)
	message = strings.TrimSpace(message + " " + sub.Reply)
	if sub.repeated {
		message = t.lang.Sprintf("The same request was received before, so nothing new was stored. Its receipt number is %s.",
			"同じ内容のご依頼をすでに受け付けているため、新しい依頼は登録していません。受付番号は %s です。", number)
	}
	result := receipt{Status: "submitted", Receipt: number, Message: strings.TrimSpace(message + " " + t.form.Reply), Repeated: sub.repeated}
	result.billed = bill
	if err := t.addKey(ctx, &result); err != nil {
		return receipt{}, t.refusal(err)
	}
	return result, nil
}

// refusal words an error of admit or Submit for the customer.
func (t *tool) refusal(err error) error {
	if _, worded := errors.AsType[*madoguchi.Error](err); worded {
		return err
	}
	if tooFast, ok := errors.AsType[tooFastError](err); ok {
		minutes := int(tooFast.wait/time.Minute) + 1
		refusal := t.lang.Errorf(madoguchi.RateLimited,
			"Too many requests have come from this network address, so nothing was sent. Please try again in %d minutes, or contact the shop directly.",
			"この接続元からのご依頼が多すぎるため、送信していません。%d 分後にもう一度お試しいただくか、お店に直接ご連絡ください。", minutes)
		refusal.RetryAfter = time.Duration(minutes) * time.Minute
		return refusal
	}
	if errors.Is(err, errContactLimit) {
		return t.lang.Errorf(madoguchi.RateLimited,
			"This phone number or mail address has reached its limit of requests for 24 hours, so nothing was sent. Please wait for the shop's reply, or contact it directly.",
			"この電話番号またはメールアドレスからのご依頼が 24 時間の上限に達したため、送信していません。お店からの連絡をお待ちいただくか、直接ご連絡ください。")
	}
	return t.lang.Errorf(madoguchi.Unavailable,
		"The server cannot save requests just now, so there is no receipt. Please try again later, or contact the shop directly.",
		"現在サーバーに保存できないため、受付は完了していません。しばらくしてからお試しいただくか、お店に直接ご連絡ください。").Because(err)
}
