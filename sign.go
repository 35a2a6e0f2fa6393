package madoguchi

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	keySize       = 32
	signatureSize = 16
)

var errForged = errors.New("the signature does not fit this call")

func newRandomKey() []byte {
	key := make([]byte, keySize)
	_, _ = rand.Read(key) // never fails
	return key
}

// seal returns payload as text that only the same call can unseal: the same
// purpose, name, caller and arguments. The payload stays readable.
func (c *call) seal(ctx context.Context, purpose string, payload []byte) (string, error) {
	signature, err := c.sign(ctx, purpose, payload)
	return base64.RawURLEncoding.EncodeToString(append(payload, signature...)), err
}

func (c *call) unseal(ctx context.Context, purpose, sealed string) ([]byte, error) {
	raw, err := base64.RawURLEncoding.Strict().DecodeString(sealed)
	if err != nil || len(raw) < signatureSize {
		return nil, errForged
	}
	payload, given := raw[:len(raw)-signatureSize], raw[len(raw)-signatureSize:]
	expected, err := c.sign(ctx, purpose, payload)
	if err != nil {
		return nil, err
	}
	if !hmac.Equal(given, expected) {
		return nil, errForged
	}
	return payload, nil
}

func (c *call) sign(ctx context.Context, purpose string, payload []byte) ([]byte, error) {
	key, err := c.listing.options.SigningKey(ctx)
	if err != nil {
		return nil, c.storeFailed(err)
	}
	if len(key) < keySize {
		return nil, fmt.Errorf("the signing key has %d bytes, and needs %d", len(key), keySize)
	}
	mac := hmac.New(sha256.New, key)
	request := c.request
	for _, part := range [...][]byte{
		[]byte(purpose), []byte(request.Kind), []byte(request.Name), []byte(request.Caller.identity()),
		c.args.appendJSON(nil, appendArgument), payload,
	} {
		mac.Write(binary.BigEndian.AppendUint64(nil, uint64(len(part))))
		mac.Write(part)
	}
	return mac.Sum(nil)[:signatureSize], nil
}

// storeFailed reports a failure of the key, ledger or jobs, before anything was done.
func (c *call) storeFailed(err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	return c.language().Errorf(Unavailable,
		"The server cannot save anything just now, so nothing was done. Try again later.",
		"現在サーバーに保存できないため、処理は行われていません。しばらくしてからお試しください。").Because(err)
}
