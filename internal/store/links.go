package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
)

// LinkedCall is what a confirmation link leads to. Its JSON is a stored format.
type LinkedCall struct {
	madoguchi.Pending
	// Credential tells later whether the key that asked for the link still holds.
	Credential string `json:"credential,omitzero"`
}

// AddLink keeps a call until it expires, and returns the secret of its link.
// The call may hold personal data, so it is sealed under a key derived from the
// secret, which the store does not keep.
func (s *Store) AddLink(ctx context.Context, pending LinkedCall) (secret string, err error) {
	secret = rand.Text()
	box, err := linkCipher(secret)
	if err != nil {
		return "", err
	}
	plain, err := json.Marshal(pending)
	if err != nil {
		return "", err
	}
	_, err = s.Exec(ctx, `INSERT INTO links (id, sealed, expires_at) VALUES ($1, $2, $3)`,
		linkID(secret), box.Seal(nil, nil, plain, nil), pending.Expires.UnixMicro())
	return secret, err
}

// Link returns the call behind a link, or nil if there is none or it has
// expired. It writes nothing, and makes no store.
func (s *Store) Link(ctx context.Context, secret string) (pending *LinkedCall, err error) {
	if !s.Exists() {
		return nil, nil
	}
	var sealed []byte
	err = s.Scan(ctx, `SELECT sealed FROM links WHERE id = $1 AND expires_at > $2`,
		Args{linkID(secret), s.Now().UnixMicro()}, &sealed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	box, err := linkCipher(secret)
	if err != nil {
		return nil, err
	}
	plain, err := box.Open(nil, nil, sealed, nil)
	if err == nil {
		err = json.Unmarshal(plain, &pending)
	}
	return pending, s.failure(err)
}

// A secret is 128 random bits, so one hash for each purpose derives well enough.
func linkID(secret string) string {
	id := sha256.Sum256([]byte("link id " + secret))
	return hex.EncodeToString(id[:])
}

func linkCipher(secret string) (cipher.AEAD, error) {
	key := sha256.Sum256([]byte("link key " + secret))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
