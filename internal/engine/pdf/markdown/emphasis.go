package markdown

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// emphasis reads runs of *, _ and ~ as Japanese writers mean them. CommonMark
// wants spaces around **「重要」**, and takes the marks out of 30*20*10 and 9~12時.
type emphasis struct{ strikes bool }

func (emphasis) Trigger() []byte { return []byte("*_~") }

func (emphasis) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	run := parser.ScanDelimiter(line, before, 1, emphasis{strikes: line[0] == '~'})
	after := ' '
	if run.Length < len(line) {
		after = util.ToRune(line, run.Length)
	}
	run.Segment = segment.WithStop(segment.Start + run.Length)
	block.Advance(run.Length)
	switch {
	case run.Char == '~' && run.Length != 2, // a range
		run.Char == '_' && run.Length > 2, // a blank to fill in
		run.Length > 3:                    // a masked number
		return ast.NewTextSegment(run.Segment)
	case run.Length > 1:
		looseRules(run, before, after)
	case run.Char == '*':
		singleStarRules(run, before, after)
	}
	pc.PushDelimiter(run)
	return run
}

func looseRules(run *parser.Delimiter, before, after rune) {
	if isJapanese(before) || isJapanese(after) {
		run.CanOpen, run.CanClose = !unicode.IsSpace(after), !unicode.IsSpace(before)
	}
	if strings.ContainsRune(":%)!?", before) {
		run.CanClose = true // **価格:**100円
	}
}

// singleStarRules are strict, since one star is more often a sign or a note's mark.
func singleStarRules(run *parser.Delimiter, before, after rune) {
	opensBracket, closesBracket := unicode.Is(unicode.Ps, after), unicode.Is(unicode.Pe, before)
	run.CanOpen = (run.CanOpen || opensBracket && isJapanese(after)) && !unicode.IsDigit(before)
	run.CanClose = (run.CanClose || closesBracket && isJapanese(before)) && !unicode.IsDigit(after)
	if opensBracket && unicode.IsPunct(before) {
		run.CanClose = false
	}
}

func (emphasis) IsDelimiter(b byte) bool { return b == '*' || b == '_' || b == '~' }

func (emphasis) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (e emphasis) OnMatch(consumes int) ast.Node {
	if e.strikes {
		return east.NewStrikethrough()
	}
	return ast.NewEmphasis(consumes)
}

func isJapanese(r rune) bool {
	return r >= 0x3000 && r <= 0x30FF || r >= 0xFF00 && r <= 0xFFEF || unicode.Is(unicode.Han, r)
}
