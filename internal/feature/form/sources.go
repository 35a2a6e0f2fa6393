package form

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"net/netip"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A source is where requests come from, as rate limits count it: an identity, an
// address, or a range that many people share. The zero source is this machine.
type source struct {
	tag     string // a keyed hash that changes daily, so that no address is stored
	perHour int    // how many requests a form takes from it; zero for any number
}

// An address may send minPerHour requests an hour, which goes with the default
// rate, and more in proportion if the config allows more calls.
const (
	minPerHour      = 20
	callsPerRequest = 90
)

// sourceOf limits only a single address. A range holds real customers beside
// any flood, and an identity is one that the owner has let in.
func (f *Forms) sourceOf(ctx context.Context, caller *madoguchi.Caller, limits madoguchi.Limits) (source, error) {
	if caller.Local {
		return source{}, nil
	}
	key, err := f.store.Key(ctx, "sources")
	if err != nil {
		return source{}, err
	}
	name, rate := limits.Allowance(caller)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(today(f.store) + name))
	from := source{tag: hex.EncodeToString(mac.Sum(nil)[:8])}
	if _, err := netip.ParseAddr(name); err == nil && !limits.Off {
		from.perHour = max(minPerHour, int(float64(rate.Calls)/rate.Per.Hours())/callsPerRequest)
	}
	return from, nil
}

// SourceTag names the caller's source for today, without giving away its address.
func (f *Forms) SourceTag(ctx context.Context, caller *madoguchi.Caller, limits madoguchi.Limits) (string, error) {
	from, err := f.sourceOf(ctx, caller, limits)
	return from.tag, err
}

func today(s *store.Store) string { return date.Today(s.Now()).String() }

// usage is what one source has sent to one form today.
type usage struct {
	notified int // singly
	hourEnds time.Time
	inHour   int
}

func (f *Forms) usageOf(ctx context.Context, sub *Submission) (u usage, err error) {
	err = f.store.Scan(ctx, `SELECT notified, hour_ends, in_hour FROM form_sources WHERE form = $1 AND day = $2 AND source = $3`,
		store.Args{sub.Form.Key, today(f.store), sub.source.tag}, &u.notified, store.Micros(&u.hourEnds), &u.inHour)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	now := f.store.Now()
	if left := u.hourEnds.Sub(now); left <= 0 || left > time.Hour+time.Minute { // the clock may have gone back
		u.hourEnds, u.inHour = now.Add(time.Hour), 0
	}
	return u, err
}

// tooFastError refuses an address that has sent too many requests within the hour.
type tooFastError struct{ wait time.Duration }

func (tooFastError) Error() string { return "too many requests from one address" }

func (f *Forms) checkPace(ctx context.Context, sub *Submission) error {
	if sub.source.perHour == 0 {
		return nil
	}
	u, err := f.usageOf(ctx, sub)
	if err == nil && u.inHour >= sub.source.perHour {
		f.hintAtSharedAddress(ctx, sub.Form.Key)
		return tooFastError{u.hourEnds.Sub(f.store.Now())}
	}
	return err
}

// hintAtSharedAddress tells the owner, once an hour, that a refused address may
// stand for many customers.
func (f *Forms) hintAtSharedAddress(ctx context.Context, form string) {
	if wait, err := f.store.Allow(ctx, "hint:form", madoguchi.Rate{Calls: 1, Per: time.Hour}); wait == 0 && err == nil {
		f.store.Log().Warn("an address has sent a form too many requests. If it is a proxy or CDN, list it in trusted_proxies. "+
			"If it is an assistant's, list it in limits.ranges", "form", form)
	}
}

// A share says where a request stands in its source's share of the daily cap.
type share int

const (
	withinShare share = iota
	lastOfShare       // the source's next request will be past it
	pastShare
)

// count records a request against its source. The form must be locked.
//
// The cap is shared out evenly: against a source's nth request, each other source
// counts for n notices at most. So however many one source sends, it takes one
// place from a newcomer. On a day with a cap of c, at most c/n sources get an nth
// notice, which bounds the total near c × (1 + ln c).
func (f *Forms) count(ctx context.Context, sub *Submission) (share, error) {
	u, err := f.usageOf(ctx, sub)
	if err != nil {
		return 0, err
	}
	result := withinShare
	if limit := sub.Form.DailyCap; limit > 0 {
		var used int
		err := f.store.Scan(ctx, `SELECT coalesce(sum(CASE WHEN notified < $3 THEN notified ELSE $3 END), 0)
			FROM form_sources WHERE form = $1 AND day = $2 AND notified > 0`, store.Args{sub.Form.Key, today(f.store), u.notified + 1}, &used)
		switch {
		case err != nil:
			return 0, err
		case used >= limit:
			result = pastShare
		case used == limit-1:
			result = lastOfShare
		}
	}
	if result != pastShare {
		u.notified++
	}
	_, err = f.store.Exec(ctx, `INSERT INTO form_sources (form, day, source, notified, hour_ends, in_hour) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (form, day, source) DO UPDATE SET notified = $4, hour_ends = $5, in_hour = $6`,
		sub.Form.Key, today(f.store), sub.source.tag, u.notified, u.hourEnds.UnixMicro(), u.inHour+1)
	return result, err
}
