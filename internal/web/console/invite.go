package console

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// How long a one-time link works. A bundle has yet to be uploaded.
const (
	LinkLifetime       = 24 * time.Hour
	bundleLinkLifetime = 7 * 24 * time.Hour
)

// A Link lets whoever opens it set a password, once.
type Link struct {
	account.Invitation
	secret string
}

// NewLink makes a link for the owner. It works once the console or its store knows its Invitation.
func NewLink(lifetime time.Duration) Link {
	secret, now := rand.Text(), time.Now().UTC()
	return Link{account.Invitation{Hash: account.Digest(secret), Issued: now, Expires: now.Add(lifetime)}, secret}
}

// At returns the link for a server at an address. The secret is its fragment,
// which a browser sends to no server, and so is in no access log.
func (l Link) At(address string) string {
	return strings.TrimSuffix(address, "/") + setupRoute + "#" + l.secret
}

// Invite makes a link for a server whose store is out of reach, and the
// [config.InvitationFile] that goes with it. The file holds no secret.
func Invite(publicURL string) (link string, file []byte) {
	l := NewLink(bundleLinkLifetime)
	file, _ = json.Marshal(l.Invitation, jsontext.Multiline(true)) // a string and two times
	return l.At(publicURL), append(file, '\n')
}

// invitation finds what a secret, or a whole link, stands for. It may be used or expired.
func (c *console) invitation(ctx context.Context, typed string) (account.Invitation, error) {
	hash := account.Digest(strings.TrimSpace(typed[strings.LastIndex(typed, "#")+1:]))
	if hash == c.Printed.Hash {
		return c.Printed, nil
	}
	var bundled account.Invitation
	if file, err := os.ReadFile(filepath.Join(c.Config.Dir, config.InvitationFile)); err == nil && json.Unmarshal(file, &bundled) == nil && bundled.Hash == hash {
		return bundled, nil
	}
	return c.accounts.Invitation(ctx, hash)
}

// InviteStaff makes a link at which a person other than the owner chooses a password.
func InviteStaff(ctx context.Context, st *store.Store, by store.Actor, name string) (Link, error) {
	link := NewLink(LinkLifetime)
	if link.Account = account.FoldName(name); link.Account == "" || link.Account == account.Owner {
		return Link{}, account.ErrOwner
	}
	return link, st.Transact(ctx, func(ctx context.Context) error {
		if err := account.In(st).Invite(ctx, link.Invitation); err != nil {
			return err
		}
		return st.Audit(ctx, by, "user invite", link.Account)
	})
}
