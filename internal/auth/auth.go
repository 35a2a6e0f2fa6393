// Package auth turns a bearer token into a caller: an API key from the config or
// the store, or an OAuth access token, from this server or from an outside issuer.
//
// A JWT is verified with the keys that its issuer publishes, which are kept in a
// file so that CGI processes share them. Any other token is sent to the issuer.
// Good tokens are remembered briefly, and wrong ones are counted by their source.
// What a caller may then do is for madoguchi.Listing.Allows to say.
package auth

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	maxTokenLength = 16 << 10
	maxRemembered  = 10_000
)

// Gate checks tokens for one reading of the config.
type Gate struct {
	cfg        *config.Config
	store      *store.Store
	configured map[string]*config.APIKey // by hash
	issuers    []*issuer
	now        func() time.Time

	hasShortKey    bool
	keyGuesses     failureLimit
	introspections failureLimit

	mu         sync.RWMutex
	remembered map[string]pass // by hash, and for a short key by source too
	// refused is kept apart, so that a flood of bad tokens drives out no good one.
	refused map[string]verdict
}

// A pass is a caller whose token need not be checked again for a while.
type pass struct {
	caller madoguchi.Caller
	until  time.Time
}

// New returns a gate that has read and fetched nothing yet.
func New(cfg *config.Config, st *store.Store) *Gate {
	g := &Gate{cfg: cfg, store: st, configured: map[string]*config.APIKey{}, now: time.Now, remembered: map[string]pass{}, refused: map[string]verdict{}}
	g.keyGuesses = newFailureLimit(st, "guess:", madoguchi.Rate{Calls: maxGuesses, Per: time.Hour}, 1)
	g.introspections = newFailureLimit(st, "introspect:", madoguchi.Rate{Calls: maxUnknownTokens, Per: time.Minute}, maxIntrospections)
	for i := range cfg.Auth.Keys {
		if key := &cfg.Auth.Keys[i]; key.Secret != "" {
			g.configured[account.Digest(key.Secret)] = key
			g.hasShortKey = g.hasShortKey || len(key.Secret) < ShortKey
		}
	}
	for i := range cfg.Auth.Issuers {
		g.issuers = append(g.issuers, newIssuer(cfg, &cfg.Auth.Issuers[i]))
	}
	return g
}

// Authenticate returns the caller that a token proves. Its error is a
// [madoguchi.Error]: Unauthenticated, RateLimited after too many guesses, or
// Unavailable if the token could not be checked.
func (g *Gate) Authenticate(ctx context.Context, token string) (madoguchi.Caller, error) {
	now, digest := g.now(), account.Digest(token)
	check, memo := g.check, digest
	if g.hasShortKey && len(token) < ShortKey {
		check, memo = g.checkGuess, digest+sourceOf(ctx).name
	}
	g.mu.RLock()
	p := g.remembered[memo]
	g.mu.RUnlock()
	if now.Before(p.until) {
		return p.caller, nil
	}
	p, err := check(ctx, token, digest, now)
	if err != nil {
		return madoguchi.Caller{}, g.refusal(err)
	}
	p.caller.Scopes = g.cfg.Auth.WithImplied(p.caller.Scopes)
	g.mu.Lock()
	defer g.mu.Unlock()
	remember(g.remembered, memo, p)
	return p.caller, nil
}

func remember[T any](memory map[string]T, key string, value T) {
	if len(memory) >= maxRemembered {
		clear(memory)
	}
	memory[key] = value
}

func (g *Gate) check(ctx context.Context, token, digest string, now time.Time) (pass, error) {
	switch key := g.configured[digest]; {
	case key != nil:
		return pass{keyHolder(key.Name, store.Grants{Scopes: key.Scopes, Claims: key.Claims}), now.Add(time.Hour)}, nil
	case IsKey(token):
		return g.checkStoredKey(ctx, digest, now)
	case account.IsToken(token): // never to be shown to an outside issuer
		return g.checkStaffToken(ctx, token, now)
	case len(g.issuers) == 0 || token == "" || len(token) > maxTokenLength:
		return pass{}, errUnknownKey
	case strings.Count(token, ".") == 2 && !g.issuers[0].onlyIntrospects(ctx, now):
		return g.checkJWT(ctx, token, now)
	case g.issuers[0].ClientID == "":
		return pass{}, errors.New("the token is neither an API key nor a JWT; an issuer's opaque tokens need client_id and client_secret")
	}
	return g.checkOpaque(ctx, token, digest, now)
}

var errUnknownKey = errors.New("no such API key")

// unchecked is a failure that says nothing about the token.
type unchecked struct{ error }

func (g *Gate) refusal(cause error) *madoguchi.Error {
	language := g.cfg.Language
	if guesses, ok := errors.AsType[tooManyGuesses](cause); ok {
		refusal := language.Errorf(madoguchi.RateLimited,
			"Too many wrong keys or tokens came from this address. Try again later.",
			"このアドレスから誤ったAPIキーやトークンが何度も送られました。しばらくしてからお試しください。").Because(cause)
		refusal.RetryAfter = guesses.wait
		return refusal
	}
	if _, ok := errors.AsType[unchecked](cause); ok {
		return language.Errorf(madoguchi.Unavailable,
			"The credentials cannot be checked just now. Try again later.",
			"現在、認証情報を確認できません。しばらくしてからお試しください。").Because(cause)
	}
	return language.Errorf(madoguchi.Unauthenticated,
		"The bearer token is not valid. Sign in again, or check the API key.",
		"Bearerトークンが無効です。サインインし直すか、APIキーを確かめてください。").Because(cause)
}
