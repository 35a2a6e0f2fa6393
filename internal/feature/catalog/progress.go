package catalog

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/madoguchi-mcp/madoguchi"
)

// progressDelay is how long indexing may take before a bar appears.
const progressDelay = time.Second

// progress shows a bar for slow indexing. It is timed, because reading a
// workbook and loading the dictionary report nothing.
type progress struct {
	mu       sync.Mutex
	timer    *time.Timer
	bar      *progressbar.ProgressBar
	percent  int
	finished bool
}

func newProgress(terminal io.Writer, name string, language madoguchi.Language) *progress {
	p := &progress{}
	if terminal == nil {
		return p
	}
	p.timer = time.AfterFunc(progressDelay, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !p.finished {
			p.bar = progressbar.NewOptions(100,
				progressbar.OptionSetWriter(terminal), progressbar.OptionSetDescription(language.Pick("Indexing ", "索引を作成中: ")+name),
				progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
			_ = p.bar.Set(p.percent)
		}
	})
	return p
}

func (p *progress) report(percent int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	percent = min(percent, 99)
	if p.bar != nil && !p.finished && percent != p.percent {
		_ = p.bar.Set(percent)
	}
	p.percent = percent
}

func (p *progress) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished = true
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
