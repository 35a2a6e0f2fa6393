package fetch

import (
	"archive/zip"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestATabComesAsAWorkbookIfItIsSurelyTheRightOne(t *testing.T) {
	var tabs, exports atomic.Int64
	client, site := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("format") == "csv":
			fmt.Fprint(w, "text")
		case tabs.Load() == 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			book, now := zip.NewWriter(w), time.Now().Add(time.Duration(exports.Add(1))*time.Hour)
			for n := range tabs.Load() {
				part, _ := book.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf("xl/worksheets/sheet%d.xml", n), Modified: now})
				fmt.Fprint(part, "<worksheet/>")
			}
			_ = book.Close()
		}
	}))
	get := func(n int64, tab string) string {
		tabs.Store(n)
		var got strings.Builder
		if err := client.Table(t.Context(), site+"/spreadsheets/d/ID/edit"+tab, false, 1<<20, &got); err != nil {
			return err.Error()
		}
		return got.String()
	}
	if first, second := get(1, "#gid=7"), get(1, "#gid=7"); !strings.Contains(first, "<worksheet/>") || first != second {
		t.Errorf("one tab gives %q, then %q", first, second)
	}
	for got, want := range map[string]string{get(2, "#gid=7"): "text", get(2, ""): "sheet1.xml", get(0, "#gid=7"): "status 503"} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
