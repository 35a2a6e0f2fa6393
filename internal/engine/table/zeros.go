package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A sheet may show zero as a dash, a word or nothing, which says "no price".
// excelize reads it as 0, which would say "free".

// zeroTexts holds, by cell style, what stands in place of a zero.
type zeroTexts map[string]string

// maskedZero is a cell whose zero the sheet does not show.
type maskedZero struct {
	point
	shown string
}

// The built-in accounting formats show a dash.
const firstAccounting, lastAccounting = 41, 44

func findZeroTexts(book *excelize.File) zeroTexts {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	for id := firstAccounting; id <= lastAccounting; id++ {
		codes[id] = `0;0;"-"`
	}
	if custom := book.Styles.NumFmts; custom != nil {
		for _, format := range custom.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	byFormat := map[int]string{}
	for id, code := range codes {
		if text, ok := zeroText(code); ok {
			byFormat[id] = text
		}
	}
	texts := zeroTexts{}
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		if text, ok := byFormat[*style.NumFmtID]; ok {
			texts[strconv.Itoa(i)] = text
		}
	}
	return texts
}

// zeroText returns what a format shows for zero, if that holds no digit.
func zeroText(code string) (string, bool) {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	var tokens []nfp.Token
	switch i := slices.IndexFunc(sections, isForZero); {
	case i >= 0:
		tokens = sections[i].Items
	case len(sections) == 0 || slices.ContainsFunc(sections[0].Items, isCondition):
		return "", false
	case len(sections) > 2 && sections[2].Type == nfp.TokenSectionZero:
		tokens = sections[2].Items
	case len(sections) == 2 && strings.HasSuffix(code, ";") && strings.Count(code, ";") > 1: // the parser drops an empty last section
		return "", true
	default:
		tokens = sections[0].Items
	}
	var text strings.Builder
	unit := false
	for _, token := range tokens {
		switch token.TType {
		case nfp.TokenTypeLiteral:
			text.WriteString(token.TValue)
		case nfp.TokenTypeHashPlaceHolder:
			unit = true
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeGeneral, nfp.TokenTypeTextPlaceHolder, nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			return "", false
		}
	}
	if unit { // #,###円 leaves only 円
		return "", true
	}
	return clean(strings.TrimLeft(text.String(), ` ¥￥$€£\`)), true
}

func isCondition(token nfp.Token) bool { return token.TType == nfp.TokenTypeCondition }

func isForZero(section nfp.Section) bool {
	return slices.ContainsFunc(section.Items, func(token nfp.Token) bool { return isCondition(token) && token.TValue == "=0" })
}

// maskZeros puts what the sheet shows in place of the zeros that were read.
func (s *sheet) maskZeros() {
	for _, zero := range s.zeros {
		if s.at(zero.line, zero.column) != "" {
			s.rows[zero.line][zero.column] = zero.shown
		}
	}
	s.zeros = nil
}
