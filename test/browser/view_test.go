package browser

import (
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/internal/monitor/record"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func TestView(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(*testing.T, *page){
		"follows a goal":            followsAGoal,
		"keeps text as text":        keepsTextAsText,
		"pans, zooms and folds":     pansZoomsAndFolds,
		"follows trees, reconnects": followsTreesAndReconnects,
		"scrubs a recording":        scrubsARecording,
		"shows the robot":           showsTheRobot,
		"shows a thousand nodes":    showsAThousandNodes,
		"shows every value":         showsEveryValue,
		"keeps every goal":          keepsEveryGoal,
		"doubts an unseen end":      doubtsAnUnseenEnd,
		"marks a gap":               marksAGap,
		"points out the cause":      pointsOutTheCause,
		"tells subtrees apart":      tellsSubtreesApart,
		"lists calls":               listsCalls,
		"finds and steps":           findsAndSteps,
		"opens version 1":           opensVersion1,
		"fits a phone":              fitsAPhone,
	} {
		t.Run(name, func(t *testing.T) { test(t, openPage(browser, t)) })
	}
}

func followsAGoal(_ *testing.T, p *page) {
	p.shows("link", "Live")
	p.Start(p.Load(`<Sequence><Script code="angle := 1.5"/><Spin name="Look" spin_dist="{angle}"/></Sequence>`))
	p.shows("title", "to room 1")
	p.shows("goals", "accepted")
	p.shows("goals", "target_yaw: 1.5")
	p.shows("blackboard", "angle1.5")
	p.enter("find", "look")
	p.shows("node", "LookRUNNING")
	p.shows("node", "spin_dist{angle} 1.5")
	p.find("tree", "RUNNING")
	p.find("timeline", "RUNNING")

	p.Spin.Last().Abort(nil)
	p.Loop.RunFor(time.Second)
	p.shows("verdict", "failed")
	p.shows("outcome", "Look: /spin aborted the goal")
	p.shows("node", "Failed 1×: /spin aborted the goal")
	p.find("tree", "FAILURE")
	p.await("!" + painted("tree", "RUNNING"))
}

func keepsTextAsText(t *testing.T, p *page) {
	const markup = "<img src=x onerror=alert(1)>"
	run := p.NextRun(p.Load(`<Sequence>
		<SetBlackboard output_key="note" value="&lt;img src=x onerror=alert(1)>"/>
		<Fail name="&lt;script>" why="{note}"/>
	</Sequence>`))
	run.Goal = markup
	p.Runner.Start(run, func(runner.Outcome) {})
	p.Loop.RunFor(time.Second)

	p.shows("outcome", "<script>: "+markup)
	p.click("outcome")
	p.shows("node", "<script>")
	for _, id := range []string{"node", "blackboard", "title"} {
		p.shows(id, markup)
	}
	assert.Equal(t, []string{"icon.svg"}, evaluate[[]string](p, `[...document.images].map((image) => image.src.split("/").at(-1))`))
	assert.Equal(t, 1, evaluate[int](p, "document.scripts.length"))
}

func pansZoomsAndFolds(_ *testing.T, p *page) {
	p.Start(p.Load(`<Fallback><Fail why="no"/><Sleep msec="60000"/></Fallback>`))
	failed := p.find("tree", "FAILURE")
	x, y := failed.middle()
	p.do(chromedp.MouseClickXY(x, y))
	p.shows("node", "Failed 1×: no")

	p.do(chromedp.DragAndDropXY(100, 200, 200, 200, 2))
	p.await(fmt.Sprintf("Math.abs(%s.Left - %v) < 2", painted("tree", "FAILURE"), failed.Left+100))
	evaluate[bool](p, `document.getElementById("tree").dispatchEvent(new WheelEvent("wheel", {deltaY: -120, clientX: 500, clientY: 400}))`)
	p.await(fmt.Sprintf("((box) => box.Right - box.Left)(%s) > %v", painted("tree", "FAILURE"), 1.2*(failed.Right-failed.Left)))

	p.do(chromedp.KeyEvent(kb.ArrowLeft), chromedp.KeyEvent(kb.Enter))
	p.shows("node", "Fallback")
	p.await(fmt.Sprintf("((box) => box.Right - box.Left < 40)(%s)", painted("tree", "FAILURE"))) // only the count is left
	p.click("expand")
	p.await(fmt.Sprintf("Math.abs(%s.Left - %v) < 2", painted("tree", "FAILURE"), failed.Left))
}

func followsTreesAndReconnects(t *testing.T, p *page) {
	p.Start(p.Load(`<Fail name="First" why="too far"/>`))
	p.shows("outcome", "First: too far")
	p.Start(p.Load(`<Sleep name="Second" msec="60000"/>`))
	p.shows("title", "to room 2")
	p.enter("find", "Second")
	p.shows("node", "SecondRUNNING")

	p.Cancel()
	require.NoError(t, p.view.Close())
	p.shows("link", "Ended")
	p.shows("play", "Play")
	p.shows("verdict", "canceled")
	assert.Equal(t, "1", evaluate[string](p, `getComputedStyle(document.getElementById("tree")).opacity`))
	address, err := url.Parse(p.view.URL())
	require.NoError(t, err)
	p.serve(address.Host)
	p.Start(p.Load(`<AlwaysSuccess/>`))
	p.shows("title", "to room 3")
	p.shows("link", "Live")

	p.choose(0)
	p.shows("outcome", "First: too far")
	p.click("play")
	p.shows("verdict", "succeeded")
}

func scrubsARecording(t *testing.T, p *page) {
	recording, err := record.ReadFile("../../internal/monitor/record/testdata/version1/failed.jsonl")
	require.NoError(t, err)
	p.view.Replay(recording.Run, recording.Events())
	p.shows("link", "Replay")
	p.shows("verdict", "failed")
	p.enter("find", "Look")
	p.shows("node", "Failed 2×")

	p.enter("scrubber", "500000")
	p.shows("clock", "0.50 s")
	p.shows("node", "LookRUNNING")
	p.shows("verdict", "running")
	p.click("next")
	p.shows("node", "Failed 1×")
	p.click("play")
	p.shows("verdict", "failed")
}

func showsTheRobot(t *testing.T, p *page) {
	robot := p.NewRobot()
	for p.shows("link", "Live"); !evaluate[bool](p, "Boolean(document.getElementById('map').clientWidth)"); {
		robot.MoveTo(-1, 1) // the loop must turn for the view to subscribe
	}
	p.Start(p.Load(`<Sleep msec="60000"/>`))
	robot.MoveTo(1, 1)
	p.shows("pose", "(1.00, 1.00) 0°")
	wall := p.find("map", "wall")
	p.await(fmt.Sprintf("%s.Left > %v", painted("map", "RUNNING"), wall.Right)) // x grows to the right
	assert.Less(t, p.find("map", "RUNNING").Bottom, wall.Top, "y grows upwards")
	assert.Less(t, p.find("map", "SUCCESS").Left, wall.Right, "the trail")
	robot.Plan(monitortest.Pose(1, 1), monitortest.Pose(1, -1))
	p.Loop.RunFor(time.Second)
	assert.Greater(t, p.find("map", "accent").Top, wall.Top, "the path's end")

	p.enter("scrubber", "500000")
	p.shows("pose", "(-1.00, 1.00)")
	p.await("!" + painted("map", "accent"))
	p.Cancel()
	robot.MoveTo(1.5, -1)
	p.Start(p.Load(`<Sleep msec="60000"/>`))
	p.click("play")
	p.shows("pose", "(1.50, -1.00)")
	p.Runner.Refuse(p.NextRun(nil), runner.Outcome{Verdict: runner.Aborted})
	robot.MoveTo(0, 1)
	p.await(menuLength + " === 3")
	p.choose(2)
	p.shows("pose", "(1.50, -1.00)")
	p.choose(0)
	p.shows("pose", "(1.00, 1.00)")

	background := "getComputedStyle(document.body).backgroundColor"
	before := evaluate[string](p, background)
	p.click("theme")
	assert.NotEqual(t, before, evaluate[string](p, background))
	assert.InDelta(t, wall.Left, p.find("map", "wall").Left, 1, "the canvas follows the theme")
	p.do(chromedp.Reload())
	p.shows("link", "Live")
	assert.NotEqual(t, before, evaluate[string](p, background), "the theme is kept")
}

func showsAThousandNodes(t *testing.T, p *page) {
	tree := p.Load(monitortest.Thousand())
	require.Len(t, tree.Nodes(), 1000)
	p.Start(tree)
	p.shows("verdict", "running")
	p.click("expand")
	p.enter("find", "Sleep")
	p.shows("node", "SleepRUNNING")
	p.find("tree", "accent")
}

// BenchmarkPan drags a fully expanded tree of 1,000 nodes, which is ticked 100 times in 60 frames. An operation is a frame.
func BenchmarkPan(b *testing.B) {
	browser := startBrowser(b)
	for _, zoom := range []string{"whole", "legible"} {
		b.Run(zoom, func(b *testing.B) {
			p := openPage(browser, b)
			p.Start(p.Load(monitortest.Thousand()))
			p.shows("verdict", "running")
			p.click("expand")
			if zoom == "legible" {
				p.enter("find", "CheckOneOfMany")
			}
			p.do(chromedp.MouseEvent(chromedp.MousePressed, 20, 300, chromedp.ButtonLeft))
			_, err := chromedp.Call(p.tab, performance.Enable, performance.EnableParams{})
			require.NoError(b, err)
			frames, before := 0, p.processTime()
			for b.Loop() {
				frames++
				p.Loop.RunFor(time.Second / 60)
				evaluate[float64](p, fmt.Sprintf(`document.getElementById("tree").dispatchEvent(
					new PointerEvent("pointermove", {pointerId: 1, clientX: %d, clientY: 300})), new Promise(requestAnimationFrame)`, 20+frames%100))
			}
			b.ReportMetric(1000*(p.processTime()-before)/float64(frames), "page-cpu-ms/frame")
			b.ReportMetric(float64(frames)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}

// processTime returns the seconds of CPU that the page's process has used.
func (p *page) processTime() float64 {
	result, err := chromedp.Call(p.tab, performance.GetMetrics, struct{}{})
	require.NoError(p.t, err)
	i := slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ProcessTime" })
	require.NotEqual(p.t, -1, i)
	return result.Metrics[i].Value
}
