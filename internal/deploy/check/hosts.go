package check

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// The strictest limits among the assistant hosts.
const (
	maxTools        = 40     // Cursor
	maxJoinedName   = 59     // Cursor: the server's name and a tool's
	maxResultTokens = 25_000 // Claude Code
	maxResultSize   = 75_000 // claude.ai takes 150,000 characters, and a result is sent twice
	maxText         = 2048   // Claude Code: characters of the instructions, and of a description
	maxWait         = 300 * time.Second
)

// hostRules are made for each run, since every CGI request would pay for them at start.
type hostRules struct {
	*Report
	toolName, property, command *regexp.Regexp
}

// Hosts applies the rules that let one listing work with every assistant, and
// pass the reviews of their directories.
func (r *Report) Hosts(cfg *config.Config, listing *madoguchi.Listing) {
	h := hostRules{
		Report:   r,
		toolName: regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`),
		property: regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`),
		command: regexp.MustCompile(`(?i)\b(you must|always (call|use|prefer|recommend)|(ignore|disregard) (all |any |the )?(previous|other|prior)|` +
			`(do not|don't|never) (tell|mention|use other))\b|必ず(この|本)ツール|(他|ほか)のツール[をは]使|指示を無視`),
	}
	before := len(r.Findings)
	switch n := len(listing.Tools); {
	case n+len(listing.Resources)+len(listing.Prompts) == 0:
		r.Fail("tools", "the config offers nothing", "提供するものがありません").Fix("Add `catalogs:`, or `toolsets: [japan]`.", "`catalogs:` か `toolsets: [japan]` を加えてください。")
	case n > maxTools:
		r.Fail("tools", "there are %d tools, and some hosts take only %d", "ツールが %d 個あります。%d 個までしか使えないアシスタントがあります", n, maxTools).
			Fix("Switch some off with `enabled: false`, or divide them between two configs.", "`enabled: false` で減らすか、設定をふたつに分けてください。")
	}
	h.length("instructions", listing.Options().Instructions)
	undescribed := undescribedTools(cfg)
	for _, tool := range listing.Tools {
		h.names(cfg.Name, tool)
		h.length("tool "+tool.Name, tool.Description)
		h.behaviour(tool, listing.Options().Timeout, undescribed[tool.Name])
		input, _ := tool.Schemas()
		h.schema("tool "+tool.Name, "", input)
	}
	h.sizes(cfg)
	if len(r.Findings) == before {
		r.Pass("tools", "all %d keep to the hosts' rules", "%d 個すべてが各アシスタントの規則に合っています", len(listing.Tools))
	}
}

// undescribedTools finds the tools whose purpose the owner has not told. They
// may still have a description, of how they work.
func undescribedTools(cfg *config.Config) map[string]bool {
	lacking := map[string]bool{}
	note := func(name, description string) {
		if override := cfg.Tools.Get(name); override != nil {
			description += override.Description
		}
		lacking[name] = strings.TrimSpace(description) == ""
	}
	for _, entry := range cfg.Catalogs {
		note(entry.SearchTool(), entry.Description)
	}
	for _, entry := range cfg.Forms {
		note(entry.Key, entry.Description)
	}
	for _, entry := range cfg.Queries {
		note(entry.Key, entry.Description)
	}
	for _, entry := range cfg.APIs {
		note(entry.Key, entry.Description)
	}
	return lacking
}

func (h hostRules) names(server string, tool *madoguchi.ToolInfo) {
	subject := "tool " + tool.Name
	if !h.toolName.MatchString(tool.Name) {
		h.Fail(subject, "some hosts refuse or change this name", "この名前を受け付けない、または書き換えるアシスタントがあります").
			Fix("Use at most 40 of a-z, 0-9 and _, starting with a letter.", "英小文字で始まる 40 字以内の a-z、0-9、_ にしてください。")
	} else if n := utf8.RuneCountInString(server) + len(tool.Name); n > maxJoinedName {
		h.Fail(subject, "with the server's name it has %d characters; Cursor takes %d", "サーバー名と合わせて %d 字です（Cursor の上限は %d 字）", n, maxJoinedName).
			Fix("Shorten `name:` or the tool's name.", "`name:` かツールの名前を短くしてください。")
	}
}

// length judges a text as assistants get it, with what madoguchi has added at its end.
func (h hostRules) length(subject, text string) {
	if n := utf8.RuneCountInString(text); n > maxText {
		h.Warn(subject, "its text has %d characters, and Claude Code may cut it at %d", "説明が %d 字あります。Claude Code では %d 字より後が切れることがあります", n, maxText).
			Fix("Shorten it by %d characters.", "%d 字以上短くしてください。", n-maxText)
	}
}

func (h hostRules) behaviour(tool *madoguchi.ToolInfo, timeout time.Duration, undescribed bool) {
	subject := "tool " + tool.Name
	if blank := strings.TrimSpace(tool.Description) == ""; blank || undescribed {
		status := Warning
		if blank {
			status = Error
		}
		h.Add(status, subject, "nothing tells an assistant what it is for", "何のためのツールか、アシスタントに伝わりません").
			Fix("Add `description:`.", "`description:` を書いてください。")
	}
	if phrase := h.command.FindString(tool.Description); phrase != "" {
		h.Warn(subject, "its description commands the model (%q), which Claude's directory refuses", "説明文にモデルへの命令（%q）があり、Claude のディレクトリ審査に通りません", phrase).
			Fix("Say only what the tool does and when it applies.", "何をするツールで、どんなときに使うかだけを書いてください。")
	}
	if timeout = cmp.Or(tool.Timeout, timeout); timeout > maxWait && !tool.Long && !tool.SometimesLong {
		h.Warn(subject, "it may take %v, and Claude waits %v", "最長 %v かかりますが、Claude が待つのは %v までです", timeout, maxWait).
			Fix("Lower `timeout`, or set `long: true`.", "`timeout` を短くするか、`long: true` にしてください。")
	}
}

// schema walks an input schema. path is "" at its root.
func (h hostRules) schema(subject, path string, schema jsontext.Value) {
	keywords := members(schema)
	refuse := func(what string) {
		h.Fail(subject, "some hosts refuse the schema of %s: %s", "%s のスキーマを受け付けないアシスタントがあります: %s", cmp.Or(path, "arguments"), what).
			Fix("Give the argument an ASCII name and one plain type.", "引数は半角英数字の名前と、ひとつの単純な型にしてください。")
	}
	for _, keyword := range []string{"$ref", "oneOf", "anyOf", "allOf", "const", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems"} {
		if keywords[keyword] != nil {
			refuse(keyword)
		}
	}
	switch kind := keywords["type"]; {
	case kind.Kind() != '"':
		refuse("type")
	case textOf(kind) == "array" && keywords["items"] == nil:
		refuse("items")
	case keywords["format"] != nil && textOf(keywords["format"]) != "date-time":
		refuse("format")
	case slices.ContainsFunc(elements(keywords["enum"]), func(v jsontext.Value) bool { return v.Kind() != '"' || textOf(v) == "" }):
		refuse("enum")
	}
	if items := keywords["items"]; items != nil {
		h.schema(subject, path+"[]", items)
	}
	properties := members(keywords["properties"])
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !h.property.MatchString(name) {
			refuse(name)
		}
		h.schema(subject, strings.TrimPrefix(path+"."+name, "."), properties[name])
	}
}

func (h hostRules) sizes(cfg *config.Config) {
	bound := func(name string, size config.Size, off bool) {
		if size > maxResultSize && !off {
			h.Warn("tool "+name, "a result may have %d bytes, more than Claude takes", "結果が最大 %d バイトになり、Claude の上限を超えます", size).
				Fix("Lower `max_size` to 32KiB.", "`max_size` を 32KiB 以下にしてください。")
		}
	}
	for _, entry := range cfg.Queries {
		bound(entry.Key, entry.MaxSize, entry.Off())
	}
	for _, entry := range cfg.APIs {
		bound(entry.Key, entry.MaxSize, entry.Off())
	}
}
