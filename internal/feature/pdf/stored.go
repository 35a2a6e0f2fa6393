package pdf

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// StorePart is the results that are kept in the store.
type StorePart struct{}

// Clean implements store.Part.
func (StorePart) Clean(ctx context.Context, s *store.Store) error {
	_, err := s.Exec(ctx, `DELETE FROM files WHERE expires_at < $1`, s.Now().UnixMicro())
	return err
}

// Erase does nothing: a result is filed under no person, and soon expires.
func (StorePart) Erase(context.Context, *store.Store, store.Actor, string) ([]string, error) {
	return nil, nil
}

// HasRecords is false: a result can be made again.
func (StorePart) HasRecords(context.Context, *store.Store) (bool, error) { return false, nil }

// CarryOver does nothing: a restored result still expires at its own time.
func (StorePart) CarryOver(_ context.Context, _, _ *store.Store) error { return nil }

// storedFiles keeps short-lived results where every replica finds them.
type storedFiles struct{ store *store.Store }

// Write adds a file.
func (f storedFiles) Write(ctx context.Context, id string, content []byte, expires time.Time) error {
	_, err := f.store.Exec(ctx, `INSERT INTO files (id, content, expires_at) VALUES ($1, $2, $3)`, id, content, expires.UnixMicro())
	return err
}

// Open returns a file, or fs.ErrNotExist.
func (f storedFiles) Open(ctx context.Context, id string) (*io.SectionReader, io.Closer, error) {
	var content []byte
	err := f.store.Scan(ctx, `SELECT content FROM files WHERE id = $1`, store.Args{id}, &content)
	if errors.Is(err, sql.ErrNoRows) {
		err = fs.ErrNotExist
	}
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), io.NopCloser(nil), err
}

// Clear deletes what has expired, and the oldest files beyond count and size. A
// failure is left to the next time.
func (f storedFiles) Clear(ctx context.Context, count int, size int64) {
	_, _ = f.store.Exec(ctx, `DELETE FROM files WHERE expires_at < $1 OR id IN (SELECT id FROM (
			SELECT id, count(*) OVER newer AS place, sum(length(content)) OVER newer AS total
			FROM files WINDOW newer AS (ORDER BY expires_at DESC, id)
		) AS ranked WHERE place > $2 OR total > $3)`, f.store.Now().UnixMicro(), count, size)
}
