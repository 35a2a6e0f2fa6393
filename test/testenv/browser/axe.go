package browser

import (
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// Audit fails the test for each fault that axe-core finds in a window, which is
// named by a JavaScript expression. Without axe-core the test goes on, and is
// reported as skipped at its end.
func (b *Tab) Audit(name, window string) {
	b.t.Helper()
	source, err := os.ReadFile(filepath.Join(testenv.Root(b.t), "test", "node", "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		b.lacksAxe = true
		return
	}
	if b.noScripts { // axe-core needs timers. The page's own scripts have been passed over already.
		b.allowScripts(true)
		defer b.allowScripts(false)
	}
	if Eval[bool](b, "!"+window+".axe") {
		Eval[bool](b, "(function (window) {"+string(source)+"\n})("+window+"), true")
	}
	const describe = `found => found.violations.flatMap(v => v.nodes.map(n => v.id + ": " + n.html + " " + n.failureSummary)).join("\n")`
	run := window + ".axe.run({preload: false, iframes: false, resultTypes: ['violations']}).then(" + describe + ")"
	faults, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](run, chromedp.EvalAwaitPromise))
	if b.check(err); faults != "" {
		b.t.Errorf("axe-core on %s:\n%s", name, faults)
	}
}
