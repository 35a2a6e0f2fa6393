package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/width"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

type initFlags struct {
	show, name, id, encoding, notify, title, about string
	sheets                                         []string
	force                                          bool
}

func (p *program) initCommand() *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:   "init TABLE|DATABASE-URL",
		Short: "Write a config from a CSV file, a workbook or a database",
		Long: `Write a commented config that serves a CSV, TSV or xlsx file.

It finds the header, proposes the column of names, and asks which other columns
are public, what the shop is called and what the table lists. No column is made
public unless you name it.

From a sqlite:, postgres:// or mysql:// URL, it writes a private, read-only query
for each table.`,
		Example: `  madoguchi init prices.xlsx
  madoguchi init prices.xlsx --show メーカー,状態,価格 --notify owner@shop.example
  madoguchi init sqlite:shop.db`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := cmp.Or(p.configPath, config.FileName)
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				path = filepath.Join(path, config.FileName)
			}
			if _, err := os.Stat(path); err == nil && !flags.force {
				return fmt.Errorf("%s already exists; --force replaces it, and --config names another file\n"+
					"%[1]s はすでにあります。上書きするには --force を、別のファイルにするには --config を付けてください", path)
			}
			if url := databaseURL(args[0]); url != "" {
				return initFromDatabase(cmd, url, path)
			}
			if flags.notify = strings.TrimSpace(width.Fold.String(flags.notify)); !isNotifyTarget(flags.notify) {
				return errors.New("--notify takes one mail address, such as owner@shop.example, or a webhook's URL\n" +
					"--notify には、owner@shop.example のようなメールアドレスひとつか、Webhook の URL を指定してください")
			}
			return initFromTable(cmd, args[0], path, flags)
		},
	}
	cmd.Flags().StringVar(&flags.show, "show", "", "the public `COLUMNS`, separated by commas; nothing is asked")
	cmd.Flags().StringVar(&flags.name, "name", "", "the `COLUMN` of names, which is public")
	cmd.Flags().StringVar(&flags.id, "id", "", "the `COLUMN` of ids, which is public")
	cmd.Flags().StringArrayVar(&flags.sheets, "sheet", nil, "read only this `SHEET`; may be repeated")
	cmd.Flags().StringVar(&flags.encoding, "encoding", "", "the `ENCODING` of a text file, such as shift_jis")
	cmd.Flags().StringVar(&flags.notify, "notify", "", "add a request form that notifies this mail or webhook `ADDRESS`")
	cmd.Flags().StringVar(&flags.title, "title", "", "the shop's `NAME`, as customers know it")
	cmd.Flags().StringVar(&flags.about, "about", "", "a `SENTENCE` on what the table lists, by which assistants choose its tools")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace an existing config")
	return cmd
}

// isNotifyTarget is asked before the interview, so that no answer must be typed twice.
func isNotifyTarget(target string) bool {
	_, err := mail.ParseAddress(target)
	return err == nil || target == "" || strings.Contains(target, "://")
}

func initFromTable(cmd *cobra.Command, tablePath, configPath string, flags initFlags) error {
	data, err := catalog.ReadFile(tablePath)
	if err != nil {
		return fmt.Errorf("%w; name a CSV, TSV or xlsx file\n%s を開けません。CSV、TSV、xlsx のファイルを指定してください", err, tablePath)
	}
	t, err := readWholeTable(tablePath, data, flags)
	if err != nil {
		return err
	}
	v := &interview{cmd: cmd, answers: bufio.NewScanner(cmd.InOrStdin()), language: madoguchi.English, columns: t.Columns, survey: catalog.NewSurvey(t)}
	if v.survey.Japanese() {
		v.language = madoguchi.Japanese
	}
	v.describe(tablePath, t)
	entry, err := v.settle(flags)
	if err != nil {
		return err
	}
	entry.Key, entry.Sheet, entry.Encoding = catalogName(tablePath), flags.sheets, flags.encoding
	entry.File = config.Path(relativePath(tablePath, filepath.Dir(configPath)))
	title := v.askText(flags.title, "\nWhat is the shop called? Customers see this. [skip]: ", "\nお店の名前を入力してください。お客様に表示されます。 [省略]: ")
	entry.Description = v.askText(flags.about,
		"\nWhat does the table list? Assistants read this to know when to use it.\nOne sentence, such as \"Prices of the flowers that we sell\" [skip]: ",
		"\n何の表かを一文で入力してください。アシスタントはこれを読んで、いつ使うかを決めます。\n例: 花束と鉢花の販売価格です。 [省略]: ")
	text := starterConfig(v.language, title, entry, flags.notify)

	// Nothing is written unless it serves.
	cfg, err := config.Parse(configPath, []byte(text))
	if err != nil {
		return err
	}
	items, summary, err := catalog.New(&cfg.Catalogs[0], catalog.Options{Language: v.language}).Try(tablePath, data)
	if err != nil {
		return err
	}
	if err := writeConfig(configPath, text); err != nil {
		return err
	}
	v.conclude(configPath, entry, summary, items[0].Name, flags.notify)
	return nil
}

// writeConfig keeps a file that holds a webhook's or a database's URL from other users.
func writeConfig(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	mode := os.FileMode(0o644)
	if strings.Contains(text, "://") {
		mode = 0o600
	}
	return os.WriteFile(path, []byte(text), mode)
}

// readWholeTable reports a problem in both languages: the owner's is not known yet.
func readWholeTable(path string, data []byte, flags initFlags) (*table.Table, error) {
	f, err := table.Open(path, data, table.Options{Sheets: flags.sheets, Encoding: flags.encoding})
	var t *table.Table
	if err == nil {
		var lists []*table.Table
		if lists, err = f.Lists(); err == nil {
			t = lists[0]
		}
	}
	if err != nil {
		return nil, errors.Join(err, errors.New(bilingual.Of(err).JA))
	}
	return t, nil
}
