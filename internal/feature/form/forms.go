// Package form turns a config's forms into tools that take a customer's request,
// keeps the requests, and tells the owner of each.
//
// A tool's preview settles a [Submission] (tool.go). Confirming stores it, with
// its audit record and its notice, in the transaction that uses up the token
// (submit.go). What its source has sent that day decides whether it is notified
// singly or in a digest (sources.go, digest.go). The owner works through requests
// in the console (inbox.go) or with commands, until their personal answers are
// erased by hand or by age (erase.go). Other features take part in a form through
// a [Step]. A request can be cancelled or moved (change.go), also by the customer
// who holds its key (keys.go).
package form

import (
	"context"
	"os"
	"path/filepath"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Forms is one config's forms, with all stored requests.
type Forms struct {
	cfg    *config.Config
	lang   madoguchi.Language
	store  *store.Store
	outbox *outbox.Outbox

	// These are filled in during the features' setup.
	sources     Sources
	catalogs    *catalog.Set
	steps       map[string][]Step // by form
	releases    []Release
	pageAddress func(ctx context.Context, form string) string
}

// New adds the forms' targets and notices to an outbox. It opens and sends nothing.
// The store must have [Part] among its parts.
func New(cfg *config.Config, st *store.Store, out *outbox.Outbox) (*Forms, error) {
	f := &Forms{cfg: cfg, lang: cfg.Language, store: st, outbox: out, steps: map[string][]Step{}}
	out.Handle(requestNotice, f.composeRequest)
	out.Handle(changeNotice, f.composeChange)
	out.Handle(digestNotice, f.composeDigest)
	for _, entry := range cfg.Forms {
		if err := out.AddList(entry.Key, entry.Notify); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *Forms) notifies(form string) bool { return len(f.outbox.Targets(form)) > 0 }

// PauseFile pauses every form while a file of this name is beside the config.
const PauseFile = "pause.txt"

// PausedByFile reports whether PauseFile is in place.
func (f *Forms) PausedByFile() bool {
	_, err := os.Stat(filepath.Join(f.cfg.Dir, PauseFile))
	return err == nil
}

// SetPaused stops every form from taking requests, or lets them again.
func (f *Forms) SetPaused(ctx context.Context, by store.Actor, paused bool) error {
	action, value := "resume", ""
	if paused {
		action, value = "pause", "yes"
	}
	return f.store.Transact(ctx, func(ctx context.Context) error {
		if err := f.store.SetSetting(ctx, "paused", value); err != nil {
			return err
		}
		return f.store.Audit(ctx, by, action, "")
	})
}

// CheckPause returns the refusal for a customer while a form is paused.
func (f *Forms) CheckPause(ctx context.Context, form *config.Form) error {
	paused, err := f.pausedByOwner(ctx)
	if paused || form.Paused || f.PausedByFile() {
		return f.lang.Errorf(madoguchi.Unavailable,
			"Sorry, we are not taking requests just now, so nothing was sent. Please try another day, or contact the shop directly.",
			"申し訳ありませんが、現在は受付を停止しているため、送信していません。日を改めるか、お店に直接ご連絡ください。")
	}
	return err
}

// pausedByOwner reports what SetPaused last set.
func (f *Forms) pausedByOwner(ctx context.Context) (bool, error) {
	if !f.store.Exists() {
		return false, nil
	}
	value, err := f.store.Setting(ctx, "paused")
	return value != "", err
}
