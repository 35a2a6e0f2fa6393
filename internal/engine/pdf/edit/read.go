package edit

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// CheckEnds refuses what does not start and end like a PDF.
func CheckEnds(pdf []byte) error {
	const headerWindow = 1024 // how far into a file readers look
	if !bytes.Contains(pdf[:min(len(pdf), headerWindow)], []byte("%PDF-")) {
		return refusal.New(refusal.Damaged,
			"This is not a PDF: it does not start with %%PDF-. Export the document as PDF first.",
			"PDFではありません（先頭に %%PDF- がありません）。PDFとして出力してから指定してください。")
	}
	if end := bytes.LastIndex(pdf, []byte("%%EOF")); end < 0 || bytes.Contains(pdf[end:], []byte(" obj")) {
		return refusal.New(refusal.Damaged,
			"The PDF is damaged: it does not end with %%%%EOF, so it was probably cut short. Download or export it again.",
			"PDFが壊れています。末尾に %%%%EOF がなく、途中で切れているようです。ダウンロードまたは出力し直してください。")
	}
	return nil
}

// document is a PDF that was read without loss.
type document struct {
	*model.Context
	// repairs goes on collecting until the next document is opened.
	repairs *repairs
}

func open(ctx context.Context, pdf []byte, command model.CommandMode) (document, error) {
	const maxObjects = 1_000_000
	if err := CheckEnds(pdf); err != nil {
		return document{}, err
	}
	conf := model.NewStatelessConfiguration()
	conf.Cmd, conf.Offline, conf.ValidationMode = command, true, model.ValidationRelaxed
	conf.OptimizeDuplicateContentStreams = false
	conf.Limits.MaxStreamBytes, conf.Limits.MaxDecodeBytes = MaxInputBytes, maxStreamBytes
	conf.Limits.MaxObjectCount, conf.Limits.MaxXRefEntries = maxObjects, maxObjects
	repairs := watchRepairs()
	doc, err := api.ReadAndValidate(ctx, bytes.NewReader(pdf), conf)
	if err != nil {
		return document{}, err
	}
	return document{doc, repairs}, cmp.Or(repairs.lost, checkPages(doc.PageCount), checkContents(doc, nil))
}

// openToChange refuses an encrypted file, whose protection a copy would lose.
func openToChange(ctx context.Context, pdf []byte, command model.CommandMode) (document, error) {
	doc, err := open(ctx, pdf, command)
	if err != nil {
		return document{}, err
	}
	if doc.Encrypt != nil {
		return document{}, pdfcpu.ErrEncrypted
	}
	root, err := doc.Pages()
	if err == nil {
		_, err = regroup(doc.Context, *root)
	}
	return doc, err
}

func (d document) signed() bool { return len(d.Signatures) > 0 }

func checkPages(count int) error {
	if count == 0 {
		return refusal.New(refusal.Damaged, "The PDF has no pages. Export it again.", "PDFにページがありません。出力し直してください。")
	}
	if count > MaxPages {
		return refusal.New(refusal.TooLarge,
			"%d pages are over the limit of %d. Work on smaller files.",
			"%d ページあり、上限の %d ページを超えています。小さいファイルに分けてください。", count, MaxPages)
	}
	return nil
}

// explain words any failure as a refusal. The worker opens no file, so
// pdfcpu's own words can name nothing but the input.
func explain(err error, name string) *refusal.Error {
	refused, ok := errors.AsType[*refusal.Error](err)
	switch {
	case ok:
	case errors.Is(err, pdfcpu.ErrEncrypted), errors.Is(err, pdfcpu.ErrWrongPassword), errors.Is(err, pdfcpu.ErrOwnerPasswordRequired),
		errors.Is(err, pdfcpu.ErrPermissionDenied), errors.Is(err, pdfcpu.ErrUnsupportedEncryptionFeature):
		refused = refusal.New(refusal.Encrypted,
			"The PDF is encrypted. Save a copy without its password or restrictions, and use that.",
			"PDFが暗号化されています。パスワードや制限を外したコピーを保存して、そちらを指定してください。")
	case errors.Is(err, filter.ErrDecodeLimitExceeded):
		refused = refusal.New(refusal.TooLarge,
			"A part of the PDF expands to more than the limit of %d MiB. Export it again, at a lower resolution.",
			"PDFの一部が、展開すると上限の %d MiB を超えます。解像度を下げて出力し直してください。", maxStreamBytes>>20)
	default:
		refused = refusal.New(refusal.Damaged,
			"The PDF is damaged (%.200s). Export or download it again.",
			"PDFが壊れています（%.200s）。出力またはダウンロードし直してください。", clean(err.Error()))
	}
	if name == "" {
		return refused
	}
	return refused.About(name)
}
