package publish

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // for image.DecodeConfig
	"image/png"
	"os"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

const (
	minLogoSide  = 48
	maxLogoSide  = 4096
	maxLogoBytes = 5 << 20
)

// logo is a picture, with its path in the package.
type logo struct {
	name string
	data []byte
}

// readLogo returns the owner's logo, or else ours. It records why the portal would refuse it.
func readLogo(r *check.Report, cfg *config.Config) logo {
	if cfg.Publish.Logo == "" {
		return logo{"assets/logo.png", defaultLogo()}
	}
	data, err := os.ReadFile(string(cfg.Publish.Logo))
	if err != nil {
		r.Fail(chatGPT, "the logo cannot be read", "ロゴを読み込めません").Because(cfg.Publish.At("logo").Wrap(err))
		return logo{}
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	isAccepted := err == nil && (format == "png" || format == "jpeg") && len(data) <= maxLogoBytes
	fits := size.Width == size.Height && minLogoSide <= size.Width && size.Width <= maxLogoSide
	if !isAccepted || !fits {
		r.Fail(chatGPT, "the logo must be a square PNG or JPEG, %d to %d pixels wide, of at most %d MiB",
			"ロゴは、一辺 %d〜%d ピクセルの正方形で、%d MiB 以下の PNG か JPEG にしてください", minLogoSide, maxLogoSide, maxLogoBytes>>20).
			Fix("Name another picture in `publish.logo`.", "`publish.logo` に別の画像を指定してください。")
	}
	return logo{"assets/logo." + format, data}
}

// defaultLogo draws the pages' icon: a shop's curtain of three panels under a rail.
func defaultLogo() []byte {
	picture := image.NewPaletted(image.Rect(0, 0, 256, 256), color.Palette{color.RGBA{0x27, 0x47, 0x8f, 0xff}, color.White})
	for _, part := range []image.Rectangle{
		image.Rect(48, 64, 208, 80), image.Rect(64, 88, 100, 184), image.Rect(110, 88, 146, 184), image.Rect(156, 88, 192, 184),
	} {
		draw.Draw(picture, part, image.White, image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // a buffer takes everything
	return out.Bytes()
}
