package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

const (
	// maxPassageSize is in bytes: about 300 Japanese characters, or 150 English words.
	maxPassageSize = 900
	// A longer line, in characters, is text even if it is marked up as a heading.
	maxHeadingLength = 120
	// markedLevel is that of a line that is a heading by its first characters, below every <h6>.
	markedLevel = 7
)

// A line is a paragraph, a list item, a table row, or with a level, a heading.
type line struct {
	text   string
	level  int
	anchor string
	// leads is set if it must stay with the next line, as a term does with its definition.
	leads bool
	// header is the first row of the line's table.
	header string
}

// markedHeading returns the heading that a line of plain text makes, as people
// write them without markup: ■ 送料, 【送料】, or Q. and a question.
func markedHeading(text string) (heading string, level int) {
	if inside, ok := strings.CutPrefix(text, "【"); ok && strings.Index(inside, "】") == len(inside)-len("】") {
		return strings.TrimSuffix(inside, "】"), markedLevel
	}
	if rest := strings.TrimLeft(text, "■◆"); rest != text && !strings.ContainsAny(rest, "。:：") {
		return strings.Trim(rest, "■◆ "), markedLevel
	}
	if rest, ok := strings.CutPrefix(fold.Width(text), "Q"); ok {
		if rest = strings.TrimLeft(rest, "0123456789"); strings.IndexAny(rest, ".: 、") == 0 {
			return text, markedLevel + 1
		}
	}
	return "", 0
}

// split cuts a page at its headings, and each long section between lines or sentences.
func split(title string, lines []line) (passages []passage.Passage) {
	var open []line // the headings above the text being read
	var body []line
	// closeSection is given the level of the heading that ends the section.
	closeSection := func(next int) {
		section, level := passage.Passage{Heading: title}, 0
		if last := len(open) - 1; last >= 0 {
			section.Heading, section.Anchor, level = open[last].text, open[last].anchor, open[last].level
			for _, parent := range open[:last] {
				section.Parents += parent.text + "\n"
			}
		}
		// A heading with nothing under it may be the fact itself: "Closed on Tuesdays".
		if len(body) == 0 && level > 1 && next <= level {
			body = append(body, line{text: section.Heading})
		}
		for i, text := range pack(body) {
			section.Text, section.Continues = text, i > 0
			passages = append(passages, section)
		}
		body = body[:0]
	}
	for _, l := range lines {
		if heading, level := markedHeading(l.text); l.level == 0 && l.header == "" && heading != "" {
			l.text, l.level = heading, level
		}
		if l.level == 0 || utf8.RuneCountInString(l.text) > maxHeadingLength {
			body = append(body, l)
			continue
		}
		closeSection(l.level)
		open = append(slices.DeleteFunc(open, func(above line) bool { return above.level >= l.level }), l)
	}
	closeSection(0)
	return passages
}

// pack joins lines into texts of about maxPassageSize. A table that is cut has its first row again.
func pack(lines []line) (texts []string) {
	var text strings.Builder
	mayCut := false
	for _, l := range lines {
		for _, piece := range pieces(l.text) {
			if size := text.Len() + len(piece); mayCut && size > maxPassageSize || size > 2*maxPassageSize {
				texts = append(texts, strings.TrimSpace(text.String()))
				text.Reset()
				if l.header != "" && l.header != l.text && len(l.header) < maxPassageSize/2 {
					text.WriteString(l.header + "\n")
				}
			}
			text.WriteString(piece + "\n")
			mayCut = !l.leads && !strings.HasSuffix(piece, "?") && !strings.HasSuffix(piece, "？")
		}
	}
	if text.Len() > 0 {
		texts = append(texts, strings.TrimSpace(text.String()))
	}
	return texts
}

// pieces cuts a long line after a sentence, or else after a word.
func pieces(text string) (list []string) {
	for len(text) > maxPassageSize {
		end := maxPassageSize
		for !utf8.RuneStart(text[end]) && end > maxPassageSize-utf8.UTFMax {
			end--
		}
		end = cmp.Or(after(text[:end], "。", ". ", "！", "! "), after(text[:end], "、", " "), end)
		list, text = append(list, strings.TrimSpace(text[:end])), strings.TrimSpace(text[end:])
	}
	return append(list, text)
}

// after returns the position after the last of some marks, or 0.
func after(text string, marks ...string) (end int) {
	for _, mark := range marks {
		if at := strings.LastIndex(text, mark); at > 0 {
			end = max(end, at+len(mark))
		}
	}
	return end
}

// titleOf returns a page's first heading, if nothing outranks it, or else the first of others that is not "".
func titleOf(lines []line, others ...string) string {
	title := cmp.Or(others...)
	if at := slices.IndexFunc(lines, func(l line) bool { return l.level > 0 }); at >= 0 && lines[at].level == 1 {
		title = lines[at].text
	}
	return clip(title)
}

// clip also makes a title valid UTF-8.
func clip(title string) string {
	runes := []rune(title)
	if len(runes) > maxHeadingLength {
		return string(runes[:maxHeadingLength]) + "…"
	}
	return string(runes)
}
