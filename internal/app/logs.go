package app

import (
	"io"

	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (s *Site) auditLog() io.Writer {
	if s.Mode != site.CGI {
		return s.Stderr
	}
	return fallbackWriter{s.StateLog("audit.log"), s.Stderr}
}

// fallbackWriter keeps the lines that a full or read-only state folder refuses.
type fallbackWriter struct{ first, second io.Writer }

func (w fallbackWriter) Write(lines []byte) (int, error) {
	if n, err := w.first.Write(lines); err == nil {
		return n, nil
	}
	return w.second.Write(lines)
}
