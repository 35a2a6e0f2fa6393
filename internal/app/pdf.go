package app

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/pdf"
)

const resultSweep = time.Minute

// addPDF also adds verify_pdf for the diagnostic toolset.
func (s *Site) addPDF(context.Context) error {
	settings, documents := s.Config.PDF, slices.Contains(s.Config.Toolsets, "pdf")
	if !documents && !slices.Contains(s.Config.Toolsets, "diagnostic") {
		return nil
	}
	s.watch(string(settings.Font))
	var results files.Keeper = files.Disk{Dir: filepath.Join(string(s.Config.State), "pdf"), Lifetime: settings.Keep.Duration}
	if s.Config.Store != "" && !s.app.options.ReadOnly {
		results = s.store.Files()
	}
	list := s.Config.Tools.Get(pdf.ListTool)
	s.pdf = pdf.New(pdf.Options{
		Config: settings, Language: s.Config.Language, URL: s.Config.URL, Results: results,
		PublicFolder: list != nil && list.Public != nil && *list.Public,
	})
	if documents {
		if err := s.pdf.AddTo(s.server); err != nil {
			return err
		}
		s.background(s.pdf, s.sweepResults)
		s.afterReply(s.pdf.Sweep)
	}
	if err := s.pdf.AddVerify(s.server); err != nil {
		return err
	}
	for _, name := range s.pdf.Names() {
		options := settings.ToolOptions
		if pdf.UsesFolder(name) {
			options.Public = nil // the owner's files are opened only by naming the tool
		}
		if err := s.adjust(settings.Place, options, name); err != nil {
			return err
		}
	}
	return nil
}

func (s *Site) examinePDFFolder(_ context.Context, r *check.Report) {
	const subject = "PDF folder"
	folder := string(s.Config.PDF.Folder)
	if s.pdf == nil || folder == "" {
		return
	}
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		r.Pass(subject, "will be made on first need", "必要になったときに作成します")
	} else if err := tryWriting(folder); err != nil {
		r.Warn(subject, "cannot be written, so nothing can be saved", "書き込めないため、保存できません").Because(err).
			Fix("Name a folder in `pdf.folder`, and check its permissions.", "`pdf.folder` にフォルダを指定し、権限を確認してください。")
	} else {
		r.Pass(subject, "can be written", "書き込めます")
	}
}

func (s *Site) sweepResults(ctx context.Context) {
	for tick := time.Tick(resultSweep); ctx.Err() == nil; {
		s.pdf.Sweep(ctx)
		select {
		case <-ctx.Done():
		case <-tick:
		}
	}
}

func (s *Site) mountPDF(mux *http.ServeMux) {
	if s.pdf != nil {
		mux.Handle("GET "+pdf.LinkPath, s.pdf)
	}
}
