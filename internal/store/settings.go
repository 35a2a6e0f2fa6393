package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
)

// Setting returns a stored value, or "" if there is none.
func (s *Store) Setting(ctx context.Context, name string) (string, error) {
	var value string
	err := s.Scan(ctx, `SELECT value FROM settings WHERE name = $1`, Args{name}, &value)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, err
}

func (s *Store) SetSetting(ctx context.Context, name, value string) error {
	_, err := s.Exec(ctx, `INSERT INTO settings (name, value) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
	return err
}

// Key returns the 32-byte secret for a purpose, made on first use and the same
// in every process.
func (s *Store) Key(ctx context.Context, purpose string) ([]byte, error) {
	if key, ok := s.keys.Load(purpose); ok {
		return key.([]byte), nil
	}
	name := "key " + purpose
	text, err := s.Setting(ctx, name)
	if err == nil && text == "" {
		text, err = s.createKey(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	key, err := hex.DecodeString(text)
	// The transaction that made a key may yet be rolled back.
	if err == nil && s.transaction(ctx) == nil {
		s.keys.Store(purpose, key)
	}
	return key, s.failure(err)
}

// createKey returns the key of whichever process came first.
func (s *Store) createKey(ctx context.Context, name string) (string, error) {
	var key [32]byte
	rand.Read(key[:])
	_, err := s.Exec(ctx, `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
		name, hex.EncodeToString(key[:]))
	if err != nil {
		return "", err
	}
	return s.Setting(ctx, name)
}
