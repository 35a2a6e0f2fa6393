package edit

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/markdown"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, WorkerCommand) {
		Work()
	}
	m.Run()
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func ours(t *testing.T, pages ...string) Input {
	opts := markdown.Options{Font: pdftest.Font(t), Paper: layout.PaperNamed("A4"), Title: "題名"}
	return Input{"ours.pdf", must(markdown.Render(t.Context(), strings.Join(pages, "\n\n\\newpage\n\n"), opts))(t).PDF}
}

func stamp(t *testing.T, pages string) Mark {
	return Mark{must(layout.Stamp(t.Context(), pdftest.Font(t), "社外秘", 0))(t), 0.3, true, pages}
}

func wantPages(t *testing.T, out Output, want ...string) {
	t.Helper()
	got := pdftest.Squeeze(strings.Join(pdftest.Pages(t, out.PDF), "|"))
	if got != strings.Join(want, "|") || out.Pages != len(want) {
		t.Errorf("%d pages %q, want %q", out.Pages, got, want)
	}
}

const threePages = `<!doctype html><html lang="ja"><meta charset="utf-8"><title>案内</title>
<p><a href="#last">髙橋</a></p><p style="page-break-before:always"><a href="#last">弐</a></p>
<p style="page-break-before:always"><a name="last" id="last">参</a></p>`

func TestFilesOfOtherPrograms(t *testing.T) {
	for program, args := range map[string][]string{
		"soffice":  {"--headless", "--convert-to", "pdf:writer_web_pdf_Export", "page.html"},
		"chromium": {"--headless", "--no-sandbox", "--disable-background-networking", "--no-pdf-header-footer", "--print-to-pdf=page.pdf", "page.html"},
	} {
		t.Run(program, func(t *testing.T) {
			dir := t.TempDir()
			must(0, os.WriteFile(filepath.Join(dir, "page.html"), []byte(threePages), 0o600))(t)
			cmd := exec.CommandContext(t.Context(), testenv.Program(t, program), args...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir)
			must(cmd.Output())(t)
			in := Input{program, must(os.ReadFile(filepath.Join(dir, "page.pdf")))(t)}

			info := must(Inspect(t.Context(), in))(t)
			if info.Pages != 3 || info.Metadata.Title != "案内" || len(info.Fonts) == 0 || !info.Fonts[0].Embedded || info.Encrypted {
				t.Errorf("%+v", info)
			}
			if verdict := must(Verify(t.Context(), in))(t); len(verdict.Problems) > 0 {
				t.Error(verdict.Problems)
			}
			wantPages(t, must(Merge(t.Context(), []Input{in, ours(t, "𠮷"), in}))(t)[0], "髙橋", "弐", "参", "𠮷", "髙橋", "弐", "参")
			parts := must(Split(t.Context(), in, []string{"1", "2-", "3,1"}, 0))(t)
			wantJumps(t, parts[0])
			wantJumps(t, parts[1], "1>2")
			wantJumps(t, parts[2], "2>1")
			wantJumps(t, must(Merge(t.Context(), []Input{in, in}))(t)[0], "1>3", "2>3", "4>6", "5>6")
			wantPages(t, parts[0], "髙橋")
			wantPages(t, parts[1], "弐", "参")
			wantPages(t, parts[2], "参", "髙橋")
			if objects := pdftest.Run(t, parts[0].PDF, "qpdf", "--json", "{}"); strings.Count(string(objects), `"/Type": "/Page"`) != 1 {
				t.Error("a link has carried another page into the part")
			}
			wantPages(t, must(Watermark(t.Context(), in, stamp(t, "2")))(t)[0], "髙橋", "弐社外秘", "参")
		})
	}
}

func TestSplit(t *testing.T) {
	in := ours(t, "a", "b", "c")
	parts := must(Split(t.Context(), in, nil, 2))(t)
	wantPages(t, parts[0], "a", "b")
	wantPages(t, parts[1], "c")
	_, err := Split(t.Context(), in, []string{"2-4"}, 0)
	pdftest.Refused(t, err, refusal.Invalid, `"2-4" is not a page or a range within the PDF's 3 pages`)
	_, err = Split(t.Context(), ours(t, slices.Repeat([]string{"a"}, MaxParts+1)...), nil, 1)
	pdftest.Refused(t, err, refusal.TooLarge, "101 files")
}

func TestWatermarkIsVisibleAndFaint(t *testing.T) {
	page := pdftest.Picture(t, must(Watermark(t.Context(), ours(t, "a"), stamp(t, "")))(t)[0].PDF)
	grey := 0
	for y := 300; y < 540; y++ {
		if red, _, _, _ := page.At(297, y).RGBA(); red > 0x6000 && red < 0xD000 {
			grey++
		}
	}
	if grey < 10 {
		t.Errorf("%d grey pixels down the middle of the page", grey)
	}
}

func TestEncryptedFiles(t *testing.T) {
	plain := ours(t, "a")
	for _, password := range []string{"", "secret"} {
		in := Input{"locked.pdf", pdftest.Run(t, plain.PDF, "qpdf", "--encrypt", password, "owner", "256", "--", "{}", "-")}
		if info := must(Inspect(t.Context(), in))(t); !info.Encrypted || info.PasswordRequired != (password != "") {
			t.Errorf("password %q: %+v", password, info)
		}
		_, err := Merge(t.Context(), []Input{plain, in})
		pdftest.Refused(t, err, refusal.Encrypted, "locked.pdf: The PDF is encrypted")
	}
}

func FuzzParsePages(f *testing.F) {
	f.Add("１〜３、7, 9-")
	f.Fuzz(func(t *testing.T, list string) {
		if pages, err := parsePages(list, 10); err == nil && (slices.Min(pages) < 1 || slices.Max(pages) > 10) {
			t.Errorf("%q gives %v", list, pages)
		}
	})
}
