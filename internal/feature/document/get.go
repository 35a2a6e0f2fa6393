package document

import (
	"context"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

// maxSections is how many other sections a result names.
const maxSections = 40

type getArguments struct {
	ID string `json:"id" min:"1" jsonschema:"A match's id or a title. Without its # and number, an id gives the whole page."`
}

type section struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

type getResult struct {
	match
	Next     string    `json:"next,omitzero" jsonschema:"The id to read on from, if the text is cut."`
	Sections []section `json:"sections,omitempty" jsonschema:"The sections of the same page."`
	footer
}

// readOn ends the id with which a text that was cut goes on, to the end of its page.
const readOn = "-"

func (c *collection) get(_ context.Context, s *snapshot, in getArguments) (getResult, error) {
	id, goesOn := strings.CutSuffix(strings.TrimSpace(in.ID), readOn)
	if goesOn = goesOn && strings.Contains(id, "#"); !goesOn {
		id = strings.TrimSpace(in.ID)
	}
	page, from, err := c.locate(s.index, id)
	if err != nil {
		return getResult{}, err
	}
	isPage, to := from < 0, len(page.Passages)
	if from = max(from, 0); !isPage && !goesOn {
		from, to = sectionAround(page.Passages, from)
	}
	result := getResult{match: c.matchOf(page, from, page.Passages[from]), footer: c.footer(s)}
	if isPage {
		result.match = c.matchOf(page, 0, passage.Passage{Heading: page.Title})
		result.ID = page.ID
	}
	var text strings.Builder
	for at := from; at < to; at++ {
		p := page.Passages[at]
		if text.Len() > maxTextBytes {
			result.Next = idOf(page.ID, at) + readOn
			break
		}
		if !p.Continues && p.Heading != result.Title && p.Heading != p.Text {
			text.WriteString("\n## " + p.Heading + "\n")
		}
		text.WriteString(p.Text + "\n")
	}
	result.Text = strings.TrimSpace(text.String())
	for at := max(0, from-maxSections/2); at < len(page.Passages) && len(result.Sections) < maxSections; at++ {
		if p := page.Passages[at]; !p.Continues && (at < from || at >= to) {
			result.Sections = append(result.Sections, section{idOf(page.ID, at), p.Heading})
		}
	}
	return result, nil
}

// sectionAround returns the passages of one section, with the sections under it.
func sectionAround(passages []passage.Passage, at int) (from, to int) {
	for from = at; from > 0 && passages[from].Continues; from-- {
	}
	path := passages[from].Parents + passages[from].Heading + "\n"
	for to = at + 1; to < len(passages) && (passages[to].Continues || strings.HasPrefix(passages[to].Parents, path)); to++ {
	}
	return from, to
}

// locate returns the page that an id or a title names, and the position in it, or -1 for all of it.
func (c *collection) locate(index *passage.Index, id string) (*passage.Page, int, error) {
	if page, err := index.Page(id); err != nil || page != nil && len(page.Passages) > 0 {
		return page, -1, err
	}
	if mark := strings.LastIndex(id, "#"); mark > 0 {
		number, _ := strconv.Atoi(id[mark+1:]) // 0 is no passage's
		if page, err := index.Page(id[:mark]); err != nil || page != nil && 0 < number && number <= len(page.Passages) {
			return page, number - 1, err
		}
	}
	places, err := index.Titled(id, maxSections)
	switch {
	case err != nil:
		return nil, 0, err
	case len(places) == 0:
		return nil, 0, c.language.Errorf(madoguchi.NotFound,
			"No section has that id or title. Find one with %s.", "その ID や見出しの箇所はありません。%s で探してください。", c.SearchTool())
	case len(places) == 1:
		page, err := index.Page(places[0].Page)
		return page, places[0].Position, err
	}
	ids := make([]string, len(places))
	for i, place := range places {
		ids[i] = strings.TrimSuffix(idOf(place.Page, place.Position), "#0")
	}
	return nil, 0, c.language.Errorf(madoguchi.Invalid,
		"Several sections have that title. Give one of these ids: %s", "同じ見出しが複数あります。次の ID から選んでください: %s", strings.Join(ids, ", "))
}
