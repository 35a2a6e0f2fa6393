package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

// initSource is what init was given: a file, a link to one, or a shop.
type initSource struct {
	name string // as messages call it; never a link, which is a secret
	data []byte
	// One of file and link is set. file is spelled from the config's folder.
	file, link string
	isShop     bool
	// needsSheets is set when the link gives all its tabs only if the config names its sheets.
	needsSheets bool
	lists       []*sheetList // none for a shop, whose columns are fixed
}

// downloadTime bounds init's wait for a link.
const downloadTime = 5 * time.Minute

func isLink(argument string) bool {
	return strings.HasPrefix(argument, "https://") || strings.HasPrefix(argument, "http://")
}

func openInitSource(ctx context.Context, argument, configPath string, flags initFlags) (*initSource, error) {
	source := &initSource{name: filepath.Base(argument)}
	var err error
	if isLink(argument) {
		err = source.download(ctx, argument, flags)
	} else {
		source.file = relativePath(argument, filepath.Dir(configPath))
		if source.data, err = catalog.ReadFile(argument); err != nil {
			err = bilingual.Error("%[1]w; name a CSV, TSV or xlsx file, or a link that starts with https://",
				"%[2]s を開けません。CSV、TSV、xlsx のファイルか、https:// で始まるリンクを指定してください", err, argument)
		}
	}
	if err != nil || source.isShop {
		return source, err
	}
	file, err := table.Open(source.name, source.data, table.Options{Sheets: flags.sheets, Encoding: flags.encoding})
	if err != nil {
		return nil, err
	}
	tables, err := file.Lists()
	for _, t := range tables {
		source.lists = append(source.lists, &sheetList{Table: t, survey: catalog.NewSurvey(t)})
	}
	return source, err
}

func (s *initSource) download(ctx context.Context, link string, flags initFlags) error {
	address, err := url.Parse(link)
	if err != nil || address.Host == "" || !config.IsSafeAddress(address) {
		return bilingual.Error("give an address that starts with https://", "https:// で始まるアドレスを指定してください")
	}
	// A link to one tab means that tab. Any other link to a Google sheet means all of them.
	wantsAll := len(flags.sheets) > 0 || !strings.Contains(link, "gid=")
	s.name, s.link, s.needsSheets = "sheet", link, wantsAll && fetch.IsSheetLink(link)
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	s.data, s.isShop, err = catalog.Download(ctx, link, wantsAll, madoguchi.English)
	return err
}

func (s *initSource) language() madoguchi.Language {
	inJapanese := func(l *sheetList) bool { return l.survey.Japanese() }
	if slices.ContainsFunc(s.lists, inJapanese) || s.isShop && text.HasJapanese(string(s.data)) {
		return madoguchi.Japanese
	}
	return madoguchi.English
}

// key names the first catalog.
func (s *initSource) key() string {
	if s.isShop {
		return "products"
	}
	return cmp.Or(catalogName(strings.TrimSuffix(path.Base(s.file), path.Ext(s.file))), "items")
}

// saveLink adds a link to the .env beside a config, and returns its variable's name.
func saveLink(configPath, link string) (string, error) {
	file := filepath.Join(filepath.Dir(configPath), ".env")
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	quoted := "'" + strings.ReplaceAll(link, "'", "%27") + "'"
	name := "SHEET_URL"
	for n := 2; strings.Contains(string(old), name) || os.Getenv(name) != ""; n++ {
		if strings.Contains(string(old), name+"="+quoted) && os.Getenv(name) == "" {
			return name, nil
		}
		name = fmt.Sprintf("SHEET_URL_%d", n)
	}
	if len(old) > 0 && old[len(old)-1] != '\n' {
		old = append(old, '\n')
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		return "", err
	}
	return name, os.WriteFile(file, fmt.Appendf(old, "%s=%s\n", name, quoted), 0o600)
}
