// Package text measures text in the ways that Japanese forms and publishers ask for.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A sheet of manuscript paper has 20 rows of 20 squares.
const squaresPerRow, rowsPerSheet = 20, 20

// Counts measures a text as given, with no normalisation.
type Counts struct {
	// Graphemes are the characters that a reader sees. Each is a line break,
	// full-width or half-width; Spaces are those that are white space,
	// line breaks included.
	Graphemes, Spaces                int
	LineBreaks, FullWidth, HalfWidth int
	// Lines does not count an empty line after a final line break.
	Lines                  int
	CodePoints, UTF16Units int
	// ManuscriptRows starts each line on a new row. No punctuation hangs.
	ManuscriptRows int
}

// Count measures valid UTF-8 text in one pass.
func Count(s string) Counts {
	var c counter
	clusters := graphemes.FromString("")
	for s != "" {
		if s = c.addPlain(s); s != "" {
			clusters.SetText(s)
			clusters.Next()
			c.addCluster(clusters.Value())
			s = s[clusters.End():]
		}
	}
	if c.column > 0 {
		c.endLine()
	}
	return c.Counts
}

type counter struct {
	Counts
	column int
}

// addPlain counts the ordinary characters at the start of s, which is most of
// any text, and returns the rest. It leaves the last one before anything
// unusual, which may join it.
func (c *counter) addPlain(s string) (rest string) {
	count, ascii, spaces := 0, 0, 0
	var last rune
	for i, r := range s {
		if !isPlain(r) {
			break
		}
		if i > 0 {
			count++
			if last < utf8.RuneSelf {
				ascii++
			}
			if last == ' ' || last == ideographicSpace {
				spaces++
			}
		}
		last = r
	}
	c.Graphemes, c.CodePoints, c.UTF16Units, c.column = c.Graphemes+count, c.CodePoints+count, c.UTF16Units+count, c.column+count
	c.HalfWidth, c.FullWidth, c.Spaces = c.HalfWidth+ascii, c.FullWidth+count-ascii, c.Spaces+spaces
	return s[ascii+(count-ascii)*len("あ"):]
}

// isPlain reports whether r is printable ASCII, or a full-width character of
// three bytes that never joins another plain one.
func isPlain(r rune) bool {
	if r < utf8.RuneSelf {
		return ' ' <= r && r <= '~'
	}
	return 0x4E00 <= r && r <= 0x9FFF || // kanji
		0x3041 <= r && r <= 0x3096 || 0x30A0 <= r && r <= 0x30FF || // kana
		0x3000 <= r && r <= 0x3029 || 0xFF01 <= r && r <= 0xFF60 // punctuation and full-width ASCII
}

func (c *counter) addCluster(cluster string) {
	first, size := utf8.DecodeRuneInString(cluster)
	rest := cluster[size:]
	c.Graphemes++
	c.addCodePoint(first)
	for _, r := range rest {
		c.addCodePoint(r)
	}
	switch {
	case isLineBreak(first):
		c.LineBreaks++
		c.Spaces++
		c.endLine()
		return
	case isHalfWidth(first) && (rest == "" || !strings.ContainsRune(rest, emojiStyle)):
		c.HalfWidth++
	default:
		c.FullWidth++
	}
	if first <= ideographicSpace && rest == "" && unicode.IsSpace(first) {
		c.Spaces++
	}
	c.column++
}

// ManuscriptPages returns the sheets that the text fills when laid out.
func (c Counts) ManuscriptPages() int { return divideUp(c.ManuscriptRows, rowsPerSheet) }

// ManuscriptPagesByCount returns the sheets that its characters would fill with no gaps.
func (c Counts) ManuscriptPagesByCount() int {
	return divideUp(c.Graphemes-c.LineBreaks, squaresPerRow*rowsPerSheet)
}

func (c *counter) addCodePoint(r rune) {
	c.CodePoints++
	c.UTF16Units++
	if r > 0xFFFF {
		c.UTF16Units++
	}
}

func (c *counter) endLine() {
	c.Lines++
	c.ManuscriptRows += max(1, divideUp(c.column, squaresPerRow))
	c.column = 0
}

func divideUp(n, by int) int { return (n + by - 1) / by }

const (
	emojiStyle       = '\uFE0F'
	ideographicSpace = '\u3000' // the last white space in Unicode
)

func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// isHalfWidth follows Shift_JIS where it can, in which ① ○ α × are full-width.
// Of what Shift_JIS lacks, Latin letters and signs such as é and ¥ are half-width.
func isHalfWidth(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return true
	case r < 0x0250:
		return !strings.ContainsRune("§¨°±´¶×÷", r)
	}
	return 0x1E00 <= r && r <= 0x1EFF || 0xFF61 <= r && r <= 0xFFDC || 0xFFE8 <= r && r <= 0xFFEE
}
