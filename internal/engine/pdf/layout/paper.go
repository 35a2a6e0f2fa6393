package layout

// Paper is the size of a page in points.
type Paper struct{ Width, Height float64 }

const millimetre = 72 / 25.4

// PaperNamed returns an upright sheet: A3, A5, B4, B5 (the Japanese B series),
// Letter or Legal, and A4 for any other name.
func PaperNamed(name string) Paper {
	width, height := 210.0, 297.0
	switch name {
	case "A3":
		width, height = 297, 420
	case "A5":
		width, height = 148, 210
	case "B4":
		width, height = 257, 364
	case "B5":
		width, height = 182, 257
	case "Letter":
		width, height = 215.9, 279.4
	case "Legal":
		width, height = 215.9, 355.6
	}
	return Paper{width * millimetre, height * millimetre}
}

// Turned returns the sheet on its side.
func (p Paper) Turned() Paper { return Paper{p.Height, p.Width} }

func (p Paper) margin() float64 { return min(20*millimetre, min(p.Width, p.Height)/10) }
