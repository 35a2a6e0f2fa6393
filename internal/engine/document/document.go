// Package document reads a shop's own text into pages of passages: from Markdown,
// text and HTML files, from a WordPress site, or from the pages of a sitemap.
//
// Every format becomes a list of lines, some of them headings (html.go, file.go).
// split.go cuts those into passages. What is not published is left out here, so
// nothing later need know of drafts, passwords, noindex or robots.txt.
package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

const (
	// MaxPages is the most files or web pages of one collection.
	MaxPages = 5000
	// maxPageSize bounds one file or reply.
	maxPageSize = 8 << 20
	// maxTextSize bounds the text of a collection.
	maxTextSize = 32 << 20
	// maxNotes is how many pages that were left out are named.
	maxNotes = 20
)

// Collection is what one source holds.
type Collection struct {
	Pages []passage.Page
	// Notes tell the owner which pages were left out or kept as they were, and why.
	Notes []bilingual.Text

	ids  map[string]bool
	size int
}

// add makes the page's id unique, and skips a page with no text.
func (c *Collection) add(page passage.Page) error {
	if len(page.Passages) == 0 {
		c.note(page.ID, bilingual.Text{EN: "has no text", JA: "本文がありません"})
		return nil
	}
	if c.ids == nil {
		c.ids = map[string]bool{}
	}
	// A file's name may be in any encoding.
	page.ID = strings.ToValidUTF8(page.ID, "?")
	for n, id := 2, page.ID; c.ids[page.ID]; n++ {
		page.ID = fmt.Sprintf("%s~%d", id, n)
	}
	c.ids[page.ID] = true
	for _, p := range page.Passages {
		c.size += len(page.Title) + len(p.Parents) + len(p.Heading) + len(p.Text)
	}
	if c.size > maxTextSize {
		return bilingual.Error("there are more than %d MiB of text; leave some pages out",
			"本文が %d MiB を超えています。対象のページを減らしてください", maxTextSize>>20)
	}
	c.Pages = append(c.Pages, page)
	return nil
}

func (c *Collection) note(page string, why bilingual.Text) {
	if len(c.Notes) < maxNotes {
		c.Notes = append(c.Notes, bilingual.Sprintf("%s: %s", "%s: %s", page, why))
	}
}

// finish refuses a collection with no text, which would only make every answer a miss.
func (c *Collection) finish() (*Collection, error) {
	switch {
	case len(c.Pages) > 0:
		c.dropRepeats()
		return c, nil
	case len(c.Notes) > 0:
		return nil, bilingual.Error("no page has published text (%s)", "公開されている本文がありません（%s）", c.Notes[0])
	}
	return nil, bilingual.Error("there are no pages to read", "読み込めるページがありません")
}

// dropRepeats keeps only the first of a section that most pages have, such as a
// footer that is not marked as one.
func (c *Collection) dropRepeats() {
	const fewestPages = 4
	type key struct{ heading, text string }
	counts, seen := map[key]int{}, map[key]bool{}
	for _, page := range c.Pages {
		for _, p := range page.Passages {
			counts[key{p.Heading, p.Text}]++
		}
	}
	for i := range c.Pages {
		c.Pages[i].Passages = slices.DeleteFunc(c.Pages[i].Passages, func(p passage.Passage) bool {
			k := key{p.Heading, p.Text}
			isRepeat := seen[k] && counts[k] >= fewestPages && counts[k] > len(c.Pages)/2
			seen[k] = true
			return isRepeat
		})
	}
}

func errTooManyPages() error {
	return bilingual.Error("there are more than %d pages; leave some out with exclude, or name fewer",
		"ページが %d 件を超えています。exclude で除くか、対象を減らしてください", MaxPages)
}
