package pdf

import (
	"context"
	"runtime/debug"
	"strings"
)

// Memory is bounded by making calls wait. Work that can take hundreds of MiB runs
// in a child process, one piece at a time: a long document, an image, which is small
// until it is decoded, and anything on another's PDF. Short documents are drawn in
// this process and have slots of their own, so that a letter does not wait for a book.
const (
	shortSlots = 4
	// shortMarkdown is the most bytes of a short document.
	shortMarkdown = 32 << 10
)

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

// runLarge does work that may need much memory. The next child needs the room
// that this one's files took here, so that is first given back to the system.
func (t *Toolset) runLarge(ctx context.Context, work func() error) error {
	return t.large.run(ctx, func() error {
		defer debug.FreeOSMemory()
		return work()
	})
}

// isShort reports whether Markdown is sure to need little memory. A table's rows
// are filled up with empty cells, so a wide one is larger than its text.
func isShort(markdown string) bool {
	const mostCells = 10_000
	var columns, lines int
	for line := range strings.Lines(markdown) {
		columns, lines = max(columns, strings.Count(line, "|")), lines+1
	}
	lower := strings.ToLower(markdown[:min(len(markdown), shortMarkdown)])
	mayExpand := strings.Contains(lower, "![") || strings.Contains(lower, "<im") || strings.Contains(lower, "<t")
	return len(markdown) <= shortMarkdown && columns*lines <= mostCells && !mayExpand
}
