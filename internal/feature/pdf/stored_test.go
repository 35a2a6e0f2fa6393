package pdf

import (
	"errors"
	"io"
	"io/fs"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

func TestStoredFilesMakeRoomAndExpire(t *testing.T) {
	storetest.OnBothEngines(t, func(t *storetest.Database) {
		s, ctx := t.Open(), t.Context()
		files := storedFiles{s}
		for i, id := range []string{"a", "b", "c", "d"} {
			t.OK(files.Write(ctx, id, []byte("\x00\xff"+id), time.Now().Add(time.Duration(i+1)*time.Hour)))
		}
		files.Clear(ctx, 3, 100)
		t.WantRows(s, "files", 3)
		files.Clear(ctx, 3, 8)
		t.WantRows(s, "files", 2)
		t.Pass(200 * time.Minute)
		files.Clear(ctx, 3, 100)
		if _, _, err := files.Open(ctx, "c"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("an expired file: %v", err)
		}
		file, _, err := files.Open(ctx, "d")
		t.OK(err)
		if content, _ := io.ReadAll(file); string(content) != "\x00\xffd" {
			t.Errorf("got %q", content)
		}
		t.Pass(time.Hour)
		t.OK(s.Drain(ctx))
		t.WantRows(s, "files", 0)
	}, StorePart{})
}
