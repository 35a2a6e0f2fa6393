package e2e

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// docPage is the README or a page of docs/.
type docPage struct {
	name   string // from the checkout's root
	prose  string // all but the blocks
	blocks []docBlock
}

type docBlock struct{ language, text string }

func (b docBlock) isShell() bool { return b.language == "sh" || b.language == "console" }

func readDocPage(t *testing.T, name string) docPage {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), name))
	must(t, err)
	fence := regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	page := docPage{name: name, prose: fence.ReplaceAllString(string(text), "")}
	for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
		page.blocks = append(page.blocks, docBlock{block[1], block[2]})
	}
	return page
}

func eachDocPage(t *testing.T, test func(*testing.T, docPage)) {
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/ja/*.md"} {
		names, err := fs.Glob(os.DirFS(testenv.Root(t)), pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("nothing fits %s: %v", pattern, err)
		}
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, readDocPage(t, name))
			})
		}
	}
}

// captures returns the first group of each match.
func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestDocsConfigsLoad(t *testing.T) {
	t.Parallel()
	eachDocPage(t, func(t *testing.T, page docPage) {
		for _, block := range page.blocks {
			if block.language != "yaml" {
				continue
			}
			s := exampleShop(t, "bike-shop")
			text := wholeConfig(block.text, s.read("madoguchi.yaml"))
			var variables strings.Builder
			for _, name := range captures(`\$\{(\w+)\}`, text) {
				variables.WriteString(name + "=" + docVariable(name) + "\n")
			}
			s.write(".env", variables.String())
			if _, err := config.Parse(s.path("madoguchi.yaml"), []byte(text)); err != nil {
				t.Errorf("%v\nin:\n%s", err, text)
			}
		}
	})
}

// wholeConfig puts around an excerpt what its page takes for granted.
func wholeConfig(excerpt, example string) string {
	switch {
	case strings.HasPrefix(excerpt, "  "):
		excerpt = "queries:\n" + excerpt
	case strings.HasPrefix(excerpt, "notify:"):
		excerpt = "forms:\n  ask:\n    fields: {note: text}\n    " + strings.ReplaceAll(excerpt, "\n", "\n    ") + "\n"
	case strings.HasPrefix(excerpt, "checks:"):
		tools, _, _ := strings.Cut(example, "\nchecks:")
		return tools + "\n" + excerpt
	}
	if strings.Contains(excerpt, "sql:") && !strings.Contains(excerpt, "databases:") {
		excerpt += "databases: {shop: \"sqlite:shop.db\"}\n"
	}
	return excerpt
}

func docVariable(name string) string {
	switch {
	case strings.HasSuffix(name, "WEBHOOK"), strings.HasSuffix(name, "ICS"):
		return "https://chat.example/hook"
	case strings.HasSuffix(name, "SECRET"):
		return "whsec_" + strings.Repeat("c2VjcmV0", 4)
	}
	return "a-long-enough-value-for-" + name
}

func TestDocsLinksResolve(t *testing.T) {
	t.Parallel()
	eachDocPage(t, func(t *testing.T, page docPage) {
		for _, link := range captures(`\]\(([^)\s]+)\)`, regexp.MustCompile("`[^`\n]*`").ReplaceAllString(page.prose, "")) {
			address, err := url.Parse(link)
			must(t, err)
			if address.IsAbs() {
				continue
			}
			target := page.name
			if address.Path != "" {
				target = path.Join(path.Dir(page.name), address.Path)
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(t), target)); err != nil {
				t.Errorf("%s leads to no file", link)
			} else if address.Fragment != "" && !slices.Contains(readDocPage(t, target).anchors(), address.Fragment) {
				t.Errorf("%s leads to no heading", link)
			}
		}
	})
}

// anchors spells the headings as GitHub does.
func (p docPage) anchors() []string {
	anchors, dropped := captures(`(?m)^#+ (.*)`, p.prose), regexp.MustCompile(`[^\pL\pN _-]`)
	for i, heading := range anchors {
		anchors[i] = strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	}
	return anchors
}

// commandHelp adds the help of a command and of each one under it, by their words.
func commandHelp(s *shop, helps map[string]string, command string) {
	help := s.run(append(strings.Fields(command), "--help")...)
	helps[command] = help
	_, usage, _ := strings.Cut(help, "Usage:")
	if !strings.Contains(usage, "[command]") {
		return
	}
	for _, name := range captures(`(?m)^  ([a-z]+) +[A-Z]`, usage) {
		commandHelp(s, helps, strings.TrimSpace(command+" "+name))
	}
}

func TestDocsNameOnlyCommandsAndFlagsThatExist(t *testing.T) {
	t.Parallel()
	helps := map[string]string{}
	commandHelp(newShop(t, ""), helps, "")
	const flagPattern = `(?:^|[\s\[])(--[a-z][a-z-]*)`
	var allFlags []string
	for _, help := range helps {
		allFlags = append(allFlags, captures(flagPattern, help)...)
	}
	eachDocPage(t, func(t *testing.T, page docPage) {
		mentions := captures("`([^`\n]+)`", page.prose)
		for _, block := range page.blocks {
			if block.isShell() {
				mentions = append(mentions, block.commands()...)
			}
		}
		for _, mention := range mentions {
			line, named := commandIn(mention)
			first, _, _ := strings.Cut(mention, " ")
			ours := named || first != "" && helps[first] != "" || strings.HasPrefix(first, "--")
			if !ours || strings.HasPrefix(first, "--infilter") { // LibreOffice's
				continue
			}
			command, rest := "", strings.Fields(line)
			for len(rest) > 0 && helps[strings.TrimSpace(command+" "+rest[0])] != "" {
				command, rest = strings.TrimSpace(command+" "+rest[0]), rest[1:]
			}
			if len(rest) > 0 && strings.Contains(helps[command], "[command]") && regexp.MustCompile(`^[a-z]+$`).MatchString(rest[0]) {
				t.Errorf("there is no command %q, in: %s", rest[0], mention)
			}
			known := captures(flagPattern, helps[command])
			if !named && command == "" {
				known = allFlags
			}
			for _, flag := range captures(flagPattern, line) {
				if !slices.Contains(known, flag) {
					t.Errorf("there is no flag %s, in: %s", flag, mention)
				}
			}
		}
	})
}

// commandIn returns the arguments of madoguchi in a line, or else the whole line.
func commandIn(line string) (arguments string, named bool) {
	line, _, _ = strings.Cut(line, " #")
	if found := captures(`(?:^|\$\(|=\S+ )(?:\./|go run \./cmd/)?madoguchi(?:\.cgi)? ([^)|]*)`, line); found != nil {
		return found[0], true
	}
	return line, false
}
