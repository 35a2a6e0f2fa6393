package catalog

import (
	"errors"
	"net/http"

	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

// draft returns the unpublished file in the route, with its catalog.
func (v *visit) draft() (s priceList, u Upload, content []byte, err error) {
	if s, err = v.list(); err != nil {
		return s, u, nil, err
	}
	u, content, err = v.overlay.store.upload(v.Ctx, v.R.PathValue("upload"))
	switch {
	case errors.Is(err, errNoUpload), err == nil && u.Catalog != s.Name:
		err = v.Refuse(http.StatusNotFound, "This upload has expired, or a later one took its place. Send the file again.",
			"このアップロードは期限切れか、あとのファイルに置き換えられました。もう一度アップロードしてください。")
	case err == nil && !u.Published.IsZero(): // as after a second tap
		v.Site.Redirect(v.W, v.R, pricesRoute)
		err = console.ErrAnswered
	}
	return s, u, content, err
}

type reviewPage struct {
	Review
	Catalog, Title string
	Upload         Upload
	Live           Status
}

func (v *visit) review() error {
	s, upload, content, err := v.draft()
	if err != nil {
		return err
	}
	page := reviewPage{Catalog: s.Name, Title: s.Title, Upload: upload, Live: v.status(s)}
	if page.Review, err = s.Review(v.Ctx, upload.Name, content); err != nil { // the config has changed since
		return v.showPrices(http.StatusUnprocessableEntity, err.Error())
	}
	return v.Render(pricesRoute, "review", web.Page{Title: v.Language.Pick("What changes", "変更内容の確認"), Data: page})
}

func (v *visit) publish() error {
	s, upload, content, err := v.draft()
	if err != nil {
		return err
	}
	live := v.status(s)
	if _, err := s.Review(v.Ctx, upload.Name, content); err != nil || live.Digest != v.Value("replaces") {
		return v.Done(pricesRoute+"/"+s.Name+"/"+upload.ID, "stale")
	}
	overFile := s.overFile(live.Held && s.isHeldTable(content))
	if err := v.overlay.store.publish(v.Ctx, v.Actor, upload.ID, live.Time, overFile); err != nil && !errors.Is(err, errNoUpload) {
		return err
	}
	if live, err = v.takeEffect(s); err != nil {
		return err
	}
	if !live.Uploaded || live.Problem != nil { // the page says what is live instead, and why
		return v.Done(pricesRoute, "")
	}
	return v.Done(pricesRoute, "published")
}
