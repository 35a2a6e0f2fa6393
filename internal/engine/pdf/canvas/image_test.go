package canvas

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// cornered is 64 × 32, and black in its top left quarter.
func cornered(ground color.Color) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 64, 32))
	draw.Draw(img, img.Rect, image.NewUniform(ground), image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(0, 0, 32, 16), image.Black, image.Point{}, draw.Src)
	return img
}

func photo(orientation byte) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, cornered(color.White), nil)
	exif := slices.Concat([]byte("Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"),
		[]byte{orientation, 0, 0}, []byte("GPS position"))
	return slices.Concat(file.Bytes()[:2], []byte{0xFF, 0xE1, 0, byte(len(exif) + 2)}, exif, file.Bytes()[2:])
}

func drawing() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, cornered(color.Transparent))
	return file.Bytes()
}

// darkCorners draws file over a whole page, and names the corners that come out dark.
func darkCorners(t *testing.T, file []byte) (corners string, img *Image, pdf []byte) {
	d := New(pdftest.Font(t), 40, 40)
	img, err := d.AddImage(file)
	if err != nil {
		t.Fatal(err)
	}
	d.Image(img, Box{0, 0, 40, 40})
	if pdf, err = d.Finish(""); err != nil {
		t.Fatal(err)
	}
	page := pdftest.Picture(t, pdf)
	for i, name := range []string{"top left", "top right", "bottom left", "bottom right"} {
		if red, _, _, _ := page.At(10+20*(i%2), 10+20*(i/2)).RGBA(); red < 0x8000 {
			corners += name
		}
	}
	return corners, img, pdf
}

func TestPhotosStandUprightAndLoseTheirExif(t *testing.T) {
	for i, want := range []string{"top left", "top right", "bottom right", "bottom left", "top left", "top right", "bottom right", "bottom left"} {
		got, img, pdf := darkCorners(t, photo(byte(i+1)))
		if got != want || (img.Height > img.Width) != (i+1 >= firstSideways) || bytes.Contains(pdf, []byte("GPS")) {
			t.Errorf("orientation %d: %d × %d, dark at %q, want %q", i+1, img.Width, img.Height, got, want)
		}
	}
}

func TestTransparency(t *testing.T) {
	if got, _, _ := darkCorners(t, drawing()); got != "top left" {
		t.Errorf("dark at %q", got)
	}
}

func TestBadImages(t *testing.T) {
	d := New(pdftest.Font(t), 40, 40)
	huge := drawing()
	copy(huge[16:], "\x00\x01\x00\x00\x00\x01\x00\x00")
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	_, err := d.AddImage(huge)
	pdftest.Refused(t, err, refusal.TooLarge, "65536 × 65536")
	for _, file := range [][]byte{photo(1), drawing()} {
		_, err = d.AddImage(file[:len(file)-20])
		pdftest.Refused(t, err, refusal.Invalid, "damaged")
	}
}

func FuzzStripJPEG(f *testing.F) {
	f.Add(photo(6)[2:])
	f.Fuzz(func(t *testing.T, rest []byte) {
		bare, orientation, _ := stripJPEG(append([]byte{0xFF, 0xD8}, rest...))
		if len(bare) > len(rest)+2 || uprightMatrix(orientation) == "" {
			t.Errorf("%d bytes became %d", len(rest)+2, len(bare))
		}
	})
}
