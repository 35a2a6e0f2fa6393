package markdown

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// link makes what follows a link, if address is a heading or is safe to open.
func (in *inline) link(address string) {
	const maxAddress, maxAll = 2000, 2 << 20
	if in.linkBytes += len(address); len(address) > maxAddress || in.linkBytes > maxAll {
		in.flow.Fail(refusal.New(refusal.TooLarge,
			"A link's address is over %d bytes, or all of them together over %d MiB. Shorten them.",
			"リンクのアドレスが %d バイト、または合計で %d MiB を超えています。短くしてください。", maxAddress, maxAll>>20))
	}
	address = string(util.URLEscape([]byte(address), false))
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return
	case strings.HasPrefix(address, "#") && u.Fragment != "":
		address = "#" + u.Fragment
	case !slices.Contains([]string{"http", "https", "mailto", "tel"}, u.Scheme):
		return
	}
	in.current.Link, in.current.Color, in.current.Underline = address, 0x0B57B0, true
}

// linkDefinitions leaves a note such as "[注]: 税込です" in the text. Having no
// spaces, it would pass for the definition of a link and not be printed.
type linkDefinitions struct{}

func (linkDefinitions) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for i := range paragraph.Lines().Len() {
		line := paragraph.Lines().At(i)
		label, address, found := bytes.Cut(line.Value(reader.Source()), []byte("]:"))
		if found && (bytes.HasPrefix(label, []byte("[^")) || !bytes.ContainsAny(address, ":./#")) {
			return
		}
	}
	parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, pc)
}

// bareAddress makes a link of https://… wherever it starts. The parser that it
// wraps looks only after a space, and Japanese has none.
type bareAddress struct{ parser.InlineParser }

func (bareAddress) Trigger() []byte { return []byte{':'} }

func (b bareAddress) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before, ok := parent.LastChild().(*ast.Text)
	line, at := block.Position()
	if !ok || before.Segment.Stop != at.Start {
		return nil
	}
	scheme := "https"
	if !bytes.HasSuffix(before.Value(block.Source()), []byte(scheme)) {
		scheme = "http"
	}
	if !bytes.HasSuffix(before.Value(block.Source()), []byte(scheme)) {
		return nil
	}
	block.SetPosition(line, at.WithStart(at.Start-len(scheme)))
	link, ok := b.InlineParser.Parse(parent, block, pc).(*ast.AutoLink)
	if !ok || link.AutoLinkType != ast.AutoLinkURL {
		return nil
	}
	if _, end := block.Position(); mayGoOn(link.URL(block.Source()), block) {
		return ast.NewTextSegment(at.WithStop(end.Start))
	}
	before.Segment.Stop -= len(scheme)
	return link
}

// mayGoOn reports whether what follows could be part of the address, as in /wiki/東京.
func mayGoOn(address []byte, block text.Reader) bool {
	rest, _ := block.PeekLine()
	next, _ := utf8.DecodeRune(rest)
	last := address[len(address)-1:]
	return unicode.IsLetter(next) && (bytes.ContainsAny(last, "=#-") || last[0] == '/' && bytes.Count(address, last) > len("///"))
}
