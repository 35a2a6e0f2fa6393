package catalog

import (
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
	content := &fetch.Buffer{Limit: table.MaxSize}
	fileErr := client.Table(ctx, link, workbook, table.MaxSize, content)
	if fileErr == nil || fetch.IsSheetLink(link) || ctx.Err() != nil || len(content.Bytes()) > 0 {
		return content.Bytes(), false, fileErr
	}
	if err := client.Products(ctx, link, language, rowWriter(content)); err != nil {
		return nil, false, bilingual.Error("read as a file: %s; read as a WooCommerce shop: %s",
			"ファイルとして読むと: %s。WooCommerce のショップとして読むと: %s", fileErr, err)
	}
	return content.Bytes(), true, nil
}
