package publish

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// What the submission's schema demands.
const (
	submissionSchema = "https://developers.openai.com/apps-sdk/schemas/chatgpt-app-submission.v1.json"
	minPositive      = 5
	minNegative      = 3
	maxSubtitle      = 30
	maxDescription   = 4000
)

// submission is the file that fills in ChatGPT's review form. Its reviewers
// read English, so our own words in it are English.
type submission struct {
	Schema   string              `json:"$schema"`
	Version  int                 `json:"schema_version"`
	App      appInfo             `json:"app_info"`
	Tools    map[string]toolInfo `json:"tools"`
	Positive []testCase          `json:"test_cases"`
	Negative []testCase          `json:"negative_test_cases"`
}

type appInfo struct {
	Name        string `json:"display_name"`
	Subtitle    string `json:"subtitle,omitzero"`
	Description string `json:"description,omitzero"`
	Category    string `json:"category,omitzero"`
}

type toolInfo struct {
	Annotations struct {
		ReadOnly    bool `json:"readOnlyHint"`
		OpenWorld   bool `json:"openWorldHint"`
		Destructive bool `json:"destructiveHint"`
	} `json:"annotations"`
	Justifications struct {
		ReadOnly    string `json:"read_only_justification"`
		OpenWorld   string `json:"open_world_justification"`
		Destructive string `json:"destructive_justification"`
	} `json:"justifications"`
}

type testCase struct {
	Description string  `json:"description"`
	Prompt      string  `json:"user_prompt"`
	Tools       *string `json:"tools_triggered"`
	Expected    string  `json:"expected_output"`
}

// ForChatGPT writes the submission file at path, if the config has enough for one.
func ForChatGPT(r *check.Report, cfg *config.Config, listing *madoguchi.Listing, path string) {
	if s := newSubmission(r, cfg, listing); !r.Failed() && write(r, path, s) {
		r.Pass("ChatGPT", "%d positive and %d negative cases; upload the file in the submission form",
			"肯定 %d 件、否定 %d 件のテストケースです。申請フォームでこのファイルを読み込ませてください", len(s.Positive), len(s.Negative))
	}
	reviewDocuments(r, check.Warning, cfg)
}

// newSubmission records what the config lacks for it.
func newSubmission(r *check.Report, cfg *config.Config, listing *madoguchi.Listing) submission {
	s := submission{Schema: submissionSchema, Version: 1, App: newAppInfo(r, cfg), Tools: map[string]toolInfo{}}
	for _, tool := range listing.Tools {
		// Without OAuth, ChatGPT is a caller without credentials.
		if signsIn(cfg) || listing.Allows(&madoguchi.Caller{}, tool.Access) {
			s.Tools[tool.Name] = justify(tool)
		}
	}
	for _, c := range cfg.Checks {
		if c.OutOfScope != "" {
			s.Negative = append(s.Negative, testCase{"A request that the app is not for.", c.OutOfScope, nil, "No tool of the app is called."})
		}
	}
	for _, c := range check.Cases(cfg, listing, nil) {
		if _, listed := s.Tools[c.Tool]; listed {
			s.add(c, listing.Tool(c.Tool))
		}
	}
	if len(s.Positive) < minPositive {
		r.Fail("ChatGPT", "the review asks for %d positive cases, and there are %d", "審査には肯定のテストケースが %d 件必要ですが、%d 件です", minPositive, len(s.Positive)).
			Fix("Add `checks` of public tools, each with a query or a `prompt`.", "公開ツールの `checks` を、query か `prompt` を付けて追加してください。")
	}
	if len(s.Negative) < minNegative {
		r.Fail("ChatGPT", "the review asks for %d negative cases, and there are %d", "審査には否定のテストケースが %d 件必要ですが、%d 件です", minNegative, len(s.Negative)).
			Fix("Add `checks` with `out_of_scope` or `finds_nothing`.", "`out_of_scope` か `finds_nothing` の `checks` を追加してください。")
	}
	return s
}

func newAppInfo(r *check.Report, cfg *config.Config) appInfo {
	description := strings.TrimSpace(cfg.Description)
	app := appInfo{
		Name: cmp.Or(strings.TrimSpace(cfg.Title), cfg.Name), Subtitle: strings.TrimSpace(cfg.Publish.Subtitle),
		Description: check.Clip(description, maxDescription), Category: strings.ToUpper(cfg.Publish.Category),
	}
	if n := utf8.RuneCountInString(app.Subtitle); n > maxSubtitle {
		r.Fail("ChatGPT", "the subtitle has %d characters, and may have %d", "subtitle が %d 字です（上限は %d 字）", n, maxSubtitle).
			Fix("Shorten `publish.subtitle`.", "`publish.subtitle` を短くしてください。")
	} else if n == 0 && utf8.RuneCountInString(description) <= maxSubtitle {
		app.Subtitle = description
	}
	return app
}

func (s *submission) add(c check.Case, tool *madoguchi.ToolInfo) {
	prompt := strings.TrimSpace(cmp.Or(c.Prompt, c.Query()))
	known := func(other testCase) bool { return other.Prompt == prompt }
	switch {
	case prompt == "" || slices.ContainsFunc(s.Positive, known) || slices.ContainsFunc(s.Negative, known):
	case c.FindsNothing || c.Fails:
		s.Negative = append(s.Negative, testCase{
			"A request for something that the app does not have.", prompt, nil,
			"The app offers nothing: if " + tool.Name + " is called, it gives no result. The answer says so, and makes nothing up.",
		})
	default:
		s.Positive = append(s.Positive, testCase{tool.Title + ": " + prompt, prompt, &tool.Name, expectation(c, tool)})
	}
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

func justify(tool *madoguchi.ToolInfo) (info toolInfo) {
	hints, says, why := tool.Hints(), &info.Annotations, &info.Justifications
	says.ReadOnly, says.OpenWorld, says.Destructive = hints.ReadOnly, hints.OpenWorld, hints.Destructive
	switch tool.Risk {
	case madoguchi.Read:
		why.ReadOnly = "It looks up or computes an answer, and changes nothing."
	case madoguchi.Confirm:
		why.ReadOnly = "It stores or changes data, but only after the user has agreed to a preview."
	default:
		why.ReadOnly = "It stores or changes data when it is called."
	}
	why.OpenWorld = "It stays within the operator's own data, and publishes nothing."
	if hints.OpenWorld {
		why.OpenWorld = "It reaches a system outside this server, at an address that the operator has fixed."
	}
	why.Destructive = "It neither deletes nor overwrites anything."
	if hints.Destructive {
		why.Destructive = "It can overwrite or delete existing data."
	}
	return info
}
