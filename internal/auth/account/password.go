package account

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	minPasswordLength = 10
	passwordCost      = 11
)

// HashPassword returns what the store keeps of a new password. Its errors are for the owner.
func HashPassword(password string, language madoguchi.Language) (string, error) {
	folded := FoldPassword(password)
	if utf8.RuneCountInString(folded) < minPasswordLength {
		return "", errors.New(language.Sprintf("Use at least %d characters.", "%d 文字以上にしてください。", minPasswordLength))
	}
	if guessable(strings.ToLower(folded)) {
		return "", errors.New(language.Pick(
			"That is too easy to guess. A few unrelated words make a good password.",
			"推測されやすいパスワードです。関係のない単語をいくつかつなげると安全です。"))
	}
	hash, err := bcrypt.GenerateFromPassword(bcryptInput(password), passwordCost)
	return string(hash), err
}

// guessable knows only what is tried first: repetition, and runs along the keyboard.
func guessable(password string) bool {
	const runs = "01234567890123456789 9876543210 qwertyuiopasdfghjklzxcvbnm abcdefghijklmnopqrstuvwxyz password1234567890"
	distinct := map[rune]bool{}
	for _, r := range password {
		distinct[r] = true
	}
	return len(distinct) < 4 || strings.Contains(runs, password)
}

// HasPassword reports whether password is the account's. It takes as long for a nil
// account, so that its speed does not tell which names exist.
func (a *Account) HasPassword(password string) bool {
	hash := fmt.Sprintf("$2a$%02d$%s", passwordCost, strings.Repeat(".", 53)) // well formed, and of no password
	if a != nil && a.PasswordHash != "" {
		hash = a.PasswordHash
	}
	return bcrypt.CompareHashAndPassword([]byte(hash), bcryptInput(password)) == nil
}

// FoldPassword forgives an input method left in full width, and the space that a
// phone's keyboard adds after a word.
func FoldPassword(password string) string { return strings.TrimSpace(norm.NFKC.String(password)) }

// bcryptInput fits any password into bcrypt's 72 bytes.
func bcryptInput(password string) []byte { return []byte(Digest(FoldPassword(password))) }
