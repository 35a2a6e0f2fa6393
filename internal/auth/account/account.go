// Package account keeps the people who may sign in, and all that rests on their
// passwords: invitations, browser sessions, and the assistants that they connected.
//
// Everything is in the store, so it works the same in one process, under CGI and on
// replicas. Secrets are stored as hashes. These rules hold:
//   - A new password, or a removal, ends the account's sessions, invitations and
//     connections in the same transaction.
//   - Every write takes one lock first, so nothing new can rest on a password that
//     is being replaced.
//   - When a method that takes access away returns, no process grants it any more.
package account

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	// Owner names the account that has every scope, and cannot be removed.
	Owner = "owner"
	// IDPrefix and an account's name make a caller's ID.
	IDPrefix = "user:"
	// RevocationDelay is the longest that a process may remember a stored credential.
	RevocationDelay = time.Second

	maxNameLength = 64
	// setLayout writes when a password was set, so that it sorts as text.
	setLayout = "2006-01-02T15:04:05.000000Z"
)

// Errors about the name of an account.
var (
	ErrBadName = errors.New("the name is empty, too long, or not one line")
	ErrExists  = errors.New("an account has this name already")
	ErrUnknown = errors.New("no account has this name")
	ErrOwner   = errors.New("the owner's account cannot be changed in this way")
)

// Explain words one of those errors for the owner. It reports false for any other.
func Explain(err error, name string, language madoguchi.Language) (string, bool) {
	switch {
	case errors.Is(err, ErrBadName):
		return language.Sprintf("Give a name of at most %d characters, on one line.", "名前は %d 文字以内の 1 行にしてください。", maxNameLength), true
	case errors.Is(err, ErrExists):
		return language.Sprintf("There is a person named %q already. Choose another name.", "%q という名前はすでに使われています。別の名前にしてください。", name), true
	case errors.Is(err, ErrUnknown):
		return language.Sprintf("There is no person named %q.", "%q という名前のスタッフはいません。", name), true
	case errors.Is(err, ErrOwner):
		return language.Pick("The name owner is the owner's own, who has every scope. `madoguchi password` sets its password.",
			"owner は管理者の名前で、すべての権限を持ちます。パスワードは `madoguchi password` で設定します。"), true
	}
	return "", false
}

// An Account is one person.
type Account struct {
	Name string `json:"name"`
	store.Grants
	PasswordHash string `json:"-"` // "" until an invitation is accepted

	passwordSet string
	created     int64
}

// Caller returns the person as the caller of a tool.
func (a *Account) Caller(settings *config.Auth) madoguchi.Caller {
	return madoguchi.Caller{ID: IDPrefix + a.Name, Scopes: settings.WithImplied(a.Scopes), Claims: a.Claims}
}

// Accounts are those of one store. Reading them makes no store.
type Accounts struct{ store *store.Store }

// In returns the accounts in s.
func In(s *store.Store) Accounts { return Accounts{s} }

// FoldName returns a name as it is stored: case, width and spacing do not count.
func FoldName(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " "))
}

func isName(name string) bool {
	unseen := func(r rune) bool { return !unicode.IsGraphic(r) || r == utf8.RuneError }
	return name != "" && utf8.RuneCountInString(name) <= maxNameLength && !strings.ContainsFunc(name, unseen)
}

// Digest returns what is stored of a secret. It needs no salt, since each has 130 random bits.
func Digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

const accountColumns = `a.name, a.grants, a.password, a.password_set, a.created_at`

func (a *Account) columns() []any {
	return []any{&a.Name, &a.Grants, &a.PasswordHash, &a.passwordSet, &a.created}
}

// collect is [store.Collect], but makes no store.
func collect[T any](ctx context.Context, s *store.Store, query string, params store.Args, columns func(*T) []any) ([]T, error) {
	if !s.Exists() {
		return nil, nil
	}
	return store.Collect(ctx, s, query, params, columns)
}

func first[T any](rows []T, err error) (*T, error) {
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// All returns every account, the owner's first.
func (as Accounts) All(ctx context.Context) ([]Account, error) {
	return collect(ctx, as.store, `SELECT `+accountColumns+` FROM staff_accounts a ORDER BY a.name <> $1, a.name`,
		store.Args{Owner}, (*Account).columns)
}

// Named returns an account, or nil. The owner has none until a password is set.
func (as Accounts) Named(ctx context.Context, name string) (*Account, error) {
	return first(collect(ctx, as.store, `SELECT `+accountColumns+` FROM staff_accounts a WHERE a.name = $1`,
		store.Args{FoldName(name)}, (*Account).columns))
}

// write runs work in a transaction that no other change to any account overlaps.
func (as Accounts) write(ctx context.Context, work func(context.Context) error) error {
	return as.store.Transact(ctx, func(ctx context.Context) error {
		if err := as.store.Lock(ctx, "accounts"); err != nil {
			return err
		}
		return work(ctx)
	})
}

// withdraw is write for a change that may take access away from name's assistants.
// It then waits until every process has forgotten their tokens.
func (as Accounts) withdraw(ctx context.Context, name string, work func(context.Context) error) error {
	var connected bool
	err := as.write(ctx, func(ctx context.Context) error {
		const query = `SELECT EXISTS (SELECT 1 FROM staff_connections WHERE account = $1)`
		if err := as.store.Scan(ctx, query, store.Args{name}, &connected); err != nil {
			return err
		}
		return work(ctx)
	})
	if err == nil && connected {
		time.Sleep(RevocationDelay)
	}
	return err
}

// put stores an account in place of any of its name.
func (as Accounts) put(ctx context.Context, a *Account) error {
	grants, err := json.Marshal(a.Grants, json.Deterministic(true))
	if err != nil {
		return err
	}
	_, err = as.store.Exec(ctx, `INSERT INTO staff_accounts (name, grants, password, password_set, created_at)
		VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name) DO UPDATE SET grants = excluded.grants,
		password = excluded.password, password_set = excluded.password_set, created_at = excluded.created_at`,
		a.Name, string(grants), a.PasswordHash, a.passwordSet, a.created)
	return err
}

// Add makes an account. With no passwordHash, it waits for an invitation.
func (as Accounts) Add(ctx context.Context, by store.Actor, name, passwordHash string, grants store.Grants) error {
	switch name = FoldName(name); {
	case !isName(name):
		return ErrBadName
	case name == Owner:
		return ErrOwner
	}
	return as.write(ctx, func(ctx context.Context) error {
		if existing, err := as.Named(ctx, name); err != nil {
			return err
		} else if existing != nil {
			return ErrExists
		}
		added := &Account{Name: name, Grants: grants, PasswordHash: passwordHash, created: as.store.Now().UnixMicro()}
		if err := as.put(ctx, added); err != nil {
			return err
		}
		return as.store.Audit(ctx, by, "user add", name)
	})
}

// changeStaff changes an account other than the owner's, and records that as action.
func (as Accounts) changeStaff(ctx context.Context, by store.Actor, action, name string, change func(context.Context, *Account) error) error {
	if name = FoldName(name); name == Owner {
		return ErrOwner
	}
	return as.withdraw(ctx, name, func(ctx context.Context) error {
		a, err := as.Named(ctx, name)
		if err != nil {
			return err
		} else if a == nil {
			return ErrUnknown
		}
		if err := change(ctx, a); err != nil {
			return err
		}
		return as.store.Audit(ctx, by, action, name)
	})
}

// SetScopes replaces a person's scopes, for their assistants too.
func (as Accounts) SetScopes(ctx context.Context, by store.Actor, name string, scopes []string) error {
	return as.changeStaff(ctx, by, "user scopes", name, func(ctx context.Context, a *Account) error {
		a.Scopes = scopes
		return as.put(ctx, a)
	})
}

const removeAction = "user remove"

// Remove deletes an account, with all that rests on it.
func (as Accounts) Remove(ctx context.Context, by store.Actor, name string) error {
	return as.changeStaff(ctx, by, removeAction, name, func(ctx context.Context, a *Account) error {
		if _, err := as.store.Exec(ctx, `DELETE FROM staff_accounts WHERE name = $1`, a.Name); err != nil {
			return err
		}
		return as.endAll(ctx, a.Name)
	})
}

// SetPassword sets a password, and ends all that rested on the last one.
func (as Accounts) SetPassword(ctx context.Context, by store.Actor, name, passwordHash string) error {
	name = FoldName(name)
	return as.withdraw(ctx, name, func(ctx context.Context) error {
		a, err := as.namedOrOwner(ctx, name)
		if err != nil {
			return err
		}
		return as.setPassword(ctx, by, a, passwordHash)
	})
}

// namedOrOwner returns an account or ErrUnknown. The owner's need not be stored yet.
func (as Accounts) namedOrOwner(ctx context.Context, name string) (*Account, error) {
	switch a, err := as.Named(ctx, name); {
	case a != nil || err != nil:
		return a, err
	case name == Owner:
		return &Account{Name: Owner, Grants: store.Grants{Scopes: []string{madoguchi.AllScopes}}}, nil
	}
	return nil, ErrUnknown
}

func (as Accounts) setPassword(ctx context.Context, by store.Actor, a *Account, hash string) error {
	a.PasswordHash, a.passwordSet = hash, as.store.Now().UTC().Format(setLayout)
	if err := as.put(ctx, a); err != nil {
		return err
	}
	if err := as.endAll(ctx, a.Name); err != nil {
		return err
	}
	return as.store.Audit(ctx, by, "set password", a.Name)
}

// dependents are the tables whose rows rest on an account. Tokens rest on a connection.
func dependents() []string {
	return []string{"console_sessions", "console_invitations", "staff_connections"}
}

func (as Accounts) endAll(ctx context.Context, name string) error {
	for _, table := range dependents() {
		if _, err := as.store.Exec(ctx, `DELETE FROM `+table+` WHERE account = $1`, name); err != nil {
			return err
		}
	}
	return nil
}

// writeFor is write for something that rests on the password that a had when it was
// read. It returns ErrUnknown if that has changed since.
func (as Accounts) writeFor(ctx context.Context, a *Account, work func(context.Context) error) error {
	return as.write(ctx, func(ctx context.Context) error {
		current, err := as.Named(ctx, a.Name)
		if err != nil {
			return err
		} else if current == nil || current.PasswordHash != a.PasswordHash {
			return ErrUnknown
		}
		return work(ctx)
	})
}
