package madoguchi

import (
	"cmp"
	"context"
	"hash/crc32"
	"net/netip"
	"slices"
	"strconv"
	"time"
)

// Allowances relative to Limits.Rate.
const (
	poolFactor = 100
	// wideFactor is for the reads of one caller that come many at a time: those
	// made for each keystroke, and those that an assistant makes for its users.
	wideFactor = 10
)

const (
	// Claimed users are counted in this many groups for each address, so that a
	// limiter stores none of their ids, and made-up ids cannot fill it.
	userGroups = 1024

	sharedAddressHintInterval = 10 * time.Minute
)

// Rate allows Calls in a window of length Per, which opens at a caller's first call.
type Rate struct {
	Calls int
	Per   time.Duration
}

// or fills in each half by itself: a window of no length would limit nothing.
func (r Rate) or(fallback Rate) Rate {
	return Rate{Calls: cmp.Or(r.Calls, fallback.Calls), Per: cmp.Or(r.Per, fallback.Per)}
}

// Limits bound how often a network caller may call. A caller is a verified
// identity, or else an IPv4 address or IPv6 /64. See also [Request.ClaimedUser].
type Limits struct {
	Off   bool   // lifts every rate
	Rate  Rate   // default 300 calls in 10 minutes
	Pools []Pool // tried in order, before the built-in pool "claude"
}

// Pool is a range of addresses that many people share, such as a hosted
// assistant's. Its anonymous callers count as one, with a larger allowance.
type Pool struct {
	Name     string
	Prefixes []netip.Prefix
	Rate     Rate // default 100 times Limits.Rate
}

// Limiter counts calls. If it fails, calls are counted in memory meanwhile.
type Limiter interface {
	// Allow counts one call under key. It returns 0 if the call is within the
	// rate, and else the time until the window ends.
	Allow(ctx context.Context, key string, rate Rate) (wait time.Duration, err error)
}

func (l Limits) withDefaults() Limits {
	l.Rate = l.Rate.or(Rate{Calls: 300, Per: 10 * time.Minute})
	l.Pools = append(slices.Clone(l.Pools), Pool{
		Name:     "claude",
		Prefixes: []netip.Prefix{netip.MustParsePrefix("160.79.104.0/21"), netip.MustParsePrefix("2607:6bc0::/48")},
	})
	for i := range l.Pools {
		l.Pools[i].Rate = l.Pools[i].Rate.or(Rate{Calls: poolFactor * l.Rate.Calls, Per: l.Rate.Per})
	}
	return l
}

// PoolOf returns the pool that an address belongs to, or nil.
func (l *Limits) PoolOf(address netip.Addr) *Pool {
	address = address.Unmap().WithZone("")
	for i := range l.Pools {
		if slices.ContainsFunc(l.Pools[i].Prefixes, func(p netip.Prefix) bool { return p.Contains(address) }) {
			return &l.Pools[i]
		}
	}
	return nil
}

// Allowance returns the key under which a caller is counted, and its rate.
// Nothing that a caller merely claims changes either.
func (l *Limits) Allowance(caller *Caller) (string, Rate) {
	if caller.ID != "" {
		return "id:" + caller.ID, l.Rate
	}
	if pool := l.PoolOf(caller.Address); pool != nil {
		return "pool:" + pool.Name, pool.Rate
	}
	address := caller.Address.Unmap().WithZone("")
	if address.Is6() {
		address = netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address.String(), l.Rate
}

// limit counts the call, and refuses it if its caller is past the rate.
func (c *call) limit(ctx context.Context) error {
	if c.listing.options.Limits.Off || c.request.Caller.Local {
		return nil
	}
	wait := c.count(ctx)
	if wait <= 0 {
		return nil
	}
	c.hintAtSharedAddress(ctx)
	wait = (wait + time.Second - 1).Truncate(time.Second)
	refusal := c.language().Errorf(RateLimited, "Too many calls. Try again in %d seconds.",
		"呼び出しが多すぎます。%d秒後にもう一度お試しください。", int(wait.Seconds()))
	refusal.RetryAfter = wait
	return refusal
}

// count returns how long the caller must wait, or 0.
func (c *call) count(ctx context.Context) time.Duration {
	key, rate := c.listing.options.Limits.Allowance(&c.request.Caller)
	switch {
	case c.isTypeAhead():
	case c.readsForClaimedUser():
		// The user comes first, so that one who is refused spends nothing of the others'.
		group := crc32.ChecksumIEEE([]byte(c.request.ClaimedUser)) % userGroups
		if wait := c.allow(ctx, "user:"+strconv.Itoa(int(group))+":"+key, rate); wait > 0 {
			return wait
		}
	default:
		return c.allow(ctx, key, rate)
	}
	// Anyone can type ahead, and so reach this allowance. A false claim opens no further one.
	return c.allow(ctx, "wide:"+key, Rate{Calls: wideFactor * rate.Calls, Per: rate.Per})
}

func (c *call) allow(ctx context.Context, key string, rate Rate) time.Duration {
	options := &c.listing.options
	wait, err := options.Limiter.Allow(ctx, key, rate)
	if err != nil {
		// A store that is down must not close the shop, nor lift the limit altogether.
		options.Logger.Warn("counting calls in memory, since the limiter failed", "cause", err)
		wait, _ = c.server.limiter.Allow(ctx, key, rate)
	}
	return wait
}

func (c *call) isTypeAhead() bool {
	kind := c.request.Kind
	return kind == CompletePrompt || kind == CompleteResource || c.mode.TypeAhead && c.onlyReads()
}

func (c *call) readsForClaimedUser() bool {
	return c.request.ClaimedUser != "" && c.onlyReads() && c.isKnownByAddress()
}

func (c *call) onlyReads() bool { return c.tool != nil && c.tool.Hints().ReadOnly }

// isKnownByAddress reports whether the caller has the allowance of a single address.
func (c *call) isKnownByAddress() bool {
	caller := &c.request.Caller
	return caller.ID == "" && c.listing.options.Limits.PoolOf(caller.Address) == nil
}

// hintAtSharedAddress tells the owner, now and then, that a refused address may
// stand for all of the customers. No header can prove whether it does.
func (c *call) hintAtSharedAddress(ctx context.Context) {
	now, next := c.started.Unix(), c.server.nextAddressHint.Load()
	if now < next || !c.isKnownByAddress() {
		return
	}
	firstHere := c.server.nextAddressHint.CompareAndSwap(next, c.started.Add(sharedAddressHintInterval).Unix())
	// The limiter speaks for other processes, such as those of earlier CGI requests.
	if firstHere && c.allow(ctx, "hint:shared address", Rate{Calls: 1, Per: sharedAddressHintInterval}) <= 0 {
		c.listing.options.Logger.Warn("an address is past the rate limit. "+
			"If it is a proxy or CDN, all customers share its allowance: list it in trusted_proxies, "+
			"and have it send X-Forwarded-For. If it is an assistant's, list it in limits.ranges",
			"address", c.request.Caller.Address)
	}
}
