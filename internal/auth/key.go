package auth

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const keyPrefix = "mdg_"

// NewKey returns a random API key and the hash to store.
func NewKey() (key, digest string) {
	key = keyPrefix + rand.Text()
	return key, account.Digest(key)
}

// IsKey reports whether a token looks like one that NewKey made.
func IsKey(token string) bool { return strings.HasPrefix(token, keyPrefix) }

func (g *Gate) checkStoredKey(ctx context.Context, digest string, now time.Time) (pass, error) {
	switch key, err := g.store.APIKey(ctx, digest); {
	case err != nil:
		return pass{}, unchecked{err}
	case key == nil:
		return pass{}, errUnknownKey
	case g.cfg.Auth.KeyNamed(key.Name) != nil:
		return pass{}, fmt.Errorf("the stored key %q has the name of a key in the config, and two holders cannot be one caller", key.Name)
	default:
		return pass{keyHolder(key.Name, key.Grants), now.Add(account.RevocationDelay)}, nil
	}
}

// keyHolder's ID cannot be that of an issuer's subject, which starts with a URL.
func keyHolder(name string, grants store.Grants) madoguchi.Caller {
	return madoguchi.Caller{ID: "key:" + name, Scopes: grants.Scopes, Claims: grants.Claims}
}
