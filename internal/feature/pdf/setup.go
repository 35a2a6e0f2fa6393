package pdf

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

const resultSweep = time.Minute

// Setup adds the toolset if the config asks for it, and verify_pdf also for the
// diagnostic toolset. It returns nil if neither those nor an order need documents.
func Setup(b *site.Builder) (*Toolset, error) {
	settings, hasTools := b.Config.PDF, b.HasToolset("pdf", "diagnostic")
	issuesOrders := b.Config.HasTotals() && settings.Issuer != nil
	if !hasTools && !issuesOrders {
		return nil, nil
	}
	b.Watch(string(settings.Font))
	var results files.Keeper = files.Disk{Dir: filepath.Join(string(b.Config.State), "pdf"), Lifetime: settings.Keep.Duration}
	if b.Config.Store != "" && !b.ReadOnly {
		results = storedFiles{b.Store}
	}
	t := New(b.Config, Options{Results: results, Audit: func(ctx context.Context, action, subject string) error {
		if b.ReadOnly { // check's documents go to nobody
			return nil
		}
		return b.Store.Audit(ctx, store.ActorOf(ctx), action, subject)
	}})
	b.Health(t.examineFont)
	b.Health(func(_ context.Context, r *check.Report) { examineFolder(r, string(settings.Folder)) })
	b.Routes(func(mux *http.ServeMux, _ *web.Site) { mux.Handle("GET "+LinkPath, t) })
	b.Pages(t.addViews)
	if b.HasToolset("pdf") || issuesOrders {
		b.Loop(t, t.sweepResults)
		b.AfterReply(t.results.Sweep)
	}
	if !hasTools {
		return t, nil
	}
	return t, t.addTools(b)
}

func (t *Toolset) addTools(b *site.Builder) error {
	settings := b.Config.PDF
	if b.HasToolset("pdf") {
		if err := t.AddTo(b.Server); err != nil {
			return err
		}
	}
	if err := t.AddVerify(b.Server); err != nil {
		return err
	}
	for _, name := range t.names {
		options := settings.ToolOptions
		if name == listTool || name == saveTool {
			options.Public = nil // the owner's files are opened only by naming the tool
		}
		if err := b.Adjust(settings.Place, options, name); err != nil {
			return err
		}
	}
	return t.closeInvoices(b)
}

// closeInvoices keeps create_invoice from being listed to those whom the
// issuer's guard would refuse.
func (t *Toolset) closeInvoices(b *site.Builder) error {
	if t.config.Issuer == nil {
		return nil
	}
	if tool := b.Server.Listing().Tool(invoiceTool); tool == nil || !tool.Access.IsPublic() {
		return nil
	}
	b.Notice("create_invoice stays private, since it issues documents in the name of `pdf.issuer` at the caller's prices.",
		"create_invoice は呼び出し側の金額で `pdf.issuer` 名義の書類を発行するため、公開されません。")
	return b.Server.UpdateTool(invoiceTool, func(tool *madoguchi.Tool) { tool.Access = t.issuerGuard.Access })
}

func examineFolder(r *check.Report, folder string) {
	const subject = "PDF folder"
	if folder == "" {
		return
	}
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		r.Pass(subject, "will be made on first need", "必要になったときに作成します")
	} else if err := site.TryWriting(folder); err != nil {
		r.Warn(subject, "cannot be written, so nothing can be saved", "書き込めないため、保存できません").Because(err).
			Fix("Name a folder in `pdf.folder`, and check its permissions.", "`pdf.folder` にフォルダを指定し、権限を確認してください。")
	} else {
		r.Pass(subject, "can be written", "書き込めます")
	}
}

func (t *Toolset) sweepResults(ctx context.Context) {
	for tick := time.Tick(resultSweep); ctx.Err() == nil; {
		t.results.Sweep(ctx)
		select {
		case <-ctx.Done():
		case <-tick:
		}
	}
}

func (t *Toolset) examineFont(ctx context.Context, r *check.Report) {
	if name, err := t.CheckFont(ctx); err != nil {
		r.Fail("font", "cannot be used", "使えません").Because(err).
			Fix("Name a TrueType or OpenType file in `pdf.font`, or remove that key.", "`pdf.font` に TrueType か OpenType のファイルを指定するか、この設定を削除してください。")
	} else {
		r.Pass("font", "can set Japanese", "日本語を表示できます").With(name)
	}
}
