package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"
)

const (
	// keptUploads is how many published files of a catalog are kept, for undoing.
	keptUploads   = 6
	draftLifetime = 24 * time.Hour

	revisionSetting = "overlay revision"
)

// ErrNoUpload means that an upload has expired, or is not in the state asked for.
var ErrNoUpload = errors.New("there is no such upload")

// An Upload is a catalog's table, as the owner sent it through the console.
type Upload struct {
	ID        string    `json:"id"`
	Catalog   string    `json:"catalog"`
	Name      string    `json:"name"`
	Published time.Time `json:"published"` // zero for a draft
	// OverFile is the digest of the catalog's file on disk, as it was when this was published.
	OverFile string `json:"over_file"`
}

func (u *Upload) columns() []any {
	return []any{&u.ID, &u.Catalog, &u.Name, Micros(&u.Published), &u.OverFile}
}

// An Alias is a word that the owner gave an item in the console.
type Alias struct {
	Catalog string `json:"catalog"`
	Word    string `json:"word"`
	Target  string `json:"target"` // the item's name
}

// An Overlay is all that the owner has laid over the catalogs' own files.
type Overlay struct {
	Revision string   `json:"revision"` // "" until the first change
	Uploads  []Upload `json:"uploads"`  // those published, newest first
	Aliases  []Alias  `json:"aliases"`  // newest first
}

// Overlay returns the present overlay. If that is known, it costs one query.
// It makes no store.
func (s *Store) Overlay(ctx context.Context, known Overlay) (o Overlay, err error) {
	if !s.Exists() {
		return o, nil
	}
	// The revision is read first, so that what follows is never older than it.
	if o.Revision, err = s.Setting(ctx, revisionSetting); err != nil || o.Revision == known.Revision {
		return known, err
	}
	o.Uploads, err = Collect(ctx, s, `SELECT id, catalog, name, published_at, over_file FROM uploads
		WHERE published_at IS NOT NULL ORDER BY published_at DESC, id`, nil, (*Upload).columns)
	if err != nil {
		return o, err
	}
	o.Aliases, err = Collect(ctx, s, `SELECT catalog, word, target FROM aliases ORDER BY created_at DESC, word`, nil,
		func(a *Alias) []any { return []any{&a.Catalog, &a.Word, &a.Target} })
	return o, err
}

// changeOverlay makes a change that every process will notice, and audits it.
func (s *Store) changeOverlay(ctx context.Context, by Actor, action string, change func(context.Context) (subject string, err error)) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "overlay"); err != nil {
			return err
		}
		subject, err := change(ctx)
		if err != nil {
			return err
		}
		if err := s.SetSetting(ctx, revisionSetting, rand.Text()); err != nil {
			return err
		}
		return s.Audit(ctx, by, action, subject)
	})
}

// SaveDraft stores a file that is not served until it is published, in the place
// of the catalog's earlier draft.
func (s *Store) SaveDraft(ctx context.Context, catalog, name string, content []byte) (id string, err error) {
	id = rand.Text()
	return id, s.Transact(ctx, func(ctx context.Context) error {
		if _, err := s.Exec(ctx, `DELETE FROM uploads WHERE catalog = $1 AND published_at IS NULL`, catalog); err != nil {
			return err
		}
		_, err := s.Exec(ctx, `INSERT INTO uploads (id, catalog, name, created_at, content) VALUES ($1, $2, $3, $4, $5)`,
			id, catalog, name, s.Now().UnixMicro(), content)
		return err
	})
}

// Upload returns a draft or a published upload with its file, or ErrNoUpload.
func (s *Store) Upload(ctx context.Context, id string) (u Upload, content []byte, err error) {
	err = s.Scan(ctx, `SELECT id, catalog, name, published_at, over_file, content FROM uploads WHERE id = $1`, Args{id}, append(u.columns(), &content)...)
	return u, content, noUpload(err)
}

func noUpload(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNoUpload
	}
	return err
}

// Publish makes a draft its catalog's newest table. It counts as newer than the
// one it replaces, even if a wrong clock dated that in the future.
func (s *Store) Publish(ctx context.Context, by Actor, id string, replaces time.Time, overFile string) error {
	return s.changeOverlay(ctx, by, "publish", func(ctx context.Context) (string, error) {
		var catalog, name string
		err := s.Scan(ctx, `UPDATE uploads SET published_at = $2, over_file = $3 WHERE id = $1 AND published_at IS NULL RETURNING catalog, name`,
			Args{id, max(s.Now().UnixMicro(), replaces.UnixMicro()+1), overFile}, &catalog, &name)
		if err != nil {
			return "", noUpload(err)
		}
		_, err = s.Exec(ctx, `DELETE FROM uploads WHERE catalog = $1 AND id NOT IN (
			SELECT id FROM uploads WHERE catalog = $1 AND published_at IS NOT NULL ORDER BY published_at DESC LIMIT $2)`, catalog, keptUploads)
		return catalog + ": " + name, err
	})
}

// Withdraw undoes the publishing of an upload, and deletes it.
func (s *Store) Withdraw(ctx context.Context, by Actor, id string) error {
	return s.changeOverlay(ctx, by, "undo", func(ctx context.Context) (string, error) {
		var catalog, name string
		err := s.Scan(ctx, `DELETE FROM uploads WHERE id = $1 AND published_at IS NOT NULL RETURNING catalog, name`, Args{id}, &catalog, &name)
		return catalog + ": " + name, noUpload(err)
	})
}

// AddAlias adds an alias, or gives its word another target.
func (s *Store) AddAlias(ctx context.Context, by Actor, a Alias) error {
	return s.changeOverlay(ctx, by, "add alias", func(ctx context.Context) (string, error) {
		_, err := s.Exec(ctx, `INSERT INTO aliases (catalog, word, target, created_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (catalog, word) DO UPDATE SET target = excluded.target, created_at = excluded.created_at`,
			a.Catalog, a.Word, a.Target, s.Now().UnixMicro())
		return a.Word + " → " + a.Target, err
	})
}

// RemoveAlias removes an alias, if it is there.
func (s *Store) RemoveAlias(ctx context.Context, by Actor, catalog, word string) error {
	return s.changeOverlay(ctx, by, "remove alias", func(ctx context.Context) (string, error) {
		_, err := s.Exec(ctx, `DELETE FROM aliases WHERE catalog = $1 AND word = $2`, catalog, word)
		return word, err
	})
}

// overlayPart is the Part that holds uploads and aliases.
type overlayPart struct{}

// Clean deletes the drafts that were never published.
func (overlayPart) Clean(ctx context.Context, s *Store) error {
	_, err := s.Exec(ctx, `DELETE FROM uploads WHERE published_at IS NULL AND created_at < $1`, s.Now().Add(-draftLifetime).UnixMicro())
	return err
}

// Erase does nothing: these are the owner's data, and no customer's.
func (overlayPart) Erase(context.Context, *Store, Actor, string) ([]string, error) { return nil, nil }

// HasRecords is false: the owner can upload a table again.
func (overlayPart) HasRecords(context.Context, *Store) (bool, error) { return false, nil }

// CarryOver does nothing: a restore is meant to bring the earlier tables back.
func (overlayPart) CarryOver(_ context.Context, _, _ *Store) error { return nil }
