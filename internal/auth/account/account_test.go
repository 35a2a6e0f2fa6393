package account

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

var byOwner = store.Actor{Name: Owner, Via: "cli"}

type fixture struct {
	*storetest.Database
	Accounts
}

func onBothEngines(t *testing.T, test func(fixture)) {
	t.Parallel()
	storetest.OnBothEngines(t, func(d *storetest.Database) { test(fixture{d, In(d.Open())}) }, Part{})
}

func (t fixture) add(name string, scopes ...string) *Account {
	t.Helper()
	t.OK(t.Add(t.Context(), byOwner, name, "first of "+name, store.Grants{Scopes: scopes}))
	a, err := t.Named(t.Context(), name)
	t.OK(err)
	return a
}

func (t fixture) invitation(hash, name string, issued time.Duration) Invitation {
	return Invitation{Hash: hash, Account: name, Issued: t.store.Now().Add(issued), Expires: t.store.Now().Add(24 * time.Hour)}
}

func (t fixture) wantError(want, got error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func second[T any](_ T, err error) error { return err }

// signIn returns a session's secret and an access token.
func (t fixture) signIn(a *Account) (session, access string) {
	t.Helper()
	session, err := t.StartSession(t.Context(), a)
	t.OK(err)
	code, err := t.Connect(t.Context(), a, Connection{RedirectURI: "https://assistant.example/back"})
	t.OK(err)
	token, err := t.Token(t.Context(), Code, code)
	t.OK(err)
	access, _, err = t.Exchange(t.Context(), token)
	t.OK(err)
	t.wantSignedIn(true, session, access)
	return session, access
}

func (t fixture) wantSignedIn(want bool, session, access string) {
	t.Helper()
	person, err := t.OfSession(t.Context(), session)
	t.OK(err)
	token, err := t.Token(t.Context(), Access, access)
	t.OK(err)
	if (person != nil) != want || (token != nil) != want {
		t.Errorf("the session is of %v and the token is %v; want both in force: %t", person, token, want)
	}
}

func TestNames(t *testing.T) {
	onBothEngines(t, func(t fixture) {
		if a := t.add(" Ｔａｎａｋａ　太郎"); a.Name != "tanaka 太郎" {
			t.Errorf("stored as %q", a.Name)
		}
		for name, want := range map[string]error{
			"TANAKA  太郎": ErrExists, "Owner": ErrOwner, " ": ErrBadName, "a\x00": ErrBadName, "a\u202eb": ErrBadName, "\xff": ErrBadName,
		} {
			t.wantError(want, t.Add(t.Context(), byOwner, name, "", store.Grants{}))
		}
		t.wantError(ErrOwner, t.Remove(t.Context(), byOwner, Owner))
		t.wantError(ErrUnknown, t.SetPassword(t.Context(), byOwner, "nobody", "x"))
	})
}

func TestNobodyHasNoPassword(t *testing.T) {
	for _, a := range []*Account{nil, {Name: "invited"}} {
		if a.HasPassword("") {
			t.Errorf("%v has the empty password", a)
		}
	}
}

func TestAnInvitationWorksOnce(t *testing.T) {
	onBothEngines(t, func(t fixture) {
		ctx := t.Context()
		ahead, unused := t.invitation("from a clock that is ahead", "", time.Hour), t.invitation("unused", "", 0)
		var accepted atomic.Int32
		var all sync.WaitGroup
		for i := range 8 {
			all.Go(func() {
				if _, err := t.Accept(ctx, ahead, fmt.Sprint(i)); err == nil {
					accepted.Add(1)
				} else {
					t.wantError(ErrInvitation, err)
				}
			})
		}
		if all.Wait(); accepted.Load() != 1 {
			t.Errorf("accepted %d times", accepted.Load())
		}
		t.wantError(ErrInvitation, second(t.Accept(ctx, unused, "older than the password")))
		late := t.invitation("late", "", time.Second)
		t.Pass(25 * time.Hour)
		t.wantError(ErrInvitation, second(t.Accept(ctx, late, "expired")))
	})
}

func TestAStaffInvitationEndsWithTheNextAndWithItsAccount(t *testing.T) {
	onBothEngines(t, func(t fixture) {
		ctx := t.Context()
		t.add("sato")
		astray, next := t.invitation("astray", "sato", 0), t.invitation("next", "sato", 0)
		t.OK(t.Invite(ctx, astray))
		t.OK(t.Invite(ctx, next))
		t.wantError(ErrInvitation, second(t.Accept(ctx, astray, "x")))
		t.OK(t.Remove(ctx, byOwner, "sato"))
		t.add("sato")
		t.wantError(ErrInvitation, second(t.Accept(ctx, next, "x")))
	})
}

func TestAllThatRestsOnAPasswordEndsWithIt(t *testing.T) {
	onBothEngines(t, func(t fixture) {
		ctx := t.Context()
		sato, kato := t.add("sato"), t.add("kato")
		session, access := t.signIn(sato)
		otherSession, otherAccess := t.signIn(kato)
		t.OK(t.SetPassword(ctx, byOwner, "sato", "new"))
		t.wantSignedIn(false, session, access)
		t.wantError(ErrUnknown, second(t.StartSession(ctx, sato)))
		t.wantError(ErrUnknown, second(t.Connect(ctx, sato, Connection{})))

		t.wantSignedIn(true, otherSession, otherAccess)
		t.Pass(refreshLifetime + time.Hour)
		t.wantSignedIn(false, otherSession, otherAccess)
		t.OK(Part{}.Clean(ctx, t.store))
		for _, table := range append(dependents(), "staff_tokens") {
			t.WantRows(t.store, table, 0)
		}
	})
}

func TestConnectionsAreBounded(t *testing.T) {
	onBothEngines(t, func(t fixture) {
		sato := t.add("sato")
		session, access := t.signIn(sato)
		for range maxConnections + 2 {
			t.OK(second(t.Connect(t.Context(), sato, Connection{})))
		}
		t.WantRows(t.store, "staff_connections", maxConnections)
		t.wantSignedIn(true, session, access) // codes that nobody exchanged go first
	})
}

func TestRestoringUndoesNoRevocation(t *testing.T) {
	onBothEngines(t, func(t fixture) {
		ctx, path := t.Context(), filepath.Join(t.TempDir(), "backup.db")
		t.OK(t.SetPassword(ctx, byOwner, Owner, "old"))
		t.add("left")
		session, access := t.signIn(t.add("sato", "wide"))
		leaked := t.invitation("leaked", "", time.Second)
		t.OK(t.Invite(ctx, leaked))
		t.OK(t.store.Backup(ctx, path))
		t.Pass(2 * time.Second)
		t.OK(t.SetPassword(ctx, byOwner, Owner, "new"))
		t.OK(t.Remove(ctx, byOwner, "left"))
		t.OK(t.SetScopes(ctx, byOwner, "sato", []string{"narrow"}))
		t.add("joined")

		restore := func(into fixture, want ...string) {
			t.Helper()
			t.OK(into.store.Restore(ctx, byOwner, path, true))
			all, err := into.All(ctx)
			t.OK(err)
			var got []string
			for _, a := range all {
				got = append(got, fmt.Sprintf("%s %v", a.PasswordHash, a.Scopes))
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			into.wantSignedIn(false, session, access)
			t.WantRows(into.store, "console_invitations", 0)
		}
		for range 2 { // the second goes by the trail that the first left
			restore(t, "new [*]", "first of joined []", "first of sato [narrow]")
		}
		t.wantError(ErrInvitation, second(t.Accept(ctx, leaked, "taken")))
		empty := storetest.SQLite(t.T, Part{})
		restore(fixture{empty, In(empty.Open())}, "old [*]", "first of left []", "first of sato [wide]")
	})
}
