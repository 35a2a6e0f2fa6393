package publish

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// The rules of developers.openai.com/plugins/deploy/submission-errors.
const (
	pluginSchemas    = "https://agent-plugins.org/schemas/1.0.0/"
	maxPluginName    = 64
	maxListingLine   = 30 // the display name and the short description
	maxDescription   = 4000
	maxListingURL    = 1024
	pluginNameFormat = `^[a-z0-9]+(-[a-z0-9]+)*$`
	semanticVersion  = `^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`
)

// plugin is a package in the Agent Plugins layout.
type plugin struct {
	manifest manifest
	servers  servers
	logo     logo
}

// manifest is plugin.json.
type manifest struct {
	Schema      string `json:"$schema"`
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      struct {
		Name string `json:"name"`
	} `json:"author"`
	Extensions struct {
		OpenAI struct {
			Interface storefront `json:"interface"`
			Review    struct {
				Cases testCases `json:"test_cases"`
				Demo  string    `json:"demo_recording_url,omitzero"`
			} `json:"review"`
			Publication struct {
				ReleaseNotes string `json:"release_notes"`
			} `json:"publication"`
		} `json:"com.openai"`
	} `json:"extensions"`
}

// storefront is what people see in the directory.
type storefront struct {
	Name         string   `json:"displayName"`
	Subtitle     string   `json:"shortDescription"`
	Description  string   `json:"longDescription"`
	Developer    string   `json:"developerName"` // the portal replaces it with the verified name
	Category     string   `json:"category"`
	Website      string   `json:"websiteURL"`
	Support      string   `json:"supportURL"`
	Privacy      string   `json:"privacyPolicyURL"`
	Terms        string   `json:"termsOfServiceURL"`
	Logo         string   `json:"logo"`
	ComposerIcon string   `json:"composerIcon"`
	Prompts      []string `json:"defaultPrompt,omitempty"`
}

// servers is mcp.json.
type servers struct {
	Schema  string            `json:"$schema"`
	Servers map[string]remote `json:"mcpServers"`
}

// newPlugin describes the server at site, and records what the config lacks for that.
func newPlugin(r *check.Report, cfg *config.Config, listing *madoguchi.Listing, site *url.URL, now time.Time) plugin {
	p := plugin{logo: readLogo(r, cfg)}
	m := &p.manifest
	m.Schema = pluginSchemas + "plugin.schema.json"
	m.Name = strings.NewReplacer("_", "-", ".", "-", " ", "-").Replace(strings.ToLower(cfg.Name))
	if !regexp.MustCompile(pluginNameFormat).MatchString(m.Name) || len(m.Name) > maxPluginName {
		refuseName(r, chatGPT, cfg.Name)
	}
	m.Version = cmp.Or(cfg.Version, datedVersion(now))
	if !regexp.MustCompile(semanticVersion).MatchString(m.Version) {
		refuseVersion(r, chatGPT, cfg.Version)
	}

	openAI := &m.Extensions.OpenAI
	openAI.Review.Cases, openAI.Review.Demo = chooseCases(r, cfg, listing), cfg.Publish.Demo
	openAI.Publication.ReleaseNotes = cmp.Or(strings.TrimSpace(cfg.Publish.ReleaseNotes), "Version "+m.Version+".")
	front := newStorefront(r, cfg, site)
	front.Logo, front.ComposerIcon = "./"+p.logo.name, "./"+p.logo.name
	front.Prompts = openAI.Review.Cases.starterPrompts()
	openAI.Interface = front
	m.Description, m.Author.Name = front.Subtitle, front.Developer

	p.servers = servers{pluginSchemas + "mcp.schema.json", map[string]remote{m.Name: remoteAt(site)}}
	return p
}

func newStorefront(r *check.Report, cfg *config.Config, site *url.URL) storefront {
	publish := cfg.Publish
	front := storefront{
		Name:     oneLine(cmp.Or(cfg.Title, cfg.Name)),
		Subtitle: oneLine(cmp.Or(publish.Subtitle, cfg.Description)),
		Category: categoryTitle(publish.Category),
		Website:  cmp.Or(publish.Website, site.String()),
		Privacy:  documentURL(cfg, cfg.Pages.Privacy, site.String()+"/privacy"),
		Terms:    documentURL(cfg, cfg.Pages.Terms, site.String()+"/terms"),
	}
	front.Developer, front.Support = front.Name, cmp.Or(publish.Support, front.Website)
	front.Description = check.Clip(cmp.Or(strings.TrimSpace(cfg.Description), front.Subtitle), maxDescription)

	checkLine(r, "title", front.Name)
	checkLine(r, "publish.subtitle", front.Subtitle)
	checkPage(r, "privacy", "pages.privacy", front.Privacy)
	checkPage(r, "terms", "pages.terms", front.Terms)
	if cfg.Pages.Off() || publish.Website != "" { // otherwise the server's front page is the website
		checkPage(r, "website", "publish.website", publish.Website)
	}
	if publish.Support != "" {
		checkPage(r, "support", "publish.support", publish.Support)
	}
	if publish.Demo != "" {
		checkPage(r, "video", "publish.demo", publish.Demo)
	}
	return front
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// documentURL returns where a reviewer can read a document, or "" if nowhere.
func documentURL(cfg *config.Config, document config.Document, servedAt string) string {
	if document.File != "" && !cfg.Pages.Off() {
		return servedAt
	}
	return document.URL
}

func checkLine(r *check.Report, key, text string) {
	if n := utf8.RuneCountInString(text); n == 0 || n > maxListingLine {
		r.Fail(chatGPT, "the %s has %d characters, and the listing takes 1 to %d", "%s が %d 字です（一覧に載せられるのは 1〜%d 字）",
			strings.TrimPrefix(key, "publish."), n, maxListingLine).
			Fix("Write a short line in `%s`.", "`%s` に短い一行を書いてください。", key)
	}
}

func checkPage(r *check.Report, page, key, address string) {
	u, err := url.Parse(address)
	isPublic := err == nil && u.Scheme == "https" && u.Host != "" && u.User == nil
	if !isPublic || len(address) > maxListingURL {
		r.Fail(chatGPT, "the review asks for a public %s page, over https", "審査には、https で公開された %s のページが必要です", page).
			Fix("Name it in `%s`.", "`%s` に指定してください。", key)
	}
}

// categoryTitle returns the directory's category for a value of publish.category.
// The directory has none for food, lifestyle, news or shopping.
func categoryTitle(category string) string {
	return cmp.Or(map[string]string{
		"business":        "Business & Operations",
		"collaboration":   "Communication",
		"data":            "Data & Analytics",
		"design":          "Creativity",
		"developer_tools": "Developer Tools",
		"education":       "Education & Research",
		"entertainment":   "Entertainment",
		"finance":         "Finance",
		"healthcare":      "Healthcare",
		"productivity":    "Productivity",
		"security":        "Security",
		"travel":          "Travel",
	}[category], "Other")
}
