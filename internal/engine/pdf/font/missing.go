package font

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Placeholder is the mark that Japanese printers set for a missing character.
const Placeholder = '〓'

// standIn returns what is drawn for a character that the font lacks: the
// nearest one that it has, or else the Placeholder.
func (s *Subset) standIn(c Char) Entry {
	entry, ok := s.load(Char{Base: nearest(c.Base)})
	if !ok {
		entry, _ = s.load(Char{Base: Placeholder}) // the built-in font has it
	}
	entry.Char = c
	return entry
}

// nearest keeps the meaning of marks that carry one, as in a column of ✅ and ❌,
// and takes the accent off a Latin letter.
func nearest(r rune) rune {
	for _, marks := range [...]string{
		"✓✅✔☑", "×❌❎✕✖✗✘☒", "□☐⬜◻◽", "■⬛◼◾", "○⭕⚪", "●⚫", "★⭐🌟", "♥❤", "→➔➜➝➞⟶", "▶►▸‣➤",
		"！❗❕", "？❓❔", "＋➕", "－➖", "·∙⋅", ".\u20E3",
	} {
		if strings.ContainsRune(marks, r) {
			return []rune(marks)[0]
		}
	}
	if plain := []rune(norm.NFD.String(string(r))); unicode.Is(unicode.Latin, plain[0]) {
		return plain[0]
	}
	return r
}

// Missing is the characters that a document needed and the font lacks, each once.
type Missing []Char

// Listed returns as many of them as are worth showing.
func (m Missing) Listed() Missing { return m[:min(len(m), 50)] }

func (m Missing) String() string {
	var names []string
	for _, c := range m.Listed() {
		names = append(names, c.describe())
	}
	if len(names) < len(m) {
		names = append(names, fmt.Sprintf("… (+%d)", len(m)-len(names)))
	}
	return strings.Join(names, ", ")
}

// Err is the refusal of a document in which no stand-in will do. It is nil if
// nothing is missing.
func (m Missing) Err() error {
	if len(m) == 0 {
		return nil
	}
	return refusal.New(refusal.Invalid,
		"No PDF was made, because the font lacks these characters: %s. Replace or remove them and try again.",
		"フォントにない文字があるため、PDFを作成しませんでした: %s。別の文字に置き換えるか削除して、もう一度お試しください。", m)
}

func (c Char) describe() string {
	switch {
	case unicode.IsControl(c.Base):
		return fmt.Sprintf("%U", c.Base)
	case c.Selector != 0:
		return fmt.Sprintf("%s (%U %U)", c, c.Base, c.Selector)
	}
	return fmt.Sprintf("%s (%U)", c, c.Base)
}
