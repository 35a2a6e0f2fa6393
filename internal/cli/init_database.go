package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/joho/godotenv"
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/connect"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
)

// maxStarterTools keeps a first config well within the tools that hosts accept.
const maxStarterTools = 20

// databaseURL returns the database that init's argument names, or "" for a table.
func databaseURL(arg string) string {
	switch {
	case strings.HasPrefix(arg, "sqlite:"), strings.Contains(arg, "://"):
		return arg
	case slices.Contains([]string{".db", ".sqlite", ".sqlite3"}, strings.ToLower(filepath.Ext(arg))):
		return "sqlite:" + arg
	}
	return ""
}

func initFromDatabase(cmd *cobra.Command, url, configPath string) error {
	db, err := database.Open(url, ".")
	if err != nil {
		return err
	}
	defer db.Close()
	tables, err := db.Tables(cmd.Context())
	if err != nil {
		return fmt.Errorf("cannot read the database / データベースを読めません: %w", err)
	}
	if len(tables) == 0 {
		return errors.New("the database has no table that this user may read\nこのユーザーが読めるテーブルがありません")
	}
	if url, err = urlForConfig(url, filepath.Dir(configPath)); err != nil {
		return err
	}
	s := &queryStarter{db: db, language: madoguchi.English}
	if text.HasJapanese(fmt.Sprint(tables)) {
		s.language = madoguchi.Japanese
	}
	s.write(url, tables)
	if _, err := config.Parse(configPath, []byte(s.text.String())); err != nil {
		return err
	}
	if err := writeConfig(configPath, s.text.String()); err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, s.language.Pick(
		"Wrote %s, with a read-only query for each of %d tables (%d switched on).\nOn the network they are private. Read it, and delete the queries and columns that an assistant should not see.\n",
		"%s を書きました。%d 個のテーブルそれぞれに読み取り専用のクエリがあります（有効なものは %d 個）。\nネットワークでは非公開です。内容を確かめ、アシスタントに見せたくないクエリと列を消してください。\n"),
		configPath, len(tables), len(s.examples))
	if len(s.examples) > 0 {
		fmt.Fprintf(out, "\n%s\n  madoguchi call %s --config %s\n", s.language.Pick("Try it:", "試すには:"), s.examples[0], connect.ShellQuote(configPath))
	}
	return nil
}

// urlForConfig keeps a server's URL, which may hold a password, in .env.
func urlForConfig(url, dir string) (string, error) {
	if path, ok := strings.CutPrefix(url, "sqlite:"); ok {
		return yamlText("sqlite:" + relativePath(strings.TrimPrefix(path, "//"), dir)), nil
	}
	path := filepath.Join(dir, ".env")
	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	name := "DATABASE_URL"
	for n := 2; strings.Contains(string(existing), name) || os.Getenv(name) != ""; n++ {
		name = "DATABASE_URL_" + strconv.Itoa(n)
	}
	line, err := godotenv.Marshal(map[string]string{name: url})
	if err != nil {
		return "", err
	}
	if len(existing) > 0 {
		line = string(existing) + "\n" + line
	}
	return `"${` + name + `}"`, writeConfig(path, line+"\n")
}

// queryStarter writes a config that looks each table up by its primary key.
type queryStarter struct {
	db       *database.DB
	language madoguchi.Language
	text     strings.Builder
	tools    []string
	examples []string // a call of each tool that is switched on
}

func (s *queryStarter) line(en, ja string, args ...any) {
	fmt.Fprintf(&s.text, s.language.Pick(en, cmp.Or(ja, en))+"\n", args...)
}

func (s *queryStarter) write(url string, tables []database.Table) {
	s.line("name: database\nlanguage: %s\ndatabases:\n  main: {url: %s}", "", s.language, url)
	s.line("# Each query is one tool. It is read-only unless it says `write: true`. On the\n"+
		"# network it needs credentials (`auth:`) unless it says `public: true`.\nqueries:",
		"# クエリひとつがツールひとつになります。`write: true` がなければ読み取り専用です。\n"+
			"# `public: true` がなければ、ネットワークからは認証（`auth:`）が必要です。\nqueries:")
	for _, table := range tables {
		s.writeQuery(table)
	}
}

func (s *queryStarter) writeQuery(table database.Table) {
	var shown, hidden, names, params, conditions, sample []string
	for _, column := range table.Columns {
		if looksSecret(column.Name) {
			hidden = append(hidden, yamlText(column.Name))
		} else {
			shown = append(shown, s.db.Quote(column.Name))
		}
		if column.Key {
			name, kind := unusedName(column.Name, "key", &names), paramType(column.Type)
			params = append(params, fmt.Sprintf("%s: {type: %s, label: %s}", yamlText(name), kind, yamlText(column.Name)))
			conditions = append(conditions, s.db.Quote(column.Name)+" = :"+name)
			sample = append(sample, name+"="+sampleOf(kind))
		}
	}
	if shown == nil {
		shown = []string{"1"}
	}
	sql := "SELECT " + strings.Join(shown, ", ") + " FROM " + s.db.Quote(table.Name)
	verb, description := "list_", s.language.Pick("The first rows of %s.", "%s の先頭の行。")
	if conditions != nil {
		sql += " WHERE " + strings.Join(conditions, " AND ")
		verb, description = "get_", s.language.Pick("Look up one row of %s by its key.", "%s の 1 行をキーで調べます。")
	}
	tool := unusedName(verb+cmp.Or(asciiName(table.Name), "table"), "", &s.tools)
	s.line("  %s:\n    description: %s\n    database: main", "", tool, yamlText(fmt.Sprintf(description, table.Name)))
	if params != nil {
		s.line("    params: {%s}", "", strings.Join(params, ", "))
	}
	s.line("    sql: '%s'", "", strings.NewReplacer("'", "''", "${", "$${").Replace(sql))
	if hidden != nil {
		s.line("    # Left out, as they may be secret: %s", "    # 秘密かもしれないため除いた列: %s", strings.Join(hidden, ", "))
	}
	switch {
	case looksSecret(table.Name):
		s.line("    enabled: false # the table may hold secrets", "    enabled: false # 秘密を含むかもしれないテーブルです")
	case len(s.examples) == maxStarterTools:
		s.line("    enabled: false # assistants work best with few tools", "    enabled: false # ツールは少ないほうがうまく動きます")
	default:
		s.examples = append(s.examples, strings.Join(append([]string{tool}, sample...), " "))
	}
}

// looksSecret is a first sieve. The owner is told to read the result.
func looksSecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{
		"pass", "pwd", "secret", "token", "hash", "salt", "digest", "session", "credential", "api_key", "apikey",
		"private_key", "activation_key", "card_n", "cvv", "option", "setting", "usermeta", "パスワード", "暗証", "トークン",
	}, func(word string) bool { return strings.Contains(name, word) })
}

func paramType(columnType string) string {
	switch {
	case strings.Contains(columnType, "int") && columnType != "interval":
		return "integer"
	case strings.HasPrefix(columnType, "decimal"), strings.HasPrefix(columnType, "numeric"):
		return "decimal"
	case columnType == "date":
		return "date"
	}
	return "text"
}

func sampleOf(paramType string) string {
	if paramType == "date" {
		return "2027-01-01"
	}
	return "1"
}

// asciiName keeps of a name what may stand in the name of a tool or parameter.
func asciiName(name string) string {
	const most = 32
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name = strings.TrimLeft(strings.Join(words, "_"), "0123456789_")
	return name[:min(len(name), most)]
}

// unusedName returns the name in ASCII, numbered if it is taken, and takes it.
func unusedName(name, fallback string, taken *[]string) string {
	base := cmp.Or(asciiName(name), fallback)
	name = base
	for n := 2; slices.Contains(*taken, name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	*taken = append(*taken, name)
	return name
}
