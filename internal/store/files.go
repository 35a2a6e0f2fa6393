package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"time"
)

// Files keeps short-lived results where every replica finds them.
type Files struct{ store *Store }

// Files returns the store's files.
func (s *Store) Files() Files { return Files{s} }

// Write adds a file.
func (f Files) Write(ctx context.Context, id string, content []byte, expires time.Time) error {
	_, err := f.store.Exec(ctx, `INSERT INTO files (id, content, expires_at) VALUES ($1, $2, $3)`, id, content, expires.UnixMicro())
	return err
}

// Open returns a file, or fs.ErrNotExist.
func (f Files) Open(ctx context.Context, id string) (*io.SectionReader, io.Closer, error) {
	var content []byte
	err := f.store.Scan(ctx, `SELECT content FROM files WHERE id = $1`, Args{id}, &content)
	if errors.Is(err, sql.ErrNoRows) {
		err = fs.ErrNotExist
	}
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), io.NopCloser(nil), err
}

// Clear deletes what has expired, and the oldest files beyond count and size. A
// failure is left to the next time.
func (f Files) Clear(ctx context.Context, count int, size int64) {
	_, _ = f.store.Exec(ctx, `DELETE FROM files WHERE expires_at < $1 OR id IN (SELECT id FROM (
			SELECT id, count(*) OVER newer AS place, sum(length(content)) OVER newer AS total
			FROM files WINDOW newer AS (ORDER BY expires_at DESC, id)
		) AS ranked WHERE place > $2 OR total > $3)`, f.store.Now().UnixMicro(), count, size)
}
