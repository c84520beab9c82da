package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor"
	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/internal/monitor/web"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// patience is only ever used up by a test that fails.
const patience = 2 * time.Minute

// startBrowser returns a context in which chromedp.NewContext opens a tab.
func startBrowser(t testing.TB) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("BT_NAVIGATOR_NEED_BROWSER") == "" {
		t.Skip("chromium is not on PATH")
	}
	require.NoError(t, err)
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1440, 900), chromedp.StartTimeout(patience),
		chromedp.Flag("no-sandbox", os.Getuid() == 0), // it has no sandbox for root
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	t.Cleanup(release)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	require.NoError(t, chromedp.Do(browser))
	return browser
}

// A page is a tab on the view of a rig. The test fails if its script throws or breaks the content security policy.
type page struct {
	*monitortest.Rig
	t       testing.TB
	tab     context.Context
	view    *web.Server
	watcher monitor.Watcher
}

func openPage(browser context.Context, t testing.TB) *page {
	tab, closeTab := chromedp.NewContext(browser)
	p := &page{Rig: monitortest.New(t), t: t, tab: tab}
	p.serve("127.0.0.1:0")
	messages, read := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("the page's console has: %v", message)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-read })
	p.do(chromedp.Navigate(p.view.URL()))
	return p
}

func (p *page) serve(address string) {
	view, err := web.Listen(address, new(web.History))
	require.NoError(p.t, err)
	p.t.Cleanup(func() { assert.NoError(p.t, view.Close()) })
	m, err := monitor.Open(monitor.Config{Loop: p.Loop, Node: p.Node, Settings: p.Env.Settings(), Web: view})
	require.NoError(p.t, err)
	p.t.Cleanup(m.Close)
	p.view, p.watcher = view, m.Watch(p.Env, false)
	p.Runner = runner.New(runner.Config{Loop: p.Loop, Period: monitortest.Period})
	p.Runner.Watch(p.watcher)
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	require.NoError(p.t, chromedp.Do(ctx, steps...))
}

func evaluate[T any](p *page, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err)
	return value
}

func (p *page) await(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience / 2); !evaluate[bool](p, "Boolean("+condition+")"); {
		if time.Now().After(deadline) {
			require.FailNow(p.t, "never true: "+condition, evaluate[string](p, "document.body.innerText"))
		}
		evaluate[bool](p, "new Promise((done) => setTimeout(done, 20, true))")
	}
}

// shows waits for an element to have a text.
func (p *page) shows(id, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf("document.getElementById(%q).textContent.includes(%q)", id, text))
}

// enter sets an input's value as typing or dragging would.
func (p *page) enter(id, value string) {
	p.t.Helper()
	p.await(`!document.getElementById("verdict").hidden`) // there is a tree
	evaluate[bool](p, fmt.Sprintf("Object.assign(document.getElementById(%q), {value: %q}).dispatchEvent(new Event('input'))", id, value))
}

// choose picks a goal from the menu.
func (p *page) choose(index int) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf(`Object.assign(document.getElementById("runs"), {selectedIndex: %d}).dispatchEvent(new Event("change"))`, index))
}

func (p *page) text(id string) string {
	p.t.Helper()
	return evaluate[string](p, fmt.Sprintf("document.getElementById(%q).textContent", id))
}

func (p *page) click(id string) {
	p.t.Helper()
	p.do(chromedp.Click("#" + id))
}

// painted is the script for the box, on the screen, around a canvas's pixels that have one of the theme's colours.
// Its value is null if there are none.
func painted(id, colour string) string {
	return fmt.Sprintf(`(() => {
		const canvas = document.getElementById(%q), {left, top} = canvas.getBoundingClientRect();
		const hex = getComputedStyle(canvas).getPropertyValue("--" + %q);
		const rgb = [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));
		const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		let box = null;
		for (let i = 0; i < data.length; i += 4) {
			if (data[i + 3] < 100 || rgb.some((value, c) => Math.abs(data[i + c] - value) > 12)) continue;
			const x = left + i / 4 %% width, y = top + Math.floor(i / 4 / width);
			box = {Left: Math.min(box?.Left ?? x, x), Right: Math.max(box?.Right ?? x, x), Top: box?.Top ?? y, Bottom: y};
		}
		return box;
	})()`, id, colour)
}

type box struct{ Left, Right, Top, Bottom float64 }

func (b box) middle() (x, y float64) { return (b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2 }

// find waits for a colour on a canvas, and returns the box around it.
func (p *page) find(id, colour string) box {
	p.t.Helper()
	p.await(painted(id, colour))
	return evaluate[box](p, painted(id, colour))
}
