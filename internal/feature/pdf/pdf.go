// Package pdf is the toolset that makes documents and works on PDF files.
//
// A tool takes files inline, from the owner's folder or by the id of an earlier
// result, and each file that it makes is kept as a result for a while. The tools
// may be public one by one; the folder and the issuer's name have guards of their
// own, whichever tool reaches them.
package pdf

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Options connect the toolset to the store.
type Options struct {
	// Results is where results are kept.
	Results files.Keeper
	// Audit adds to the audit trail.
	Audit func(ctx context.Context, action, subject string) error
}

// Toolset holds what the tools share. Making one touches no file.
type Toolset struct {
	config   config.PDF
	language madoguchi.Language
	url      string // the server's public address; without it there are no links
	rates    tax.Schedule
	audit    func(ctx context.Context, action, subject string) error
	results  files.Results
	names    []string

	folderGuard, issuerGuard madoguchi.Guard
	guardedPaths             func() []config.GuardedPath

	short, large slots

	mu     sync.Mutex
	loaded *font.Font
}

// New returns the toolset.
func New(cfg *config.Config, opts Options) *Toolset {
	return &Toolset{
		config: cfg.PDF, language: cfg.Language, url: cfg.URL, rates: cfg.TaxSchedule(), audit: opts.Audit,
		results: files.Results{Keeper: opts.Results, Lifetime: cfg.PDF.Keep.Duration, Capacity: int64(cfg.PDF.Storage)},

		folderGuard:  madoguchi.Guard{Tools: []string{listTool}, Access: cfg.PDFAccess(listTool)},
		issuerGuard:  madoguchi.Guard{Access: cfg.PDFAccess(invoiceTool)},
		guardedPaths: cfg.GuardedPaths,

		short: make(slots, shortSlots), large: make(slots, 1),
	}
}

// AddTo adds the document tools. Those for the folder exist only if there is one.
func (t *Toolset) AddTo(s *madoguchi.Server) error {
	err := errors.Join(t.addCreate(s), t.addInvoice(s), t.addMerge(s), t.addSplit(s), t.addWatermark(s), t.addInspect(s))
	if t.config.Folder != "" {
		err = errors.Join(err, t.addList(s), t.addSave(s))
	}
	return err
}

// CheckFont loads the font, makes a small document with it, and returns the
// font's name. The error may hold a path.
func (t *Toolset) CheckFont(ctx context.Context) (name string, err error) {
	f, err := font.Load(string(t.config.Font))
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
		if t.loaded, err = font.Load(string(t.config.Font)); err != nil {
			return nil, t.language.Errorf(madoguchi.Unavailable,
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
		return t.language.Errorf(madoguchi.Unavailable,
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
	return &madoguchi.Error{Code: code, Message: refused.In(t.language)}
}

func (t *Toolset) sentences(texts []bilingual.Text) []string {
	picked := make([]string, len(texts))
	for i, text := range texts {
		picked[i] = text.In(t.language)
	}
	return picked
}
