package catalog

import (
	"bytes"
	"errors"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// minLostItems keeps the deletion of a few last rows from looking like a stall.
const minLostItems = 10

// stalled says why a text file that was written lately looks like an upload that
// stopped, or returns nil. A workbook that is cut short does not open at all.
func (c *Catalog) stalled(s *snapshot, in *inputs, patient bool) error {
	if s.index == nil || !in.version.inPlace || !in.isText() || len(in.content.File) >= s.Size || in.age() >= cutSettleTime {
		return nil
	}
	pick := c.options.Language.Pick
	commandLine := patient && !c.options.Resident // the owner expects the file that was just saved
	var sign string
	switch {
	case s.EndsLine && !in.endsLine():
		sign = pick("the file is shorter and its last line has no end", "ファイルが短くなり、最後の行が終わっていません")
	case !commandLine && c.lostItsEnd(s.index, in):
		sign = pick("the end of the table is missing", "表の後ろの部分がなくなっています")
	default:
		return nil
	}
	return errors.New(in.version.Name + ": " + sign + pick(
		", like an upload that stopped; it will be read if it stays so for a minute",
		"。アップロードの途中かもしれないので、1 分たってから読み込みます"))
}

// lostItsEnd reports whether a table is mostly the served one, without the last
// tenth of its items or without their last rows. It compares items and not bytes,
// since a file is uploaded because some price in it has changed.
func (c *Catalog) lostItsEnd(served *search.Index, in *inputs) bool {
	lost := max(minLostItems, served.Len()/10)
	if served.Len() <= lost {
		return false
	}
	next, _, err := c.readItems(in.version.Name, in.content)
	if err != nil {
		return false // indexing will say why
	}
	known := 0
	for _, item := range next.Items {
		position, _ := served.Lookup(item.ID)
		if position < 0 {
			continue
		}
		known++
		if position < served.Len()-lost {
			continue
		}
		before, err := served.Entries(position)
		if err != nil || bytes.Count(item.Payload, []byte(rowEnd)) >= bytes.Count(before[0].Payload, []byte(rowEnd)) {
			return false
		}
	}
	return 2*known > len(next.Items)
}
