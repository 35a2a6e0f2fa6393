package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	c, err := config.Parse(config.FileName, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestMistakesNameTheLineAndTheRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"name: a\ncatalog: {}":                      `madoguchi.yaml:2: unknown key "catalog"; did you mean "catalogs"?`,
		"limits:\n\n  rtae: off":                    `madoguchi.yaml:3: limits: unknown key "rtae"; did you mean "rate"?`,
		"limits:\r\n  # a\r\n\r\n  rtae: off\r\n":   `madoguchi.yaml:4:`,
		"limits: {zzz: 1}":                          `use one of: rate, timeout`,
		"toolsets:\n  - japan\n  - pfd":             `madoguchi.yaml:3: toolsets[1]: unknown value "pfd"; did you mean "pdf"?`,
		"private: maybe":                            `madoguchi.yaml:1: private: expected true or false, not "maybe"`,
		"name: [a]":                                 `name: expected a single value`,
		"auth: 5":                                   "auth: expected lines of `key: value`",
		"limits: {rate: 300}":                       `expected a rate such as 300/10m`,
		"limits: {rate: 0/10m}":                     `expected a rate`,
		"limits: {timeout: 30}":                     `expected a length of time`,
		"limits: {timeout: 999999999999d}":          `expected a length of time`,
		"limits:\n  ranges:\n    office: {}":        `madoguchi.yaml:3: limits.ranges.office: "rate" is missing`,
		"trusted_proxies: [proxy.example]":          `trusted_proxies[0]: expected an address or range`,
		"origins: [shop.example]":                   `origins[0]: expected an origin`,
		"url: shop.example":                         `url: "shop.example" is not an address`,
		"resources:\n  a: {text: x, file: y}":       `madoguchi.yaml:2: resources.a: give exactly one of`,
		"name: a\nname: b":                          `madoguchi.yaml:2:`,
		"name: a\n---\nname: b":                     `madoguchi.yaml:3: a config is one YAML document`,
		"limits:\n\trate: off":                      `indent with spaces`,
		"limits:\n　rate: off":                       `full-width spaces`,
		"name: ${MADOGUCHI_TEST_UNSET}":             `name: ${MADOGUCHI_TEST_UNSET} is not set`,
		"name:\u00a0a\ntitle: b":                    `no-break space`,
		strings.Repeat("a:\n  b: 1\n", 6000):        `at most 5000 keys`,
		"pdf: {storage: big}":                       `expected a size`,
		"name: ${OPEN":                              `no closing }`,
		"language: ja\nnmae: a":                     `madoguchi.yaml:2: キー "nmae" はありません。"name" の間違い`,
		"name: " + strings.Repeat("[", 100_000):     `nested too deeply`,
		"name:\n" + strings.Repeat("- ", 100) + "a": `nested too deeply`,
		"\x00\x01":                                  `save it as UTF-8`,
	} {
		_, err := config.Parse(config.FileName, []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestAllMistakesComeAtOnce(t *testing.T) {
	_, err := config.Parse(config.FileName, []byte("nmae: a\nprivate: 3\nlanguage: fr\n"))
	if err == nil || strings.Count(err.Error(), "madoguchi.yaml:") != 3 {
		t.Errorf("got %v, want three mistakes", err)
	}
}

func TestAliasesCannotMultiplyWithoutBound(t *testing.T) {
	var text strings.Builder
	text.WriteString("a0: &a0 [x, x, x, x]\n")
	for i := 1; i < 40; i++ {
		fmt.Fprintf(&text, "a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	if _, err := config.Parse(config.FileName, []byte(text.String())); err == nil || !strings.Contains(err.Error(), "too many values") {
		t.Errorf("got %v", err)
	}
}

func TestValues(t *testing.T) {
	c := parse(t, `
name: 0120
version: 1.10
url: https://shop.example/ai/mcp/
toolsets: Ｊapan
limits: {rate: ５/d, timeout: 90s}
trusted_proxies: [10.0.0.1, "2001:db8::/32"]
tools:
  zebra: &staff {public: no, scope: staff}
  apple: {<<: *staff, scope: owner}
prompts:
  ask: {text: "$${x} costs $5", arguments: {x: A model}}
`)
	apple := c.Tools.Get("apple")
	for _, pair := range [][2]any{
		{c.Name, "0120"},
		{c.Version, "1.10"},
		{parse(t, "pdf: {storage: 2 MiB}").PDF.Storage, config.Size(2 << 20)},
		{c.URL, "https://shop.example/ai"},
		{c.Toolsets, []string{"japan"}},
		{c.Limits.Rate, config.Rate{Calls: 5, Per: 24 * time.Hour}},
		{c.Limits.Timeout.Duration, 90 * time.Second},
		{fmt.Sprint(c.TrustedProxies), "[10.0.0.1/32 2001:db8::/32]"},
		{c.Tools.Names(), []string{"zebra", "apple"}},
		{apple.Scope, "owner"},
		{*apple.Public, false},
		{c.Prompts[0].Text, "${x} costs $5"},
		{c.Prompts[0].Arguments[0].Description, "A model"},
		{parse(t, "").Limits.Rate, config.Rate{Calls: 300, Per: 10 * time.Minute}},
		{parse(t, "limits: {rate: off}").Limits.Rate, config.Rate{}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("got %#v, want %#v", pair[0], pair[1])
		}
	}
}

func TestJSONKeepsDigitsAndOrder(t *testing.T) {
	c := parse(t, `checks: [{tool: a, arguments: {z: 12345678901234567890123, a: [1.10, "5", 007, True, null, 2027-01-04]}}]`)
	want := `{"z":12345678901234567890123,"a":[1.10,"5","007",true,null,"2027-01-04"]}`
	if got := string(c.Checks[0].Arguments); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSavedAnyWayReadsTheSame(t *testing.T) {
	const text = "# 設定\nname: 髙橋ソフト\ninstructions: |\n  一行目\n  二行目\n"
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String(text)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), shiftJIS, utf16} {
		if c := parse(t, saved); c.Name != "髙橋ソフト" || c.Instructions != "一行目\n二行目\n" {
			t.Errorf("%q read as %q, %q", saved, c.Name, c.Instructions)
		}
	}
}

func TestVariables(t *testing.T) {
	dir := t.TempDir()
	const hostile = "s3cret\"\nprivate: true # ${OTHER}"
	t.Setenv("FROM_ENV", hostile)
	write(t, filepath.Join(dir, ".env"), "\ufeffFROM_ENV=loses\r\nexport FROM_FILE=\"a b\"\r\n")
	path := filepath.Join(dir, config.FileName)

	c, err := config.Parse(path, []byte("name: ${FROM_ENV}\ntitle: <${FROM_FILE}> ${NOWHERE:-plain}"))
	if err != nil {
		t.Fatal(err)
	}
	if c.Name != hostile || c.Private || c.Title != "<a b> plain" {
		t.Errorf("got name %q, private %v, title %q", c.Name, c.Private, c.Title)
	}
	if err := c.At("name").Wrap(fmt.Errorf("cannot open %q", c.Name)); strings.Contains(err.Error(), "s3cret") {
		t.Errorf("a later error shows the secret: %v", err)
	}
	for _, key := range []string{"url", "private", "language", "toolsets", "origins", "trusted_proxies"} {
		_, err := config.Parse(path, []byte(key+": ${FROM_ENV}"))
		if err == nil || strings.Contains(err.Error(), "s3cret") || !strings.Contains(err.Error(), "${FROM_ENV}") {
			t.Errorf("%s: got %v", key, err)
		}
	}

	write(t, filepath.Join(dir, ".env"), "A=\"s3cret\n")
	if _, err := config.Parse(path, []byte("name: ${A}")); err == nil || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("a broken .env: got %v", err)
	}
}

func TestPathsAndStateFolder(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, config.FileName)
	for _, test := range []struct{ text, env, want string }{
		{"", "", filepath.Join(dir, ".madoguchi")},
		{`state: var\lib`, "", filepath.Join(dir, "var", "lib")},
		{"state: var", filepath.Join(dir, "env"), filepath.Join(dir, "env")},
	} {
		t.Setenv("MADOGUCHI_STATE", test.env)
		write(t, path, test.text+"\n")
		c, err := config.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		got, err := c.MakeStateDir()
		if err != nil || got != test.want {
			t.Fatalf("got %q, %v; want %q", got, err, test.want)
		}
		if info, _ := os.Stat(got); runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
			t.Errorf("the state folder's mode is %v", info.Mode())
		}
	}
}

func TestLaterStagesCanNameALine(t *testing.T) {
	c := parse(t, "hosts:\n  - a\n  - 価各\n")
	got := c.At("hosts").Index(1).Unknown("column", "列", c.Hosts[1], []string{"車種", "価格"})
	if want := `madoguchi.yaml:3: hosts[1]: unknown column "価各"; did you mean "価格"?`; got.Error() != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestSchemaAgreesWithTheDecoder(t *testing.T) {
	schema, err := config.Schema().Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	check := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	for _, text := range []string{"nmae: a", "private: 3", "toolsets: [pfd]", "limits: {ranges: {a: {}}}"} {
		if check(text) == nil {
			t.Errorf("the schema allows %s", text)
		}
	}
	examples, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*", config.FileName))
	shared, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "catalogs"), "*.yaml"))
	for _, path := range slices.Concat(examples, shared) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(path); err != nil {
			t.Error(err)
		}
		if err := check(string(text)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestTheManualsExamplesLoad(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "config.md"))
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(page), "```yaml")[1:]
	if len(blocks) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, block := range blocks {
		example, _, _ := strings.Cut(block, "```")
		parse(t, example)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("name: a\nlimits: {rate: 3/m}\ntools:\n  a: &x {log: true}\n  b: {<<: *x}\n")
	f.Add("checks:\n  - tool: a\n    arguments: {a: [1, ~]}\ninstructions: |\n  ${A:-b}\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := config.Parse(config.FileName, []byte(text)); err != nil && !strings.HasPrefix(err.Error(), config.FileName+":") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEnvFileKeepsWhatWasTyped(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".env"), "# keys\rA=pa$SWORD1$\rB=\"$2Y$10\"\r\nC='$x${A}'\nD=${A}!\n")
	c, err := config.Parse(filepath.Join(dir, config.FileName), []byte("title: ${A} ${B} ${C} ${D}"))
	if err != nil || c.Title != "pa$SWORD1$ $2Y$10 $x${A} pa$SWORD1$!" {
		t.Error(c, err)
	}
}
