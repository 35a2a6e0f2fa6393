package markdown

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

const maxImageBytes = 48 << 20 // of all image files together

func (in *inline) image(address string, width float64) {
	img, known := in.images[address]
	if !known {
		var err error
		if img, err = in.loadImage(address); err != nil {
			if refused, ok := errors.AsType[*refusal.Error](err); ok {
				err = refused.About(fmt.Sprintf("![](%.60s)", address))
			}
			in.flow.Fail(err)
			return
		}
		in.images[address] = img
	}
	in.spans = append(in.spans, layout.Span{Style: in.current, Image: img, ImageWidth: cmp.Or(width, float64(img.Width)*layout.PointsPerPixel)})
}

func (r *renderer) loadImage(address string) (*canvas.Image, error) {
	file, err := r.ReadImage(address)
	if err != nil {
		return nil, err
	}
	if r.imageBytes += len(file); r.imageBytes > maxImageBytes {
		return nil, refusal.New(refusal.TooLarge,
			"The images add up to more than %d MiB. Scale them down.",
			"画像の合計が %d MiB を超えています。縮小してください。", maxImageBytes>>20)
	}
	return r.flow.AddImage(file)
}

// imageWidth returns the width in points that an <img> asks for, or 0.
func (r *renderer) imageWidth(t html.Token) float64 {
	width := cmp.Or(styleOf(t, "width"), attribute(t, "width"))
	digits, unit := strings.TrimSuffix(width, "px"), layout.PointsPerPixel
	if percent, ok := strings.CutSuffix(width, "%"); ok {
		digits, unit = percent, r.flow.Width/100
	}
	n, _ := strconv.ParseUint(digits, 10, 16) // any other unit is ignored
	return float64(n) * unit
}
