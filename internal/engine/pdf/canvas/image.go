package canvas

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // formats that AddImage reads
	_ "image/jpeg"
	_ "image/png"
	"slices"

	_ "golang.org/x/image/webp"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Limits in megapixels. A JPEG is copied without being decoded, so it may be larger.
const (
	maxJPEG     = 64
	maxDecoded  = 16
	maxDocument = 64 // all decoded images together
)

// Image is a picture that a Document holds once, however often it is drawn.
type Image struct {
	Width, Height int // in pixels, as seen

	ref         ref
	orientation int
}

// AddImage embeds a PNG, JPEG, GIF or WebP file.
func (d *Document) AddImage(file []byte) (*Image, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil || config.Width == 0 || config.Height == 0 {
		return nil, unreadableImage()
	}
	copied := format == "jpeg" && config.ColorModel != color.CMYKModel
	limit := maxDecoded
	if copied {
		limit = maxJPEG
	}
	if float64(config.Width)*float64(config.Height) > float64(limit)*1e6 {
		return nil, refusal.New(refusal.TooLarge,
			"The image is %d × %d pixels, over the limit of %d megapixels. Scale it down.",
			"画像が %d × %d ピクセルで、上限の %d メガピクセルを超えています。縮小してください。",
			config.Width, config.Height, limit)
	}
	if copied {
		return d.addJPEG(file, config)
	}
	if d.pixels += config.Width * config.Height; d.pixels > maxDocument*1e6 {
		return nil, refusal.New(refusal.TooLarge,
			"The images add up to more than %d megapixels. Scale them down, or use JPEG.",
			"画像の合計が %d メガピクセルを超えています。縮小するか、JPEGにしてください。", maxDocument)
	}
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil || decoded.Bounds().Empty() {
		return nil, unreadableImage()
	}
	return d.addPixels(decoded), nil
}

func unreadableImage() error {
	return refusal.New(refusal.Invalid,
		"The image is damaged, or is not a PNG, JPEG, GIF or WebP file. Save it again in one of these formats.",
		"画像が壊れているか、PNG・JPEG・GIF・WebPのいずれでもありません。これらの形式で保存し直してください。")
}

func imageEntries(width, height int, space string) string {
	return fmt.Sprintf("/Type/XObject/Subtype/Image/Width %d/Height %d/ColorSpace/%s/BitsPerComponent 8", width, height, space)
}

func (d *Document) addJPEG(file []byte, config image.Config) (*Image, error) {
	bare, orientation, ok := stripJPEG(file)
	if !ok {
		return nil, unreadableImage()
	}
	space := "DeviceRGB"
	if config.ColorModel == color.GrayModel {
		space = "DeviceGray"
	}
	entries := imageEntries(config.Width, config.Height, space) + "/Filter/DCTDecode"
	img := &Image{config.Width, config.Height, d.stream(entries, bare), orientation}
	if orientation >= firstSideways {
		img.Width, img.Height = img.Height, img.Width
	}
	return img, nil
}

// addPixels compresses row by row, so that the decoded image is its only full copy.
func (d *Document) addPixels(src image.Image) *Image {
	bounds := src.Bounds()
	width, height := bounds.Dx(), bounds.Dy()
	var colors, alpha bytes.Buffer
	colorWriter, _ := zlib.NewWriterLevel(&colors, zlib.BestSpeed) // fails only on an unknown level
	alphaWriter, _ := zlib.NewWriterLevel(&alpha, zlib.BestSpeed)
	row, opaque := image.NewNRGBA(image.Rect(0, 0, width, 1)), true
	var rowColors, rowAlpha []byte
	for y := range height {
		draw.Draw(row, row.Rect, src, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		rowColors, rowAlpha = rowColors[:0], rowAlpha[:0]
		for pixel := range slices.Chunk(row.Pix, 4) {
			rowColors, rowAlpha = append(rowColors, pixel[:3]...), append(rowAlpha, pixel[3])
		}
		opaque = opaque && slices.Min(rowAlpha) == 255
		_, _ = colorWriter.Write(rowColors) // a Buffer takes everything
		_, _ = alphaWriter.Write(rowAlpha)
	}
	_, _ = colorWriter.Close(), alphaWriter.Close()
	const filter = "/Filter/FlateDecode"
	entries := imageEntries(width, height, "DeviceRGB") + filter
	if !opaque {
		entries += fmt.Sprintf("/SMask %v", d.stream(imageEntries(width, height, "DeviceGray")+filter, alpha.Bytes()))
	}
	return &Image{Width: width, Height: height, ref: d.stream(entries, colors.Bytes())}
}

// Image draws img, upright, to fill b.
func (d *Document) Image(img *Image, b Box) {
	if p := d.page(); !slices.Contains(p.images, img.ref) {
		p.images = append(p.images, img.ref)
	}
	d.op("q")
	d.op("cm", b.Width, 0, 0, b.Height, b.X, d.height-b.Y-b.Height)
	d.op(uprightMatrix(img.orientation))
	d.op(fmt.Sprintf("cm /I%d Do Q", int(img.ref)))
}
