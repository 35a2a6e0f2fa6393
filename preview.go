package madoguchi

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Preview is what a person sees before a tool acts.
type Preview struct {
	Text string // plain text; default: the tool's title and its arguments
	// Basis stands for the facts that Text rests on, such as quoted prices. If
	// it differs when the call is confirmed, the person is asked again.
	Basis string
	// Data is for the handler, which then acts on exactly what was shown.
	Data any
}

// Confirmation is a call that waits for a person to agree, for a transport that
// lays out the preview itself. Result.Structured says the same as text.
type Confirmation struct {
	Preview   Preview        // as the tool gave it, so Text may be empty
	Arguments jsontext.Value // as the handler would get them
	Warning   string         // why the person is asked again, or ""
	Token     string
}

// PreviewOf returns what Tool.Preview gave for the call that ctx belongs to.
func PreviewOf(ctx context.Context) Preview {
	if c := callOf(ctx); c != nil {
		return c.preview
	}
	return Preview{}
}

func (p Preview) digest() [8]byte {
	sum := sha256.Sum256([]byte(p.Basis))
	return [8]byte(sum[:])
}

func (c *call) previewText() string {
	if c.preview.Text != "" {
		return c.preview.Text
	}
	return strings.TrimSpace(c.tool.Title + "\n" + c.args.Summary())
}

// Summary lists the arguments for a person to read, one to a line. The further
// lines of a value are indented, so that they cannot pass for another argument.
func (a Args) Summary() string {
	var lines []string
	for f, value := range a.present() {
		text := string(value)
		if f.Type != String {
			text = string(appendArgument(nil, f, value))
		}
		parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) })
		lines = append(lines, fmt.Sprintf("- %s: %s", cmp.Or(f.Title, f.Name), strings.Join(parts, "\n    ")))
	}
	return strings.Join(lines, "\n")
}
