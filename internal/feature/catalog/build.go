package catalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// This file runs in the worker, and so do review.go, hold.go and all that reads a table.

// A reading is a table that has been turned into items.
type reading struct {
	search.Source
	summary Summary
	filter  *rowFilter
}

// parse leaves out the rows that left marks, besides those outside `where`.
func (c *Catalog) parse(name string, data []byte, left []rowKey) (reading, error) {
	r := reading{filter: newRowFilter(left)}
	content, err := decodeContent(data)
	if err == nil && endsInZeros(content.File, c.config.Encoding) {
		err = errEndsInZeros(name)
	}
	if err != nil {
		return r, c.wrap(c.config.At(c.Source().Key), err)
	}
	r.Source, r.summary, err = c.readItems(name, content, r.filter)
	return r, err
}

// perform is the worker's whole work. progress may be nil.
func (c *Catalog) perform(ctx context.Context, j job, progress search.Progress) outcome {
	var out outcome
	good, err := j.Good.unpack()
	if err != nil { // then there is only nothing to compare with
		good = nil
	}
	var stale error
	if j.Review {
		out.Review, err = c.review(j, good)
	} else {
		b := builder{Catalog: c, job: j, good: good, out: &out, progress: progress}
		versions := watch.LastGood{Quiet: settleTime, Read: j.Table.unpack, Good: good}
		if j.Suspicion == maybeHalfSaved {
			versions.Path = j.Table.Path
		}
		stale, err = versions.Load(ctx, b.use)
	}
	if err == nil {
		err = stale
	}
	if err != nil {
		out.Refusal.Problem, out.Cause = c.config.Redact(err.Error()), withoutPlace(err)
	}
	if h, ok := errors.AsType[*hold](err); ok {
		out.Refusal.Held, out.Refusal.RetryAt = h.until.IsZero(), h.until
	}
	return out
}

// A builder indexes the newest table, or else the last good one.
type builder struct {
	*Catalog
	job      job
	good     []byte
	out      *outcome
	progress search.Progress
}

// use is given the newest table, and if it refuses that, the last good one with the reason.
func (b *builder) use(data []byte, stale error) error {
	if stale != nil {
		return b.useLastGood(stale)
	}
	newest, err := b.parse(b.job.Name, data, nil)
	if err != nil {
		return err
	}
	if b.good != nil && !bytes.Equal(data, b.good) {
		if h := b.holdBack(data, newest); h != nil {
			return h
		}
	}
	if err := b.index(newest); err != nil {
		return err
	}
	b.keep(data, b.job.Time)
	return nil
}

// keep makes a table the last good one. The file's time is that of the data.
func (b *builder) keep(data []byte, at time.Time) {
	if b.job.GoodPath == "" || atomicfile.Write(b.job.GoodPath, data) != nil {
		b.out.Good = data
		return
	}
	_ = os.Chtimes(b.job.GoodPath, at, at)
}

func (b *builder) useLastGood(stale error) error {
	h, isHeld := errors.AsType[*hold](stale)
	var last reading
	var err error
	switch {
	case isHeld && h.lastGood != nil: // rows that have left `where` go at once
		last = *h.lastGood
	case b.job.Serving.Key != "":
		return nil
	default:
		if last, err = b.parse(b.job.Name, b.good, nil); err != nil {
			return err
		}
	}
	if err = b.index(last); err == nil && b.job.Good.Path == "" { // it came from the store
		b.keep(b.good, b.job.GoodTime)
	}
	return err
}

// index adds the aliases to a reading, and makes sure that there is an index of it.
func (b *builder) index(r reading) error {
	aliasFile, err := blob{Path: string(b.config.Aliases)}.read()
	if err != nil {
		return b.fileError("aliases", string(b.config.Aliases), err)
	}
	if endsInZeros(aliasFile, "") {
		return b.wrap(b.config.At("aliases"), errEndsInZeros(string(b.config.Aliases)))
	}
	aliases, notes, err := b.readAliases(aliasFile, r.Items)
	if err != nil {
		return err
	}
	r.Aliases, r.summary.Notes = slices.Concat(aliases, b.job.Aliases), append(r.summary.Notes, notes...)
	r.summary.Digests = digestItems(r.Items, aliases)
	if r.Meta, err = json.Marshal(r.summary, json.Deterministic(true)); err != nil {
		return err
	}
	// The key is of the items and not of the bytes, so a change to a private column,
	// or a workbook that is only packed anew, needs no new index.
	key := digest([]byte(b.settings()), r.Meta, fmt.Appendf(nil, "%q", b.job.Aliases))
	if key != b.job.Serving.Key {
		if err := b.write(r.Source, key); err != nil {
			return b.wrap(b.config.Place, err)
		}
	}
	b.out.Built = built{
		Key: key, SheetNotes: firstNotes(r.summary.SheetNotes), Units: r.summary.Units, Origins: r.summary.Origins,
		Left: r.filter.dropped,
	}
	return nil
}

func (b *builder) write(src search.Source, key string) error {
	path := b.job.Prefix + indexSuffix(key)
	if _, err := search.OpenFile(path, []byte(key)); err == nil && b.job.Prefix != "" {
		return nil
	}
	data, err := search.Build(src, []byte(key), b.progress)
	if err != nil {
		return err
	}
	if b.out.Indexed = true; b.job.Prefix == "" || atomicfile.Write(path, data) != nil {
		b.out.Index = data
	}
	return nil
}
