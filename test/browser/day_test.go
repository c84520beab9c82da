package browser

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/internal/monitor/record"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func showsEveryValue(t *testing.T, p *page) {
	for i := range 400 {
		require.NoError(t, bt.Set(p.Blackboard, fmt.Sprintf("shelf%03d", i), i))
	}
	p.Start(p.Load(`<root main_tree_to_execute="Main">
		<BehaviorTree ID="Main"><SubTree ID="Visit" shelf="{shelf399}" laps="2"/></BehaviorTree>
		<BehaviorTree ID="Visit"><Sequence><Script code="laps += 1; next := shelf + 1"/>
			<Fallback><Spin error_code_id="{code}"/><Script code="code := 0"/></Fallback><Sleep msec="60000"/>
		</Sequence></BehaviorTree>
	</root>`))
	p.enter("find", "Visit")
	p.shows("node", "shelf{shelf399} 399laps2 3")
	p.shows("more", "more")
	p.enter("filter", " SHELF398 ")
	p.await(`document.getElementById("blackboard").textContent === "shelf398398"`)
	p.enter("filter", "")
	p.click("more")
	p.shows("blackboard", "shelf399399")
	p.click("scoped")
	p.await(`!document.getElementById("blackboard").textContent.includes("shelf398")`)
	assert.Regexp(t, `^shelf399399Visit.*laps3next400$`, p.text("blackboard"))

	p.Spin.Last().Abort(&nav2_msgs.SpinResult{ErrorCode: 703})
	p.Loop.RunFor(time.Second)
	p.enter("find", "Spin")
	p.shows("node", "{code} 0")
	p.click("previous")
	p.shows("node", "{code} 703")
}

const menuLength = `document.getElementById("runs").options.length`

func keepsEveryGoal(t *testing.T, p *page) {
	tree := p.Load(`<Fail why="too far"/>`)
	for range 5 {
		p.Start(tree)
	}
	p.Runner.Refuse(p.NextRun(nil), runner.Outcome{Verdict: runner.Aborted, Reason: errors.New("the tree does not load")})
	for range 2 {
		p.await(menuLength + " === 6")
		p.shows("verdict", "refused")
		p.shows("outcome", "the tree does not load")
		p.choose(1)
		p.shows("title", "to room 2")
		p.shows("outcome", "Fail: too far")
		assert.Equal(t, 5, strings.Count(p.text("runs"), "failed to room"))
		p.do(chromedp.Reload())
	}
}

func doubtsAnUnseenEnd(t *testing.T, p *page) {
	p.Start(p.Load(`<Spin/>`))
	p.find("tree", "RUNNING")
	require.NoError(t, p.view.Close())
	p.shows("verdict", "cut short")
	address, err := url.Parse(p.view.URL())
	require.NoError(t, err)
	p.serve(address.Host)
	p.shows("link", "Live")
	p.shows("outcome", "was not seen")
	p.await("!" + painted("tree", "RUNNING"))

	p.watcher.TreeLoaded("navigate_to_pose", p.Load(`<AlwaysSuccess/>`))
	p.shows("verdict", "no goal")
	assert.Regexp(t, `^[\d:]+\W*[AP]?M? cut short to room 1$`, p.text("runs"))
}

func marksAGap(t *testing.T, p *page) {
	p.Start(p.Load(monitortest.Busy(400)))
	p.Loop.RunFor(3 * time.Second)
	p.shows("outcome", "Decider: returned FAILUREwith n = 300")
	p.await(`!document.getElementById("gaps").hidden`)
	p.shows("clock", "2.99 s")
	width := evaluate[float64](p, `document.getElementById("timeline").getBoundingClientRect().right`)
	p.await(fmt.Sprintf("%s?.Right > %v", painted("timeline", "FAILURE"), width-5))
	assert.Less(t, p.find("timeline", "FAILURE").Left, 30.0, "the deciding node's name is red")
}

func pointsOutTheCause(t *testing.T, p *page) {
	p.Start(p.Load(`<ReactiveFallback><Sequence><ScriptCondition code="false"/><AlwaysSuccess/></Sequence>
		<Timeout msec="3000"><RetryUntilSuccessful num_attempts="2"><Spin/></RetryUntilSuccessful></Timeout></ReactiveFallback>`))
	p.enter("find", "ScriptCondition")
	p.shows("node", "False")
	p.find("timeline", "RUNNING")
	assert.False(t, evaluate[bool](p, fmt.Sprintf("Boolean(%s ?? %s)", painted("tree", "FAILURE"), painted("timeline", "FAILURE"))), "a false condition is not red")
	p.Spin.Last().Abort(nil)
	p.Loop.RunFor(time.Second)
	p.Cancel()
	p.shows("verdict", "canceled")
	p.await(fmt.Sprintf("((box) => box?.Right - box?.Left > 60)(%s)", painted("tree", "FAILURE"))) // it failed, and was then halted

	p.Start(p.Load(`<Sequence><AlwaysSuccess/><Script name="Sum" code="a := b"/></Sequence>`))
	p.shows("node", "Sumfaulted")
	p.shows("node", "there is no variable b")
	p.find("tree", "FAILURE")
}

func tellsSubtreesApart(t *testing.T, p *page) {
	var shelves strings.Builder
	for i := range 20 {
		fmt.Fprintf(&shelves, `<SubTree ID="Shelf" name="Shelf%d" shelf="%[1]d"/>`, i)
	}
	p.Start(p.Load(`<root main_tree_to_execute="Main">
		<BehaviorTree ID="Main"><SubTree ID="Aisle"/></BehaviorTree>
		<BehaviorTree ID="Aisle"><Sequence>` + shelves.String() + `</Sequence></BehaviorTree>
		<BehaviorTree ID="Shelf"><Sequence>
			<ForceSuccess><Fail why="jammed" _skipIf="shelf != 1"/></ForceSuccess><Sleep msec="20"/><ScriptCondition name="Fits" code="shelf != 19"/>
		</Sequence></BehaviorTree>
	</root>`))
	p.shows("outcome", "with shelf = 19in Aisle › Shelf19")
	p.shows("node", "in Aisle › Shelf19")
	p.enter("filter", "aisle › shelf7")
	p.await(`document.getElementById("blackboard").textContent === "Aisle › Shelf7shelf7"`)
	lanes := p.find("timeline", "FAILURE")
	assert.Greater(t, lanes.Bottom-lanes.Top, 50.0, "the action that failed early has the first lane, and the deciding node the last")
}

func listsCalls(t *testing.T, p *page) {
	require.NoError(t, ros.Answer(p.Peer, nav2_msgs.ClearEntireCostmapService(), "clear",
		func(*nav2_msgs.ClearEntireCostmapRequest) (_ nav2_msgs.ClearEntireCostmapResponse) { return }))
	p.Start(p.Load(`<Repeat num_cycles="2"><ClearEntireCostmap service_name="clear"/></Repeat>`))
	p.shows("verdict", "succeeded")
	assert.Equal(t, "/clearcalled 2×", p.text("traffic"))
}

func findsAndSteps(t *testing.T, p *page) {
	p.Start(p.Load(`<ReactiveFallback><Fail name="DockFirst" why="no"/><Sleep name="Dock" msec="60000"/></ReactiveFallback>`))
	p.Cancel()
	p.shows("verdict", "canceled")
	p.enter("find", " dock ")
	p.shows("found", "1 of 2")
	assert.Regexp(t, "^DockIdle", p.text("node"))
	p.do(chromedp.Focus("#find"), chromedp.KeyEvent(kb.Enter))
	p.shows("found", "2 of 2")
	p.enter("find", "undock")
	p.shows("found", "No match")

	p.enter("scrubber", "504000") // among ticks that were only counted
	p.shows("node", "Failed 51×")
	p.do(chromedp.Focus("#scrubber"), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight))
	p.shows("clock", "0.52 s")
	p.shows("node", "Failed 53×")
	p.do(chromedp.KeyEvent(kb.ArrowLeft))
	p.shows("node", "Failed 52×")
	evaluate[bool](p, `document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", shiftKey: true, bubbles: true}))`)
	p.shows("clock", "1.00 s") // the cancel is the next news
}

func opensVersion1(t *testing.T, p *page) {
	for name, verdict := range map[string]string{
		"demo": "succeeded", "faulted": "faulted", "full": "canceled", "preempted": "preempted", "unended": "cut short",
	} {
		recording, err := record.ReadFile(filepath.Join("../../internal/monitor/record/testdata/version1", name+".jsonl"))
		require.NoError(t, err)
		p.view.Replay(recording.Run, recording.Events())
		p.shows("verdict", verdict)
	}
}

// inSight is the script for whether all of an element is on the screen, with nothing over it.
func inSight(selector string) string {
	return fmt.Sprintf(`((element) => {
		const box = element?.getBoundingClientRect();
		return box?.width > 0 && box.left >= 0 && box.right <= innerWidth && box.top >= 0 &&
			element.contains(document.elementFromPoint(box.left + box.width / 2, box.bottom - 2));
	})(document.querySelector(%q))`, selector)
}

func fitsAPhone(t *testing.T, p *page) {
	tree := p.Load(`<Sequence name="Shift">` + strings.Repeat(`<AlwaysSuccess/>`, 25) +
		`<Fallback><Fail name="OpenTheDoorOfTheColdStore" why="it is locked"/><AlwaysSuccess/></Fallback></Sequence>`)
	p.Start(tree)
	p.Start(tree)
	for _, size := range [][2]int64{{360, 740}, {740, 360}} {
		p.do(chromedp.EmulateViewport(size[0], size[1], chromedp.EmulateMobile, chromedp.EmulateTouch), chromedp.Reload())
		p.shows("outline", "OpenTheDoorOfTheColdStore")
		p.await(inSight("#runs"))
		assert.Equal(t, size[0], evaluate[int64](p, "document.documentElement.scrollWidth"))
		assert.Greater(t, evaluate[int64](p, "document.documentElement.scrollHeight"), size[1], "the page scrolls")

		const row = `#outline .name[value="28"]`
		assert.Greater(t, evaluate[int64](p, fmt.Sprintf("document.querySelector(%q).clientWidth", row)), size[0]*3/4)
		evaluate[bool](p, fmt.Sprintf(`((row) => (row.scrollIntoView({block: "end"}), row.click(), true))(document.querySelector(%q))`, row))
		p.shows("node", "it is locked")
		p.await(inSight("#node .reason") + " && " + inSight(row) + " && " + inSight("#scrubber"))
		evaluate[bool](p, "scrollTo(0, 0), true")
	}
}
