package cli

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/base/suggest"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/connect"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

// interview settles, with the owner, what part each column plays.
type interview struct {
	cmd      *cobra.Command
	answers  *bufio.Scanner
	language madoguchi.Language
	columns  []string
	survey   *catalog.Survey
}

func (v *interview) say(en, ja string, args ...any) {
	fmt.Fprintf(v.cmd.OutOrStdout(), v.language.Pick(en, ja), args...)
}

func (v *interview) describe(path string, t *table.Table) {
	v.say("%s: %d rows\n", "%s: %d 行\n", filepath.Base(path), len(t.Rows))
	v.say("\nColumns:\n", "\n列:\n")
	for column, title := range v.columns {
		var samples []string
		for _, value := range v.survey.Samples(column, 3) {
			samples = append(samples, check.Clip(strings.Join(strings.Fields(value), " "), 25))
		}
		fmt.Fprintf(v.cmd.OutOrStdout(), "%4d. %s: %s\n", column+1, title, strings.Join(samples, " / "))
	}
	if slices.ContainsFunc(v.columns, func(title string) bool { _, figure := quantity.Number(title); return figure }) {
		v.say("\nA column's name is a number. If the table starts with data, put a row of column names above it, or that row is not served.\n",
			"\n列名が数値になっています。1 行目からデータが始まる表なら、上に列名の行を入れてください。そのままでは 1 行目が品目になりません。\n")
	}
}

// settle takes what the flags say, and asks for the rest unless --show is given.
func (v *interview) settle(flags initFlags) (*config.Catalog, error) {
	name, id := v.survey.Name(), -1
	public, err := v.find(flags.show)
	if flags.name != "" && err == nil {
		name, err = v.findOne(flags.name)
	}
	if flags.id != "" && err == nil {
		id, err = v.findOne(flags.id)
	}
	if err != nil {
		return nil, err
	}
	if !v.cmd.Flags().Changed("show") {
		if flags.name == "" {
			name = v.askName(name)
		}
		public = v.ask(v.language.Pick(
			"\nWhich other columns may anyone see? Leave out costs and notes to yourself.\nNumbers or names, separated by commas [none]: ",
			"\nほかに、誰にでも見せてよい列はどれですか。原価や内部のメモは選ばないでください。\n番号か列名をカンマで区切って入力 [なし]: "))
	}
	public = slices.DeleteFunc(public, func(column int) bool { return column == name })
	if id < 0 {
		id = v.survey.ID(name, public)
	}
	title := func(column int) string {
		if column < 0 {
			return ""
		}
		return v.columns[column]
	}
	entry := &config.Catalog{Name: title(name), ID: title(id), Reading: title(v.survey.Reading(name))}
	for _, column := range public {
		entry.Show = append(entry.Show, title(column))
	}
	for _, column := range v.survey.Search(name, public) {
		entry.Search = append(entry.Search, title(column))
	}
	return entry, nil
}

func (v *interview) askName(proposed int) int {
	for {
		answer := v.ask(fmt.Sprintf(v.language.Pick(
			"\nWhich one column holds the names that customers ask for? It is public. [%d. %s]: ",
			"\nお客様が探す名前の列をひとつ選んでください。この列は公開されます。 [%d. %s]: "), proposed+1, v.columns[proposed]))
		if len(answer) <= 1 {
			return append(answer, proposed)[0]
		}
	}
}

// askText asks for what no flag gave, unless --show is given.
func (v *interview) askText(given, en, ja string) string {
	if given != "" || v.cmd.Flags().Changed("show") {
		return given
	}
	answer, _ := v.answer(v.language.Pick(en, ja))
	return strings.TrimSpace(answer)
}

func (v *interview) answer(question string) (text string, answered bool) {
	fmt.Fprint(v.cmd.OutOrStdout(), question)
	if !v.answers.Scan() {
		fmt.Fprintln(v.cmd.OutOrStdout())
		return "", false
	}
	return v.answers.Text(), true
}

// ask repeats a question until the answer names columns. No answer names none.
func (v *interview) ask(question string) []int {
	for {
		answer, answered := v.answer(question)
		if !answered {
			return nil
		}
		columns, err := v.find(answer)
		if err == nil {
			return columns
		}
		fmt.Fprintln(v.cmd.OutOrStdout(), err)
	}
}

// find returns the columns of a list of names or numbers.
func (v *interview) find(list string) ([]int, error) {
	if column, err := v.findOne(list); err == nil { // a name may hold a comma
		return []int{column}, nil
	}
	var columns []int
	for _, part := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",、，", r) }) {
		words := []string{part}
		if _, err := v.findOne(part); err != nil && strings.Trim(fold.Key(part), "0123456789") == "" {
			words = strings.Fields(part) // "2 3 5"
		}
		for _, word := range words {
			column, err := v.findOne(word)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns, nil
}

func (v *interview) findOne(word string) (int, error) {
	if column := slices.IndexFunc(v.columns, func(title string) bool { return table.SameName(title, word) }); column >= 0 {
		return column, nil
	}
	if n, err := strconv.Atoi(fold.Key(word)); err == nil && len(strings.Fields(word)) == 1 && n >= 1 && n <= len(v.columns) {
		return n - 1, nil
	}
	// Japanese titles hold spaces only where rows of a header were joined, so 美品
	// may stand for "価格 美品", as it may in a config.
	first, _ := utf8.DecodeRuneInString(word)
	isSubtitle := func(title string) bool { return first >= 0x3000 && strings.HasSuffix(title, " "+word) }
	if column := slices.IndexFunc(v.columns, isSubtitle); column >= 0 && !slices.ContainsFunc(v.columns[column+1:], isSubtitle) {
		return column, nil
	}
	message := fmt.Sprintf(v.language.Pick("There is no column %q.", "列 %q はありません。"), word)
	if near := suggest.Closest(word, v.columns); near != "" {
		message += fmt.Sprintf(v.language.Pick(" Did you mean %q?", "%q の間違いではありませんか。"), near)
	}
	return 0, errors.New(message)
}

func (v *interview) conclude(path string, entry *config.Catalog, summary catalog.Summary, sample, notify string) {
	v.say("\nWrote %s: %d items in %d rows.\n", "\n%s を書きました（%d 品目、%d 行）。\n", path, summary.Items, summary.Rows)
	for _, sheet := range summary.Sheets {
		if sheet.Name != "" {
			v.say("  sheet %s: %d rows\n", "  シート %s: %d 行\n", sheet.Name, sheet.Rows)
		}
	}
	for _, note := range summary.Notes {
		fmt.Fprintln(v.cmd.OutOrStdout(), "  "+note)
	}
	var public, private []string
	for _, column := range v.columns {
		if column == entry.Name || column == entry.ID || slices.Contains(entry.Show, column) {
			public = append(public, column)
		} else {
			private = append(private, column)
		}
	}
	v.say("Public:  %s\n", "公開する列: %s\n", strings.Join(public, ", "))
	if len(private) > 0 {
		v.say("Private: %s (to publish one, add it to `show`)\n", "公開しない列: %s（公開するには show に加えます）\n", strings.Join(private, ", "))
	}
	if notify != "" {
		v.say("Requests are sent to %s.\nPersonal fields are erased 180 days after you were first notified of a request or marked it (`retention`); a request that never reached you is kept.\n",
			"依頼は %s に通知します。\n個人情報は、依頼の通知が届くか状態を付けてから 180 日後に消去されます（retention）。一度も届いていない依頼は消去されません。\n", notify)
	}
	option := ""
	if path != config.FileName {
		option = " --config " + connect.ShellQuote(path)
	}
	v.say("\nTry it:\n", "\n試すには:\n")
	fmt.Fprintf(v.cmd.OutOrStdout(), "  madoguchi call %s %s%s\n  madoguchi connect claude-desktop%[3]s\n  madoguchi serve%[3]s\n",
		entry.SearchTool(), connect.ShellQuote("query="+strings.Join(strings.Fields(sample), " ")), option)
	if notify != "" {
		v.say("\nSee that a notification arrives:\n  madoguchi requests test%s\n", "\n通知が届くか確かめるには:\n  madoguchi requests test%s\n", option)
	}
}
