package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

const (
	maxFileName = 200
	// pageWait is how long a page waits for a table to be fetched or indexed.
	pageWait = 25 * time.Second
)

// A priceList is a catalog as the console names it.
type priceList struct {
	*Catalog
	Name, Title string
}

func (v *visit) listOf(entry *config.Catalog) priceList {
	return priceList{v.catalogs[entry.Key], entry.Key, cmp.Or(entry.Title, entry.Key)}
}

// list returns the catalog in the route, which by then knows all that any
// replica has published.
func (v *visit) list() (priceList, error) {
	entry := v.Config.Catalogs.Get(v.R.PathValue("catalog"))
	if entry == nil {
		return priceList{}, console.ErrNotFound
	}
	_, err := v.overlay.Sync(v.Ctx)
	return v.listOf(entry), err
}

// status takes a catalog that has nothing to serve for one with a problem.
func (v *visit) status(s priceList) Status {
	ctx, cancel := context.WithTimeout(v.Ctx, pageWait)
	defer cancel()
	status, err := s.Refresh(ctx)
	if ctx.Err() != nil {
		status.Problem = s.whyNothing(ctx, s.live.Load())
	}
	status.Problem = cmp.Or(err, status.Problem)
	return status
}

// takeEffect makes this process serve a change before the owner is told of it.
func (v *visit) takeEffect(s priceList) (Status, error) {
	if _, err := v.overlay.Sync(v.Ctx); err != nil {
		return Status{}, err
	}
	return v.status(s), nil
}

type priceCard struct {
	Name, Title string
	Status      Status
	Source      string // where the table comes from
	File        string // on disk; "" for a table that is fetched
	// Newest is the latest upload, live or not, and Previous the one before it.
	Newest, Previous *Upload
	Refused          string // why the file just sent was not taken
}

func (v *visit) prices() error { return v.showPrices(http.StatusOK, "") }

func (v *visit) showPrices(status int, refused string) error {
	if _, err := v.overlay.Sync(v.Ctx); err != nil {
		return err
	}
	var cards []priceCard
	for i := range v.Config.Catalogs {
		s := v.listOf(&v.Config.Catalogs[i])
		card := priceCard{Name: s.Name, Title: s.Title, Status: v.status(s), Source: s.Source().Label.In(v.Language)}
		if !s.Source().Remote() {
			card.File = filepath.Base(s.Source().File)
		}
		uploads := layer{v.overlay, s.Catalog}.uploads(v.Ctx)
		// A file that was accepted and then replaced is not worth offering again.
		if len(uploads) > 0 && (card.Status.Uploaded || !strings.HasPrefix(uploads[0].OverFile, acceptedPrefix)) {
			if card.Newest = &uploads[0]; len(uploads) > 1 {
				card.Previous = &uploads[1]
			}
		}
		if s.Name == v.R.PathValue("catalog") {
			card.Refused = refused
		}
		cards = append(cards, card)
	}
	return v.Render(pricesRoute, "prices", web.Page{Status: status, Title: v.Language.Pick("Prices", "価格表"), Data: struct {
		Cards []priceCard
		MaxMB int
	}{cards, console.MaxUpload >> 20}})
}

func (v *visit) upload() error {
	s, err := v.list()
	if err != nil || s.Source().Remote() {
		return cmp.Or(err, console.ErrNotFound)
	}
	file, header, err := v.R.FormFile("file")
	if err != nil {
		return v.showPrices(http.StatusUnprocessableEntity, v.Language.Pick("Choose a file first.", "ファイルを選んでください。"))
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	name := header.Filename
	if !console.Storable(name) || len(name) > maxFileName {
		name = "upload"
	}
	return v.propose(s, name, content)
}

// uploadAgain proposes an upload that a change to the file on disk has displaced.
func (v *visit) uploadAgain() error {
	s, err := v.list()
	if err != nil {
		return err
	}
	upload, content, err := v.overlay.store.upload(v.Ctx, v.Value("upload"))
	if errors.Is(err, errNoUpload) {
		return console.ErrNotFound
	}
	if err != nil {
		return err
	}
	return v.propose(s, upload.Name, content)
}

// propose keeps a file that can be read as a draft, and leads to its review.
func (v *visit) propose(s priceList, name string, content []byte) error {
	if _, err := s.Review(v.Ctx, name, content); err != nil {
		return v.showPrices(http.StatusUnprocessableEntity, err.Error())
	}
	id, err := v.overlay.store.saveDraft(v.Ctx, s.Name, name, content)
	if err != nil {
		return err
	}
	return v.Done(pricesRoute+"/"+s.Name+"/"+id, "")
}

// reviewHeld proposes the table that is held back.
func (v *visit) reviewHeld() error {
	s, err := v.list()
	if err != nil {
		return err
	}
	if !v.status(s).Held { // it has been fixed since
		return v.Done(pricesRoute, "")
	}
	name, packed, err := s.heldTable()
	if err != nil {
		return v.showPrices(http.StatusUnprocessableEntity, withoutPlace(err))
	}
	return v.propose(s, name, packed)
}

func (v *visit) fetchNow() error {
	s, err := v.list()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(v.Ctx, pageWait)
	defer cancel()
	_, _ = s.Fetch(ctx) // the page shows what went wrong
	return v.Done(pricesRoute, "")
}

func (v *visit) undo() error {
	s, err := v.list()
	if err != nil {
		return err
	}
	err = v.overlay.store.withdraw(v.Ctx, v.Actor, v.Value("upload"))
	if errors.Is(err, errNoUpload) { // as after a second tap
		return v.Done(pricesRoute, "")
	}
	if err == nil {
		_, err = v.takeEffect(s)
	}
	if err != nil {
		return err
	}
	return v.Done(pricesRoute, "undone")
}
