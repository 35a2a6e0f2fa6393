package files

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, s Results, owner, content string) Label {
	t.Helper()
	labels, err := s.Put(t.Context(), owner, Named{"見積書.pdf", []byte(content)})
	must(t, err)
	return labels[0]
}

func contents(file *File, err error) string {
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(file)
	return string(data)
}

func TestWhoMayOpenAResult(t *testing.T) {
	s := Results{Disk{t.TempDir(), time.Hour}, time.Hour, 1 << 20}
	anonymous, staff := put(t, s, "", "a\nb"), put(t, s, "staff", "c")
	got := []string{
		contents(s.Open(t.Context(), anonymous.ID, "staff")), contents(s.Open(t.Context(), staff.ID, "staff")), contents(s.OpenLink(t.Context(), staff.Token())),
		contents(s.Open(t.Context(), staff.ID, "")), contents(s.Open(t.Context(), staff.ID, "other")), contents(s.OpenLink(t.Context(), staff.ID)),
		contents(s.OpenLink(t.Context(), staff.ID+"-"+anonymous.Secret)), contents(s.Open(t.Context(), "../"+filepath.Base(s.Keeper.(Disk).Dir)+"/"+anonymous.ID, "")),
	}
	if strings.Join(got, ",") != "a\nb,c,c,,,,," {
		t.Errorf("%q", got)
	}
}

func TestResultsExpire(t *testing.T) {
	s := Results{Disk{t.TempDir(), -time.Second}, -time.Second, 1 << 20}
	label := put(t, s, "", "a")
	_, err := s.OpenLink(t.Context(), label.Token())
	pdftest.Refused(t, err, refusal.NotFound, "expired")
	s.Sweep(t.Context())
	if left, _ := os.ReadDir(s.Keeper.(Disk).Dir); len(left) != 0 {
		t.Errorf("%d files are left", len(left))
	}
}

func TestTheOldestResultsMakeRoom(t *testing.T) {
	s, content := Results{Disk{t.TempDir(), time.Hour}, time.Hour, 25_000}, strings.Repeat("a", 10_000)
	first := put(t, s, "", content)
	must(t, os.Chtimes(filepath.Join(s.Keeper.(Disk).Dir, first.ID), time.Time{}, time.Now().Add(-time.Minute)))
	second, third := put(t, s, "", content), put(t, s, "", content)
	if contents(s.Open(t.Context(), first.ID, "")) != "" || contents(s.Open(t.Context(), second.ID, "")) == "" || contents(s.Open(t.Context(), third.ID, "")) == "" {
		t.Error("want only the first file gone")
	}
	_, err := s.Put(t.Context(), "", Named{"a.pdf", make([]byte, 30_000)})
	pdftest.Refused(t, err, refusal.TooLarge, "pdf.storage")
}

func TestNothingLeavesTheFolder(t *testing.T) {
	outside, dir := t.TempDir(), t.TempDir()
	secret := filepath.Join(outside, "secret.pdf")
	must(t, os.WriteFile(secret, []byte("secret"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "madoguchi.yaml"), []byte("secret"), 0o600))
	must(t, os.Symlink(secret, filepath.Join(dir, "link.pdf")))
	must(t, os.Symlink(outside, filepath.Join(dir, "out")))
	for _, name := range []string{".hidden/a.pdf", "staff/a.pdf"} {
		must(t, os.Mkdir(filepath.Join(dir, filepath.Dir(name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("secret"), 0o600))
	}
	for link, target := range map[string]string{
		"config.pdf": "madoguchi.yaml", "hidden.pdf": ".hidden/a.pdf", "shown": ".hidden", "staff.pdf": "staff/a.pdf",
	} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	folder := Folder{Dir: dir, Closed: []string{filepath.Join(resolve(dir), "staff")}}
	for _, name := range []string{
		secret, "../" + filepath.Base(outside) + "/secret.pdf", `..\secret.pdf`, "link.pdf", "out/secret.pdf",
		"madoguchi.yaml", ".state/a.pdf", "file:///secret.pdf", "a\x00.pdf", "",
		"config.pdf", "hidden.pdf", "shown/a.pdf", "shown/new.pdf", "staff/a.pdf", "staff.pdf",
	} {
		_, readErr := folder.ReadPDF(name, 100)
		_, existErr := folder.Existing(name)
		if readErr == nil || existErr == nil || strings.Contains(readErr.Error()+existErr.Error(), dir) {
			t.Errorf("%q: %v; %v", name, readErr, existErr)
		}
		_ = folder.Save(name, []byte("changed"))
	}
	if entries, _, err := folder.List("", 10); len(entries) > 0 || err != nil {
		t.Errorf("listed %v, %v", entries, err)
	}
	if data, _ := os.ReadFile(secret); string(data) != "secret" {
		t.Errorf("the file outside now holds %q", data)
	}
}

func TestSaveListAndRead(t *testing.T) {
	folder := Folder{Dir: t.TempDir()}
	must(t, folder.Save("2027/か\u3099いよう.PDF", []byte("old")))
	must(t, folder.Save("2027/がいよう.PDF", []byte("newer")))
	must(t, folder.Save("b.pdf", nil))
	entries, truncated, err := folder.List("がい", 1)
	if err != nil || truncated || len(entries) != 1 || entries[0].Bytes != 5 {
		t.Errorf("%v, truncated %t, %v", entries, truncated, err)
	}
	if _, truncated, _ = folder.List("", 1); !truncated {
		t.Error("a cut list does not say so")
	}
	if data, err := folder.ReadPDF(`2027\がいよう.PDF`, 5); string(data) != "newer" {
		t.Errorf("read %q, %v", data, err)
	}
	_, err = folder.ReadPDF("2027/がいよう.PDF", 4)
	pdftest.Refused(t, err, refusal.TooLarge, "MiB")
	_, err = Folder{}.ReadPDF("a.pdf", 4)
	pdftest.Refused(t, err, refusal.Invalid, "pdf.folder")
}
