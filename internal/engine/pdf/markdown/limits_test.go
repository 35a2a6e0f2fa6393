package markdown

import (
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

func TestSourceAtItsLimit(t *testing.T) {
	source := "a" + strings.Repeat(" ", 8<<20-1)
	if _, err := Render(t.Context(), source, options(t)); err != nil {
		t.Error(err)
	}
	_, err := Render(t.Context(), source+" ", options(t))
	pdftest.Refused(t, err, refusal.TooLarge, "8 MiB")
}

func TestImagesAtTheirLimit(t *testing.T) {
	opts := options(t)
	square, _ := opts.ReadImage("square.png")
	padded := make([]byte, 24<<20+1)
	copy(padded, square)
	opts.ReadImage = func(address string) ([]byte, error) {
		if address == "larger" {
			return padded, nil
		}
		return padded[:24<<20], nil
	}
	if _, err := Render(t.Context(), "![](a) ![](b) ![](a)", opts); err != nil {
		t.Error(err)
	}
	_, err := Render(t.Context(), "![](a) ![](larger)", opts)
	pdftest.Refused(t, err, refusal.TooLarge, "48 MiB")
}
