package layout

import "slices"

// grid is how a table's columns share the width.
type grid struct {
	columns []Column
	widths  []float64 // of the text, without padding
	padding float64
	scale   float64 // of the widths and the letters; below 1 for a crowded table
	// cutsWords is set when even the smallest letters leave too little room.
	cutsWords bool
}

// Widths of text in a cell, in points.
const (
	oneLetter     = 10
	fourLetters   = 40
	longestFigure = 80
)

// grid shares total among the columns. Short columns, such as prices, stay on one
// line for as long as long ones can give way. Then the padding and the letters get
// smaller: a figure cut in two reads as two figures.
func (t Table) grid(total float64) (g grid, fits bool) {
	const roomy, narrow = 6, 3       // padding
	const small, smallest = 0.8, 0.6 // scales, for the sake of sentences and of figures
	count := float64(len(t.Columns))
	if total < smallest*count*(oneLetter+2*roomy) {
		return g, false
	}
	words, lines := t.extents()
	var needed, wanted float64
	for i := range words {
		needed += min(words[i], longestFigure)
		wanted += min(max(words[i], lines[i]/3), longestFigure)
	}
	g = grid{columns: t.Columns, padding: roomy}
	if wanted+2*roomy*count > total {
		g.padding = narrow
	}
	padding := 2 * g.padding * count
	g.scale = max(smallest, min(1, total/(needed+padding), max(small, total/(wanted+padding))))
	if total = total/g.scale - padding; sum(lines) <= total+tolerance {
		g.widths = t.widen(lines, total)
		return g, true
	}
	if g.cutsWords = needed > total+tolerance; g.cutsWords {
		g.widths = level(slices.Repeat([]float64{oneLetter}, len(words)), words, total)
		return g, true
	}
	// A long address is cut sooner than crush the rest.
	longest := max(longestFigure, total/3)
	if sum(capped(words, longest)) > total {
		longest = longestFigure
	}
	g.widths = level(capped(words, longest), lines, total)
	return g, true
}

// extents returns the widths of each column's longest word and longest line.
func (t Table) extents() (words, lines []float64) {
	words = slices.Repeat([]float64{oneLetter}, len(t.Columns))
	lines = slices.Clone(words)
	for _, cells := range append([][]Text{t.Header}, t.Rows...) {
		for i, cell := range cells {
			word, line := cell.extent()
			// Japanese may break anywhere, but not be read so.
			words[i], lines[i] = max(words[i], word, min(line, fourLetters)), max(lines[i], word, line)
		}
	}
	return words, lines
}

func capped(widths []float64, most float64) []float64 {
	widths = slices.Clone(widths)
	for i := range widths {
		widths[i] = min(widths[i], most)
	}
	return widths
}

// widen gives the spare room to the columns that are not snug.
func (t Table) widen(widths []float64, total float64) []float64 {
	spare, flexible := total-sum(widths), 0.0
	for i, column := range t.Columns {
		if !column.Snug {
			flexible += widths[i]
		}
	}
	for i, column := range t.Columns {
		if !column.Snug {
			widths[i] += spare * widths[i] / flexible
		}
	}
	return widths
}

// level finds the one width that, held between each column's least and most,
// makes the columns add up to total.
func level(least, most []float64, total float64) []float64 {
	widths := make([]float64, len(least))
	for low, high := 0.0, total; high-low > tolerance/100; {
		middle := (low + high) / 2
		for i := range widths {
			widths[i] = max(least[i], min(most[i], middle))
		}
		if sum(widths) > total {
			high = middle
		} else {
			low = middle
		}
	}
	return widths
}

func sum(values []float64) float64 {
	var total float64
	for _, v := range values {
		total += v
	}
	return total
}
