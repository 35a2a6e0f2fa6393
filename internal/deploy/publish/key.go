package publish

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// keepKey returns the key in the state folder, and makes it on first need. The
// file holds its seed in hexadecimal, as the registry's own publisher takes it.
func keepKey(cfg *config.Config) (key ed25519.PrivateKey, path string, err error) {
	dir, err := cfg.MakeStateDir()
	if err != nil {
		return nil, "", err
	}
	path = filepath.Join(dir, config.RegistryKeyFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key, err = makeKey(path)
		return key, path, err
	} else if err != nil {
		return nil, path, err
	}
	seed, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil, path, fmt.Errorf(cfg.Language.Pick("%s is damaged; delete it to make a new key", "%s が壊れています。削除すると新しい鍵を作ります"), path)
	}
	return ed25519.NewKeyFromSeed(seed), path, nil
}

func makeKey(path string) (ed25519.PrivateKey, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintf(file, "%x\n", key.Seed())
	return key, errors.Join(err, file.Close())
}

func publicKey(key ed25519.PrivateKey) string {
	return base64.StdEncoding.EncodeToString(key[ed25519.SeedSize:])
}

func proofOf(key ed25519.PrivateKey) string { return "v=MCPv1; k=ed25519; p=" + publicKey(key) }

// proves reports whether one of the records in text names the key.
func proves(text string, key ed25519.PrivateKey) bool {
	records := regexp.MustCompile(`v=MCPv1;\s*k=ed25519;\s*p=([A-Za-z0-9+/=]+)`).FindAllStringSubmatch(text, -1)
	return slices.ContainsFunc(records, func(record []string) bool { return record[1] == publicKey(key) })
}
