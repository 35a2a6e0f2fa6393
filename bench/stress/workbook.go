package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// uploadSwollenWorkbooks replaces a served workbook with small files that unpack
// to 4 GiB. Each must be refused, while the last good table is served.
func uploadSwollenWorkbooks(s *shop) (string, error) {
	good, err := teaWorkbook()
	if err != nil {
		return "", err
	}
	if err := errors.Join(s.save("teas.xlsx", good), s.open(noRateLimit)); err != nil {
		return "", err
	}
	if err := s.save("madoguchi.yaml", []byte(strings.Repeat("# A catalog from a workbook.\n", 20)+noRateLimit+"catalogs: {teas: {file: teas.xlsx, name: name, show: [price]}}\n")); err != nil {
		return "", err
	}
	served := func() error { return transport(s.overREST).expect("get_teas", words{"id": "Sencha"}, "1200") }
	if err := within(time.Minute, served); err != nil {
		return "", err
	}
	const unpacked = 4 << 30
	var slowest time.Duration
	for _, swelling := range []struct {
		part     string
		declared uint64
	}{
		{"xl/worksheets/sheet1.xml", unpacked},
		{"xl/sharedStrings.xml", unpacked},
		{"xl/worksheets/sheet1.xml", 1000},
		{"xl/sharedStrings.xml", 1000},
	} {
		swollen, err := swell(good, swelling.part, unpacked, swelling.declared)
		complaints, start := strings.Count(s.log(), "teas.xlsx"), time.Now()
		if err := errors.Join(err, s.save("teas.xlsx", swollen)); err != nil {
			return "", err
		}
		if err := errors.Join(within(time.Minute, func() error {
			if err := served(); err != nil || strings.Count(s.log(), "teas.xlsx") > complaints {
				return err
			}
			return fmt.Errorf("no complaint about %v", swelling)
		}), served()); err != nil {
			return "", err
		}
		slowest = max(slowest, time.Since(start))
		if err := s.save("teas.xlsx", good); err != nil { // or the same complaint would not be repeated
			return "", err
		}
		time.Sleep(3 * time.Second)
	}
	return fmt.Sprintf("4 workbooks that unpack to 4 GiB were each refused within %s of being saved, and the last good table was served", slowest.Round(100*time.Millisecond)), nil
}

func teaWorkbook() ([]byte, error) {
	book := excelize.NewFile()
	var file bytes.Buffer
	err := errors.Join(book.SetSheetRow("Sheet1", "A1", &[]string{"name", "price"}), book.SetSheetRow("Sheet1", "A2", &[]string{"Sencha", "1200"}), book.Write(&file))
	return file.Bytes(), err
}

// swell replaces one part of a workbook with size bytes of spaces, of which the archive admits to declared.
func swell(workbook []byte, part string, size int, declared uint64) ([]byte, error) {
	source, err := zip.NewReader(bytes.NewReader(workbook), int64(len(workbook)))
	if err != nil {
		return nil, err
	}
	// A flushed run of deflate blocks can be repeated, which saves compressing gigabytes.
	const run = 1 << 20
	var blocks, file bytes.Buffer
	deflater, _ := flate.NewWriter(&blocks, flate.BestCompression) // the level is valid
	_, err = io.WriteString(deflater, strings.Repeat(" ", run))
	err = errors.Join(err, deflater.Flush())
	packed := append(bytes.Repeat(blocks.Bytes(), size/run), 3, 0) // an empty final block

	archive := zip.NewWriter(&file)
	for _, other := range source.File {
		if other.Name != part {
			err = errors.Join(err, archive.Copy(other))
		}
	}
	w, createErr := archive.CreateRaw(&zip.FileHeader{Name: part, Method: zip.Deflate, CompressedSize64: uint64(len(packed)), UncompressedSize64: declared})
	if err := errors.Join(err, createErr); err != nil {
		return nil, err
	}
	_, err = w.Write(packed)
	err = errors.Join(err, archive.Close())
	return file.Bytes(), err
}
