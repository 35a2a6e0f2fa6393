package markdown

import (
	"bytes"
	"context"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func parse(ctx context.Context, source []byte) (root ast.Node, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	const beforeTables, afterTables = 100, 300
	limits := &guard{ctx: ctx}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(inOrder(
				onlyIf{parser.NewSetextHeadingParser(), underlinesTitle},
				parser.NewThematicBreakParser(),
				onlyIf{parser.NewListParser(), limits.mayNest},
				numberedItems{parser.NewListItemParser()},
				parser.NewCodeBlockParser(),
				parser.NewATXHeadingParser(),
				parser.NewFencedCodeBlockParser(),
				onlyIf{parser.NewBlockquoteParser(), limits.mayNest},
				onlyIf{parser.NewHTMLBlockParser(), holdsNoMarkdown},
				onlyIf{extension.NewFootnoteBlockParser(), limits.mayAddNote},
				parser.NewParagraphParser(),
			)...),
			parser.WithParagraphTransformers(util.Prioritized(limits, 0),
				util.Prioritized(linkDefinitions{}, beforeTables), util.Prioritized(brokenTables{}, afterTables)),
			parser.WithInlineParsers(inOrder(
				limits,
				extension.NewTaskCheckBoxParser(),
				parser.NewCodeSpanParser(),
				extension.NewFootnoteParser(),
				parser.NewLinkParser(),
				parser.NewAutoLinkParser(),
				parser.NewRawHTMLParser(),
				bareAddress{extension.NewLinkifyParser()},
				emphasis{},
			)...),
		)),
		goldmark.WithExtensions(extension.Table),
	).Parser().Parse(text.NewReader(source)), nil
}

func inOrder(parsers ...any) []util.PrioritizedValue {
	list := make([]util.PrioritizedValue, len(parsers))
	for i, p := range parsers {
		list[i] = util.Prioritized(p, i)
	}
	return list
}

// onlyIf puts a condition on the blocks that a parser opens.
type onlyIf struct {
	parser.BlockParser
	allowed func(parent ast.Node, reader text.Reader) bool
}

func (p onlyIf) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if !p.allowed(parent, reader) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

func restOfLine(reader text.Reader) []byte {
	line, _ := reader.PeekLine()
	return bytes.TrimSpace(line)
}

// underlinesTitle is false for a --- below several lines or a tag, which is meant as a rule.
func underlinesTitle(parent ast.Node, reader text.Reader) bool {
	above, ok := parent.LastChild().(*ast.Paragraph)
	if !ok || !bytes.HasPrefix(restOfLine(reader), []byte("-")) {
		return ok
	}
	return above.Lines().Len() == 1 && !bytes.HasPrefix(above.Lines().Value(reader.Source()), []byte("<"))
}

// holdsNoMarkdown is false for a line that starts with a tag such as <div> or
// <br>. CommonMark would print the Markdown below it as written, up to a blank line.
func holdsNoMarkdown(_ ast.Node, reader text.Reader) bool {
	line := bytes.ToLower(restOfLine(reader))
	for _, start := range []string{"<!", "<style", "<script", "<pre", "<head>", "<t", "</t", "<caption"} {
		if bytes.HasPrefix(line, []byte(start)) {
			return true
		}
	}
	return bytes.Contains(line, []byte("<table"))
}

// lineAt returns the number of the line that holds offset.
func lineAt(source []byte, offset int) int { return 1 + bytes.Count(source[:offset], []byte{'\n'}) }
