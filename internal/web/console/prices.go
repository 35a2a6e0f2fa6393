package console

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

const (
	maxUpload = 32 << 20
	// uploadPatience is for a large file on a phone's connection.
	uploadPatience = 5 * time.Minute
	maxFileName    = 200
)

// A shelf is a catalog with its entry in the config.
type shelf struct {
	*catalog.Catalog
	entry       *config.Catalog
	Name, Title string
}

func (c *console) shelfOf(entry *config.Catalog) shelf {
	return shelf{c.Catalogs[entry.Key], entry, entry.Key, cmp.Or(entry.Title, entry.Key)}
}

// shelf returns the catalog in the route, which by then knows all that any
// replica has published.
func (v *visit) shelf() (shelf, error) {
	entry := v.Config.Catalogs.Get(v.r.PathValue("catalog"))
	if entry == nil {
		return shelf{}, errNotFound
	}
	_, err := v.Overlay.Sync(v.ctx)
	return v.shelfOf(entry), err
}

// status takes a catalog that has nothing to serve for one with a problem.
func (v *visit) status(s shelf) catalog.Status {
	status, err := s.Refresh(v.ctx)
	status.Problem = cmp.Or(err, status.Problem)
	return status
}

// takeEffect makes this process serve a change before the owner is told of it.
func (v *visit) takeEffect(s shelf) (catalog.Status, error) {
	if _, err := v.Overlay.Sync(v.ctx); err != nil {
		return catalog.Status{}, err
	}
	return v.status(s), nil
}

type priceCard struct {
	Name, Title string
	Status      catalog.Status
	File        string // on disk; "" for a catalog that a query fills
	// Newest is the latest upload, live or not, and Previous the one before it.
	Newest, Previous *store.Upload
	Refused          string // why the file just sent was not taken
}

func (v *visit) prices() error { return v.showPrices(http.StatusOK, "") }

func (v *visit) showPrices(status int, refused string) error {
	if _, err := v.Overlay.Sync(v.ctx); err != nil {
		return err
	}
	var cards []priceCard
	for i := range v.Config.Catalogs {
		s := v.shelfOf(&v.Config.Catalogs[i])
		card := priceCard{Name: s.Name, Title: s.Title, Status: v.status(s)}
		if s.entry.File != "" {
			card.File = filepath.Base(string(s.entry.File))
		}
		if uploads := v.Overlay.Layer(s.Name).Uploads(v.ctx); len(uploads) > 0 {
			if card.Newest = &uploads[0]; len(uploads) > 1 {
				card.Previous = &uploads[1]
			}
		}
		if s.Name == v.r.PathValue("catalog") {
			card.Refused = refused
		}
		cards = append(cards, card)
	}
	return v.render(pricesRoute, "prices", web.Page{Status: status, Title: v.pick("Prices", "価格表"), Data: struct {
		Cards []priceCard
		MaxMB int
	}{cards, maxUpload >> 20}})
}

// readUpload keeps the form in memory: a price file has private columns, and a
// shared host's temporary folder is everybody's.
func (v *visit) readUpload() error {
	_ = http.NewResponseController(v.w).SetReadDeadline(time.Now().Add(uploadPatience)) // CGI has no deadline
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxUpload+maxForm)
	err := v.r.ParseMultipartForm(maxUpload + maxForm)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return v.refuse(http.StatusRequestEntityTooLarge,
			"The file is larger than %d MB, so nothing was changed. Take pictures and unused sheets out of it, or save it as CSV.",
			"ファイルが %d MB を超えているため、何も変更していません。画像や不要なシートを削除するか、CSV で保存してください。", maxUpload>>20)
	}
	if err != nil {
		return v.refuse(http.StatusBadRequest, "The file did not arrive whole, so nothing was changed. Send it again.",
			"ファイルを最後まで受信できなかったため、何も変更していません。もう一度送信してください。")
	}
	return nil
}

func (v *visit) upload() error {
	s, err := v.shelf()
	if err != nil || s.entry.File == "" {
		return cmp.Or(err, errNotFound)
	}
	file, header, err := v.r.FormFile("file")
	if err != nil {
		return v.showPrices(http.StatusUnprocessableEntity, v.pick("Choose a file first.", "ファイルを選んでください。"))
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	name := header.Filename
	if !storable(name) || len(name) > maxFileName {
		name = "upload"
	}
	return v.propose(s, name, content)
}

// uploadAgain proposes an upload that a change to the file on disk has displaced.
func (v *visit) uploadAgain() error {
	s, err := v.shelf()
	if err != nil {
		return err
	}
	upload, content, err := v.Store.Upload(v.ctx, v.value("upload"))
	if errors.Is(err, store.ErrNoUpload) {
		return errNotFound
	}
	if err != nil {
		return err
	}
	return v.propose(s, upload.Name, content)
}

// propose keeps a file that can be read as a draft, and leads to its review.
func (v *visit) propose(s shelf, name string, content []byte) error {
	if _, _, err := s.Try(name, content); err != nil {
		return v.showPrices(http.StatusUnprocessableEntity, tableProblem(err))
	}
	id, err := v.Store.SaveDraft(v.ctx, s.Name, name, content)
	if err != nil {
		return err
	}
	return v.done(pricesRoute+"/"+s.Name+"/"+id, "")
}

// tableProblem leaves out the line of the config, which is not what is wrong.
func tableProblem(err error) string {
	if placed, ok := errors.AsType[*config.Error](err); ok {
		return placed.Message
	}
	return err.Error()
}

func (v *visit) undo() error {
	s, err := v.shelf()
	if err != nil {
		return err
	}
	err = v.Store.Withdraw(v.ctx, v.owner, v.value("upload"))
	if errors.Is(err, store.ErrNoUpload) { // as after a second tap
		return v.done(pricesRoute, "")
	}
	if err == nil {
		_, err = v.takeEffect(s)
	}
	if err != nil {
		return err
	}
	return v.done(pricesRoute, "undone")
}
