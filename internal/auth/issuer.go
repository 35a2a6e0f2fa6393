package auth

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

const (
	// An issuer's keys are fetched again after keysFresh. If that fails they serve
	// until keysUsable, with another try every refreshPause.
	keysFresh    = 5 * time.Minute
	keysUsable   = 24 * time.Hour
	refreshPause = time.Minute
	// Anybody can send a token that names an unknown key, so fetches are limited.
	fetchBurst  = 4
	fetchWindow = 15 * time.Second

	fetchTimeout = 5 * time.Second
)

type issuer struct {
	*config.OIDCIssuer
	audience []string
	cfg      *config.Config

	fetching sync.Mutex
	known    atomic.Pointer[published]
}

// published is what an issuer said of itself. It is kept in a file as well, since
// each CGI request is a new process.
type published struct {
	Keys          []jose.JSONWebKey `json:"keys"`
	Introspection string            `json:"introspection_endpoint"`
	Fetched       time.Time         `json:"fetched"`
	Tries         []time.Time       `json:"tries"` // the latest, newest first
	Failure       string            `json:"failure"`
}

func newIssuer(cfg *config.Config, entry *config.OIDCIssuer) *issuer {
	i := &issuer{OIDCIssuer: entry, audience: entry.Audience, cfg: cfg}
	if len(i.audience) == 0 {
		i.audience = []string{cfg.URL + EndpointPath, cfg.URL + SignInPath}
	}
	i.known.Store(new(published))
	return i
}

func (i *issuer) verify(ctx context.Context, signed *jose.JSONWebSignature, now time.Time) error {
	id := signed.Signatures[0].Header.KeyID
	var good bool
	_, err := i.lookUp(ctx, now, func(p *published) bool {
		named := func(key jose.JSONWebKey) bool { return key.KeyID == id }
		good = slices.ContainsFunc(p.Keys, func(key jose.JSONWebKey) bool {
			if id != "" && !named(key) {
				return false
			}
			_, err := signed.Verify(key)
			return err == nil
		})
		return good || id != "" && slices.ContainsFunc(p.Keys, named)
	})
	if err == nil && !good {
		return errors.New("the token's signature is not the issuer's")
	}
	return err
}

// lookUp returns what the issuer publishes. It fetches that if it is old or not
// enough, which is how a new signing key is learnt. enough has seen what it returns.
func (i *issuer) lookUp(ctx context.Context, now time.Time, enough func(*published) bool) (*published, error) {
	p := i.known.Load()
	if p.youngerThan(keysUsable, now) && enough(p) {
		if p.youngerThan(keysFresh, now) || !i.fetching.TryLock() {
			return p, nil
		}
	} else {
		i.fetching.Lock()
	}
	defer i.fetching.Unlock()

	p = i.load()
	serves := p.youngerThan(keysUsable, now) && enough(p)
	if serves && (p.youngerThan(keysFresh, now) || p.tried(1, refreshPause, now)) {
		return p, nil
	}
	if !p.tried(fetchBurst, fetchWindow, now) {
		p = i.refresh(ctx, *p, now)
		serves = p.youngerThan(keysUsable, now) && enough(p)
	}
	if !serves && (p.Failure != "" || !p.youngerThan(keysUsable, now)) {
		return nil, unchecked{fmt.Errorf("the keys of %s cannot be fetched: %s", i.URL, p.Failure)}
	}
	return p, nil
}

func (p *published) youngerThan(age time.Duration, now time.Time) bool {
	return now.Sub(p.Fetched).Abs() < age
}

// tried reports whether there were n fetches lately.
func (p *published) tried(n int, within time.Duration, now time.Time) bool {
	return len(p.Tries) >= n && now.Sub(p.Tries[n-1]).Abs() < within
}

func (i *issuer) refresh(ctx context.Context, p published, now time.Time) *published {
	p.Tries = append([]time.Time{now}, p.Tries[:min(len(p.Tries), fetchBurst-1)]...)
	i.save(p) // so that other processes do not all try as well
	// Others wait for this fetch, so its caller's leaving does not end it.
	if fetched, err := fetch(context.WithoutCancel(ctx), i.OIDCIssuer); err != nil {
		p.Failure = err.Error()
	} else {
		fetched.Fetched, fetched.Tries = now, p.Tries
		p = fetched
	}
	i.save(p)
	return &p
}

const issuersFolder = "issuers"

func (i *issuer) file() string {
	return filepath.Join(string(i.cfg.State), issuersFolder, account.Digest(i.URL)+".json")
}

// load returns the newer of what this process and the file know.
func (i *issuer) load() *published {
	p, saved := i.known.Load(), new(published)
	if text, err := os.ReadFile(i.file()); err == nil && json.Unmarshal(text, saved) == nil && len(saved.Tries) > 0 &&
		(len(p.Tries) == 0 || saved.Tries[0].After(p.Tries[0]) || saved.Fetched.After(p.Fetched)) {
		i.known.Store(saved)
	}
	return i.known.Load()
}

// save writes the file if it can. Without it, keys are only fetched more often.
func (i *issuer) save(p published) {
	i.known.Store(&p)
	if _, err := i.cfg.MakeStateDir(issuersFolder); err != nil {
		return
	}
	if text, err := json.Marshal(&p); err == nil {
		_ = atomicfile.Write(i.file(), text)
	}
}
