package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// message says something about a place: a file, a sheet or a cell.
func message(place any, en, ja string, args ...any) bilingual.Text {
	return bilingual.Sprintf("%s: %s", "%s: %s", place, bilingual.Sprintf(en, ja, args...))
}

// ErrorAt is an error about a place.
func ErrorAt(place any, en, ja string, args ...any) error {
	return bilingual.Error("%s", "%s", message(place, en, ja, args...))
}

func (f *File) tooLarge() error {
	return ErrorAt(f.name, "the file holds more than %d MiB or %d cells once unpacked; remove the sheets, columns and pictures that are not needed",
		"ファイルの中身が %d MiB または %d セルを超えています。不要なシート・列・画像を削除してください", MaxSize>>20, maxCells)
}

// quoteAll lists names for a message, cut to a readable length.
func quoteAll(names []string) string {
	const most = 30
	list := `"` + strings.Join(names[:min(len(names), most)], `", "`) + `"`
	if len(names) > most {
		list += ", …"
	}
	return list
}

// Tally turns many notes of one kind into one, which names the first few places.
type Tally struct {
	count  int
	places []string
	sheet  string // of the last place, which the next need not repeat
}

// Add counts one more place.
func (t *Tally) Add(place string) {
	if t.count++; t.count > 3 {
		return
	}
	sheet := place[:strings.LastIndexByte(place, ' ')+1]
	if sheet == t.sheet {
		place = place[len(sheet):]
	}
	t.places, t.sheet = append(t.places, place), sheet
}

// Note appends the tally's note to notes, unless nothing was counted.
func (t *Tally) Note(notes []bilingual.Text, en, ja string) []bilingual.Text {
	if t.count == 0 {
		return notes
	}
	places := t.places
	if more := t.count - len(places); more > 0 {
		places = append(slices.Clip(places), fmt.Sprintf("… (+%d)", more))
	}
	return append(notes, message(strings.Join(places, ", "), "%s", "%s", bilingual.Text{EN: en, JA: ja}))
}
