package account

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// SessionLifetime is how long a browser stays signed in.
const SessionLifetime = 30 * 24 * time.Hour

// StartSession returns a new session's secret, or ErrUnknown if the password has
// changed since a was read.
func (as Accounts) StartSession(ctx context.Context, a *Account) (secret string, err error) {
	secret = rand.Text()
	return secret, as.writeFor(ctx, a, func(ctx context.Context) error {
		_, err := as.store.Exec(ctx, `INSERT INTO console_sessions (id, account, expires_at) VALUES ($1, $2, $3)`,
			Digest(secret), a.Name, as.store.Now().Add(SessionLifetime).UnixMicro())
		return err
	})
}

// OfSession returns whose session a secret is, or nil.
func (as Accounts) OfSession(ctx context.Context, secret string) (*Account, error) {
	if secret == "" {
		return nil, nil
	}
	return first(collect(ctx, as.store, `SELECT `+accountColumns+` FROM console_sessions s
		JOIN staff_accounts a ON a.name = s.account WHERE s.id = $1 AND s.expires_at > $2`,
		store.Args{Digest(secret), as.store.Now().UnixMicro()}, (*Account).columns))
}

// EndSession signs one browser out.
func (as Accounts) EndSession(ctx context.Context, secret string) error {
	_, err := as.store.Exec(ctx, `DELETE FROM console_sessions WHERE id = $1`, Digest(secret))
	return err
}
