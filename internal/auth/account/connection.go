package account

import (
	"context"
	"crypto/rand"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// maxConnections is for one person. One more ends the one that has been idle longest.
const maxConnections = 50

// ConnectionClaim holds, in a caller's claims, the ID of the connection that it came by.
const ConnectionClaim = "madoguchi connection"

// A Connection is one person's consent to one assistant. Its tokens end with it.
type Connection struct {
	ID, Account          string
	ClientID, ClientName string
	RedirectURI          string
	Challenge            string // of PKCE
	Resource             string // the audience of its tokens
	// Scope lists, between spaces, all that its tokens may use of the person's scopes.
	// "" sets no limit.
	Scope            string
	Created, Renewed time.Time
}

const connectionColumns = `c.id, c.account, c.client_id, c.client_name, c.redirect_uri, c.challenge, c.resource, c.scope,
	c.created_at, c.renewed_at`

func (c *Connection) columns() []any {
	return []any{
		&c.ID, &c.Account, &c.ClientID, &c.ClientName, &c.RedirectURI, &c.Challenge, &c.Resource, &c.Scope,
		store.Micros(&c.Created), store.Micros(&c.Renewed),
	}
}

// Host returns where the code was sent. Unlike the client's name, that cannot be made up.
func (c *Connection) Host() string {
	if address, err := url.Parse(c.RedirectURI); err == nil {
		return address.Hostname()
	}
	return ""
}

// Caller returns who calls through the connection, given that it is a's.
func (c *Connection) Caller(a *Account, settings *config.Auth) madoguchi.Caller {
	caller := a.Caller(settings)
	caller.Claims = map[string]string{}
	maps.Copy(caller.Claims, a.Claims)
	caller.Claims[ConnectionClaim] = c.ID
	if c.Scope != "" {
		held := caller.Scopes
		caller.Scopes = slices.DeleteFunc(settings.WithImplied(strings.Fields(c.Scope)), func(scope string) bool {
			return !Includes(held, scope)
		})
	}
	return caller
}

// Includes reports whether scopes hold one, by name or by standing for all.
func Includes(scopes []string, scope string) bool {
	return slices.Contains(scopes, scope) || slices.Contains(scopes, madoguchi.AllScopes)
}

// Connect records a's consent, and returns the code that the assistant exchanges for
// tokens. It returns ErrUnknown if the password has changed since a was read.
func (as Accounts) Connect(ctx context.Context, a *Account, c Connection) (code string, err error) {
	c.ID = rand.Text()
	err = as.writeFor(ctx, a, func(ctx context.Context) error {
		_, err := as.store.Exec(ctx, `DELETE FROM staff_connections WHERE account = $1 AND id NOT IN
			(SELECT id FROM staff_connections WHERE account = $1 ORDER BY expires_at DESC LIMIT $2)`, a.Name, maxConnections-1)
		if err != nil {
			return err
		}
		now := as.store.Now()
		_, err = as.store.Exec(ctx, `INSERT INTO staff_connections
			(id, account, client_id, client_name, redirect_uri, challenge, resource, scope, created_at, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			c.ID, a.Name, c.ClientID, c.ClientName, c.RedirectURI, c.Challenge, c.Resource, c.Scope,
			now.UnixMicro(), now.Add(codeLifetime).UnixMicro())
		if err != nil {
			return err
		}
		if code, err = as.issue(ctx, c.ID, Code, codeLifetime); err != nil {
			return err
		}
		return as.store.Audit(ctx, a.Actor("console"), "connect", c.Host())
	})
	return code, err
}

// Connections returns those of a person that have tokens, the newest first.
func (as Accounts) Connections(ctx context.Context, name string) ([]Connection, error) {
	return collect(ctx, as.store, `SELECT `+connectionColumns+` FROM staff_connections c
		WHERE c.account = $1 AND c.renewed_at IS NOT NULL AND c.expires_at > $2 ORDER BY c.created_at DESC`,
		store.Args{name, as.store.Now().UnixMicro()}, (*Connection).columns)
}

// Disconnect ends a connection. One that has ended already is no error.
func (as Accounts) Disconnect(ctx context.Context, by store.Actor, c *Connection) error {
	return as.withdraw(ctx, c.Account, func(ctx context.Context) error {
		ended, err := as.store.Exec(ctx, `DELETE FROM staff_connections WHERE id = $1`, c.ID)
		if ended == 0 {
			return err
		}
		return as.store.Audit(ctx, by, "disconnect", c.Account+" "+c.Host())
	})
}
