// Package selfservice lets a customer see, cancel or move what they have sent.
//
// Three tools take a receipt and its request key (tools.go). The page behind a
// receipt's link calls those same tools (page.go), so limits, access and the audit
// log hold for it too. A wrong key and a wrong receipt get the same answer.
package selfservice

import (
	"context"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/schedule"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

const (
	cancelTool = "cancel_request"
	moveTool   = "move_request"
)

type service struct {
	site      *site.Builder
	lang      madoguchi.Language
	forms     *form.Forms
	schedules *schedule.Set
}

// Setup adds the customer's tools and page, if any form has self-service.
func Setup(b *site.Builder, forms *form.Forms, schedules *schedule.Set) error {
	served := slices.DeleteFunc(slices.Clone(b.Config.Forms), func(f config.Form) bool { return f.Off() || !f.HasSelfService() })
	if len(served) == 0 {
		return nil
	}
	s := &service{b, b.Config.Language, forms, schedules}
	b.MakesLinks()
	b.Routes(s.mountPage)
	b.Pages(func(views pages.Views) {
		views.Categories[category] = pages.View{Icon: "calendar", ForAssistants: true, Unlisted: true}
	})
	return s.addTools(served)
}

// A record is a request with its booking, which is nil if it has none.
type record struct {
	form.Request
	booking *schedule.Booking
}

// open returns the request that a call names, if its key is right and the caller
// may use its form.
func (s *service) open(ctx context.Context, args madoguchi.Args) (r record, err error) {
	notFound := s.lang.Errorf(madoguchi.NotFound,
		"No request has that receipt and request_key. Check both, or contact the shop directly.",
		"その受付番号と request_key の依頼は見つかりません。両方を確認するか、お店に直接ご連絡ください。")
	if !s.site.Store.Exists() {
		return r, notFound
	}
	receipt := spelled(args.String("receipt"))
	key, err := s.forms.RequestKey(ctx, receipt)
	if err != nil {
		return r, err
	}
	if !equal(key, spelled(args.String("request_key"))) {
		return r, notFound
	}
	r.Request, err = s.forms.Request(ctx, receipt)
	entry := s.site.Config.Forms.Get(r.Form)
	switch {
	case err != nil && !errors.Is(err, form.ErrNoRequest):
		return r, err
	case entry == nil, entry.Off(), !entry.HasSelfService():
		return r, notFound
	}
	guard := madoguchi.Guard{Tools: []string{r.Form}, Access: madoguchi.Access{Private: true}}
	if err := guard.Check(ctx); err != nil {
		return r, err
	}
	r.booking, err = s.schedules.Booking(ctx, receipt)
	return r, err
}

func spelled(text string) string { return strings.ToUpper(fold.Plain(text)) }

func equal(secret, given string) bool {
	return subtle.ConstantTimeCompare([]byte(secret), []byte(given)) == 1
}

// status keeps the owner's own marks, such as spam, from the customer.
func (r record) status() string {
	switch {
	case r.booking != nil:
		return string(r.booking.State)
	case r.Status == form.StatusCancelled, r.Status == form.StatusDone:
		return string(r.Status)
	}
	return "submitted"
}

// checkOpen returns the refusal for a request that its customer can no longer change.
func (s *service) checkOpen(r record) error {
	switch {
	case r.booking != nil:
		return s.schedules.CheckOpen(r.booking)
	case r.Status == form.StatusCancelled:
		return form.ErrCancelled
	case r.Status == form.StatusDone:
		return s.lang.Errorf(madoguchi.Conflict, "The shop has finished this request. Please contact it directly.",
			"この依頼は対応が完了しています。お店に直接ご連絡ください。")
	}
	return nil
}
