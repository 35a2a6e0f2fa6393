// Package pdf is the toolset that makes documents and works on PDF files.
package pdf

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Options set up the toolset.
type Options struct {
	Config   config.PDF
	Language madoguchi.Language
	// Results is where results are kept.
	Results files.Keeper
	// URL is the server's public address. Without it there are no links.
	URL string
	// PublicFolder lets callers without credentials read the folder's files.
	PublicFolder bool
}

// Toolset holds what the tools share. Making one touches no file.
type Toolset struct {
	Options
	shelf  files.Shelf
	folder files.Folder
	// These bound memory however many calls arrive.
	drawing, editing slots
	names            []string

	mu     sync.Mutex
	loaded *font.Font
}

// New returns the toolset.
func New(opts Options) *Toolset {
	return &Toolset{
		Options: opts,
		shelf:   files.Shelf{Keeper: opts.Results, Lifetime: opts.Config.Keep.Duration, Capacity: int64(opts.Config.Storage)},
		folder:  files.Folder(opts.Config.Folder),
		drawing: make(slots, min(4, runtime.GOMAXPROCS(0))),
		editing: make(slots, 2),
	}
}

// AddTo adds the document tools. Those for the folder exist only if there is one.
func (t *Toolset) AddTo(s *madoguchi.Server) error {
	err := errors.Join(t.addCreate(s), t.addInvoice(s), t.addMerge(s), t.addSplit(s), t.addWatermark(s), t.addInspect(s))
	if t.folder != "" {
		err = errors.Join(err, t.addList(s), t.addSave(s))
	}
	return err
}

// UsesFolder reports whether a tool lists or writes the folder.
func UsesFolder(tool string) bool { return tool == ListTool || tool == saveTool }

// Names returns the names of the tools that were added.
func (t *Toolset) Names() []string { return t.names }

// Sweep deletes the results that have expired.
func (t *Toolset) Sweep(ctx context.Context) { t.shelf.Sweep(ctx) }

// CheckFont loads the font, makes a small document with it, and returns the
// font's name. The error may hold a path.
func (t *Toolset) CheckFont(ctx context.Context) (name string, err error) {
	f, err := font.Load(string(t.Config.Font))
	if err != nil {
		return "", err
	}
	_, err = layout.Stamp(ctx, f, "請求書 髙﨑𠮷 ¥1,000", 0)
	return f.Name(), err
}

// font loads the font on first use, and tries again after a failure.
func (t *Toolset) font() (f *font.Font, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loaded == nil {
		if t.loaded, err = font.Load(string(t.Config.Font)); err != nil {
			return nil, t.Language.Errorf(madoguchi.Unavailable,
				"The font named by pdf.font cannot be used. The server's log says why.",
				"設定の pdf.font のフォントを使用できません。理由はサーバーのログにあります。").Because(err)
		}
	}
	return t.loaded, nil
}

// add gives a tool what all of them have: it is private, logs no input, and
// words the engines' refusals for its caller.
func add[In, Out any](t *Toolset, s *madoguchi.Server, tool madoguchi.Tool, handler func(context.Context, In) (Out, error)) error {
	if tool.Category == "" {
		tool.Category, tool.Toolset = "document", "pdf"
	}
	tool.Access.Private, tool.Log = true, madoguchi.LogNothing
	t.names = append(t.names, tool.Name)
	return madoguchi.AddTool(s, tool, func(ctx context.Context, in In) (Out, error) {
		out, err := handler(ctx, in)
		return out, t.shown(err)
	})
}

func (t *Toolset) shown(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok && !errors.As(err, new(*madoguchi.Error)) {
		return t.Language.Errorf(madoguchi.Unavailable,
			"The server cannot use its state folder or PDF folder. Its owner should check their permissions and free space.",
			"サーバーの状態フォルダまたはPDFフォルダを使用できません。管理者はアクセス権と空き容量を確認してください。").Because(err)
	}
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		return err
	}
	code := madoguchi.Invalid
	if refused.Kind == refusal.NotFound {
		code = madoguchi.NotFound
	}
	return madoguchi.Errorf(code, "%s", t.Language.Pick(refused.EN, refused.JA))
}

func (t *Toolset) sentences(texts []bilingual.Text) []string {
	picked := make([]string, len(texts))
	for i, text := range texts {
		picked[i] = t.Language.Pick(text.EN, text.JA)
	}
	return picked
}

// slots lets as many pieces of work run at once as it has room.
type slots chan struct{}

func (s slots) run(ctx context.Context, work func() error) error {
	select {
	case s <- struct{}{}:
		defer func() { <-s }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
