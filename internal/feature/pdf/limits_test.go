package pdf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func (s *shop) writeZeros(name string, size int64) {
	s.write(name, nil)
	s.must(os.Truncate(filepath.Join(string(s.tools.config.Folder), name), size))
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

func TestLargeWorkWaitsItsTurnAndALetterDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShop(t, "{}")
		s.tools.large <- struct{}{} // other work holds the slot
		s.create("a letter")
		for _, markdown := range []string{
			strings.Repeat("a", shortMarkdown+1), "![](a.png)", "<IMG src=a.png>", "<table><td colspan=99>",
			strings.Repeat("|a", 30) + "\n" + strings.Repeat("|-", 30) + strings.Repeat("\n|", 5000),
		} {
			s.refuses("too long", "create_pdf", `{"markdown":%q}`, markdown)
		}
		s.refuses("too long", "inspect_pdf", `{"file":"aGVsbG8="}`)
		s.server.Flush()
	})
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
