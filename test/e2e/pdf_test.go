package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
)

type pdfResult struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

func TestPDFFromTheCommandLine(t *testing.T) {
	t.Parallel()
	s, home := newShop(t, "toolsets: [pdf]\npdf: {folder: pdfs}\n"), t.TempDir()
	s.env = []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_CACHE_HOME=" + home}
	letter := decode[pdfResult](t, s.run("call", "create_pdf", "markdown=髙﨑𠮷〜～", "page_numbers=false"))
	s.write("pdfs/keep.txt", "")
	s.run("call", "create_invoice", "-o", "pdfs/請求書.pdf",
		`{"issuer": {"name": "店"}, "recipient": "客", "items": [{"description": "点検", "unit_price": 11000}]}`)
	merged := decode[pdfResult](t, s.run("call", "merge_pdf", "files="+letter.ID, "files=請求書.pdf"))
	decode[pdfResult](t, s.run("call", "watermark_pdf", "file="+merged.ID, "text=社外秘", "-o", "out.pdf"))

	pages := pdftest.Pages(t, []byte(s.read("out.pdf")))
	pdftest.Contains(t, pages[0], "髙﨑𠮷〜～", "社外秘")
	pdftest.Contains(t, pages[1], "¥12,100", "社外秘")
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("%s was written in the home folder", left[0].Name())
	}
}

func TestPDFIsPrivateOnTheNetwork(t *testing.T) {
	t.Parallel()
	srv := newShop(t, "toolsets: [japan, pdf]\n").serve()
	holds(t, srv.rpc("tools/list", "{}").body, "add_days", "!_pdf", "!create_invoice")
	holds(t, srv.call("create_pdf", `{"markdown":"a"}`).body, "!application/pdf")
}

func TestPDFPublicToolsDoNotOpenTheFolder(t *testing.T) {
	t.Parallel()
	const config = "toolsets: [pdf]\npdf: {public: true, folder: .}\n"
	s := newShop(t, config)
	s.run("call", "create_pdf", "markdown=内緒", "-o", "own.pdf")
	srv := s.serve()
	holds(t, srv.rpc("tools/list", "{}").body, `"name":"split_pdf"`, `!"name":"list_pdfs"`, `!"name":"save_pdf"`)
	holds(t, srv.call("split_pdf", `{"file":"own.pdf"}`).body, "need credentials", "!application/pdf")
	holds(t, srv.call("create_pdf", `{"markdown":"![](scan.png)"}`).body, "need credentials")

	opened := newShop(t, config+"tools: {list_pdfs: {public: true}}\n")
	opened.write("own.pdf", s.read("own.pdf"))
	holds(t, opened.serve().call("split_pdf", `{"file":"own.pdf"}`).body, "application/pdf")
}

func TestPDFIdsAndLinksWorkAcrossCGIRequests(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [pdf]\npdf: {public: true}\n")
	host := s.cgi()
	s.write("madoguchi.yaml", s.read("madoguchi.yaml")+"url: "+host.url+"\n")
	created := host.call("create_pdf", `{"markdown":"# 内緒の見積"}`)
	holds(t, created.body, `"type":"resource"`, `"mimeType":"application/pdf"`, `"blob":"JVBERi0`)
	id := structured[pdfResult](t, created).ID
	merged := structured[pdfResult](t, host.call("merge_pdf", fmt.Sprintf(`{"files":[%q,%[1]q]}`, id)))

	download := host.request(http.MethodGet, strings.TrimPrefix(merged.URL, host.url), "")
	if pages := pdftest.Pages(t, []byte(download.body)); len(pages) != 2 {
		t.Errorf("%q", pages)
	}
	holds(t, s.read(".madoguchi/audit.log"), "merge_pdf", "!内緒", "!"+id)
}

func TestPDFDamageLeavesTheServerRunning(t *testing.T) {
	t.Parallel()
	srv := newShop(t, "toolsets: [pdf]\npdf: {public: true}\n").serve()
	nested := "%PDF-1.7\n1 0 obj\n" + strings.Repeat("[", 500_000) + "\nendobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"
	arguments := fmt.Sprintf(`{"file":%q}`, base64.StdEncoding.EncodeToString([]byte(nested)))
	holds(t, srv.call("inspect_pdf", arguments).body, `"isError":true`, "damaged")
	holds(t, srv.call("verify_pdf", arguments).body, `"valid":false`)
	structured[pdfResult](t, srv.call("create_pdf", `{"markdown":"a"}`))
}

func TestPDFFolderIsExamined(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [pdf, diagnostic]\npdf: {folder: pdfs}\n")
	s.write("pdfs", "a file, not a folder")
	holds(t, s.run("call", "doctor"), "PDF folder", "nothing can be saved")
}
