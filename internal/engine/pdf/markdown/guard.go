package markdown

import (
	"bytes"
	"context"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Limits on the source. The parser's time is quadratic in nesting, in the marks
// and link definitions of one paragraph, in footnotes and in escaped bars; and
// it fills short rows with empty cells.
const (
	maxBytes      = 8 << 20
	maxLines      = 100_000
	maxDepth      = 32 // a level of a list takes two
	maxBlockMarks = 4000
	maxNotes      = 2000
	maxElements   = 300_000 // marks, nested blocks and table cells together
)

func checkSize(source string) error {
	if len(source) > maxBytes || strings.Count(source, "\n") > maxLines {
		return refusal.New(refusal.TooLarge,
			"The Markdown is over %d MiB or %d lines. Divide it.",
			"Markdownが %d MiB または %d 行を超えています。分割してください。", maxBytes>>20, maxLines)
	}
	count := func(mark string) int { return strings.Count(source, mark) }
	if count(`\|`) > maxBlockMarks {
		return refusal.New(refusal.TooLarge,
			`The Markdown has more than %d escaped bars (\|). Divide it.`,
			`エスケープした縦線 (\|) が %d 個を超えています。分割してください。`, maxBlockMarks)
	}
	if count("|")+count("<")+count("\t") > maxElements {
		return tooManyElements()
	}
	return nil
}

func tooManyElements() error {
	return refusal.New(refusal.TooLarge,
		"The Markdown has more than %d table cells, list items and formatting marks. Divide it.",
		"表のセル・箇条書き・書式記号が合計 %d 個を超えています。分割してください。", maxElements)
}

func tooManyMarks(source []byte, offset int) error {
	return refusal.New(refusal.TooLarge,
		"Line %d: one paragraph has more than %d formatting marks. Divide it with blank lines.",
		"%d 行目: 1つの段落に書式記号が %d 個を超えています。空行で段落を分けてください。", lineAt(source, offset), maxBlockMarks)
}

// abort is the panic that stops the parser, which has no other way to be stopped.
type abort struct{ err error }

// guard is called by the parser before its own rules, and never matches.
type guard struct {
	ctx        context.Context
	block      ast.Node
	blockMarks int
	elements   int
	notes      int
}

func (g *guard) count(elements int) {
	if err := g.ctx.Err(); err != nil {
		panic(abort{err})
	}
	if g.elements += elements; g.elements > maxElements {
		panic(abort{tooManyElements()})
	}
}

func (*guard) Trigger() []byte { return []byte("*_~`[]<") }

func (g *guard) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	g.count(1)
	if parent != g.block {
		g.block, g.blockMarks = parent, 0
	}
	if g.blockMarks++; g.blockMarks > maxBlockMarks {
		_, at := block.Position()
		panic(abort{tooManyMarks(block.Source(), at.Start)})
	}
	return nil
}

// Transform looks at a paragraph before it becomes a table or link definitions.
func (g *guard) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, definitions := paragraph.Lines(), 0
	for i := 1; i < lines.Len(); i++ {
		segment := lines.At(i)
		line := bytes.Trim(segment.Value(reader.Source()), "| \t\n")
		if definitions += bytes.Count(line, []byte("]:")); definitions > maxBlockMarks {
			panic(abort{tooManyMarks(reader.Source(), segment.Start)})
		}
		if isTableRule(line) {
			g.count((1 + bytes.Count(line, []byte{'|'})) * (lines.Len() - i))
		}
	}
}

func (g *guard) mayNest(parent ast.Node, reader text.Reader) bool {
	g.count(1)
	for depth := 0; parent != nil; depth, parent = depth+1, parent.Parent() {
		if depth >= maxDepth {
			line, _ := reader.Position()
			panic(abort{refusal.New(refusal.TooLarge,
				"Line %d: lists or quotations are nested too deeply. Use fewer levels.",
				"%d 行目: 箇条書きや引用の階層が深すぎます。階層を減らしてください。", line+1)})
		}
	}
	return true
}

// mayAddNote also keeps footnotes out of each other, where the parser would lose them.
func (g *guard) mayAddNote(parent ast.Node, reader text.Reader) bool {
	if parent.Kind() != ast.KindDocument || !bytes.HasPrefix(restOfLine(reader), []byte("[^")) {
		return false
	}
	if g.notes++; g.notes > maxNotes {
		panic(abort{refusal.New(refusal.TooLarge,
			"The Markdown has more than %d footnotes. Divide it.", "脚注が %d 個を超えています。分割してください。", maxNotes)})
	}
	return true
}
