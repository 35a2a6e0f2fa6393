package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// The review takes exactly this many cases.
const (
	positiveCases = 5
	negativeCases = 3
)

const (
	maxStarterPrompts = 3
	maxStarterPrompt  = 128 // characters
)

// testCases are what a reviewer tries. Reviewers read English, so our own words
// in the cases and the justifications are English.
type testCases struct {
	Positive []testCase `json:"positive"`
	Negative []testCase `json:"negative"`
}

type testCase struct {
	Description string `json:"description"`
	Prompt      string `json:"prompt"`
	Tool        string `json:"tools_triggered,omitzero"`   // of a positive case only
	Expected    string `json:"expected_behavior,omitzero"` // of a positive case only

	onlyReads bool
}

// toolsForChatGPT lists what ChatGPT can use. Without OAuth, it has no credentials.
func toolsForChatGPT(cfg *config.Config, listing *madoguchi.Listing) []*madoguchi.ToolInfo {
	return slices.DeleteFunc(slices.Clone(listing.Tools), func(tool *madoguchi.ToolInfo) bool {
		return !cfg.Auth.HasOAuth() && !listing.Allows(&madoguchi.Caller{}, tool.Access)
	})
}

// chooseCases takes the review's cases from the config's checks, and records a shortage.
func chooseCases(r *check.Report, cfg *config.Config, listing *madoguchi.Listing) testCases {
	all := allCases(cfg, listing)
	if n := len(all.Positive); n < positiveCases {
		r.Fail(chatGPT, "the review asks for %d positive cases, and there are %d", "審査には肯定のテストケースが %d 件必要ですが、%d 件です", positiveCases, n).
			Fix("Add `checks` of public tools, each with a query or a `prompt`.", "公開ツールの `checks` を、query か `prompt` を付けて追加してください。")
	}
	if n := len(all.Negative); n < negativeCases {
		r.Fail(chatGPT, "the review asks for %d negative cases, and there are %d", "審査には否定のテストケースが %d 件必要ですが、%d 件です", negativeCases, n).
			Fix("Add `checks` with `out_of_scope` or `finds_nothing`.", "`out_of_scope` か `finds_nothing` の `checks` を追加してください。")
	}
	// Each tool's first case goes ahead, so that the few cases show as many tools as they can.
	var firsts, others []testCase
	for _, c := range all.Positive {
		if slices.ContainsFunc(firsts, func(first testCase) bool { return first.Tool == c.Tool }) {
			others = append(others, c)
		} else {
			firsts = append(firsts, c)
		}
	}
	positive := slices.Concat(firsts, others)
	return testCases{positive[:min(len(positive), positiveCases)], all.Negative[:min(len(all.Negative), negativeCases)]}
}

// allCases has no prompt twice. Its negative cases begin with out_of_scope, which
// is what the review means by one.
func allCases(cfg *config.Config, listing *madoguchi.Listing) (all testCases) {
	seen := map[string]bool{"": true}
	add := func(list *[]testCase, c testCase) {
		if key := fold.Key(c.Prompt); !seen[key] {
			seen[key] = true
			*list = append(*list, c)
		}
	}
	for _, c := range cfg.Checks {
		add(&all.Negative, testCase{Description: "The plugin is not for this request. None of its tools is called.", Prompt: oneLine(c.OutOfScope)})
	}
	usable := toolsForChatGPT(cfg, listing)
	for _, c := range check.Cases(cfg, listing, nil) {
		tool, prompt := listing.Tool(c.Tool), oneLine(cmp.Or(c.Prompt, c.Query()))
		switch {
		case !slices.Contains(usable, tool):
		case c.FindsNothing || c.Fails:
			description := "The plugin does not have this. If " + tool.Name + " is called, it gives no result, and the answer says so."
			add(&all.Negative, testCase{Description: description, Prompt: prompt})
		default:
			add(&all.Positive, testCase{tool.Title + ": " + prompt, prompt, tool.Name, expectation(c, tool), tool.Hints().ReadOnly})
		}
	}
	return all
}

func expectation(c check.Case, tool *madoguchi.ToolInfo) string {
	var parts []string
	if tool.Risk == madoguchi.Confirm {
		parts = append(parts, "A preview is shown first, and nothing is sent or changed until the user agrees.")
	}
	if len(c.Finds) > 0 {
		parts = append(parts, "The answer names "+strings.Join(c.Finds, ", ")+".")
	}
	if len(c.Lacks) > 0 {
		parts = append(parts, "It does not offer "+strings.Join(c.Lacks, ", ")+".")
	}
	if c.Expect != nil {
		parts = append(parts, "The result holds "+string(c.Expect)+".")
	}
	return cmp.Or(strings.Join(parts, " "), "The answer gives what "+tool.Name+" returns.")
}

// starterPrompts are offered to every user, so none of them may submit anything.
func (cases testCases) starterPrompts() (prompts []string) {
	for _, c := range cases.Positive {
		isAccepted := utf8.RuneCountInString(c.Prompt) <= maxStarterPrompt && !strings.Contains(c.Prompt, "@")
		if c.onlyReads && isAccepted && len(prompts) < maxStarterPrompts {
			prompts = append(prompts, c.Prompt)
		}
	}
	return prompts
}

// justifications says why each tool has its three hints. The package has no place
// for this; the portal asks for it after it has scanned the server.
func justifications(tools []*madoguchi.ToolInfo) (text []byte) {
	for _, tool := range tools {
		hints := tool.Hints()
		readOnly := "It looks up or computes an answer. It stores nothing and sends nothing."
		if !hints.ReadOnly {
			readOnly = "It creates or changes something, such as a request, a record or a file."
		}
		openWorld := "It stays within the operator's own data, and publishes nothing."
		if hints.OpenWorld {
			openWorld = "It reaches a system outside this server, at an address that the operator has fixed."
		}
		destructive := "It deletes and overwrites nothing, and sends no message that cannot be taken back."
		switch {
		case hints.Destructive && hints.OpenWorld:
			destructive = "What it sends outside this server cannot be taken back."
		case hints.Destructive:
			destructive = "It can overwrite or delete existing data."
		}
		if tool.Risk == madoguchi.Confirm {
			const preview = " The first call only returns a preview, and nothing is done until the user has agreed to that."
			readOnly, destructive = readOnly+preview, destructive+preview
		}
		text = fmt.Appendf(text, "%s\nreadOnlyHint: %t\n  %s\nopenWorldHint: %t\n  %s\ndestructiveHint: %t\n  %s\n\n",
			tool.Name, hints.ReadOnly, readOnly, hints.OpenWorld, openWorld, hints.Destructive, destructive)
	}
	return text
}
