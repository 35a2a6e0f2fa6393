package canvas

import (
	"bytes"
	"encoding/binary"
)

// Exif orientations from this one on swap width and height.
const firstSideways = 5

// stripJPEG returns a JPEG without its Exif, XMP and IPTC data, which may say
// where a photo was taken, and the orientation that they held. It is not ok if
// the file is cut short.
func stripJPEG(file []byte) (bare []byte, orientation int, ok bool) {
	const startOfScan, exif, iptc = 0xDA, 0xE1, 0xED
	bare = append(make([]byte, 0, len(file)), file[:2]...)
	for rest := file[2:]; len(rest) >= 4; {
		marker, size := rest[1], 2+int(binary.BigEndian.Uint16(rest[2:]))
		if rest[0] != 0xFF || marker == 0xFF || marker == 0 {
			rest = rest[1:] // padding between segments
			continue
		}
		if size < 4 || size > len(rest) {
			break
		}
		switch marker {
		case startOfScan:
			end := bytes.Index(rest, []byte{0xFF, 0xD9})
			return append(bare, rest[:end+2]...), orientation, end >= 0
		case exif:
			if tiff, found := bytes.CutPrefix(rest[4:size], []byte("Exif\x00\x00")); found {
				orientation = exifOrientation(tiff)
			}
		case iptc:
		default:
			bare = append(bare, rest[:size]...)
		}
		rest = rest[size:]
	}
	return nil, 0, false
}

func exifOrientation(tiff []byte) int {
	const orientationTag, entrySize = 0x0112, 12
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := uint64(order.Uint32(tiff[4:]))
	if directory+2 > uint64(len(tiff)) {
		return 0
	}
	entries := tiff[directory+2:]
	for n := order.Uint16(tiff[directory:]); n > 0 && len(entries) >= entrySize; n-- {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == orientationTag && value <= 8 {
			return int(value)
		}
		entries = entries[entrySize:]
	}
	return 0
}

// uprightMatrix maps the unit square onto itself so as to undo an orientation.
func uprightMatrix(orientation int) string {
	return [...]string{
		"1 0 0 1 0 0", "1 0 0 1 0 0", "-1 0 0 1 1 0", "-1 0 0 -1 1 1", "1 0 0 -1 0 1",
		"0 -1 -1 0 1 1", "0 -1 1 0 0 1", "0 1 1 0 0 0", "0 1 -1 0 1 0",
	}[orientation]
}
