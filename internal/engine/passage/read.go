package passage

import (
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

func (x *Index) text(passage, which uint32) []byte { return x.texts.Get(passage*passageTexts + which) }

func (x *Index) pageText(page, which uint32) []byte { return x.pageTexts.Get(page*pageTexts + which) }

func (x *Index) passage(n uint32) Passage {
	return Passage{
		Heading: string(x.text(n, passageHeading)), Parents: string(x.text(n, passageParents)),
		Anchor: string(x.text(n, passageAnchor)), Text: string(x.text(n, passageText)),
		Continues: x.passages.At(n).Continues == 1,
	}
}

// pageHead returns a page without its passages.
func (x *Index) pageHead(n uint32) Page {
	return Page{ID: string(x.pageText(n, pageID)), Title: string(x.pageText(n, pageTitle)), URL: string(x.pageText(n, pageURL))}
}

// Page returns the page with an id, or nil.
func (x *Index) Page(id string) (found *Page, err error) {
	err = x.try(func() {
		for n := range x.pageStarts.Len() - 1 {
			if string(x.pageText(n, pageID)) != id {
				continue
			}
			found = new(x.pageHead(n))
			for passage := x.pageStarts.At(n); passage < x.pageStarts.At(n+1); passage++ {
				found.Passages = append(found.Passages, x.passage(passage))
			}
			return
		}
	})
	return found, err
}

// Pages returns every page that has text, without its passages.
func (x *Index) Pages() (pages []Page, err error) {
	err = x.try(func() {
		for n := range x.pageStarts.Len() - 1 {
			if x.pageStarts.At(n) < x.pageStarts.At(n+1) {
				pages = append(pages, x.pageHead(n))
			}
		}
	})
	return pages, err
}

// A Place is a passage, by its page's id and its position there. A Position of -1 is the whole page.
type Place struct {
	Page     string
	Position int
}

// Titled returns up to limit sections with a heading, or if there are none, pages with that title.
func (x *Index) Titled(title string, limit int) (places []Place, err error) {
	key := fold.Key(title)
	err = x.try(func() {
		for n := uint32(0); n < x.passages.Len() && len(places) < limit; n++ {
			if row := x.passages.At(n); row.Continues == 0 && fold.Key(string(x.text(n, passageHeading))) == key {
				places = append(places, Place{string(x.pageText(row.Page, pageID)), int(n - x.pageStarts.At(row.Page))})
			}
		}
		if len(places) > 0 {
			return
		}
		for n := uint32(0); n < x.pageStarts.Len()-1 && len(places) < limit; n++ {
			if hasText := x.pageStarts.At(n) < x.pageStarts.At(n+1); hasText && fold.Key(string(x.pageText(n, pageTitle))) == key {
				places = append(places, Place{string(x.pageText(n, pageID)), -1})
			}
		}
	})
	return places, err
}

// Titles returns the sections' headings, each once, if they fit in a number of
// bytes. Otherwise it returns as many of the pages' titles as fit, and all is false.
func (x *Index) Titles(size int) (titles []string, all bool, err error) {
	collect := func(count uint32, title func(uint32) []byte) bool {
		titles = nil
		left, seen := size, map[string]bool{}
		for n := range count {
			if text := title(n); !seen[string(text)] {
				if left -= len(text) + len(`"",`); left < 0 {
					return false
				}
				titles = append(titles, string(text))
				seen[titles[len(titles)-1]] = true
			}
		}
		return true
	}
	err = x.try(func() {
		if all = collect(x.passages.Len(), func(n uint32) []byte { return x.text(n, passageHeading) }); !all {
			collect(x.pageStarts.Len()-1, func(n uint32) []byte { return x.pageText(n, pageTitle) })
		}
	})
	return titles, all, err
}
