package app

import (
	"io"
	"path/filepath"

	"github.com/madoguchi-mcp/madoguchi/internal/base/logfile"
)

func (s *Site) auditLog() io.Writer {
	if s.mode != CGI {
		return s.app.options.Stderr
	}
	return fallbackWriter{s.stateLog("audit.log"), s.app.options.Stderr}
}

func (s *Site) stateLog(name string) io.Writer {
	return logfile.File{Path: filepath.Join(string(s.Config.State), name), MaxSize: 10 << 20, Keep: 5}
}

// fallbackWriter keeps the lines that a full or read-only state folder refuses.
type fallbackWriter struct{ first, second io.Writer }

func (w fallbackWriter) Write(lines []byte) (int, error) {
	if n, err := w.first.Write(lines); err == nil {
		return n, nil
	}
	return w.second.Write(lines)
}
