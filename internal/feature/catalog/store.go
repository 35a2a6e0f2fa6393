package catalog

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	// keptUploads is how many published files of a catalog are kept, for undoing.
	keptUploads   = 6
	draftLifetime = 24 * time.Hour

	revisionSetting = "overlay revision"
)

// overlayStore holds the SQL of uploads and aliases.
type overlayStore struct{ *store.Store }

// errNoUpload means that an upload has expired, or is not in the state asked for.
var errNoUpload = errors.New("there is no such upload")

// An Upload is a catalog's table, as the owner sent it through the console or
// accepted it, or as a replica fetched it.
type Upload struct {
	ID        string    `json:"id"`
	Catalog   string    `json:"catalog"`
	Name      string    `json:"name"`
	Published time.Time `json:"published"` // zero for a draft
	// OverFile is what Catalog.overFile gave when this was published.
	OverFile string `json:"over_file"`
}

func (u *Upload) columns() []any {
	return []any{&u.ID, &u.Catalog, &u.Name, store.Micros(&u.Published), &u.OverFile}
}

// A storedAlias is a word that the owner gave an item in the console.
type storedAlias struct {
	Catalog string `json:"catalog"`
	Word    string `json:"word"`
	Target  string `json:"target"` // the item's name
}

// overlays is all that the owner has laid over the catalogs' own files.
type overlays struct {
	Revision string        `json:"revision"` // "" until the first change
	Uploads  []Upload      `json:"uploads"`  // those published, newest first
	Aliases  []storedAlias `json:"aliases"`  // newest first
}

// load returns the present overlay. If that is known, it costs one query.
// It makes no store.
func (s overlayStore) load(ctx context.Context, known overlays) (o overlays, err error) {
	if !s.Exists() {
		return o, nil
	}
	// The revision is read first, so that what follows is never older than it.
	if o.Revision, err = s.Setting(ctx, revisionSetting); err != nil || o.Revision == known.Revision {
		return known, err
	}
	o.Uploads, err = store.Collect(ctx, s.Store, `SELECT id, catalog, name, published_at, over_file FROM uploads
		WHERE published_at IS NOT NULL ORDER BY published_at DESC, id`, nil, (*Upload).columns)
	if err != nil {
		return o, err
	}
	o.Aliases, err = store.Collect(ctx, s.Store, `SELECT catalog, word, target FROM aliases ORDER BY created_at DESC, word`, nil,
		func(a *storedAlias) []any { return []any{&a.Catalog, &a.Word, &a.Target} })
	return o, err
}

// changeOverlay makes a change that every process will notice, and audits it unless by is nil.
func (s overlayStore) changeOverlay(ctx context.Context, by *store.Actor, action string,
	change func(context.Context) (subject string, err error),
) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "overlay"); err != nil {
			return err
		}
		subject, err := change(ctx)
		if err != nil {
			return err
		}
		if err := s.SetSetting(ctx, revisionSetting, rand.Text()); err != nil || by == nil {
			return err
		}
		return s.Audit(ctx, *by, action, subject)
	})
}

// saveDraft stores a file that is not served until it is published, in the place
// of the catalog's earlier draft.
func (s overlayStore) saveDraft(ctx context.Context, catalog, name string, content []byte) (id string, err error) {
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

// upload returns a draft or a published upload with its file, or errNoUpload.
func (s overlayStore) upload(ctx context.Context, id string) (u Upload, content []byte, err error) {
	err = s.Scan(ctx, `SELECT id, catalog, name, published_at, over_file, content FROM uploads WHERE id = $1`,
		store.Args{id}, append(u.columns(), &content)...)
	return u, content, noUpload(err)
}

func noUpload(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return errNoUpload
	}
	return err
}

// publish makes a draft its catalog's newest table. It counts as newer than the
// one it replaces, even if a wrong clock dated that in the future.
func (s overlayStore) publish(ctx context.Context, by store.Actor, id string, replaces time.Time, overFile string) error {
	return s.changeOverlay(ctx, &by, "publish", func(ctx context.Context) (string, error) {
		var catalog, name string
		err := s.Scan(ctx, `UPDATE uploads SET published_at = $2, over_file = $3
			WHERE id = $1 AND published_at IS NULL RETURNING catalog, name`,
			store.Args{id, later(s.Now(), replaces).UnixMicro(), overFile}, &catalog, &name)
		if err != nil {
			return "", noUpload(err)
		}
		return catalog + ": " + name, s.dropOldUploads(ctx, catalog)
	})
}

// add publishes a table that has been no draft. by is nil if no person decided that.
func (s overlayStore) add(ctx context.Context, by *store.Actor, u Upload, content []byte) error {
	return s.changeOverlay(ctx, by, "publish", func(ctx context.Context) (string, error) {
		_, err := s.Exec(ctx, `INSERT INTO uploads (id, catalog, name, created_at, published_at, over_file, content)
			VALUES ($1, $2, $3, $4, $4, $5, $6)`, rand.Text(), u.Catalog, u.Name, u.Published.UnixMicro(), u.OverFile, content)
		if err != nil {
			return "", err
		}
		return u.Catalog + ": " + u.Name, s.dropOldUploads(ctx, u.Catalog)
	})
}

func (s overlayStore) dropOldUploads(ctx context.Context, catalog string) error {
	_, err := s.Exec(ctx, `DELETE FROM uploads WHERE catalog = $1 AND published_at IS NOT NULL AND id NOT IN (
		SELECT id FROM uploads WHERE catalog = $1 AND published_at IS NOT NULL ORDER BY published_at DESC LIMIT $2)`, catalog, keptUploads)
	return err
}

// withdraw undoes the publishing of an upload, and deletes it.
func (s overlayStore) withdraw(ctx context.Context, by store.Actor, id string) error {
	return s.changeOverlay(ctx, &by, "undo", func(ctx context.Context) (string, error) {
		var catalog, name string
		err := s.Scan(ctx, `DELETE FROM uploads WHERE id = $1 AND published_at IS NOT NULL RETURNING catalog, name`,
			store.Args{id}, &catalog, &name)
		return catalog + ": " + name, noUpload(err)
	})
}

// addAlias adds an alias, or gives its word another target.
func (s overlayStore) addAlias(ctx context.Context, by store.Actor, a storedAlias) error {
	return s.changeOverlay(ctx, &by, "add alias", func(ctx context.Context) (string, error) {
		_, err := s.Exec(ctx, `INSERT INTO aliases (catalog, word, target, created_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (catalog, word) DO UPDATE SET target = excluded.target, created_at = excluded.created_at`,
			a.Catalog, a.Word, a.Target, s.Now().UnixMicro())
		return a.Word + " → " + a.Target, err
	})
}

// removeAlias removes an alias, if it is there.
func (s overlayStore) removeAlias(ctx context.Context, by store.Actor, catalog, word string) error {
	return s.changeOverlay(ctx, &by, "remove alias", func(ctx context.Context) (string, error) {
		_, err := s.Exec(ctx, `DELETE FROM aliases WHERE catalog = $1 AND word = $2`, catalog, word)
		return word, err
	})
}

// StorePart is the store.Part that holds uploads and aliases.
type StorePart struct{}

// Clean deletes the drafts that were never published.
func (StorePart) Clean(ctx context.Context, s *store.Store) error {
	_, err := s.Exec(ctx, `DELETE FROM uploads WHERE published_at IS NULL AND created_at < $1`, s.Now().Add(-draftLifetime).UnixMicro())
	return err
}

// Erase does nothing: these are the owner's data, and no customer's.
func (StorePart) Erase(context.Context, *store.Store, store.Actor, string) ([]string, error) {
	return nil, nil
}

// HasRecords is false: the owner can upload a table again.
func (StorePart) HasRecords(context.Context, *store.Store) (bool, error) { return false, nil }

// CarryOver does nothing: a restore is meant to bring the earlier tables back.
func (StorePart) CarryOver(_ context.Context, _, _ *store.Store) error { return nil }
