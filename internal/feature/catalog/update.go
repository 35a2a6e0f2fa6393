package catalog

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

const (
	// firstSettleTime stands in for settleTime when there is nothing to serve meanwhile.
	firstSettleTime = 100 * time.Millisecond
	// retryTime is how long inputs that could not be reached are left alone.
	retryTime = 5 * time.Second
	// remindTime is how often the owner hears of a table that stays held back.
	remindTime = 24 * time.Hour
)

// takeIn waits for the files to settle and for other processes, and then makes
// the outcome of the newest inputs live. Only c.update runs it.
func (c *Catalog) takeIn(ctx context.Context) {
	defer c.lock()()
	for again := true; again; {
		again = c.takeInOnce(ctx)
	}
}

// takeInOnce reports whether it gave a table up for a later one.
func (c *Catalog) takeInOnce(ctx context.Context) (abandoned bool) {
	s, in := c.catchUp(ctx)
	if c.covers(s, in) {
		return false
	}
	quiet := settleTime
	if s.index == nil {
		quiet = firstSettleTime
	}
	settled := watch.Settled(ctx, quiet, c.savedFiles()...)
	young := c.age() < settleTime // a further write may not move a coarse file time
	in = c.look(ctx)

	reading, stop := whileNotHalved(ctx, c.Source().File)
	next := c.outcomeOf(reading, s, &in)
	if abandoned := stop(); abandoned {
		return true
	}
	next.Stamp, next.Tag, next.Upload = in.stamp, in.source.tag, in.upload.tag
	if settled.Changed() {
		next.Stamp, next.Inputs = "", ""
	} else if young {
		next.Stamp = ""
	}
	next.FetchFailure = ""
	if in.source.failure != nil {
		next.FetchFailure = c.config.At(c.Source().Key).Wrap(in.source.failure).Error()
	}
	c.tellOwner(ctx, s, next)
	c.share(ctx, next, in)
	c.save(&next.record)
	c.announce(c.live.Swap(next), next)
	return false
}

// outcomeOf returns a new snapshot: of the inputs if they are good, and else of
// the last good table, with the reason.
func (c *Catalog) outcomeOf(ctx context.Context, s *snapshot, in *inputs) *snapshot {
	next := *s
	err, retryAt := in.missing, time.Time{}
	if err == nil {
		next.Inputs, err = c.identify(ctx, in)
		retryAt = time.Now().Add(retryTime)
	}
	isFinal := s.RetryAt.IsZero() || s.Failed && !hasCome(s.RetryAt)
	mayBeAccepted := s.Held && s.Upload != in.upload.tag
	_, goodTime := c.lastGood(s)
	lacksCopy := s.Problem == "" && goodTime.IsZero() // to compare the next change with
	isKnown := next.Inputs == s.Inputs && isFinal && !mayBeAccepted && !lacksCopy
	switch {
	case err != nil:
		next.Inputs, next.refusal = "", refusal{Problem: err.Error(), RetryAt: retryAt}
		c.fallBack(ctx, &next, *in)
	case !isKnown:
		c.read(ctx, &next, *in)
	}
	if next.Problem == "" {
		next.Name, next.Time, next.Uploaded = in.table.name, in.table.time, in.uploaded
	}
	return &next
}

// read has a worker index the newest table.
func (c *Catalog) read(ctx context.Context, next *snapshot, in inputs) {
	j, err := c.newJob(ctx, next, in)
	if err != nil {
		next.refusal = refusal{Problem: c.config.Wrap(err).Error(), RetryAt: time.Now().Add(retryTime)}
		return
	}
	out := c.runIndexing(ctx, j)
	next.refusal = out.Refusal
	c.serve(next, out, in.table.name)
	if out.Built.Key != "" && next.Problem != "" {
		next.Name, next.Time = cmp.Or(next.Name, in.table.name), j.GoodTime
	}
	if next.Failed {
		c.fallBack(ctx, next, in)
	}
}

// fallBack indexes the last good table if nothing is being served, as after an
// upgrade or a change of the config.
func (c *Catalog) fallBack(ctx context.Context, next *snapshot, in inputs) {
	if next.index != nil {
		return
	}
	j, err := c.newJob(ctx, next, in)
	if err != nil || j.GoodTime.IsZero() {
		return
	}
	j.Name = cmp.Or(j.Name, c.config.Key)
	j.Table, j.Time, j.Good, j.Suspicion = j.Good, j.GoodTime, blob{}, trusted
	if out := c.runIndexing(ctx, j); out.Built.Key != "" {
		c.serve(next, out, j.Name)
		next.Name, next.Time = j.Name, j.GoodTime
	}
}

func (c *Catalog) newJob(ctx context.Context, s *snapshot, in inputs) (j job, err error) {
	j = job{
		Name: in.table.name, Table: in.table.content, Time: in.table.time, Aliases: in.aliases,
		Serving: s.built, Prefix: c.cacheFile(""), GoodPath: c.sourceFile(goodSuffix), ForOwner: c.options.ForOwner,
	}
	j.Good, j.GoodTime = c.lastGood(s)
	switch {
	case in.uploaded:
	case !c.Source().Remote():
		j.Suspicion = maybeHalfSaved
	case c.Source().Web:
		j.Suspicion = maybeMistaken
		if in.upload.tag != "" && !in.upload.time.Before(j.GoodTime) { // the owner or another replica has accepted a later one
			j.Good, j.GoodTime = blob{}, in.upload.time
			j.Good.Data, err = c.options.Overlay.read(ctx, in.upload)
		}
	}
	return j, err
}

func (c *Catalog) lastGood(s *snapshot) (blob, time.Time) {
	if s.good != nil {
		return blob{Data: s.good}, cmp.Or(s.Time, time.Now())
	}
	path := c.sourceFile(goodSuffix)
	info, err := os.Stat(path)
	if err != nil {
		return blob{}, time.Time{}
	}
	if s.Time.After(info.ModTime()) { // a later fetch gave the same
		return blob{Path: path}, s.Time
	}
	return blob{Path: path}, info.ModTime()
}

// serve puts the index that a worker made, if it made one, into next.
func (c *Catalog) serve(next *snapshot, out outcome, name string) {
	key := out.Built.Key
	if key == "" {
		return
	}
	index, err := next.index, error(nil)
	switch {
	case index != nil && key == next.Key:
	case out.Index != nil:
		index, err = search.OpenBytes(out.Index, []byte(key))
	default:
		index, err = search.OpenFile(c.cacheFile(indexSuffix(key)), []byte(key))
	}
	if err != nil {
		next.refusal = c.explainFailure(err)
		return
	}
	next.built, next.index, next.good = out.Built, index, out.Good
	if out.Indexed {
		c.options.Logger.Info("read the table", "catalog", c.config.Key, "from", name, "rows", next.summary().Rows, "items", index.Len())
		if !c.options.Resident { // once for a table, and not for each command or CGI request
			c.logNotes(next)
		}
	}
}

// tellOwner says that a table is held back: once, and again each day.
func (c *Catalog) tellOwner(ctx context.Context, before, next *snapshot) {
	switch {
	case !next.Held:
		next.TellAt = time.Time{}
	case !before.Held && c.Source().Remote():
		next.TellAt = time.Now()
	case !before.Held: // an upload that has only paused needs no mail
		next.TellAt = time.Now().Add(stallTime)
	}
	if c.options.OnHeld == nil || !hasCome(next.TellAt) {
		return
	}
	next.TellAt = time.Now().Add(remindTime)
	if err := c.options.OnHeld(ctx, next.Problem); err != nil {
		c.options.Logger.Warn("the owner cannot be told of a table that is held back", "catalog", c.config.Key, "error", err)
		next.TellAt = time.Now().Add(time.Minute)
	}
}

// share gives other replicas a fetched table that proved good. One that starts
// later then has something to compare with, or to serve while the source is down.
func (c *Catalog) share(ctx context.Context, next *snapshot, in inputs) {
	if c.options.Share == nil || next.Problem != "" || next.Shared == next.Key {
		return
	}
	if !in.uploaded {
		good, _ := c.lastGood(next)
		packed, err := good.pack()
		if err == nil {
			err = c.options.Share(ctx, packed, in.table.time)
		}
		if err != nil { // it is tried again after the next fetch
			c.options.Logger.Warn("the table cannot be kept in the store", "catalog", c.config.Key, "error", bilingual.Of(err).EN)
			return
		}
	}
	next.Shared = next.Key
}

// announce tells the log and the callers what has changed.
func (c *Catalog) announce(before, after *snapshot) {
	if after.index == nil {
		return
	}
	if problem := after.problem(); problem != "" && problem != before.problem() {
		c.options.Logger.Warn("the newest table is not used; still serving the last good one", "catalog", c.config.Key, "error", problem)
	}
	if after.Key == before.Key {
		return
	}
	if c.options.Resident {
		c.logNotes(after)
	}
	if before.index != nil && c.options.OnChange != nil {
		c.options.OnChange()
	}
}

func (c *Catalog) logNotes(s *snapshot) {
	for _, note := range s.summary().Notes {
		c.options.Logger.Warn(note, "catalog", c.config.Key)
	}
}
