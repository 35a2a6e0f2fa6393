package xlsx

import (
	"strconv"
	"strings"
)

// richText is a cell's text. Each run of it has a font of its own, or the cell's.
type richText struct {
	all  string
	runs []run // nil if no run has a font of its own
}

type run struct {
	end             int // in all
	ownFont, struck bool
}

// shown returns the text that is not struck out. If all of it is, it returns all of it, and true.
func (t richText) shown(cellStruck bool) (text string, struck bool) {
	if t.runs == nil {
		return unescape(t.all), cellStruck
	}
	var kept strings.Builder
	start := 0
	for _, r := range t.runs {
		if r.struck || cellStruck && !r.ownFont {
			struck = true
		} else {
			kept.WriteString(t.all[start:r.end])
		}
		start = r.end
	}
	if !struck {
		return unescape(t.all), false
	}
	// An arrow often leads from the old price to the new one. A unit alone is no value.
	const arrows, units = "→⇒⇨➡➔>＞ 　\n", "円万¥￥$€£"
	text = strings.ReplaceAll(kept.String(), "->", "→")
	if strings.Trim(text, arrows+units) == "" {
		return unescape(t.all), true
	}
	if arrow := strings.IndexAny(text, "→⇒⇨➡➔"); arrow >= 0 && strings.Trim(text[:arrow], arrows+units) == "" {
		text = text[arrow:]
	}
	return unescape(strings.TrimLeft(text, arrows)), false
}

// textReader collects the text of a shared or an inline string.
type textReader struct {
	all        []byte
	runs       []run
	current    run
	styled     bool
	inFurigana bool
}

func (r *textReader) visit(e *element) {
	switch {
	case e.opens == "rPh", e.closes == "rPh":
		r.inFurigana = e.opens != ""
	case r.inFurigana:
	case e.opens == "rPr":
		r.current.ownFont, r.styled = true, true
	case e.opens == "strike":
		r.current.struck = e.isOn()
	case e.in == "t":
		r.all = append(r.all, e.text...)
	case e.closes == "t":
		r.current.end = len(r.all)
		r.runs, r.current = append(r.runs, r.current), run{}
	}
}

// take returns the text, and makes the reader ready for the next.
func (r *textReader) take() richText {
	text := richText{all: string(r.all)}
	if r.styled {
		text.runs = append([]run(nil), r.runs...)
	}
	*r = textReader{all: r.all[:0], runs: r.runs[:0]}
	return text
}

func (b *Book) readShared(part string) error {
	var reader textReader
	return b.walkSmall(part, func(e *element) {
		if reader.visit(e); e.closes == "si" {
			b.shared = append(b.shared, reader.take())
		}
	})
}

// unescape reads the characters that a workbook writes as _x000D_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		if plain.WriteString(before); !found {
			return plain.String()
		}
		if len(after) > 4 && after[4] == '_' {
			if code, err := strconv.ParseUint(after[:4], 16, 16); err == nil {
				plain.WriteRune(rune(code))
				text = after[5:]
				continue
			}
		}
		plain.WriteString("_x")
		text = after
	}
}
