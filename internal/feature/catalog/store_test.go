package catalog

import (
	"fmt"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

func TestUploadsAreBoundedAndDraftsExpire(t *testing.T) {
	storetest.OnBothEngines(t, func(t *storetest.Database) {
		s, ctx := overlayStore{t.Open()}, t.Context()
		for i := range keptUploads + 1 {
			id, err := s.saveDraft(ctx, "models", fmt.Sprint(i), []byte{0, 0xff})
			t.OK(err)
			t.OK(s.publish(ctx, store.Actor{Name: "owner"}, id, time.Time{}, ""))
		}
		for range 2 {
			_, err := s.saveDraft(ctx, "models", "draft", []byte("x"))
			t.OK(err)
		}
		t.OK(s.add(ctx, nil, Upload{Catalog: "models", Name: "fetched", Published: s.Now().Add(time.Second)}, []byte("x")))
		t.Pass(draftLifetime - time.Minute)
		for _, drafts := range []int{1, 0} {
			t.OK(StorePart{}.Clean(ctx, s.Store))
			t.WantRows(s.Store, "uploads", keptUploads+drafts)
			t.Pass(2 * time.Minute)
		}
		o, err := s.load(ctx, overlays{})
		if err != nil || len(o.Uploads) != keptUploads || o.Uploads[0].Name != "fetched" {
			t.Errorf("got %+v, %v", o, err)
		}
	}, StorePart{})
}
