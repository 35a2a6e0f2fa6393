package layout

import (
	"cmp"
	"context"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
)

// Stamp returns a one-page PDF just large enough for text, to be laid over other pages.
func Stamp(ctx context.Context, typeface *font.Font, text string, color canvas.Color) ([]byte, error) {
	const size = 48
	span := Span{Style: Style{Pen: canvas.Pen{Size: size, Color: color}}, Text: strings.TrimSpace(text)}
	ruler := New(ctx, typeface, Paper{})
	measured := ruler.Shape(span)
	paper := Paper{Width: max(measured.Width(), 3*size) + size/2}
	paper.Height = max(size, heightOf(ruler.wrap(measured, paper.Width, tight)))

	f := New(ctx, typeface, paper)
	f.Place(f.Shape(span), 0, 0, paper.Width, Center)
	result, err := f.Finish("")
	return result.PDF, cmp.Or(err, result.Missing.Err())
}
