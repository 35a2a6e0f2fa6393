package table

import (
	"bytes"
	"net/http"
	"path"
	"slices"
	"strings"
)

// refusal says how to save a file that is no CSV, TSV or xlsx. It is nil for those.
func (f *File) refusal(data []byte) error {
	const (
		saveEN = `open it in Excel, choose File > Save As > "Excel Workbook (*.xlsx)", and use that file. ` +
			`In LibreOffice, the type is "Excel 2007-365 (.xlsx)". Changing the file's name is not enough`
		saveJA = "Excel で開き、［ファイル］→［名前を付けて保存］で種類を「Excel ブック (*.xlsx)」にして保存し、そのファイルを使ってください。" +
			"LibreOffice では「Excel 2007-365 (.xlsx)」です。ファイル名を変えるだけでは読めません"
	)
	holds := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	isCompound := bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0"))
	kind := otherFormat(data)
	switch {
	case isCompound && holds(strings.Join(strings.Split("EncryptedPackage", ""), "\x00")): // in UTF-16
		return ErrorAt(f.name, "this workbook has a password; in Excel, choose File > Info > Protect Workbook > "+
			"Encrypt with Password, empty the box, and save",
			"パスワード付きのブックです。Excel の［ファイル］→［情報］→［ブックの保護］→［パスワードを使用して暗号化］で、パスワードを消して保存してください")
	case isCompound:
		return ErrorAt(f.name, "this is an old .xls workbook; "+saveEN, "古い形式（.xls）のブックです。"+saveJA)
	case isArchive(data) && holds("mimetypeapplication/vnd.oasis.opendocument"):
		return ErrorAt(f.name, "this is an .ods file; "+saveEN, ".ods 形式のファイルです。"+saveJA)
	case isArchive(data) && holds("xl/workbook.bin"):
		return ErrorAt(f.name, "this is an .xlsb workbook; "+saveEN, ".xlsb 形式のブックです。"+saveJA)
	case isArchive(data) && holds("Index/Document.iwa"):
		return ErrorAt(f.name, "this is a Numbers file; in Numbers, choose File > Export To > Excel, and use that file",
			"Numbers のファイルです。Numbers の［ファイル］→［書き出す］→［Excel］で保存し、そのファイルを使ってください")
	case kind != "":
		return ErrorAt(f.name, "this file is %s, not a table; open it in a spreadsheet, or type the list into one, and save it as .xlsx",
			"このファイルは表ではなく %s です。表計算ソフトで開くか入力し直して、.xlsx で保存してください", kind)
	}
	return nil
}

func isArchive(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// otherFormat names what is often mistaken for a table, such as the HTML that
// many systems export as .xls. It is "" for anything else.
func otherFormat(data []byte) string {
	kind, _, _ := strings.Cut(http.DetectContentType(bytes.TrimPrefix(data, []byte("\ufeff"))), ";")
	if slices.Contains([]string{"text/html", "text/xml", "application/pdf", "image/png", "image/jpeg"}, kind) {
		return strings.ToUpper(path.Base(kind))
	}
	return ""
}
