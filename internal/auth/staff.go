package auth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// checkStaffToken checks an access token that this server issued.
func (g *Gate) checkStaffToken(ctx context.Context, secret string, now time.Time) (pass, error) {
	if !g.cfg.Auth.SignIn {
		return pass{}, errors.New("the token is a member of staff's, and the config no longer says signin")
	}
	token, err := account.In(g.store).Token(ctx, account.Access, secret)
	switch {
	case err != nil:
		return pass{}, unchecked{err}
	case token == nil:
		return pass{}, errors.New("the token has expired or been revoked, or is not an access token")
	case !slices.Contains(Resources(g.cfg), token.Connection.Resource):
		return pass{}, fmt.Errorf("the token was issued for %s", token.Connection.Resource)
	}
	remembered := min(account.RevocationDelay, token.Expires.Sub(now))
	return pass{token.Connection.Caller(&token.Account, &g.cfg.Auth), now.Add(remembered)}, nil
}

// staffStanding is [Standing] for the account of this name.
func staffStanding(ctx context.Context, st *store.Store, name string, caller *madoguchi.Caller) (string, error) {
	person, err := account.In(st).Named(ctx, name)
	if person == nil {
		return "", err
	}
	if id := caller.Claims[account.ConnectionClaim]; id != "" {
		connections, err := account.In(st).Connections(ctx, name)
		if !slices.ContainsFunc(connections, func(c account.Connection) bool { return c.ID == id }) {
			return "", err
		}
	}
	return account.Digest(fmt.Sprintf("%q %q %q", person.PasswordHash, person.Scopes, person.Claims)), nil
}
