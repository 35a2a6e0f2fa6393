package madoguchi

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"time"
)

const (
	tokenArgument = "confirmation_token"
	tokenLifetime = 10 * time.Minute
)

// token is what a confirmation token holds besides its signature. It is short
// because a model has to copy it.
type token struct {
	Nonce   [12]byte
	Expires uint32 // Unix time
	Basis   [8]byte
}

func tokenField(byLink bool) Field {
	f := Field{
		Name: tokenArgument, Optional: true, Personal: true, MinLength: 1, MaxLength: 200,
		Description: "Absent on the first call, which only returns a preview and this token. " +
			"After the person has agreed to the preview, the same call with the token acts.",
	}
	if byLink {
		f.Description = "Not used: the call returns a link, on which the person confirms."
	}
	return f
}

// newToken starts a confirmation of the present preview.
func (c *call) newToken() token {
	t := token{Expires: uint32(time.Now().Add(tokenLifetime).Unix()), Basis: c.preview.digest()}
	if id := c.mode.ConfirmationID; id != "" {
		sum := sha256.Sum256([]byte(id))
		copy(t.Nonce[:], sum[:])
	} else {
		_, _ = rand.Read(t.Nonce[:]) // never fails
	}
	return t
}

// tokenPurpose keeps a token that a page got from being used by an assistant.
func (c *call) tokenPurpose() string {
	if c.tool.ConfirmByLink && c.mode.InPerson {
		return "confirm in person"
	}
	return "confirm"
}

func (c *call) sealToken(ctx context.Context, t token) (string, error) {
	payload, err := binary.Append(nil, binary.BigEndian, t)
	if err != nil {
		return "", err
	}
	return c.seal(ctx, c.tokenPurpose(), payload)
}

func (c *call) unsealToken(ctx context.Context, sealed string) (t token, err error) {
	payload, err := c.unseal(ctx, c.tokenPurpose(), strings.TrimSpace(sealed))
	if err == nil {
		_, err = binary.Decode(payload, binary.BigEndian, &t)
	}
	return t, err
}

func (t token) key() string { return hex.EncodeToString(t.Nonce[:]) }

func (t token) expired() bool { return time.Now().Unix() > int64(t.Expires) }
