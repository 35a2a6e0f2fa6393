package app

import (
	"fmt"
	"iter"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// Notices are what the features have to tell the owner at start-up.
func (s *Site) Notices() []string {
	if listing := s.Server.Listing(); len(listing.Tools)+len(listing.Resources)+len(listing.Prompts) == 0 {
		return append([]string{s.Config.Language.Pick(
			"The config offers nothing yet. Add `catalogs:`, or `toolsets: [japan]`.",
			"提供するものがまだありません。`catalogs:` か `toolsets: [japan]` を設定に加えてください。")}, s.Added.Notices...)
	}
	return append(s.describeHidden(), s.Added.Notices...)
}

// describeHidden says what a caller without credentials will not see, and why.
func (s *Site) describeHidden() []string {
	if s.Mode == site.Stdio {
		return nil
	}
	if s.Config.Private {
		return []string{s.Config.Language.Pick(
			"Hidden from callers without credentials: everything, because the config says `private: true`.",
			"設定が `private: true` のため、認証のない相手には何も表示されません。")}
	}
	var private, scoped []string
	for name, access := range s.accesses() {
		if access.Scope != "" {
			scoped = append(scoped, fmt.Sprintf("%s (%s)", name, access.Scope))
		} else if access.Private {
			private = append(private, name)
		}
	}
	var notices []string
	if private != nil {
		notices = append(notices, s.Config.Language.Sprintf(
			"Hidden from callers without credentials: %s. They are private, as queries, APIs and PDF tools are by default; `public: true` opens one to everybody.",
			"認証のない相手には表示されません: %s。非公開のためです（クエリ、API、PDF は既定で非公開）。`public: true` で誰でも使えるようになります。", strings.Join(private, ", ")))
	}
	if scoped != nil {
		notices = append(notices, s.Config.Language.Sprintf(
			"Hidden from callers without the scope: %s.", "スコープを持たない相手には表示されません: %s。", strings.Join(scoped, ", ")))
	}
	return notices
}

func (s *Site) describeKeys() {
	for _, key := range s.Config.Auth.Keys {
		if key.Secret == "" {
			s.Notice("The API key %s is switched off, because its value is empty.", "API キー %s は値が空のため無効です。", key.Name)
		} else if len(key.Secret) < auth.ShortKey {
			s.Notice("The API key %s is short enough to be guessed. `madoguchi key create` makes a safe one.",
				"API キー %s は短く、推測されるおそれがあります。`madoguchi key create` で安全なキーを作れます。", key.Name)
		}
	}
}

func (a *App) printNotices() {
	for _, notice := range a.Site().Notices() {
		a.print(notice)
	}
}

// accesses yields the name and access of each tool, resource and prompt.
func (s *Site) accesses() iter.Seq2[string, madoguchi.Access] {
	return func(yield func(string, madoguchi.Access) bool) {
		listing, more := s.Server.Listing(), true
		for _, tool := range listing.Tools {
			more = more && yield(tool.Name, tool.Access)
		}
		for _, resource := range listing.Resources {
			more = more && yield(resource.Name, resource.Access)
		}
		for _, prompt := range listing.Prompts {
			more = more && yield(prompt.Name, prompt.Access)
		}
	}
}
