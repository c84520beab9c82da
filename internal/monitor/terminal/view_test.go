package terminal

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// play starts a tree in virtual time, with a View on screen.
func play(t *testing.T, screen *Screen, panel Panel, body string) *loop.Loop {
	l := loop.NewVirtual(time.Unix(1000, 0))
	r := runner.New(runner.Config{Loop: l, Period: 10 * time.Millisecond})
	tree, err := bt.NewRegistry().LoadText(`<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`,
		bt.Options{Clock: l, Wake: r.Wake})
	require.NoError(t, err)
	t.Cleanup(tree.Close)
	r.Watch(NewView(screen, l, panel))
	r.Start(runner.Run{Tree: tree, Goal: "test"}, func(runner.Outcome) {})
	return l
}

// frameAfter returns what a terminal of that size shows after the tree has run for a while.
func frameAfter(t *testing.T, d time.Duration, columns, rows int, panel Panel, body string) string {
	screen := newScreen(io.Discard, func() (int, int) { return columns, rows }, false)
	defer screen.Close()
	play(t, screen, panel, body).RunFor(d)
	screen.mu.Lock()
	defer screen.mu.Unlock()
	return "\n" + strings.TrimRight(strings.Join(screen.frame, "\n"), "\n")
}

const errand = `<Sequence name="Errand">
	<Fallback name="Open"><AlwaysFailure name="Push"/><AlwaysSuccess name="Pull"/></Fallback>
	<Sleep name="Walk" msec="5000"/>
	<Sequence name="Return"><AlwaysSuccess name="Turn"/><AlwaysSuccess name="Rest"/></Sequence>
</Sequence>`

func TestTheFrameShowsWhatEachNodeLastDid(t *testing.T) {
	panel := func(int, int) []Line { return []Line{Styled(Plain, "panel")} }
	assert.Equal(t, `
running  1.0 s  test
● Errand                 panel
├ ✓ Open
│ ├ ✗ Push
│ └ ✓ Pull
├ ● Walk
└ · Return
  ├ · Turn
  └ · Rest`, frameAfter(t, time.Second, 30, 24, panel, errand))
	assert.Contains(t, frameAfter(t, time.Minute, 30, 24, nil, errand), "succeeded  5.0 s  test\n✓ Errand")
}

func TestQuietBranchesAreFoldedToSaveRoom(t *testing.T) {
	assert.Equal(t, `
running  3.0 s  test
● Errand
├ ✓ Open …
├ ● Walk
└ · Return …`, frameAfter(t, 3*time.Second, 30, 9, nil, errand))
}

func TestATallTreeScrollsToWhatRuns(t *testing.T) {
	steps := strings.Repeat(`<AlwaysSuccess name="Step"/>`, 50)
	assert.Equal(t, `
running  1.0 s  test
↑ 50 more
├ ✓ Step
├ ● Sleep
↓ 50 more`, frameAfter(t, time.Second, 30, 8, nil, "<Sequence>"+steps+`<Sleep msec="5000"/>`+steps+"</Sequence>"))
}

func TestTheFrameNeverOutgrowsTheTerminal(t *testing.T) {
	panel := func(int, int) []Line { return []Line{Styled(Plain, "a panel that is too wide")} }
	for size := 1; size < 12; size++ {
		rows := strings.Split(frameAfter(t, time.Second, size, size, panel, errand), "\n")[1:]
		assert.LessOrEqual(t, len(rows), max(1, size-1))
		for _, row := range rows {
			assert.LessOrEqual(t, len([]rune(row)), size)
		}
	}
}

func TestWrapPartsWords(t *testing.T) {
	assert.Equal(t, []Line{Styled(Dim, "no free "), Styled(Dim, "path")}, wrap("no free path", 10))
	assert.Equal(t, []Line{Styled(Dim, "no path"), Styled(Dim, "")}, wrap("no path", 10))
}

func TestAPipeGetsALineForEachPieceOfNews(t *testing.T) {
	var output strings.Builder
	screen := NewScreen(&output, func(string) string { return "" })
	play(t, screen, nil, `<ReactiveSequence>
		<AlwaysSuccess name="Guard&#x9b;"/>
		<ForceSuccess><Timeout msec="1000"><Sleep name="Walk" msec="5000"/></Timeout></ForceSuccess>
	</ReactiveSequence>`).RunFor(time.Minute)
	screen.Close()
	assert.Equal(t, `  0.0 s  Started test
  0.0 s  Guard\u009b SUCCESS
  0.2 s  Walk RUNNING
  1.0 s  Walk halted
  1.0 s  Ended: succeeded
`, output.String())
}
