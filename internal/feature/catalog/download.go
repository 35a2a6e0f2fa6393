package catalog

import (
	"bytes"
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Download fetches a link for init, and returns it as [Catalog.Try] takes it. The link is that
// of a sheet or a file, or else of a WooCommerce shop. With workbook, a Google sheet comes with all its tabs.
func Download(ctx context.Context, link string, workbook bool, language madoguchi.Language) (data []byte, isShop bool, err error) {
	client := fetch.NewClient()
	defer client.Close()
	content := &boundedBuffer{}
	export := fetch.SheetExport(link, workbook)
	fileErr := client.File(ctx, export, content)
	if fileErr == nil || export != link || ctx.Err() != nil || content.Len() > 0 {
		return content.Bytes(), false, fileErr
	}
	if err := client.Products(ctx, link, language, rowWriter(content)); err != nil {
		return nil, false, bilingual.Error("read as a file: %s; read as a WooCommerce shop: %s",
			"ファイルとして読むと: %s。WooCommerce のショップとして読むと: %s", fileErr, err)
	}
	return content.Bytes(), true, nil
}

// boundedBuffer refuses more than the largest table.
type boundedBuffer struct{ buffer bytes.Buffer }

func (b *boundedBuffer) Len() int      { return b.buffer.Len() }
func (b *boundedBuffer) Bytes() []byte { return b.buffer.Bytes() }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.buffer.Len()+len(data) > table.MaxSize {
		return 0, bilingual.Error("the file is larger than %d MiB", "ファイルが %d MiB を超えています", table.MaxSize>>20)
	}
	return b.buffer.Write(data)
}
