package account

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// An Invitation lets whoever knows its secret set one account's password, once.
// Its JSON is the file in a bundle.
type Invitation struct {
	Hash    string    `json:"sha256"` // of the secret
	Issued  time.Time `json:"issued"`
	Expires time.Time `json:"expires"`
	Account string    `json:"-"` // "" means the owner
}

// ErrInvitation means that an invitation is unknown, used, expired, or older
// than the password.
var ErrInvitation = errors.New("the invitation is no longer good")

func (i *Invitation) name() string { return cmp.Or(FoldName(i.Account), Owner) }

// Invite lets every process find an invitation by its hash. For staff it replaces
// the last one, which may have gone astray. The owner can have several, since each
// replica prints its own.
func (as Accounts) Invite(ctx context.Context, i Invitation) error {
	return as.write(ctx, func(ctx context.Context) error {
		if _, err := as.namedOrOwner(ctx, i.name()); err != nil {
			return err
		}
		_, err := as.store.Exec(ctx, `DELETE FROM console_invitations WHERE account = $1 AND account <> $2`, i.name(), Owner)
		if err != nil {
			return err
		}
		_, err = as.store.Exec(ctx, `INSERT INTO console_invitations (id, account, issued_at, expires_at)
			VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, i.Hash, i.name(), i.Issued.UnixMicro(), i.Expires.UnixMicro())
		return err
	})
}

// Invitation returns one that was added, or ErrInvitation.
func (as Accounts) Invitation(ctx context.Context, hash string) (Invitation, error) {
	found, err := first(collect(ctx, as.store, `SELECT id, account, issued_at, expires_at FROM console_invitations WHERE id = $1`,
		store.Args{hash}, func(i *Invitation) []any {
			return []any{&i.Hash, &i.Account, store.Micros(&i.Issued), store.Micros(&i.Expires)}
		}))
	if found == nil {
		return Invitation{}, cmp.Or(err, ErrInvitation)
	}
	return *found, nil
}

// Accept uses up an invitation to set a password, or returns ErrInvitation. One for
// the owner need not have been added.
func (as Accounts) Accept(ctx context.Context, i Invitation, passwordHash string) (a *Account, err error) {
	err = as.withdraw(ctx, i.name(), func(ctx context.Context) error {
		if i.name() != Owner { // it may have been withdrawn since it was read
			if _, err := as.Invitation(ctx, i.Hash); err != nil {
				return err
			}
		}
		if a, err = as.namedOrOwner(ctx, i.name()); err != nil {
			return err
		}
		if !as.store.Now().Before(i.Expires) || i.Issued.UTC().Format(setLayout) <= a.passwordSet {
			return ErrInvitation
		}
		// Its time may come from a clock that is ahead, so it is also remembered.
		fresh, err := as.store.Claim(ctx, madoguchi.Use{Key: "invitation " + i.Hash, Expires: i.Expires})
		if !fresh {
			return cmp.Or(err, ErrInvitation)
		}
		return as.setPassword(ctx, a.Actor("console"), a, passwordHash)
	})
	return a, err
}

// Actor returns the person as the audit trail names them.
func (a *Account) Actor(via string) store.Actor {
	if a.Name == Owner {
		return store.Actor{Name: Owner, Via: via}
	}
	return store.Actor{Name: IDPrefix + a.Name, Via: via}
}
