// Package pdftest reads PDFs in tests, with qpdf and Poppler.
package pdftest

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// Run runs a program on pdf, whose path stands in for "{}", and returns its
// output. Anything on stderr, which is where they report damage, fails the test.
func Run(t testing.TB, pdf []byte, program string, args ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.pdf")
	if err := os.WriteFile(path, pdf, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, program))
	for _, arg := range args {
		cmd.Args = append(cmd.Args, strings.ReplaceAll(arg, "{}", path))
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return out
}

// Pages checks pdf with qpdf, and returns the text of each page in the order drawn.
func Pages(t testing.TB, pdf []byte) []string {
	t.Helper()
	Run(t, pdf, "qpdf", "--check", "{}")
	return strings.Split(strings.TrimSuffix(string(Run(t, pdf, "pdftotext", "-raw", "{}", "-")), "\f"), "\f")
}

// Squeeze removes white space, which extraction adds and drops freely.
func Squeeze(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, "")), "")
}

// Contains fails the test unless text holds each of wants, white space aside.
func Contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(Squeeze(text), Squeeze(want)) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

// Picture renders the first page at 72 pixels to the inch: one to a point.
func Picture(t testing.TB, pdf []byte) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(Run(t, pdf, "pdftoppm", "-png", "-r", "72", "-singlefile", "{}")))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// Refused fails the test unless err is a refusal of this kind that says want.
func Refused(t testing.TB, err error, kind refusal.Kind, want string) {
	t.Helper()
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok || refused.Kind != kind || !strings.Contains(refused.EN, want) || strings.Contains(refused.EN+refused.JA, "%!") {
		t.Errorf("got %#v, want a refusal of kind %d that says %q", err, kind, want)
	}
}

// Font returns the built-in font.
func Font(t testing.TB) *font.Font {
	t.Helper()
	f, err := font.Load("")
	if err != nil {
		t.Fatal(err)
	}
	return f
}
