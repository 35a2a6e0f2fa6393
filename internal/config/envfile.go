package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
)

const envFileName = ".env"

func (s *source) readEnvFile() error {
	if s.envFile != nil {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(s.dir, envFileName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := charset.Decode(data)
	if err != nil {
		return fmt.Errorf("%s: %w", envFileName, err)
	}
	values, err := parseEnv(text)
	if err != nil {
		// The library's message quotes the file, secrets and all.
		return errors.New(s.language.Pick(".env cannot be read: each line must be NAME=value, with its quotes closed",
			".env を読めません。各行を NAME=値 の形にし、引用符を閉じてください"))
	}
	s.envFile = values
	return nil
}

// parseEnv keeps a $ that opens no ${NAME} from godotenv, which would cut the
// password pa$SWORD to pa.
func parseEnv(text string) (map[string]string, error) {
	const dollar = "\ue000" // a private-use character
	values, err := godotenv.Unmarshal(strings.NewReplacer("\r\n", "\n", "\r", "\n", `\$`, `\$`, "${", "${", "$", dollar).Replace(text))
	for name, value := range values {
		values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	return values, err
}
