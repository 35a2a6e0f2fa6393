package schedule

import (
	"context"
	"slices"
	"strconv"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// The answers that are worked out for a booking are named after its slot, with these endings.
const (
	spanAnswer  = "_span"
	stateAnswer = "_state"
)

const itemsArgument = "items"

// itemsField returns a field that takes whatever the schedule's forms take from
// catalogs with minutes, or nil if there is no such thing.
func (s *Schedule) itemsField() (*field.Field, error) {
	var catalogs []string
	for _, taker := range s.takers {
		for _, declared := range taker.Fields {
			catalogs = append(catalogs, s.timedCatalogs(declared)...)
		}
	}
	if catalogs == nil {
		return nil, nil
	}
	slices.Sort(catalogs)
	var declared config.FormField
	declared.Key = itemsArgument
	declared.Spec = field.Spec{Type: field.Items, Optional: true, Catalogs: slices.Compact(catalogs)}
	return s.forms.Field(declared)
}

// timedCatalogs returns a field's catalogs, if any of them has minutes.
func (s *Schedule) timedCatalogs(declared config.FormField) []string {
	hasMinutes := func(name string) bool { return s.site.Config.Catalogs.Get(name).Minutes != "" }
	if slices.ContainsFunc(declared.Catalogs, hasMinutes) {
		return declared.Catalogs
	}
	return nil
}

func (s *Schedule) step(entry *config.Form) form.Step {
	slot := entry.Slot()
	declaredByForm := func(argument madoguchi.Field) bool { return entry.Fields.Get(argument.Name) != nil }
	return form.Step{
		Arguments: slices.DeleteFunc(s.wishArguments(), declaredByForm),
		Before:    slot.Key,
		Prepare:   s.prepare,
		View: func(view *pages.View) {
			view.Icon = "calendar"
			view.Boxes[slot.Key] = func(v *pages.Visit, box *pages.Control) { s.showPicker(v, box, entry) }
		},
	}
}

func (s *Schedule) prepare(ctx context.Context, sub *form.Submission, args madoguchi.Args) error {
	slot := slices.IndexFunc(sub.Answers, isSlot)
	if slot < 0 { // it is optional
		return nil
	}
	if err := s.guard.Check(ctx); err != nil {
		return err
	}
	start, err := booking.ParseStart(sub.Answers[slot].Value, s.now().Date())
	if err != nil {
		return err
	}
	busy, err := s.fetchBusy(ctx)
	if err != nil {
		return err
	}
	var minutes int
	for _, a := range sub.Answers {
		minutes += a.Minutes
	}
	s.addClaim(sub, s.wishOf(args, minutes), start, busy)
	return nil
}

func isSlot(a form.Answer) bool { return a.Type == "slot" }

// A claim is the time that a submission asks for.
type claim struct {
	*Schedule
	sub   *form.Submission
	slot  form.Answer
	wish  booking.Wish
	start booking.Minutes
	busy  busyTimes
}

// addClaim has a submission, which holds a slot's answer, take that time.
func (s *Schedule) addClaim(sub *form.Submission, wish booking.Wish, start booking.Minutes, busy busyTimes) {
	c := &claim{s, sub, sub.Answers[slices.IndexFunc(sub.Answers, isSlot)], wish, start, busy}
	if s.entry.Approve && !wish.ByOwner {
		c.add(form.Answer{Name: c.slot.Name + stateAnswer, Label: s.lang.Pick("Booking", "予約の状態"), Value: Pending.Name().In(s.lang), Derived: true})
		sub.Notes = append(sub.Notes, s.lang.Pick("The booking is confirmed only once the shop approves it.", "ご予約は、お店の承認後に確定します。"))
	}
	if s.entry.Seats > 0 {
		c.add(form.Answer{Name: config.PartyField, Label: s.partyLabel(), Type: "integer", Value: strconv.Itoa(wish.Party)})
	}
	if wish.Staff != "" {
		c.add(form.Answer{Name: config.StaffField, Label: s.staffLabel(), Value: wish.Staff})
	}
	c.add(form.Answer{
		Name: c.slot.Name + spanAnswer, Label: s.lang.Pick("From start to end", "予約時間"),
		Value: spanText(start, start+wish.Length).In(s.lang), Derived: true, Personal: c.slot.Personal,
	})
	if s.entry.Deadline > 0 && sub.Form.HasSelfService() {
		sub.Notes = append(sub.Notes, s.lang.Sprintf("You can move or cancel it until %s before its start.",
			"変更とキャンセルは、開始の %s前までできます。", lengthText(s.entry.Deadline.Count())))
	}
	sub.Claims, sub.KeepUntil = append(sub.Claims, c), (start + wish.Length).Time()
}

// add puts an answer right after the slot's, unless the form has a field of that name.
func (c *claim) add(a form.Answer) {
	if a.Type == "" {
		a.Type = "choice" // it is the shop's own text, which erasing leaves
	}
	if answers := c.sub.Answers; !slices.ContainsFunc(answers, func(given form.Answer) bool { return given.Name == a.Name }) {
		c.sub.Answers = slices.Insert(answers, slices.IndexFunc(answers, isSlot)+1, a)
	}
}

// Check implements form.Claim.
func (c *claim) Check(ctx context.Context) error {
	if err := c.checkCustomer(ctx, c.sub.Contacts()); err != nil {
		return err
	}
	v, err := c.quickView(ctx, c.busy)
	if err == nil {
		_, err = v.place(ctx, c.wish, c.start, c.slot.Name)
	}
	return err
}

// Take implements form.Claim.
func (c *claim) Take(ctx context.Context, receipt string) error {
	if err := lock(ctx, c.store, c.entry.Key); err != nil {
		return err
	}
	if !c.wish.ByOwner {
		if err := c.checkCustomer(ctx, c.sub.Contacts()); err != nil {
			return err
		}
	}
	b := &Booking{ID: receipt, Schedule: c.entry.Key, State: Booked}
	if err := c.take(ctx, b, c.wish, c.start, c.busy, c.slot.Name); err != nil {
		return err
	}
	if b.Staff != "" {
		c.add(form.Answer{Name: config.StaffField, Label: c.staffLabel(), Value: b.Staff, Derived: true})
	}
	c.sub.Reply = b.News().In(c.lang)
	return c.queueMail(ctx, b, c.sub.Answers, "")
}
