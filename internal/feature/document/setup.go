// Package document serves `documents:`, the shop's own text, as a search tool, a
// get tool and pages.
//
// A collection's index is the content of a fetch.Copy, which gives it the lock, the
// last good version and the retries that a catalog's table has. To fetch it is to
// read the source (source.go) and have a child process index the text, if that has
// changed (worker.go). Calls are answered from the copy (current.go).
package document

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// A collection is one entry of `documents:`.
type collection struct {
	*config.Documents
	site     *site.Builder
	language madoguchi.Language
	copy     *fetch.Copy

	live      atomic.Pointer[snapshot]
	checkedAt atomic.Int64           // when a call last looked at the copy, in Unix nanoseconds
	readStamp atomic.Pointer[string] // of the files as this process last read them, until it is saved

	mu      sync.Mutex
	running chan struct{} // closed when this process's refresh ends; nil between them
}

// Set is the config's `documents:`.
type Set []*collection

// Setup adds each collection's tools and pages. It comes after the features that have private files.
func Setup(b *site.Builder) (Set, error) {
	var set Set
	var problems []error
	for i := range b.Config.Documents {
		c := newCollection(b, &b.Config.Documents[i])
		if err := c.addTools(); err != nil || c.Off() {
			problems = append(problems, err)
			continue
		}
		if b.Mode.Resident() { // elsewhere a missing file fails only its own tools
			problems = append(problems, c.checkFiles())
		}
		b.KeepFresh(site.Refresher{Name: c.Key, Due: c.due, Run: c.refresh})
		b.Health(c.examine)
		b.Pages(c.addViews)
		set = append(set, c)
	}
	return set, errors.Join(problems...)
}

func newCollection(b *site.Builder, entry *config.Documents) *collection {
	c := &collection{Documents: entry, site: b, language: b.Config.Language}
	c.copy = &fetch.Copy{Path: sync.OnceValue(c.indexPath), Every: entry.Refresh.Duration, MaxSize: maxIndexSize, Fetch: c.writeIndex}
	c.live.Store(&snapshot{})
	return c
}

// Prepare reads what a tool needs, so that a command's call does not run out of time meanwhile.
func (s Set) Prepare(ctx context.Context, tool string) {
	for _, c := range s {
		if tool == c.SearchTool() || tool == c.GetTool() {
			c.check(ctx)
		}
	}
}

// Index makes every index, for a bundle. A web site that cannot be read from here only gets a note.
func (s Set) Index(ctx context.Context) (notes []string, err error) {
	for _, c := range s {
		switch err := c.refresh(ctx, true); {
		case err == nil:
		case c.Address() == "":
			return nil, err
		default:
			notes = append(notes, c.language.Sprintf("The documents %s could not be read from here, so the host will index them on first use: %v",
				"ドキュメント %s をここからは読めなかったため、サーバーが最初の利用時に索引を作ります: %v", c.Key, err))
		}
	}
	return notes, nil
}

func (c *collection) examine(ctx context.Context, r *check.Report) {
	r.About(site.GuardOf(c.SearchTool(), c.GetTool()))
	subject := "documents " + c.Key
	if c.site.Mode == site.Command {
		_ = c.refresh(ctx, true) // the snapshot has the problem
	}
	c.check(ctx)
	const en, ja = "Fix the file or the site, or its entry in the config.", "ファイルやサイト、またはその設定を直してください。"
	s := c.live.Load()
	if s.index == nil {
		r.Fail(subject, "cannot be read", "読み込めません").Because(c.whyNothing(s)).Fix(en, ja)
		return
	}
	switch pages, passages := s.index.Size(); {
	case s.Problem.EN != "":
		r.Fail(subject, "the newest text cannot be read; the last good one is being served", "最新の内容を読み込めず、直前の内容を使っています").
			Because(c.problem(s.State)).Fix(en, ja)
	case len(s.summary().Notes) > 0:
		finding := r.Warn(subject, "%d passages in %d pages, with some pages not read", "%[2]d ページ、%[1]d 段落。読み込まなかったページがあります", passages, pages)
		for _, note := range s.summary().Notes {
			finding.With(note.In(c.language))
		}
		finding.Fix("See that each is meant to be left out.", "意図どおりか確認してください。")
	default:
		r.Pass(subject, "%d passages in %d pages", "%[2]d ページ、%[1]d 段落", passages, pages)
	}
}
