package pdf

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, edit.WorkerCommand) {
		edit.Work()
	}
	m.Run()
}

type shop struct {
	*testing.T
	tools  *Toolset
	server *madoguchi.Server
	caller madoguchi.Caller
	audit  *bytes.Buffer
	// trailError is what the audit trail answers.
	trailError error
}

func newShop(t *testing.T, yaml string) *shop {
	dir := t.TempDir()
	cfg, err := config.Parse(filepath.Join(dir, "madoguchi.yaml"), []byte(yaml))
	s := &shop{T: t, caller: madoguchi.Caller{ID: "staff"}, audit: new(bytes.Buffer)}
	s.must(err)
	s.tools = New(cfg, Options{
		Results: files.Disk{Dir: filepath.Join(dir, "results"), Lifetime: cfg.PDF.Keep.Duration},
		Audit:   func(context.Context, string, string) error { return s.trailError },
	})
	s.server = madoguchi.NewServer(madoguchi.Options{Audit: s.audit, Limits: madoguchi.Limits{Off: true}})
	s.must(s.tools.AddTo(s.server))
	s.must(s.tools.AddVerify(s.server))
	return s
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// reply has the members of all results, and the content that came with one.
type reply struct {
	Document
	Files     []Document
	Status    string
	Preview   string
	Token     string `json:"confirmation_token"`
	JobID     string `json:"job_id"`
	Result    *reply
	Valid     bool
	Qualified bool
	Warnings  []string
	Missing   []string `json:"missing_characters"`
	Amounts

	content []madoguchi.Content
}

func (s *shop) try(tool, format string, args ...any) (r reply, err error) {
	result, err := s.server.Call(s.Context(), &madoguchi.Request{Name: tool, Arguments: fmt.Appendf(nil, format, args...), Caller: s.caller})
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(result.Structured, &r, json.MatchCaseInsensitiveNames(true))
	r.content = result.Content
	return r, err
}

// call makes a call, and waits for its job if it starts one.
func (s *shop) call(tool, format string, args ...any) reply {
	s.Helper()
	r, err := s.try(tool, format, args...)
	s.must(err)
	for id := r.JobID; id != ""; time.Sleep(10 * time.Millisecond) {
		if job := s.call("get_job", `{"id":%q}`, id); job.Status == "completed" {
			job.Result.JobID, job.Result.content = id, job.content
			return *job.Result
		} else if job.Status != "working" {
			s.Fatalf("the job is %s", job.Status)
		}
	}
	return r
}

func (s *shop) refuses(want, tool, format string, args ...any) {
	s.Helper()
	if _, err := s.try(tool, format, args...); err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("%s: got %v, want %q", tool, err, want)
	}
}

func (s *shop) text(r reply) string {
	s.Helper()
	return pdftest.Squeeze(strings.Join(pdftest.Pages(s, r.content[0].Resource.Blob), "|"))
}

func (s *shop) create(markdown string) reply {
	s.Helper()
	return s.call("create_pdf", `{"markdown":%q,"page_numbers":false}`, markdown)
}

func (s *shop) write(name string, data []byte) {
	s.must(os.MkdirAll(string(s.tools.config.Folder), 0o700))
	s.must(os.WriteFile(filepath.Join(string(s.tools.config.Folder), name), data, 0o600))
}

func TestFromMarkdownToWatermarkedParts(t *testing.T) {
	s := newShop(t, "pdf: {folder: pdfs}")
	first := s.create("# 髙橋/様")
	if first.Name != "髙橋_様.pdf" || first.Pages != 1 || first.URL != "" {
		t.Errorf("%+v", first.Document)
	}
	s.write("二.pdf", s.create("弐").content[0].Resource.Blob)
	third := s.call("create_pdf", `{"markdown":"参","page_numbers":false,"delivery":"base64"}`)

	merged := s.call("merge_pdf", `{"files":[%q,"二.pdf",%q],"delivery":"id"}`, first.ID, third.Base64)
	marked := s.call("watermark_pdf", `{"file":%q,"text":"社外秘","pages":"2-"}`, merged.ID)
	if got := s.text(marked); got != "髙橋/様|弐社外秘|参社外秘" || len(merged.content) > 0 {
		t.Error(got)
	}
	parts := s.call("split_pdf", `{"file":%q,"ranges":["3,1","2"],"name":"控え.pdf"}`, merged.ID)
	if got := s.text(parts); got != "参|髙橋/様" || parts.Files[1].Name != "控え_p2.pdf" {
		t.Errorf("%s, %+v", got, parts.Files)
	}
	if s.call("inspect_pdf", `{"file":%q}`, marked.content[0].Resource.URI).Pages != 3 || !s.call("verify_pdf", `{"file":%q}`, marked.ID).Valid {
		t.Error("the watermarked file does not inspect and verify")
	}
	if s.server.Flush(); strings.Contains(s.audit.String(), "髙橋") || strings.Contains(s.audit.String(), first.ID) {
		t.Errorf("input is logged: %s", s.audit)
	}
}

func TestRefusals(t *testing.T) {
	s := newShop(t, "{language: ja, pdf: {folder: pdfs}}")
	id := s.create("a").ID
	if r := s.call("create_pdf", `{"markdown":"済✅😀✅"}`); !slices.Equal(r.Missing, []string{"✅", "😀"}) || len(r.Warnings) != 1 {
		t.Errorf("missing %q, warnings %q", r.Missing, r.Warnings)
	}
	s.refuses("フォントにない文字", "create_invoice", `{"issuer":{"name":"a"},"recipient":"안","items":[{"description":"b","unit_price":1}]}`)
	s.refuses("フォントにない文字", "watermark_pdf", `{"file":%q,"text":"😀"}`, id)
	s.refuses("URLからは取得しません", "inspect_pdf", `{"file":"https://shop.example/a.pdf"}`)
	s.refuses("URLからは取得しません", "create_pdf", `{"markdown":"![](https://shop.example/a.png)"}`)
	s.refuses("画像が壊れている", "create_pdf", `{"markdown":"![](data:image/png;base64,AAAA)"}`)
	s.refuses("いずれでもありません", "inspect_pdf", `{"file":"report"}`)
	s.refuses(".pdf で終わるパス", "save_pdf", `{"file":%q,"path":"見積書"}`, id)
	s.refuses("PDFではありません", "inspect_pdf", `{"file":"aGVsbG8="}`)
	s.refuses("PDFではありません", "save_pdf", `{"file":"aGVsbG8=","path":"a.pdf"}`)
	s.refuses("いずれでもありません", "inspect_pdf", `{"file":"見積書"}`)
	s.refuses("b.pdf: PDFフォルダにそのファイルはありません", "merge_pdf", `{"files":[%q,"b.pdf"]}`, id)
	s.caller.ID = "other"
	s.refuses("期限が切れています", "inspect_pdf", `{"file":%q}`, id)
	s.caller.ID = ""
	s.refuses("credentials", "create_pdf", `{"markdown":"a"}`)
	s.refuses("credentials", "verify_pdf", `{"file":%q}`, id)
}

func TestUnusableFontNamesNoPath(t *testing.T) {
	s := newShop(t, "pdf: {font: missing.ttf}")
	_, err := s.try("create_pdf", `{"markdown":"a"}`)
	if madoguchi.AsError(err).Code != madoguchi.Unavailable || strings.Contains(err.Error(), "missing.ttf") {
		t.Error(err)
	}
	if _, err := s.tools.CheckFont(t.Context()); err == nil {
		t.Error("the font passes its check")
	}
	if name, err := newShop(t, "{}").tools.CheckFont(t.Context()); name != "NotoSansJP-Regular" || err != nil {
		t.Error(name, err)
	}
}

func TestSaveAsksFirstAndAgainIfItWouldOverwrite(t *testing.T) {
	s := newShop(t, "pdf: {folder: pdfs}")
	doc, path := s.create("新"), filepath.Join(string(s.tools.config.Folder), "a.pdf")
	const arguments = `{"file":%q,"path":"a.pdf","confirmation_token":%q}`
	asked := s.call("save_pdf", `{"file":%q,"path":"a.pdf"}`, doc.ID)
	if _, err := os.Stat(path); err == nil || !strings.Contains(asked.Preview, "new file") {
		t.Fatalf("%+v", asked)
	}
	s.write("a.pdf", []byte("somebody else's"))
	if asked = s.call("save_pdf", arguments, doc.ID, asked.Token); !strings.Contains(asked.Preview, "overwrite") {
		t.Fatalf("%+v", asked)
	}
	saved := s.call("save_pdf", arguments, doc.ID, asked.Token)
	if data, _ := os.ReadFile(path); saved.Status != "saved" || !bytes.Equal(data, doc.content[0].Resource.Blob) {
		t.Errorf("%+v", saved)
	}
	if listed := s.call("list_pdfs", `{}`).Files; len(listed) != 1 || listed[0].Bytes != doc.Bytes {
		t.Errorf("%+v", listed)
	}
}

func TestLargeResultsAreLinksAndLargeWorkIsAJob(t *testing.T) {
	s := newShop(t, "{url: 'https://shop.example', pdf: {folder: pdfs}}")
	noise := image.NewGray(image.Rect(0, 0, 1000, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var file bytes.Buffer
	s.must(png.Encode(&file, noise))
	s.write("写真 1.png", file.Bytes())
	doc := s.create("# 写真\n\n![](写真%201.png)")
	if link := doc.content[0]; link.Type != "resource_link" || link.URI != doc.URL || !strings.HasPrefix(doc.URL, "https://shop.example/files/") {
		t.Fatalf("%+v", doc.Document)
	}
	get := func(url string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		s.tools.ServeHTTP(w, httptest.NewRequest(http.MethodGet, url, nil))
		return w
	}
	download := get(doc.URL)
	pdftest.Contains(t, string(pdftest.Run(t, download.Body.Bytes(), "pdfimages", "-list", "{}")), "1000 1000")
	if !strings.HasPrefix(download.Header().Get("Content-Disposition"), "attachment") || get(LinkPath+doc.ID).Code != http.StatusNotFound {
		t.Error(download.Header())
	}

	copies := longBytes/doc.Bytes + 1
	ids := strings.Repeat(fmt.Sprintf(",%q", doc.ID), copies)
	if merged := s.call("merge_pdf", `{"files":[%s]}`, ids[1:]); merged.JobID == "" || merged.Pages != copies {
		t.Errorf("job %q, %d pages", merged.JobID, merged.Pages)
	}
	inline := base64.StdEncoding.EncodeToString(s.create("a").content[0].Resource.Blob)
	if merged := s.call("merge_pdf", `{"files":[%q%s]}`, inline, ids); merged.JobID != "" {
		t.Error("an inline file was stored with a job")
	}
}

func TestInvoice(t *testing.T) {
	s := newShop(t, "pdf: {issuer: {name: 髙橋モータース, registration_number: T7-0000-1205-0002}}")
	r := s.call("create_invoice", `{"recipient":"山田太郎","date":"令和9年1月4日","transaction_date":"2026/12/28","items":[
		{"description":"オイル","quantity":1.5,"unit_price":210},{"description":"茶","unit_price":105,"tax_rate":8}]}`)
	pdftest.Contains(t, s.text(r), "請求書", "T7000012050002", "山田太郎様", "2027年1月4日", "茶※", "¥459")
	if r.Amounts != (Amounts{420, 39, 459}) || !r.Qualified || len(r.Warnings) > 0 {
		t.Errorf("%+v, qualified %t, %q", r.Amounts, r.Qualified, r.Warnings)
	}

	s = newShop(t, "{}")
	const arguments = `{"kind":"receipt","issuer":{"name":"店"},"recipient":"客","items":[{"description":"品","unit_price":50000%s}]%s}`
	if r = s.call("create_invoice", arguments, "", ""); r.Qualified || len(r.Warnings) != 3 {
		t.Errorf("qualified %t, %q", r.Qualified, r.Warnings)
	}
	s.refuses("items[0].tax_rate: Give the rate in percent", "create_invoice", arguments, `,"tax_rate":0.1`, "")
	s.refuses("due_date: ", "create_invoice", arguments, "", `,"due_date":"2027-02-30"`)
	s.refuses("first day", "create_invoice", arguments, "", `,"transaction_end":"2027-01-31"`)
}
