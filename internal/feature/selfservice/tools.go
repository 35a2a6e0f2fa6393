package selfservice

import (
	"context"
	"errors"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/schedule"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const category = "request"

// An outcome holds nothing personal: it is kept with its token, past any erasure.
type outcome struct {
	Status  string `json:"status" jsonschema:"booked, pending (the shop has yet to approve), no_show or cancelled. Without a booking: submitted, done or cancelled."`
	Receipt string `json:"receipt"`
	Start   string `json:"start,omitzero" jsonschema:"In Japan time."`
	End     string `json:"end,omitzero"`
	Staff   string `json:"staff,omitzero"`
	Message string `json:"message"`
}

type details struct {
	outcome
	Answers     []answer        `json:"answers"`
	CanChange   bool            `json:"can_change"`
	ChangeUntil string          `json:"change_until,omitzero"`
	FreeTimes   *schedule.Times `json:"free_times,omitzero" jsonschema:"Where it could be moved."`
}

type answer struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

func (s *service) addTools(served []config.Form) error {
	var books, hasStaff bool
	for _, entry := range served {
		if slot := entry.Slot(); slot != nil {
			books, hasStaff = true, hasStaff || s.site.Config.Schedules.Get(slot.Schedule).Staff != nil
		}
	}
	get := s.declare(form.GetTool, s.lang.Pick("See a request", "依頼の確認"), "Shows a customer's own request or booking.")
	if books {
		get.Fields = append(get.Fields, schedule.DateArgument(s.lang, "Also list the times it can move to, for a week from this day."))
	}
	cancel := s.declare(cancelTool, s.lang.Pick("Cancel a request", "依頼のキャンセル"), "Cancels a customer's own request or booking.")
	cancel.Risk, cancel.Preview = madoguchi.Confirm, s.previewCancel
	move := s.declare(moveTool, s.lang.Pick("Move a booking", "予約の変更"), "Moves a customer's own booking. If that fails, it keeps its time.")
	move.Risk, move.Preview = madoguchi.Confirm, s.previewMove
	move.Fields = append(move.Fields, madoguchi.Field{
		Name: "start", Title: s.lang.Pick("New time", "変更後の日時"), Description: "As YYYY-MM-DD HH:MM.", MaxLength: 60,
	})
	if hasStaff { // no Enum: this tool is public, and a schedule may not be
		move.Fields = append(move.Fields, madoguchi.Field{
			Name: config.StaffField, Title: s.lang.Pick("With", "担当"), Description: "Only to change it.", MaxLength: 100, Optional: true,
		})
	}
	for _, tool := range []*madoguchi.Tool{&cancel, &move} {
		tool.Transactional, tool.Destructive, tool.OpenWorld = true, true, true
	}
	server := s.site.Server
	err := errors.Join(madoguchi.AddDynamicTool(server, get, s.get), madoguchi.AddDynamicTool(server, cancel, s.cancel))
	if books {
		err = errors.Join(err, madoguchi.AddDynamicTool(server, move, s.move))
	}
	return err
}

func (s *service) declare(name, title, description string) madoguchi.Tool {
	return madoguchi.Tool{
		Name: name, Title: title, Description: description, Category: category,
		Log: madoguchi.LogNames, Access: madoguchi.Access{OwnRecords: true},
		Fields: []madoguchi.Field{
			{Name: "receipt", Title: s.lang.Pick("Receipt number", "受付番号"), MaxLength: 60},
			{Name: "request_key", Description: "It came with the receipt.", MaxLength: 60, Personal: true},
		},
	}
}

func (s *service) outcomeOf(r record) outcome {
	o := outcome{Status: r.status(), Receipt: r.Receipt}
	switch b := r.booking; {
	case b != nil:
		o.Start, o.End, o.Staff, o.Message = b.Start.String(), b.End.String(), b.Staff, b.News().In(s.lang)
	case r.Status == form.StatusCancelled:
		o.Message = s.lang.Pick("The request is cancelled.", "ご依頼はキャンセルされました。")
	case r.Status == form.StatusDone:
		o.Message = s.lang.Pick("The shop has finished this request.", "ご依頼への対応は完了しています。")
	default:
		o.Message = s.lang.Pick("The shop has received this request.", "ご依頼を受け付けています。")
	}
	return o
}

func (s *service) get(ctx context.Context, args madoguchi.Args) (details, error) {
	r, err := s.open(ctx, args)
	if err != nil {
		return details{}, s.schedules.Explain(err)
	}
	d := details{outcome: s.outcomeOf(r), CanChange: s.checkOpen(r) == nil}
	for _, a := range r.Answers {
		d.Answers = append(d.Answers, answer{a.Label, a.Text()})
	}
	if r.booking == nil || !d.CanChange {
		return d, nil
	}
	d.ChangeUntil = s.schedules.Deadline(r.booking).String()
	if args.String("date") == "" {
		return d, nil
	}
	first, err := s.schedules.DateOf(args.String("date"))
	if err != nil {
		return d, err
	}
	times, err := s.schedules.TimesToMove(ctx, r.booking, first)
	d.FreeTimes = &times
	return d, s.schedules.Explain(err)
}

func (s *service) previewCancel(ctx context.Context, args madoguchi.Args) (madoguchi.Preview, error) {
	r, err := s.open(ctx, args)
	if err == nil {
		err = s.checkOpen(r)
	}
	if err != nil {
		return madoguchi.Preview{}, s.schedules.Explain(err)
	}
	text := s.lang.Sprintf("%s will be cancelled. This cannot be undone.\n", "受付番号 %s をキャンセルします。元には戻せません。\n", r.Receipt)
	if r.booking != nil {
		text += r.booking.When().In(s.lang) + "\n"
	}
	text = strings.TrimSpace(text + form.Describe(schedule.ShopsWords(r.Answers)))
	return madoguchi.Preview{Text: text, Basis: text, Data: r}, nil
}

func (s *service) cancel(ctx context.Context, _ madoguchi.Args) (o outcome, err error) {
	r := madoguchi.PreviewOf(ctx).Data.(record)
	if r.booking != nil {
		err = s.schedules.Cancel(ctx, store.ActorOf(ctx), r.booking)
		r.booking.State = schedule.Cancelled
	} else {
		err = s.forms.Cancel(ctx, store.ActorOf(ctx), r.Request)
	}
	r.Status = form.StatusCancelled
	return s.outcomeOf(r), s.schedules.Explain(err)
}

func (s *service) previewMove(ctx context.Context, args madoguchi.Args) (madoguchi.Preview, error) {
	move, err := s.planMove(ctx, args)
	if err != nil {
		return madoguchi.Preview{}, s.schedules.Explain(err)
	}
	text := s.lang.Pick("The booking will be moved.\n", "ご予約を変更します。\n") + move.Describe()
	return madoguchi.Preview{Text: text, Basis: text, Data: move}, nil
}

func (s *service) planMove(ctx context.Context, args madoguchi.Args) (*schedule.Move, error) {
	r, err := s.open(ctx, args)
	if err != nil {
		return nil, err
	}
	if r.booking == nil {
		return nil, s.lang.Errorf(madoguchi.Invalid, "This request has no booked time to move.", "この依頼には、変更できる予約日時がありません。")
	}
	if err := s.forms.CheckPause(ctx, s.site.Config.Forms.Get(r.Form)); err != nil {
		return nil, err
	}
	start, err := booking.ParseStart(args.String("start"), date.Today(s.site.Store.Now()))
	if err != nil {
		return nil, madoguchi.Errorf(madoguchi.Invalid, "%s", bilingual.Of(err).In(s.lang))
	}
	return s.schedules.PlanMove(ctx, r.booking, start, args.String(config.StaffField))
}

func (s *service) move(ctx context.Context, _ madoguchi.Args) (outcome, error) {
	moved, err := madoguchi.PreviewOf(ctx).Data.(*schedule.Move).Do(ctx, store.ActorOf(ctx))
	if err != nil {
		return outcome{}, s.schedules.Explain(err)
	}
	return s.outcomeOf(record{form.Request{Receipt: moved.ID}, moved}), nil
}
