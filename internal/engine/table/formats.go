package table

import (
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// Number formats built into the file format, and one that is not.
const (
	formatGeneral    = 0
	formatScientific = 11
	formatDate       = 14
	formatDateTime   = 22
	formatText       = 49
	formatNone       = -1
)

// simplifyFormats makes every date read as 2024-04-01 whatever its style, and
// keeps all digits of numbers that would show as 4.9E+12.
func simplifyFormats(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	simpler := map[int]int{formatGeneral: formatNone, formatScientific: formatNone, formatText: formatNone}
	for _, id := range []int{15, 16, 27, 28, 29, 30, 31, 35, 36, 50, 51, 53, 54, 56, 57, 58} {
		simpler[id] = formatDate
	}
	if custom := book.Styles.NumFmts; custom != nil {
		for _, format := range custom.NumFmt {
			delete(simpler, format.NumFmtID)
			if id, ok := simplerFormat(format.FormatCode); ok {
				simpler[format.NumFmtID] = id
			}
			// excelize drops the text around General, and 22万円 would read as 22.
			format.FormatCode = strings.NewReplacer("General", "0.##########", "GENERAL", "0.##########", "G/標準", "0.##########").Replace(format.FormatCode)
		}
	}
	for i, style := range book.Styles.CellXfs.Xf {
		id := formatGeneral
		if style.NumFmtID != nil {
			id = *style.NumFmtID
		}
		if id, ok := simpler[id]; ok {
			book.Styles.CellXfs.Xf[i].NumFmtID = &id
		}
	}
}

func simplerFormat(code string) (id int, ok bool) {
	if strings.EqualFold(code, "general") {
		return formatNone, true
	}
	var day, hour bool
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		myriads := false
		for _, token := range section.Items {
			switch part := strings.ToLower(token.TValue); token.TType {
			case nfp.TokenTypeDateTimes:
				day = day || part == "d" || part == "dd"
				hour = hour || strings.HasPrefix(part, "h")
			case nfp.TokenTypeCondition: // excelize would take the first section for every value
				return formatNone, true
			case nfp.TokenTypeLiteral:
				myriads = myriads || strings.ContainsAny(part, "万億")
			case nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeZeroPlaceHolder:
				if myriads { // in 22万5,000 it would count the comma as a digit
					return formatNone, true
				}
			}
		}
	}
	if hour {
		return formatDateTime, day
	}
	return formatDate, day
}
