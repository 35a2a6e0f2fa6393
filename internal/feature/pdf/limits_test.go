package pdf

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func (s *shop) writeZeros(name string, size int64) {
	s.write(name, nil)
	s.must(os.Truncate(filepath.Join(string(s.tools.folder), name), size))
}

// A file within its limit is read, and so is refused for what it holds.
func TestFilesAtTheirLimits(t *testing.T) {
	s := newShop(t, "pdf: {folder: pdfs}")
	s.writeZeros("a.png", 32<<20)
	s.refuses("damaged", "create_pdf", `{"markdown":"![](a.png)"}`)
	s.writeZeros("a.png", 32<<20+1)
	s.refuses("room for 32.0 MiB", "create_pdf", `{"markdown":"![](a.png)"}`)

	const inline = "aGVsbG8=" // five bytes, which keep the call from becoming a job
	s.writeZeros("a.pdf", 64<<20-5)
	s.refuses("not a PDF", "merge_pdf", `{"files":[%q,"a.pdf"]}`, inline)
	s.writeZeros("a.pdf", 64<<20-4)
	s.refuses("room for 64.0 MiB", "merge_pdf", `{"files":[%q,"a.pdf"]}`, inline)
}

func TestResultsLastAsLongAsTheyAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShop(t, "pdf: {folder: pdfs, keep: 10m}")
		const arguments = `{"file":%q,"path":"a.pdf"}`
		id := s.create("a").ID
		time.Sleep(10*time.Minute - time.Second)
		s.call("save_pdf", arguments, id)
		time.Sleep(2 * time.Second)
		s.refuses("expired", "save_pdf", arguments, id)
		s.server.Flush()
	})
}
