package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A Kind of token is also how its text begins.
type Kind string

// The kinds.
const (
	Code    Kind = "mdc_"
	Access  Kind = "mda_"
	Refresh Kind = "mdr_"
)

// Matches reports whether a token looks like one of this kind.
func (k Kind) Matches(token string) bool { return strings.HasPrefix(token, string(k)) }

// IsToken reports whether a text looks like a token of any kind.
func IsToken(text string) bool {
	return Access.Matches(text) || Refresh.Matches(text) || Code.Matches(text)
}

const (
	// AccessLifetime is how long an access token works.
	AccessLifetime  = time.Hour
	codeLifetime    = 5 * time.Minute
	refreshLifetime = 60 * 24 * time.Hour
	// refreshGrace is how long a replaced refresh token still works. Hosted
	// assistants send the same one from several machines, up to a minute or so apart.
	refreshGrace = 2 * time.Minute
	// maxAccessTokens bounds those of a connection that have not expired, and so its rows.
	maxAccessTokens = 200
)

// Errors of [Accounts.Exchange].
var (
	ErrToken    = errors.New("the code or token is unknown, expired or revoked")
	ErrReplayed = errors.New("the code or token was used before, so its connection has been ended")
	ErrTooOften = errors.New("the connection has been given too many tokens in the last hour")
)

// A Token is what is known of a code or token that has not expired.
type Token struct {
	Connection Connection
	Account    Account
	Expires    time.Time

	hash  string
	kind  Kind
	spent time.Time // zero if it has not been exchanged or replaced
}

func (t *Token) columns() []any {
	own := []any{&t.hash, &t.kind, store.Micros(&t.Expires), store.Micros(&t.spent)}
	return append(append(own, t.Connection.columns()...), t.Account.columns()...)
}

// Token looks a secret up. It returns nil for one of another kind.
func (as Accounts) Token(ctx context.Context, kind Kind, secret string) (*Token, error) {
	return as.token(ctx, kind, Digest(secret))
}

func (as Accounts) token(ctx context.Context, kind Kind, hash string) (*Token, error) {
	return first(collect(ctx, as.store, `SELECT t.hash, t.kind, t.expires_at, t.spent_at, `+connectionColumns+`, `+accountColumns+`
		FROM staff_tokens t JOIN staff_connections c ON c.id = t.connection_id JOIN staff_accounts a ON a.name = c.account
		WHERE t.hash = $1 AND t.kind = $2 AND t.expires_at > $3`,
		store.Args{hash, string(kind), as.store.Now().UnixMicro()}, (*Token).columns))
}

func (as Accounts) issue(ctx context.Context, connection string, kind Kind, lifetime time.Duration) (string, error) {
	secret := string(kind) + rand.Text()
	_, err := as.store.Exec(ctx, `INSERT INTO staff_tokens (hash, connection_id, kind, expires_at) VALUES ($1, $2, $3, $4)`,
		Digest(secret), connection, string(kind), as.store.Now().Add(lifetime).UnixMicro())
	return secret, err
}

// Exchange spends a code or a refresh token for a new pair of tokens. The caller has
// checked that it came from the connection's client.
//
// One that was spent before shows that two parties hold it, so the connection ends.
func (as Accounts) Exchange(ctx context.Context, t *Token) (access, refresh string, err error) {
	err = as.write(ctx, func(ctx context.Context) error {
		current, err := as.token(ctx, t.kind, t.hash) // it may have been spent since t was read
		if current == nil {
			return cmp.Or(err, ErrToken)
		}
		if err := as.spend(ctx, current); err != nil {
			return err
		}
		access, refresh, err = as.renew(ctx, t.Connection.ID)
		return err
	})
	if errors.Is(err, ErrReplayed) {
		// The client must not be able to prevent this by hanging up.
		err = cmp.Or(as.Disconnect(context.WithoutCancel(ctx), t.Account.Actor("replay"), &t.Connection), err)
	}
	return access, refresh, err
}

// spend also spends the other refresh tokens that were given out during a grace
// period. So only one line of tokens goes on, and a thief's is found out.
func (as Accounts) spend(ctx context.Context, t *Token) error {
	now := as.store.Now()
	switch {
	case t.spent.IsZero():
		_, err := as.store.Exec(ctx, `UPDATE staff_tokens SET spent_at = $1 WHERE connection_id = $2 AND kind = $3 AND spent_at IS NULL`,
			now.UnixMicro(), t.Connection.ID, string(t.kind))
		return err
	case t.kind == Refresh && now.Sub(t.spent) < refreshGrace:
		return nil
	}
	return ErrReplayed
}

func (as Accounts) renew(ctx context.Context, connection string) (access, refresh string, err error) {
	now := as.store.Now()
	var inUse int
	err = as.store.Scan(ctx, `SELECT count(*) FROM staff_tokens WHERE connection_id = $1 AND kind = $2 AND expires_at > $3`,
		store.Args{connection, string(Access), now.UnixMicro()}, &inUse)
	if err != nil || inUse >= maxAccessTokens {
		return "", "", cmp.Or(err, ErrTooOften)
	}
	if access, err = as.issue(ctx, connection, Access, AccessLifetime); err != nil {
		return "", "", err
	}
	if refresh, err = as.issue(ctx, connection, Refresh, refreshLifetime); err != nil {
		return "", "", err
	}
	_, err = as.store.Exec(ctx, `UPDATE staff_connections SET renewed_at = $1, expires_at = $2 WHERE id = $3`,
		now.UnixMicro(), now.Add(refreshLifetime).UnixMicro(), connection)
	return access, refresh, err
}
