package notify

import (
	"strings"
	"unicode/utf16"
)

// Limits here count UTF-16 units, which are never fewer than a service's characters.

// A codeBlock is the only literal text that some chat services have. Its value
// is its greatest length, with the fences.
type codeBlock int

const fence = "```"

func (b codeBlock) room() int { return int(b) - 2*len(fence+"\n") }

func (b codeBlock) holds(m Message) bool { return fits(inert(m.Text), b.room()) }

func (b codeBlock) of(m Message) string {
	return fence + "\n" + shorten(inert(m.Text), b.room(), m.Cut) + "\n" + fence
}

// inert widens the characters that could end a code block or start a mention.
// No escape works inside a code block.
func inert(text string) string {
	return strings.NewReplacer("`", "｀", "<", "＜", ">", "＞", "@everyone", "＠everyone", "@here", "＠here").Replace(text)
}

func fits(text string, limit int) bool {
	_, rest := split(text, limit)
	return rest == ""
}

// shorten returns text if it fits, and else its beginning and then lastLine.
func shorten(text string, limit int, lastLine string) string {
	if fits(text, limit) {
		return text
	}
	head, _ := split(text, limit-len(utf16.Encode([]rune(lastLine)))-1)
	return strings.TrimSuffix(head, "\n") + "\n" + lastLine
}

// split ends head within limit: at a line's end if one is near, and never inside
// an entity such as &amp;.
func split(text string, limit int) (head, rest string) {
	units := 0
	for end, r := range text {
		if units += utf16.RuneLen(r); units <= limit {
			continue
		}
		if i := strings.LastIndexByte(text[:end], '\n'); i > end/2 {
			end = i + 1
		} else if i := strings.LastIndexByte(text[:end], '&'); i > 0 && i > end-len("&amp;") {
			end = i
		}
		return text[:end], text[end:]
	}
	return text, ""
}
