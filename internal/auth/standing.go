package auth

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Standing returns a mark of what a caller's identity now rests on, for work that
// is done later in that name. It changes when the key or account is revoked,
// replaced or given other grants, and when the issuer is no longer trusted as before.
// It is "" if nothing backs the identity.
func Standing(ctx context.Context, cfg *config.Config, st *store.Store, caller *madoguchi.Caller) (string, error) {
	if caller.ID == "" {
		return "anonymous", nil
	}
	if name, isStaff := strings.CutPrefix(caller.ID, account.IDPrefix); isStaff && cfg.Auth.SignIn {
		return staffStanding(ctx, st, name, caller)
	}
	name, hasKey := strings.CutPrefix(caller.ID, "key:")
	if !hasKey {
		issuer, _, _ := strings.Cut(caller.ID, "#")
		for _, entry := range cfg.Auth.Issuers {
			if entry.URL == issuer {
				return fmt.Sprint(issuer, " staff=", entry.Staff), nil
			}
		}
		return "", nil
	}
	if key := cfg.Auth.KeyNamed(name); key != nil && key.Secret != "" {
		return account.Digest(fmt.Sprintf("%q %q %q", key.Secret, key.Scopes, key.Claims)), nil
	}
	keys, err := st.APIKeys(ctx)
	if i := slices.IndexFunc(keys, func(key store.APIKey) bool { return key.Name == name }); i >= 0 {
		return fmt.Sprint("stored ", keys[i].Created.UnixMicro()), nil
	}
	return "", err
}
