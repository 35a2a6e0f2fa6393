package catalog

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

// maxListed bounds each list of changes on the page. All are counted.
const maxListed = 200

// draft returns the unpublished file in the route, with its catalog.
func (v *visit) draft() (s priceList, u store.Upload, content []byte, err error) {
	if s, err = v.list(); err != nil {
		return s, u, nil, err
	}
	u, content, err = v.Store.Upload(v.Ctx, v.R.PathValue("upload"))
	switch {
	case errors.Is(err, store.ErrNoUpload), err == nil && u.Catalog != s.Name:
		err = v.Refuse(http.StatusNotFound, "This upload has expired, or a later one took its place. Send the file again.",
			"このアップロードは期限切れか、あとのファイルに置き換えられました。もう一度アップロードしてください。")
	case err == nil && !u.Published.IsZero(): // as after a second tap
		v.Site.Redirect(v.W, v.R, pricesRoute)
		err = console.ErrAnswered
	}
	return s, u, content, err
}

type reviewPage struct {
	Catalog, Title string
	Upload         store.Upload
	Summary        Summary
	Live           Status
	Headlines      []headline
	Risky          bool
	Prices, Others excerpt[Change]
	Added, Gone    excerpt[Item]
	// Orphans are the aliases whose item is not in the file.
	Orphans []store.Alias
}

// An excerpt is the start of a list.
type excerpt[T any] struct {
	Listed      []T
	Total, More int
}

func excerptOf[T any](all []T) excerpt[T] {
	n := min(len(all), maxListed)
	return excerpt[T]{all[:n], len(all), len(all) - n}
}

func (v *visit) review() error {
	s, upload, content, err := v.draft()
	if err != nil {
		return err
	}
	items, summary, err := s.Try(upload.Name, content)
	if err != nil { // the config has changed since
		return v.showPrices(http.StatusUnprocessableEntity, tableProblem(err))
	}
	page := reviewPage{Catalog: s.Name, Title: s.Title, Upload: upload, Summary: summary, Live: v.status(s)}
	var live []Item
	if page.Live.Digest != "" {
		if live, err = s.Items(v.Ctx); err != nil {
			return err
		}
	}
	diff := Compare(live, items)
	page.Prices, page.Others, page.Added, page.Gone = excerptOf(diff.Prices), excerptOf(diff.Others), excerptOf(diff.Added), excerptOf(diff.Gone)
	page.Headlines = v.headlines(diff)
	page.Risky = len(diff.Prices) > 0 && diff.Prices[0].Suspect || 2*len(diff.Gone) > len(live)
	current, err := v.overlay.Sync(v.Ctx)
	if err != nil {
		return err
	}
	for _, a := range current.Aliases {
		if a.Catalog == s.Name && !slices.ContainsFunc(items, func(item Item) bool { return strings.Contains(item.Name, a.Target) }) {
			page.Orphans = append(page.Orphans, a)
		}
	}
	return v.Render(pricesRoute, "review", web.Page{Title: v.Language.Pick("What changes", "変更内容の確認"), Data: page})
}

func (v *visit) publish() error {
	s, upload, content, err := v.draft()
	if err != nil {
		return err
	}
	live := v.status(s)
	if _, _, err := s.Try(upload.Name, content); err != nil || live.Digest != v.Value("replaces") {
		return v.Done(pricesRoute+"/"+s.Name+"/"+upload.ID, "stale")
	}
	if err := v.Store.Publish(v.Ctx, v.Actor, upload.ID, live.Time, s.FileDigest()); err != nil && !errors.Is(err, store.ErrNoUpload) {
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
