package auth

import (
	"context"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// ShortKey is the length below which a key in the config might be guessed.
const ShortKey = 16

const (
	maxGuesses        = 100 // wrong short tokens from one source in an hour
	maxUnknownTokens  = 30  // that one source may have the issuer asked about in a minute, in vain
	maxIntrospections = 8   // of new tokens at once
	countTimeout      = 2 * time.Second
)

// A source is where tokens come from.
type source struct {
	name  string
	crowd int
}

type sourceKey struct{}

// WithSource says whose guesses a token counts among, such as an address's.
// crowd is how many callers that stands for, as a hosted assistant's range does.
func WithSource(ctx context.Context, name string, crowd int) context.Context {
	return context.WithValue(ctx, sourceKey{}, source{name, crowd})
}

func sourceOf(ctx context.Context) source {
	from, _ := ctx.Value(sourceKey{}).(source)
	return from
}

// CountsGuesses reports whether Authenticate needs [WithSource].
func (g *Gate) CountsGuesses() bool {
	return g.hasShortKey || len(g.issuers) > 0 && g.issuers[0].ClientID != ""
}

// A failureLimit is how many tokens of one source may fail a check, in all processes.
type failureLimit struct {
	store   *store.Store
	counter string
	rate    madoguchi.Rate
	// turns keeps tokens that are sent together from all being checked before one is counted.
	turns chan struct{}
}

func newFailureLimit(st *store.Store, counter string, rate madoguchi.Rate, atOnce int) failureLimit {
	return failureLimit{st, counter, rate, make(chan struct{}, atOnce)}
}

// spend checks a token, unless its source has used up this many times the limit. A store
// that is down must not lock everybody out, so its failures are passed over.
func (r *failureLimit) spend(ctx context.Context, multiple int, check func() (pass, error)) (pass, error) {
	select {
	case r.turns <- struct{}{}:
		defer func() { <-r.turns }()
	case <-ctx.Done():
		return pass{}, unchecked{ctx.Err()}
	}
	ask := func(count func(context.Context, string, madoguchi.Rate) (time.Duration, error)) time.Duration {
		counting, cancel := context.WithTimeout(context.WithoutCancel(ctx), countTimeout)
		defer cancel()
		wait, _ := count(counting, r.counter+sourceOf(ctx).name, madoguchi.Rate{Calls: multiple * r.rate.Calls, Per: r.rate.Per})
		return wait
	}
	if wait := ask(r.store.Wait); wait > 0 {
		return pass{}, tooManyGuesses{errors.New("too many wrong keys or tokens"), wait}
	}
	p, err := check()
	if err != nil {
		ask(r.store.Allow)
	}
	return p, err
}

type tooManyGuesses struct {
	error
	wait time.Duration
}

// checkGuess does not look at a token whose source has used up its guesses, or
// the right one would stand out among the refusals.
func (g *Gate) checkGuess(ctx context.Context, token, digest string, now time.Time) (pass, error) {
	return g.keyGuesses.spend(ctx, 1, func() (pass, error) { return g.check(ctx, token, digest, now) })
}

// A verdict is the issuer's refusal of a token, which stands for a while.
type verdict struct {
	err   error
	until time.Time
}

// checkOpaque limits requests to the issuer, which anybody can cause. A token
// that was good before is exempt, so that a neighbour's flood does not end it.
func (g *Gate) checkOpaque(ctx context.Context, token, digest string, now time.Time) (pass, error) {
	g.mu.RLock()
	_, wasGood := g.remembered[digest]
	last := g.refused[digest]
	g.mu.RUnlock()
	if now.Before(last.until) {
		return pass{}, last.err
	}
	introspect := func() (pass, error) {
		p, err := g.issuers[0].introspect(ctx, token, now)
		if _, unanswered := errors.AsType[unchecked](err); err != nil && !unanswered {
			g.mu.Lock()
			defer g.mu.Unlock()
			delete(g.remembered, digest)
			remember(g.refused, digest, verdict{err, now.Add(tokenMemory)})
		}
		return p, err
	}
	if wasGood {
		return introspect()
	}
	return g.introspections.spend(ctx, max(1, sourceOf(ctx).crowd), introspect)
}
