package store

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
)

// Errors about the name of an API key.
var (
	ErrKeyExists = errors.New("a key has this name already")
	ErrNoSuchKey = errors.New("no key has this name")
)

// An APIKey is what is known of a key. The key itself is never stored.
type APIKey struct {
	Name    string    `json:"name"`
	Created time.Time `json:"created,omitzero"`
	Grants
}

// Grants are what the holder of a key may do, and who that is taken to be. Their
// JSON is a stored format.
type Grants struct {
	Scopes []string          `json:"scopes"`
	Claims map[string]string `json:"claims"`
}

// Scan implements sql.Scanner.
func (g *Grants) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), g)
}

// AddAPIKey stores a key under its hash.
func (s *Store) AddAPIKey(ctx context.Context, by Actor, name, hash string, grants Grants) error {
	encoded, err := json.Marshal(grants)
	if err != nil {
		return err
	}
	return s.changeAPIKey(ctx, by, "key create", ErrKeyExists, `INSERT INTO api_keys (name, hash, grants, created_at)
		VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, name, hash, string(encoded), s.Now().UnixMicro())
}

// RevokeAPIKey deletes a key.
func (s *Store) RevokeAPIKey(ctx context.Context, by Actor, name string) error {
	if !s.Exists() {
		return ErrNoSuchKey
	}
	return s.changeAPIKey(ctx, by, "key revoke", ErrNoSuchKey, `DELETE FROM api_keys WHERE name = $1`, name)
}

func (s *Store) changeAPIKey(ctx context.Context, by Actor, action string, unchanged error, query, name string, more ...any) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		changed, err := s.Exec(ctx, query, append(Args{name}, more...)...)
		if err != nil {
			return err
		}
		if changed == 0 {
			return unchanged
		}
		return s.Audit(ctx, by, action, name)
	})
}

// APIKeys returns every key, oldest first.
func (s *Store) APIKeys(ctx context.Context) ([]APIKey, error) {
	return s.selectAPIKeys(ctx, `ORDER BY created_at`)
}

// APIKey returns the key with this hash, or nil.
func (s *Store) APIKey(ctx context.Context, hash string) (*APIKey, error) {
	keys, err := s.selectAPIKeys(ctx, `WHERE hash = $1`, hash)
	if len(keys) == 0 {
		return nil, err
	}
	return &keys[0], err
}

func (s *Store) selectAPIKeys(ctx context.Context, rest string, params ...any) ([]APIKey, error) {
	if !s.Exists() {
		return nil, nil
	}
	return Collect(ctx, s, `SELECT name, created_at, grants FROM api_keys `+rest, params,
		func(k *APIKey) []any { return []any{&k.Name, Micros(&k.Created), &k.Grants} })
}
