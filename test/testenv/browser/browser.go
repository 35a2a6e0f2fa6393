// Package browser drives headless Chromium for tests. A step that fails, an
// uncaught exception and a breach of the content security policy each fail the test.
package browser

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// lifetime bounds a test that waits for something which never appears.
const lifetime = 8 * time.Minute

// The widths at which pages are tested.
const (
	Phone   = 360
	Desktop = 1200
)

// Tab is one tab of a browser of its own. Selectors are CSS.
type Tab struct {
	t   testing.TB
	ctx context.Context

	lacksAxe, noScripts bool
}

// Start opens a light, desktop-wide tab, which closes when the test ends.
func Start(t testing.TB) *Tab {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-back-forward-cache", true), // chromedp loses track of a page that comes from it
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),    // Chromium's sandbox refuses root
	)
	ctx, cancel := context.WithTimeout(context.Background(), lifetime)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Source == "security" {
				t.Errorf("the browser reports: %s", m)
			}
		}
	}()
	tab := &Tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		cancel()
		if <-read; tab.lacksAxe {
			testenv.Missing(t, "needs axe-core: `npm ci` in test/node")
		}
	})
	tab.View(Desktop, false)
	return tab
}

func (b *Tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatalf("browser: %v", err)
	}
}

// Do runs any steps.
func (b *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

// View sets the window's width and the colour scheme.
func (b *Tab) View(width int64, dark bool) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, 760))
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	features := []*emulation.MediaFeature{scheme, {Name: "prefers-reduced-motion", Value: "reduce"}} // so colours do not fade
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	b.check(err)
}

// DisableScripts keeps the pages' own scripts from running.
func (b *Tab) DisableScripts() {
	b.t.Helper()
	b.noScripts = true
	b.allowScripts(false)
}

func (b *Tab) allowScripts(allow bool) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !allow})
	b.check(err)
}

// Open loads an address and returns its HTTP status.
func (b *Tab) Open(address string) int {
	b.t.Helper()
	return b.Load(chromedp.Navigate(address))
}

// Follow clicks a link or a submit button, and returns the next page's status.
func (b *Tab) Follow(selector string) int {
	b.t.Helper()
	return b.Load(chromedp.Click(b.find(selector)))
}

// Load runs a step that leads to another page, and returns that page's status.
func (b *Tab) Load(step chromedp.Action[chromedp.Void]) int {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, step)
	b.check(err)
	return int(response.Status)
}

// Back presses the browser's Back button, and waits for the earlier page.
func (b *Tab) Back() {
	b.t.Helper()
	// Later, so that the page is still there to answer. Without scripts, no timer runs.
	press := "void setTimeout(() => history.back(), 100)"
	if b.noScripts {
		press = "history.back()"
	}
	_, err := chromedp.RunResponse(b.ctx, chromedp.Evaluate[chromedp.Void](press))
	b.check(err)
}

// Type presses the keys of text in a box.
func (b *Tab) Type(selector, text string) {
	b.t.Helper()
	b.Do(chromedp.SendKeys(b.find(selector), text))
}

// Text returns what a reader sees in an element.
func (b *Tab) Text(selector string) string {
	b.t.Helper()
	b.find(selector)
	return Eval[string](b, "document.querySelector("+strconv.Quote(selector)+").innerText")
}

// Await waits for an element that a script is about to add.
func (b *Tab) Await(selector string) {
	b.t.Helper()
	b.Do(chromedp.WaitVisible(chromedp.CSS(selector)))
}

// find fails at once where chromedp would wait.
func (b *Tab) find(selector string) chromedp.CSS {
	b.t.Helper()
	if Eval[bool](b, "!document.querySelector("+strconv.Quote(selector)+")") {
		b.t.Fatalf("no %s in:\n%s", selector, Eval[string](b, "document.body.innerText"))
	}
	return chromedp.CSS(selector)
}

// Eval returns the value of a JavaScript expression in the page.
func Eval[T any](b *Tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	b.check(err)
	return value
}

// Inspect fails the test if the page is wider than a phone, or if axe-core finds a
// fault in either colour scheme. It saves screenshots at both widths and in both
// schemes, and leaves the tab light and desktop-wide.
func (b *Tab) Inspect(name string) {
	b.t.Helper()
	for _, scheme := range []string{"dark", "light"} {
		if b.View(Phone, scheme == "dark"); Eval[int](b, "document.documentElement.scrollWidth") > Phone {
			b.t.Errorf("%s is wider than %d px", name, Phone)
		}
		b.Audit(name+", "+scheme, "window")
		b.Screenshot(name + "-" + strconv.Itoa(Phone) + "-" + scheme)
		b.View(Desktop, scheme == "dark")
		b.Screenshot(name + "-" + strconv.Itoa(Desktop) + "-" + scheme)
	}
}

// Screenshot saves the page, if SCREENSHOTS names a folder.
func (b *Tab) Screenshot(name string) {
	b.t.Helper()
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		b.check(err)
		b.check(os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
	}
}
