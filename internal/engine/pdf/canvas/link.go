package canvas

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type link struct {
	box     Box
	address string
}

// Link makes a part of the open page lead to an ASCII URI, or to the bookmark
// that an address such as "#1-概要" names.
func (d *Document) Link(b Box, address string) {
	const annotationBytes = 120
	d.linkBytes += annotationBytes + 2*len(address)
	d.page().links = append(d.page().links, link{b, address})
}

// anchor keeps what all the ways of naming a heading in a link have in common.
func anchor(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// anchors returns the first bookmark of each name.
func (d *Document) anchors() map[string]bookmark {
	marks := make(map[string]bookmark, len(d.bookmarks))
	for _, mark := range slices.Backward(d.bookmarks) {
		marks[anchor(mark.title)] = mark
	}
	return marks
}

// annotations writes links, but for those to a bookmark that does not exist.
func (d *Document) annotations(links []link, anchors map[string]bookmark) (refs []ref) {
	for _, l := range links {
		var target string
		if !strings.HasPrefix(l.address, "#") {
			target = fmt.Sprintf("/A<</S/URI/URI<%x>>>", l.address)
		} else if mark, ok := anchors[anchor(l.address)]; ok {
			target = mark.destination()
		} else {
			continue
		}
		b := l.box
		refs = append(refs, d.add("<</Type/Annot/Subtype/Link/F 4/Border[0 0 0]/Rect[%.2f %.2f %.2f %.2f]%s>>",
			b.X, d.height-b.Y-b.Height, b.X+b.Width, d.height-b.Y, target))
	}
	return refs
}
