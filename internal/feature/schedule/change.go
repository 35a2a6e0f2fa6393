package schedule

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// maxVersions bounds how often a customer moves a booking, since each move sends notices.
const maxVersions = 12

// Deadline returns the instant from which only the owner can move or cancel a booking.
func (set *Set) Deadline(b *Booking) booking.Minutes {
	if s := set.Of(b); s != nil {
		return b.Start - s.entry.Deadline.Count()
	}
	return b.Start
}

// CheckOpen returns the refusal for a customer who may no longer change a booking.
func (set *Set) CheckOpen(b *Booking) error {
	switch {
	case b.State == Cancelled:
		return set.Explain(form.ErrCancelled)
	case b.State == NoShow, set.now() >= set.Deadline(b):
		return set.lang.Errorf(madoguchi.Conflict,
			"It is too late to move or cancel this booking here, so it stays as it is. Please contact the shop directly.",
			"変更とキャンセルの受付期限を過ぎているため、ご予約はそのままです。お店に直接ご連絡ください。")
	}
	return nil
}

// Explain words an error of this package, or of the store, for whoever caused it.
func (set *Set) Explain(err error) error {
	_, worded := errors.AsType[*madoguchi.Error](err)
	switch {
	case err == nil, worded:
		return err
	case errors.Is(err, form.ErrCancelled):
		return set.lang.Errorf(madoguchi.Conflict, "This has been cancelled already.", "すでにキャンセルされています。")
	case errors.Is(err, errChanged):
		return set.lang.Errorf(madoguchi.Conflict, "The booking has changed meanwhile, so nothing was done. Please look at it again.",
			"予約の内容がほかで変更されたため、何も行っていません。もう一度ご確認ください。")
	}
	return set.lang.Errorf(madoguchi.Unavailable,
		"The server cannot do this just now. Please try again later, or contact the shop directly.",
		"現在サーバーで処理できません。しばらくしてからお試しいただくか、お店に直接ご連絡ください。").Because(err)
}

// A Move takes a booking to another time. It keeps its length and its party.
type Move struct {
	schedule *Schedule
	booking  Booking // as it was read
	start    booking.Minutes
	wish     booking.Wish
	busy     busyTimes
	followed []form.Answer // those that change with the day, such as the total
}

// wish keeps the staff whom the customer chose, and else prefers the same person.
func (b *Booking) wish() booking.Wish {
	return booking.Wish{Length: b.End - b.Start, Party: b.Party, Staff: b.askedFor, Prefer: b.Staff}
}

// movable returns the schedule of a booking that its customer may move, and its busy times.
func (set *Set) movable(ctx context.Context, b *Booking) (*Schedule, busyTimes, error) {
	if err := set.CheckOpen(b); err != nil {
		return nil, busyTimes{}, err
	}
	s := set.Of(b)
	if s == nil || b.version >= maxVersions {
		return nil, busyTimes{}, set.lang.Errorf(madoguchi.Conflict,
			"This booking cannot be moved here any more. Please contact the shop directly.", "このご予約は、こちらでは変更できません。お店に直接ご連絡ください。")
	}
	if err := s.guard.Check(ctx); err != nil {
		return nil, busyTimes{}, err
	}
	busy, err := s.fetchBusy(ctx)
	return s, busy, err
}

// TimesToMove lists where a customer could move a booking, which is not in its own way.
func (set *Set) TimesToMove(ctx context.Context, b *Booking, first date.Date) (Times, error) {
	s, busy, err := set.movable(ctx, b)
	if err != nil {
		return Times{}, err
	}
	return s.exactView(busy, b.ID).list(ctx, b.wish(), first, daysInWeek)
}

// PlanMove checks a customer's move, and writes nothing. staff may be empty.
func (set *Set) PlanMove(ctx context.Context, b *Booking, start booking.Minutes, staff string) (*Move, error) {
	s, busy, err := set.movable(ctx, b)
	if err != nil {
		return nil, err
	}
	m := &Move{schedule: s, booking: *b, start: start, wish: b.wish(), busy: busy}
	if names := s.entry.StaffNames(); staff != "" && names != nil {
		if !slices.Contains(names, staff) {
			return nil, set.lang.Errorf(madoguchi.Invalid, "staff must be one of: %s.", "staff は次のどれかを指定してください: %s", strings.Join(names, ", "))
		}
		m.wish.Staff = staff
	}
	if start == b.Start && (m.wish.Staff == "" || m.wish.Staff == b.Staff) {
		return nil, set.lang.Errorf(madoguchi.Invalid, "The booking is at that time already.", "ご予約はすでにその日時です。")
	}
	if _, err := s.exactView(busy, b.ID).place(ctx, m.wish, start, "start"); err != nil {
		return nil, err
	}
	request, err := set.forms.Request(ctx, b.ID)
	if err != nil {
		return nil, err
	}
	m.followed, err = set.forms.Edit(request, func(a *form.Answer) {
		if isSlot(*a) {
			a.Value = start.String()
		}
	})
	return m, err
}

// Describe says what a move does, for its preview.
func (m *Move) Describe() string {
	s := m.schedule
	text := s.lang.Sprintf("From: %s\nTo: %s", "変更前: %s\n変更後: %s", m.booking.When(), spanText(m.start, m.start+m.wish.Length))
	if m.wish.Staff != "" {
		text += "\n" + s.staffLabel() + ": " + m.wish.Staff
	}
	if followed := ShopsWords(m.followed); len(followed) > 0 {
		text += "\n" + strings.TrimSpace(form.Describe(followed))
	}
	if s.entry.Approve {
		text += "\n" + s.lang.Pick("The new time is confirmed only once the shop approves it.", "変更後の日時は、お店の承認後に確定します。")
	}
	return text
}

// Do makes the move, all or nothing, so one that fails keeps the old time.
func (m *Move) Do(ctx context.Context, by store.Actor) (*Booking, error) {
	s, moved := m.schedule, m.booking
	if moved.State == NoShow { // they are expected again
		moved.State = Booked
	}
	return &moved, s.store.Transact(ctx, func(ctx context.Context) error {
		if err := s.forms.LockFor(ctx, moved.ID); err != nil {
			return err
		}
		if err := s.take(ctx, &moved, m.wish, m.start, m.busy, "start"); err != nil {
			return err
		}
		request, err := s.amend(ctx, by, "move", &moved)
		if err != nil {
			return err
		}
		if err := s.forms.Moved(ctx, request, m.booking.Start.String(), moved.End.Time()); err != nil {
			return err
		}
		return s.queueMail(ctx, &moved, request.Answers, movedMail)
	})
}

// amend brings the answers of a booking's request in line with it.
func (set *Set) amend(ctx context.Context, by store.Actor, action string, b *Booking) (form.Request, error) {
	return set.forms.Amend(ctx, by, action, b.ID, func(a *form.Answer) {
		switch {
		case isSlot(*a):
			a.Value = b.Start.String()
		case a.Name == config.StaffField && b.Staff != "":
			a.Value = b.Staff
		case a.Derived && strings.HasSuffix(a.Name, spanAnswer):
			a.Value = b.When().In(set.lang)
		case a.Derived && strings.HasSuffix(a.Name, stateAnswer):
			a.Value = b.State.Name().In(set.lang)
		}
	})
}

// Cancel cancels a request and its booking, unless that has changed since it was read.
func (set *Set) Cancel(ctx context.Context, by store.Actor, b *Booking) error {
	cancel := func(ctx context.Context, cancelled *Booking) error {
		request, err := set.forms.Request(ctx, b.ID)
		if err != nil {
			return err
		}
		if err := set.forms.Cancel(ctx, by, request); err != nil {
			return err
		}
		return set.queueMail(ctx, cancelled, request.Answers, "")
	}
	return set.store.Transact(ctx, func(ctx context.Context) error {
		if err := set.forms.LockFor(ctx, b.ID); err != nil {
			return err
		}
		return set.setState(ctx, b, Cancelled, cancel)
	})
}

// setState stores a booking's next state, and runs then in the same transaction.
func (set *Set) setState(ctx context.Context, b *Booking, state State, then func(context.Context, *Booking) error) error {
	if b.State == Cancelled {
		return form.ErrCancelled
	}
	next := *b
	next.State = state
	return set.store.Transact(ctx, func(ctx context.Context) error {
		if err := lock(ctx, set.store, b.Schedule); err != nil {
			return err
		}
		if err := save(ctx, set.store, &next); err != nil {
			return err
		}
		return then(ctx, &next)
	})
}

// mark approves a booking, or says whether its customer came.
func (set *Set) mark(ctx context.Context, by store.Actor, b *Booking, state State) error {
	return set.setState(ctx, b, state, func(ctx context.Context, marked *Booking) error {
		request, err := set.amend(ctx, by, "booking "+string(state), marked)
		if approved := b.State == Pending && state == Booked; !approved || err != nil {
			return err
		}
		return set.queueMail(ctx, marked, request.Answers, "")
	})
}

// block keeps time free, of one member of staff or of all. Bookings in it stay.
func (s *Schedule) block(ctx context.Context, by store.Actor, span booking.Interval, staff string) error {
	b := &Booking{ID: "B-" + rand.Text()[:12], Schedule: s.entry.Key, Start: span.From, End: span.To, freeAt: span.To, Staff: staff}
	return s.setState(ctx, b, blocked, func(ctx context.Context, _ *Booking) error { return s.store.Audit(ctx, by, "block time", "") })
}

func (set *Set) unblock(ctx context.Context, by store.Actor, b *Booking) error {
	return set.setState(ctx, b, Cancelled, func(ctx context.Context, _ *Booking) error {
		return set.store.Audit(ctx, by, "unblock time", "")
	})
}

// expiryJob cancels a booking that has not been approved in time.
const expiryJob = "booking_expiry"

func (s *Schedule) expiryOf(b *Booking) time.Time {
	if limit := b.changed.Add(s.entry.ApproveWithin.Duration()); limit.Before(b.Start.Time()) {
		return limit
	}
	return b.Start.Time()
}

func (s *Schedule) queueExpiry(ctx context.Context, b *Booking) error {
	if b.State != Pending {
		return nil
	}
	return s.store.Enqueue(ctx, store.Job{Kind: expiryJob, Ref: b.ID, At: s.expiryOf(b), MaxAttempts: 25})
}

func (set *Set) expire(ctx context.Context, job store.Job) error {
	b, err := set.Booking(ctx, job.Ref)
	if b == nil || b.State != Pending || set.Of(b) == nil {
		return err
	}
	if wait := set.Of(b).expiryOf(b).Sub(set.store.Now()); wait > 0 { // it has been moved since
		return store.RetryIn(wait)
	}
	return set.Cancel(ctx, store.Actor{Name: "madoguchi", Via: "expiry"}, b)
}
