package main

import (
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"
)

// saveWorkbook writes the rows of table as Excel would: with shared strings, and
// with prices that are numbers under a format.
func saveWorkbook(path string, rows, firstPrice int) error {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	yen, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`#,##0"円"`)})
	err = errors.Join(err, book.SetColStyle(sheet, "C", yen), book.SetSheetRow(sheet, "A1", &[]any{"品番", "品名", "価格"}))
	for i := 1; i <= rows && err == nil; i++ {
		price := 1000 + i
		if i == 1 {
			price = firstPrice
		}
		err = book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &[]any{i, nameOf(i), price})
	}
	return errors.Join(err, book.SaveAs(path))
}
