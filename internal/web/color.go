package web

import (
	"fmt"
	"math"
)

// A Color is the owner's, as red, green and blue. nil leaves the stylesheet's own.
type Color []uint8

// minContrast is a little over the 4.5 that WCAG asks of text.
const minContrast = 4.6

// Stylesheet returns the accent colours of both themes. The owner's colour is made
// darker or lighter until it can be read on every background that it stands on.
// White or dark text on it then can be, too.
func (c Color) Stylesheet() string {
	if c == nil {
		return ""
	}
	white, black := Color{255, 255, 255}, Color{0, 0, 0}
	// These are --surface and --sunken of site.css.
	light := c.accents(white, Color{0xf1, 0xef, 0xe9}, black)
	dark := c.accents(Color{0x19, 0x1d, 0x29}, Color{0x22, 0x27, 0x36}, white)
	return ":root { " + light + " }\n@media (prefers-color-scheme: dark) { :root { " + dark + " } }\n"
}

// accents moves c toward ink, which is black or white, no further than it must.
func (c Color) accents(surface, sunken, ink Color) string {
	soft, accent := surface.mix(c, 0.08), c
	for share := 0.0; share < 1 && min(accent.contrast(soft), accent.contrast(sunken)) < minContrast; share += 0.01 {
		accent = c.mix(ink, share)
	}
	return fmt.Sprintf("--accent: #%x; --accent-strong: #%x; --accent-soft: #%x; --on-accent: #%x;",
		accent, accent.mix(ink, 0.25), soft, surface)
}

func (c Color) mix(other Color, share float64) Color {
	mixed := make(Color, len(c))
	for i := range c {
		mixed[i] = uint8(math.Round(float64(c[i])*(1-share) + float64(other[i])*share))
	}
	return mixed
}

// contrast is WCAG's ratio, from 1 to 21.
func (c Color) contrast(other Color) float64 {
	a, b := c.luminance(), other.luminance()
	return (max(a, b) + 0.05) / (min(a, b) + 0.05)
}

func (c Color) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if level := float64(c[i]) / 255; level <= 0.04045 {
			sum += weight * level / 12.92
		} else {
			sum += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return sum
}
