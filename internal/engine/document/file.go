package document

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

// A File is one file to read. Its Name is public, and becomes its page's id.
type File struct {
	Path, Name string
	// Needed is set if the owner named this very file, so that it is a fault if it has no text.
	Needed bool
}

// IsReadable reports whether a file's name is that of Markdown, text or HTML.
func IsReadable(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt", ".html", ".htm"}, strings.ToLower(filepath.Ext(name)))
}

// ReadFiles fails if any file does, since a part of the text could pass for the whole.
func ReadFiles(files []File) (*Collection, error) {
	if len(files) > MaxPages {
		return nil, errTooManyPages()
	}
	var c Collection
	for _, file := range files {
		text, err := readText(file.Path)
		if err == nil && file.Needed && strings.TrimSpace(text) == "" {
			err = bilingual.Error("the file is empty", "ファイルが空です")
		}
		var m markup
		if err == nil {
			m, err = parseFile(file.Name, text)
		}
		if err != nil {
			return nil, bilingual.Error("%s: %w", "%s: %w", file.Name, err)
		}
		if m.noindex {
			c.note(file.Name, bilingual.Text{EN: "is a draft or noindex", JA: "下書きか noindex です"})
			continue
		}
		title := titleOf(m.lines, m.title, strings.TrimSuffix(filepath.Base(file.Name), filepath.Ext(file.Name)))
		if err := c.add(passage.Page{ID: file.Name, Title: title, Passages: split(title, m.lines)}); err != nil {
			return nil, err
		}
	}
	return c.finish()
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", bilingual.Error("there is no such file", "ファイルがありません")
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := readBounded(file)
	if err != nil {
		return "", err
	}
	text, err := charset.Decode(data)
	if err == nil && strings.ContainsRune(text, 0) {
		err = bilingual.Error("it is not text, or was not saved whole", "テキストではないか、最後まで保存されていません")
	}
	return text, err
}

var errTooLarge = bilingual.Error("it is larger than %d MiB", "%d MiB を超えています", maxPageSize>>20)

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPageSize+1))
	if len(data) > maxPageSize {
		return nil, errTooLarge
	}
	return data, err
}

func parseFile(name, text string) (markup, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	switch strings.ToLower(filepath.Ext(name)) {
	case ".html", ".htm":
		return parseHTML(text, false)
	case ".txt":
		return parseText(text), nil
	}
	return parseMarkdown(text)
}

func parseText(text string) (m markup) {
	for row := range strings.Lines(text) {
		l := line{text: oneLine(row)}
		isRule := len(l.text) > 2 && strings.Trim(l.text, "-=") == ""
		if marks, heading, _ := strings.Cut(l.text, " "); heading != "" && len(marks) < markedLevel && strings.Trim(marks, "#") == "" {
			l.text, l.level = heading, len(marks)
		}
		if l.text != "" && !isRule {
			m.lines = append(m.lines, l)
		}
	}
	return m
}

// frontMatter is what site generators read at the top of a Markdown file.
type frontMatter struct {
	Title     string `yaml:"title"`
	Draft     bool   `yaml:"draft"`
	Noindex   bool   `yaml:"noindex"`
	Published *bool  `yaml:"published"`
}

func parseMarkdown(text string) (markup, error) {
	var front frontMatter
	if rest, ok := strings.CutPrefix(strings.TrimLeft(text, "\n"), "---\n"); ok {
		head, body, closed := strings.Cut(rest, "\n---")
		firstLine, _, _ := strings.Cut(head, "\n")
		if closed && strings.Contains(firstLine, ":") { // else the dashes are only a rule
			if yaml.Unmarshal([]byte(head), &front) != nil {
				return markup{}, bilingual.Error("the settings between the two --- lines are not valid YAML",
					"先頭の --- で囲まれた設定が YAML として正しくありません")
			}
			text = body
		}
	}
	var out strings.Builder
	// Unsafe keeps the text inside raw HTML. The result is only parsed, never served.
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(html.WithHardWraps(), html.WithUnsafe()))
	if err := markdown.Convert([]byte(escapeLoneTildes(text)), &out); err != nil {
		return markup{}, err
	}
	m, err := parseHTML(out.String(), true)
	m.title = cmp.Or(front.Title, m.title)
	m.noindex = m.noindex || front.Draft || front.Noindex || front.Published != nil && !*front.Published
	return m, err
}

// escapeLoneTildes keeps "10~12, 14~18" from being read as struck-out text. ~~this~~ still is.
func escapeLoneTildes(text string) string {
	return strings.NewReplacer("~~~", "~~~", "~~", "~~", `\~`, `\~`, "~", "&#126;").Replace(text)
}
