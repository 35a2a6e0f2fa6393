package canvas

import "fmt"

type bookmark struct {
	title string
	level int
	page  ref
	y     float64
}

func (b bookmark) destination() string {
	return fmt.Sprintf("/Dest[%v/XYZ null %.2f null]", b.page, b.y)
}

// Bookmark lists a place on the open page in the reader's sidebar, under the
// last bookmark of a lower level.
func (d *Document) Bookmark(title string, level int, y float64) {
	d.bookmarks = append(d.bookmarks, bookmark{title, level, d.page().self, d.height - y})
}

// outline writes the bookmarks and returns the catalog's entry for them.
func (d *Document) outline() string {
	if len(d.bookmarks) == 0 {
		return ""
	}
	root := d.reserve()
	d.define(root, "<</Type/Outlines%s>>", d.outlineItems(root, d.bookmarks))
	return fmt.Sprintf("/Outlines %v", root)
}

// outlineItems writes marks as the descendants of parent, and returns the
// parent's entries for them.
func (d *Document) outlineItems(parent ref, marks []bookmark) string {
	if len(marks) == 0 {
		return ""
	}
	first := d.reserve()
	item, previous := first, ""
	for rest := marks; ; {
		mark, end := rest[0], 1
		for end < len(rest) && rest[end].level > mark.level {
			end++
		}
		entries := previous + d.outlineItems(item, rest[1:end])
		rest = rest[end:]
		var next ref
		if len(rest) > 0 {
			next = d.reserve()
			entries += fmt.Sprintf("/Next %v", next)
		}
		d.define(item, "<</Title %s/Parent %v%s%s>>", textString(mark.title), parent, mark.destination(), entries)
		if next == 0 {
			return fmt.Sprintf("/First %v/Last %v/Count %d", first, item, len(marks))
		}
		item, previous = next, fmt.Sprintf("/Prev %v", item)
	}
}
