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

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

type initFlags struct {
	show, name, id, encoding, notify, title, about string
	sheets                                         []string
	force, sheetNotes                              bool
}

func (p *program) initCommand() *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:   "init FILE|LINK|DATABASE-URL",
		Short: "Write a config from a price list, a shop or a database",
		Long: `Write a commented config that serves a CSV, TSV or xlsx file, a link to one, a
Google sheet, or the products of a WooCommerce shop.

It finds the header, proposes the column of names, and asks which other columns
are public, what the shop is called and what the table lists. No column is made
public unless you name it. Sheets with different columns give a catalog each.

From a sqlite:, postgres:// or mysql:// URL, it writes a private, read-only query
for each table.`,
		Example: `  madoguchi init prices.xlsx
  madoguchi init prices.xlsx --show メーカー,状態,価格 --notify owner@shop.example
  madoguchi init 'https://docs.google.com/spreadsheets/d/ID/edit#gid=0'
  madoguchi init https://shop.example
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
			if url := databaseURL(args[0]); url != "" && !isLink(args[0]) {
				return initFromDatabase(cmd, url, path)
			}
			if flags.notify = strings.TrimSpace(width.Fold.String(flags.notify)); !isNotifyTarget(flags.notify) {
				return errors.New("--notify takes one mail address, such as owner@shop.example, or a webhook's URL\n" +
					"--notify には、owner@shop.example のようなメールアドレスひとつか、Webhook の URL を指定してください")
			}
			return initFromSource(cmd, args[0], path, flags)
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
	cmd.Flags().BoolVar(&flags.sheetNotes, "sheet-notes", false, "send the sheet's captions and footnotes with results")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace an existing config")
	return cmd
}

// isNotifyTarget is asked before the interview, so that no answer must be typed twice.
func isNotifyTarget(target string) bool {
	_, err := mail.ParseAddress(target)
	return err == nil || target == "" || strings.Contains(target, "://")
}

func initFromSource(cmd *cobra.Command, argument, configPath string, flags initFlags) error {
	source, err := openInitSource(cmd.Context(), argument, configPath, flags)
	if err != nil {
		return inBothLanguages(err)
	}
	v := &interview{cmd: cmd, answers: bufio.NewScanner(cmd.InOrStdin()), flags: flags, language: source.language()}
	plans, err := v.plan(source)
	if err != nil {
		return err
	}
	for _, plan := range plans {
		v.settleNotes(plan)
	}
	starter := starter{language: v.language, title: v.flags.title, notify: flags.notify, plans: plans}

	// Nothing is written unless it serves.
	cfg, err := config.Parse(configPath, []byte(starter.text()))
	if err != nil {
		return err
	}
	for i, plan := range plans {
		if err := plan.try(&cfg.Catalogs[i], source, v.language); err != nil {
			return err
		}
	}
	if source.link != "" && !source.isShop {
		if starter.linkVariable, err = saveLink(configPath, source.link); err != nil {
			return inBothLanguages(err)
		}
	}
	if err := writeConfig(configPath, starter.text()); err != nil {
		return err
	}
	v.conclude(configPath, starter)
	return nil
}

// inBothLanguages is for a problem that comes before the owner's language is known.
func inBothLanguages(err error) error {
	if text := bilingual.Of(err); text.JA != text.EN {
		return errors.Join(err, errors.New(text.JA))
	}
	return err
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
