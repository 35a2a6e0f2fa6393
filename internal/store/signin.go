package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	passwordSetting     = "console password"
	passwordTimeSetting = "console password set at"
	// passwordTimeLayout sorts as text.
	passwordTimeLayout = "2006-01-02T15:04:05.000000Z"
)

// PasswordHash returns what SetPasswordHash stored, or "". It makes no store.
func (s *Store) PasswordHash(ctx context.Context) (string, error) {
	if !s.Exists() {
		return "", nil
	}
	return s.Setting(ctx, passwordSetting)
}

// SetPasswordHash sets the console's password, ends every session, and voids
// every invitation issued so far.
func (s *Store) SetPasswordHash(ctx context.Context, by Actor, hash string) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "password"); err != nil {
			return err
		}
		if err := s.SetSetting(ctx, passwordSetting, hash); err != nil {
			return err
		}
		if err := s.SetSetting(ctx, passwordTimeSetting, s.Now().UTC().Format(passwordTimeLayout)); err != nil {
			return err
		}
		if _, err := s.Exec(ctx, `DELETE FROM console_sessions`); err != nil {
			return err
		}
		return s.Audit(ctx, by, "set password", "")
	})
}

// An Invitation lets whoever knows its secret set the console's password, once.
type Invitation struct {
	Hash    string    `json:"sha256"` // of the secret
	Issued  time.Time `json:"issued"`
	Expires time.Time `json:"expires"`
}

// ErrInvitation means that an invitation is unknown, used, expired, or older
// than the password.
var ErrInvitation = errors.New("the invitation is no longer good")

// AddInvitation lets every process find an invitation by its hash.
func (s *Store) AddInvitation(ctx context.Context, i Invitation) error {
	_, err := s.Exec(ctx, `INSERT INTO console_invitations (id, issued_at, expires_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		i.Hash, i.Issued.UnixMicro(), i.Expires.UnixMicro())
	return err
}

// Invitation returns one that was added, or ErrInvitation. It makes no store.
func (s *Store) Invitation(ctx context.Context, hash string) (Invitation, error) {
	i := Invitation{Hash: hash}
	if !s.Exists() {
		return i, ErrInvitation
	}
	err := s.Scan(ctx, `SELECT issued_at, expires_at FROM console_invitations WHERE id = $1`,
		Args{hash}, Micros(&i.Issued), Micros(&i.Expires))
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrInvitation
	}
	return i, err
}

// AcceptInvitation uses up an invitation to set the password, or returns
// ErrInvitation. The invitation need not have been added.
func (s *Store) AcceptInvitation(ctx context.Context, by Actor, i Invitation, passwordHash string) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "password"); err != nil {
			return err
		}
		setAt, err := s.Setting(ctx, passwordTimeSetting)
		if err != nil {
			return err
		}
		if !s.Now().Before(i.Expires) || i.Issued.UTC().Format(passwordTimeLayout) <= setAt {
			return ErrInvitation
		}
		// Its time may come from a clock that is ahead, so it is also remembered.
		fresh, err := s.claim(ctx, madoguchi.Use{Key: "invitation " + i.Hash, Expires: i.Expires})
		if err != nil {
			return err
		}
		if !fresh {
			return ErrInvitation
		}
		return s.SetPasswordHash(ctx, by, passwordHash)
	})
}

// StartSession stores a session, unless the password has changed since
// passwordHash was read.
func (s *Store) StartSession(ctx context.Context, id, passwordHash string, lifetime time.Duration) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "password"); err != nil {
			return err
		}
		if current, err := s.PasswordHash(ctx); err != nil || current != passwordHash {
			return err
		}
		_, err := s.Exec(ctx, `INSERT INTO console_sessions (id, expires_at) VALUES ($1, $2)`,
			id, s.Now().Add(lifetime).UnixMicro())
		return err
	})
}

// HasSession reports whether a session is in force. It makes no store.
func (s *Store) HasSession(ctx context.Context, id string) (found bool, err error) {
	if s.Exists() {
		err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM console_sessions WHERE id = $1 AND expires_at > $2)`,
			Args{id, s.Now().UnixMicro()}, &found)
	}
	return found, err
}

// EndSession signs one browser out.
func (s *Store) EndSession(ctx context.Context, id string) error {
	_, err := s.Exec(ctx, `DELETE FROM console_sessions WHERE id = $1`, id)
	return err
}

// carryOverSignIn keeps the present password through a restore, if there is one. A
// session or an invitation in the backup may have been ended since, so none stays.
func (s *Store) carryOverSignIn(ctx context.Context, backup *Store) error {
	if err := s.Lock(ctx, "password"); err != nil {
		return err
	}
	for _, name := range []string{passwordSetting, passwordTimeSetting} {
		value, err := s.Setting(ctx, name)
		if err == nil && value != "" {
			err = backup.SetSetting(ctx, name, value)
		}
		if err != nil {
			return err
		}
	}
	if _, err := backup.Exec(ctx, `DELETE FROM console_sessions`); err != nil {
		return err
	}
	_, err := backup.Exec(ctx, `DELETE FROM console_invitations`)
	return err
}
