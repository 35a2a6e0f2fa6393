package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
)

// minSecretLength keeps a value such as "1" from being blanked out of every
// message that happens to contain it.
const minSecretLength = 4

// source is one config file and the variables that it used.
type source struct {
	name     string // as the user wrote it
	dir      string
	data     []byte
	language madoguchi.Language
	envFile  map[string]string // read on first need
	secrets  []secret          // longest first
	files    []NamedFile
	bundle   Bundle
}

type secret struct{ name, value string }

func (s *source) resolve(path string) string {
	path = cmp.Or(s.bundle.Moved[path], path)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	// A config written on Windows is uploaded to a host that is not.
	return filepath.Join(s.dir, strings.ReplaceAll(path, `\`, "/"))
}

// expand replaces ${NAME} and ${NAME:-default} in one parsed value, so that no
// variable can change the file's structure. $${ stands for ${.
func (s *source) expand(text string) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		if !found {
			return out.String() + text, nil
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			out.WriteString(literal + "${")
			text = rest
			continue
		}
		reference, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New(s.language.Pick("${ has no closing }; write $${ for the characters themselves",
				"${ に対応する } がありません。文字として使うときは $${ と書いてください"))
		}
		value, err := s.variable(reference)
		if err != nil {
			return "", err
		}
		out.WriteString(before + value)
		text = after
	}
}

func (s *source) variable(reference string) (string, error) {
	name, fallback, optional := strings.Cut(reference, ":-")
	value := os.Getenv(name)
	if value == "" {
		if err := s.readEnvFile(); err != nil {
			return "", err
		}
		value = cmp.Or(s.envFile[name], s.bundle.Variables[name])
	}
	switch {
	case value != "":
		if used := (secret{name, value}); !slices.Contains(s.secrets, used) {
			s.secrets = append(s.secrets, used)
			slices.SortFunc(s.secrets, func(a, b secret) int { return len(b.value) - len(a.value) })
		}
		return value, nil
	case optional:
		return fallback, nil
	}
	return "", fmt.Errorf(s.language.Pick(
		"${%[1]s} is not set; set it in the environment, or add the line %[1]s=… to a file named .env beside the config",
		"${%[1]s} が設定されていません。環境変数に設定するか、設定ファイルと同じフォルダの .env に %[1]s=… と書いてください"), name)
}

func (s *source) redact(text string) string {
	if s == nil {
		return text
	}
	var pairs []string
	for _, secret := range s.secrets {
		if len(secret.value) >= minSecretLength {
			quoted, reference := strconv.Quote(secret.value), "${"+secret.name+"}"
			pairs = append(pairs, reference, reference, secret.value, reference, quoted[1:len(quoted)-1], reference)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Variables returns the value of each ${NAME} that the config uses.
func (c *Config) Variables() map[string]string {
	values := map[string]string{}
	for _, secret := range c.source.secrets {
		values[secret.name] = secret.value
	}
	return values
}

// FromEnvironment names the variables that the config took from the environment,
// and not from .env.
func (c *Config) FromEnvironment() []string {
	var names []string
	for _, secret := range c.source.secrets {
		if os.Getenv(secret.name) != "" {
			names = append(names, secret.name)
		}
	}
	return names
}
